//! Numbers that are allowed, but most likely mean something else than their author thinks.

use super::Compiler;
use super::context::Context;
use crate::content;
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::{Expr, Formula};

impl<'c> Compiler<'c> {
    /// The value of a constant, unless it may hold a stand-in. There were `faults` before it was compiled.
    pub(super) fn as_written(&self, expr: &Expr, faults: usize, context: Context<'c>) -> Option<f64> {
        expr.constant().filter(|_| !context.is_trial && self.faults_met == faults)
    }

    pub(super) fn check_percent(&mut self, percent: Option<f64>, part: Part, path: impl FnOnce() -> ContentPath) {
        if let Some(percent) = percent.filter(|&percent| percent > 0.0 && percent < 1.0) {
            let message = format!("chances are percentages, so this is {percent} in 100");
            // Rounding hides the error in 0.07 * 100.
            let meant = (percent * 1e11).round() / 1e9;
            let help = format!("for {meant}%, write {meant}");
            self.report(Fault::warning("fraction-as-percent", &path(), message).part(part).help(help));
        }
    }

    /// A formula for the percent chance of something.
    pub(super) fn percent(
        &mut self,
        source: &content::Formula,
        owner: &ContentPath,
        key: &str,
        context: Context<'c>,
    ) -> Formula {
        let (faults, percent) = (self.faults_met, self.formula(source, owner, key, context));
        self.check_percent(self.as_written(&percent.expr, faults, context), Part::Value, || owner.key(key));
        percent
    }

    /// A formula for `damage` or `heal`, of which less than nothing counts as nothing.
    pub(super) fn amount(
        &mut self,
        source: &content::Formula,
        owner: &ContentPath,
        key: &str,
        context: Context<'c>,
    ) -> Formula {
        let (faults, amount) = (self.faults_met, self.formula(source, owner, key, context));
        if let Some(written) = self.as_written(&amount.expr, faults, context).filter(|&written| written < 0.0) {
            let (aim, opposite) = if key == "heal" { ("take hp", "damage") } else { ("give hp back", "heal") };
            let message = format!("`{key}` below 0 counts as 0, so {written} does nothing");
            let help = format!("to {aim}, use the effect `{{\"{opposite}\": {}}}`", -written);
            self.report(Fault::warning("negative-amount", &owner.key(key), message).help(help));
        }
        amount
    }
}
