//! Actions that use an ability which no unit has.

use rustc_hash::FxHashSet;

use super::strings;
use crate::content::Content;
use crate::fault::Fault;
use crate::load::json::Node;

pub fn check(json: Node<'_>, content: &Content) -> Vec<Fault> {
    // In a stock of parts, the owners are yet to be written.
    if content.encounters.is_empty() && content.levels.is_empty() {
        return Vec::new();
    }
    let (mut owned, mut uses) = (FxHashSet::default(), Vec::new());
    strings::each(json, |found| match found.key {
        "abilities" | "attack" => _ = owned.insert(found.text),
        "ability" if found.owner.get("do").and_then(Node::as_str) == Some("use") => {
            uses.push((found.text, found.path()))
        }
        _ => {}
    });
    let faults = uses.into_iter().filter(|(ability, _)| !owned.contains(ability)).map(|(ability, path)| {
        Fault::warning("dead-action", &path, format!("this action always fails, since no unit has `{ability}`"))
            .help(format!("add `{ability}` to a unit's `abilities`"))
    });
    faults.collect()
}
