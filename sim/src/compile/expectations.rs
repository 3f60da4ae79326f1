//! Expectations. A battle never reads them, so they are only checked.

use super::Compiler;
use crate::content::Expectation;
use crate::fault::{ContentPath, Fault};

impl Compiler<'_> {
    /// `owner` is the encounter or level.
    pub(super) fn expectations(&mut self, expectations: &[Expectation], owner: &ContentPath) {
        for (index, Expectation { figure, min, max, player, over, .. }) in expectations.iter().enumerate() {
            let path = owner.key("expect").index(index);
            for (key, name) in [("player", player), ("over", over)] {
                name.as_ref().and_then(|name| self.find("player", |names| &names.players, name, || path.key(key)));
            }
            let mut bounds = [("min", *min), ("max", *max)].into_iter();
            let past_a_rate =
                bounds.find(|(_, bound)| figure.ends_with("_rate") && bound.is_some_and(|b| b.abs() > 1.0));
            if let Some((key, Some(bound))) = past_a_rate {
                let fault = Fault::error("bad-number", &path.key(key), "a rate is a fraction, and never above 1");
                self.report(fault.help((bound <= 100.0).then(|| format!("for {bound}%, write {}", bound / 100.0))));
            } else if min.is_none() && max.is_none() {
                self.missing(&path, "an expectation needs `min` or `max`");
            } else if min.zip(*max).is_some_and(|(min, max)| min > max) {
                self.error("bad-number", &path.key("max"), "this is below `min`");
            }
        }
    }
}
