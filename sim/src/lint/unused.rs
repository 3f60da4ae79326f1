//! Definitions that nothing refers to.

use rustc_hash::FxHashSet;

use super::strings;
use crate::content::Content;
use crate::fault::{ContentPath, Fault, Part};
use crate::load::json::Node;

/// The collections whose definitions matter only through others: each with its noun, and the keys that name its ids.
const PARTS: [(&str, &str, &[&str]); 10] = [
    ("maps", "map", &["map"]),
    ("abilities", "ability", &["ability", "abilities", "attack"]),
    ("sequences", "sequence", &["run"]),
    ("statuses", "status", &["statuses", "apply", "cure"]),
    ("items", "item", &["item", "items", "give"]),
    ("equipment", "equipment", &["equipment"]),
    ("ai", "AI list", &["ai", "list"]),
    ("scripts", "script", &["script"]),
    ("squads", "squad", &["squad"]),
    ("units", "unit", &["unit", "extends"]),
];

/// Keys whose strings name no definition. Under any key that neither table has, a string may name any.
const NAMES_NOTHING: [&str; 9] = ["id", "tags", "do", "side", "target", "kind", "movement", "on", "reveal"];

/// Stands for every collection.
const ANY: &str = "";

pub fn check(json: Node<'_>, content: &Content) -> Vec<Fault> {
    let mut used = FxHashSet::default();
    let mut is_library = true;
    strings::each(json, |found| {
        let named =
            PARTS.iter().find(|(.., keys)| keys.contains(&found.key)).map_or(ANY, |&(collection, ..)| collection);
        if !NAMES_NOTHING.contains(&found.key) && found.definition() != Some((named, found.text)) {
            used.insert((named, found.text));
        }
        let is_a_part = |(collection, _)| PARTS.iter().any(|part| part.0 == collection);
        is_library &= named != "units" || found.definition().is_none_or(is_a_part);
    });
    // A pack that puts no unit anywhere is a stock of parts, all of which would be reported.
    if is_library {
        return Vec::new();
    }
    let unused = |collection, noun, id: &str| {
        let message = format!("the {noun} `{id}` is never used");
        Fault::warning("unused-content", &ContentPath::of(collection, id), message).part(Part::Key)
    };
    let mut faults = Vec::new();
    for (collection, noun, _) in PARTS {
        let ids = json.get(collection).into_iter().flat_map(Node::members).map(|(id, _)| id);
        let ids = ids.filter(|id| !used.contains(&(collection, id)) && !used.contains(&(ANY, id)));
        faults.extend(ids.map(|id| unused(collection, noun, id)));
    }
    let symbols: FxHashSet<char> =
        content.maps.values().flat_map(|map| &map.rows).flat_map(|row| row.chars()).collect();
    let terrain = content.terrain.iter().filter(|(id, terrain)| {
        !terrain.symbol.chars().any(|symbol| symbols.contains(&symbol)) && !used.contains(&(ANY, id))
    });
    faults.extend(terrain.map(|(id, _)| unused("terrain", "terrain", id)));
    faults
}
