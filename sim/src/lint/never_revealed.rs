//! Hidden units that stay hidden.

use rustc_hash::{FxHashMap, FxHashSet};

use super::strings;
use crate::Pack;
use crate::fault::{ContentPath, Fault};
use crate::ids::{Id, Slot};
use crate::load::json::Node;
use crate::load::trail::Turn;

pub fn check(json: Node<'_>, pack: &Pack) -> Vec<Fault> {
    if !pack.encounters.values().flat_map(|encounter| encounter.placements.values()).any(|unit| unit.hidden) {
        return Vec::new();
    }
    // An encounter's own effects count only there, and a placement's only once it is on the board.
    let (mut anywhere, mut by_encounter) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    strings::each(json, |found| {
        let Some(tag) = (found.key == "reveal").then(|| pack.names.tags.find(found.text)).flatten() else { return };
        match *found.trail {
            [Turn::Key("encounters"), Turn::Key(id), Turn::Key("units"), Turn::Index(owner), ..] => {
                by_encounter.entry(id).or_default().push((Some(Slot::new(owner)), tag));
            }
            [Turn::Key("encounters"), Turn::Key(id), ..] => by_encounter.entry(id).or_default().push((None, tag)),
            _ => drop(anywhere.insert(tag)),
        }
    });
    let mut faults = Vec::new();
    for (id, encounter) in pack.encounters.iter() {
        let id = &pack.names.encounters[id];
        let (mut hidden, mut reveals) = (FxHashMap::default(), Vec::new());
        for (slot, unit) in encounter.placements.iter().filter(|(_, unit)| unit.hidden) {
            if !unit.tags.iter().chain(&pack.roles[unit.role].tags).any(|tag| anywhere.contains(tag)) {
                hidden.insert(slot, Vec::new());
            }
        }
        for &(owner, tag) in by_encounter.get(id).into_iter().flatten() {
            owner.and_then(|owner| hidden.get_mut(&owner)).unwrap_or(&mut reveals).push(tag);
        }
        let mut done = FxHashSet::default();
        while let Some(tag) = reveals.pop() {
            if done.insert(tag) {
                reveals.extend(encounter.placed_with(tag).iter().filter_map(|slot| hidden.remove(slot)).flatten());
            }
        }
        faults.extend(encounter.placements.iter().filter(|(slot, _)| hidden.contains_key(slot)).map(|(slot, unit)| {
            let path = ContentPath::of("encounters", id).key("units").index(slot.index()).key("hidden");
            Fault::warning("never-revealed", &path, format!("`{}` is hidden, and nothing reveals it", unit.id))
                .help(format!("add an effect such as `{{\"reveal\": \"{}\"}}`", unit.id))
        }));
    }
    faults
}
