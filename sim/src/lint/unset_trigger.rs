//! Triggers that formulas read and no effect sets.

use std::collections::BTreeSet;

use super::strings;
use crate::fault::{FAULTS_WITH_SUGGESTIONS, Fault, Part, did_you_mean};
use crate::load::json::Node;

const PREFIX: &str = "triggers.";

pub fn check(json: Node<'_>) -> Vec<Fault> {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    // Each trigger goes with whether it is a unit's, not the battle's.
    let (mut set, mut reads) = (BTreeSet::new(), Vec::new());
    strings::each(json, |found| {
        if found.key == "set" {
            set.insert((found.text, found.owner.get("on").and_then(Node::as_str).is_some()));
        }
        for (at, _) in found.text.match_indices(PREFIX).filter(|&(at, _)| !found.text[..at].ends_with(is_name)) {
            let start = at + PREFIX.len();
            let name = found.text[start..].split(|letter| !is_name(letter)).next().unwrap_or_default();
            reads.push((name, found.text[..at].ends_with('.'), found.path(), start..start + name.len()));
        }
    });
    reads.retain(|&(name, on_unit, ..)| !name.is_empty() && !set.contains(&(name, on_unit)));
    let faults = reads.into_iter().enumerate().map(|(count, (name, on_unit, path, bytes))| {
        let help = match (set.contains(&(name, !on_unit)), on_unit) {
            (true, true) => Some(format!("it is set without `on`, for the battle, and read as `triggers.{name}`")),
            (true, false) => Some(format!("it is set on units, and read as `self.triggers.{name}`")),
            _ if count < FAULTS_WITH_SUGGESTIONS => did_you_mean(name, set.iter().map(|&(name, _)| name)),
            _ => None,
        };
        let message = format!("the trigger `{name}` is read, but never set");
        Fault::warning("unset-trigger", &path, message).part(Part::Inside(bytes)).help(help)
    });
    faults.collect()
}
