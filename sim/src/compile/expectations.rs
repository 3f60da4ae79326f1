//! Expectations. A battle never reads them, so they are only checked.

use super::Compiler;
use crate::content::Expectation;
use crate::fault::{ContentPath, Fault, Part};
use crate::ids::PlayerId;

impl Compiler<'_> {
    /// `owner` is the encounter or level.
    pub(super) fn expectations(&mut self, expectations: &[Expectation], owner: &ContentPath) {
        for (index, expectation) in expectations.iter().enumerate() {
            let path = owner.key("expect").index(index);
            for (key, name) in [("player", &expectation.player), ("over", &expectation.over)] {
                name.as_ref().and_then(|name| self.find::<PlayerId>(name, || path.key(key)));
            }
            expectation.fault_in_bounds(&path).into_iter().for_each(|fault| self.report(fault));
        }
    }
}

impl Expectation {
    /// What is wrong with its `min` and `max`, if anything. `path` is its own.
    pub fn fault_in_bounds(&self, path: &ContentPath) -> Option<Fault> {
        let Self { figure, min, max, .. } = self;
        let mut bounds = [("min", *min), ("max", *max)].into_iter();
        let past_a_rate = bounds.find(|(_, bound)| figure.ends_with("_rate") && bound.is_some_and(|b| b.abs() > 1.0));
        if let Some((key, Some(bound))) = past_a_rate {
            let fault = Fault::error("bad-number", &path.key(key), "a rate is a fraction, and never above 1");
            Some(fault.help((bound <= 100.0).then(|| format!("for {bound}%, write {}", bound / 100.0))))
        } else if min.is_none() && max.is_none() {
            Some(Fault::error("missing-key", path, "an expectation needs `min` or `max`").part(Part::Key))
        } else {
            let is_backward = min.zip(*max).is_some_and(|(min, max)| min > max);
            is_backward.then(|| Fault::error("bad-number", &path.key("max"), "this is below `min`"))
        }
    }
}
