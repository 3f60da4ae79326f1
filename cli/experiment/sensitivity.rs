//! `--sensitivity`: the stats that take part in an encounter or level, each one point higher.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use tiltyard_sim::fault::ContentPath;
use tiltyard_sim::load::json::Node;
use tiltyard_sim::load::{Document, collections};

use super::design::Variant;
use super::today::{stats, stats_of_kind};
use crate::pack::Assignment;

/// Keys whose strings are no ids, or not those of other definitions.
const NOT_REFERENCES: [&str; 6] = ["name", "extra", "id", "tags", "expect", "rows"];

/// A variant for each stat, played on those of `ids` in which it takes part.
pub fn variants(pack: &Document, collection: &str, ids: &[String]) -> Vec<Variant> {
    let mut variants = IndexMap::new();
    for (index, id) in ids.iter().enumerate() {
        for nudge in nudges(pack, collection, id) {
            let variant = variants.entry(nudge.path.clone()).or_insert_with(|| Variant::new(vec![nudge], None));
            variant.only.get_or_insert_default().push(index);
        }
    }
    variants.into_values().collect()
}

fn nudges(pack: &Document, collection: &str, id: &str) -> Vec<Assignment> {
    let Some(subject) = pack.get(&ContentPath::of(collection, id)) else { return Vec::new() };
    let mut nudges = Vec::new();
    let mut nudge = |owner: String, stat: &str, value: Node| {
        let raised = value.value().as_i64().map(|value| (value + 1).into());
        nudges.extend(raised.map(|value| Assignment { path: format!("{owner}.stats.{stat}"), value }));
    };
    for kind in cast(pack, subject) {
        let mut seen = IndexSet::new();
        for (stat, value) in stats_of_kind(pack, kind).filter(|&(stat, _)| seen.insert(stat)) {
            nudge(format!("units.{kind}"), stat, value);
        }
    }
    for placement in subject.get("units").into_iter().flat_map(Node::items) {
        let placed = placement.get("id").and_then(Node::as_str).unwrap_or_default();
        for (stat, value) in placement.get("with").into_iter().flat_map(stats) {
            nudge(format!("{collection}.{id}.units.{placed}.with"), stat, value);
        }
    }
    nudges
}

/// The kinds of unit that `subject` places, or that can come of it through any chain of definitions.
fn cast<'a>(pack: &'a Document, subject: Node<'a>) -> IndexSet<&'a str> {
    let definition = |collection, id| pack.get(&ContentPath::of(collection, id));
    let (mut kinds, mut named) = (IndexSet::new(), IndexSet::new());
    let mut open = VecDeque::from([("", subject)]);
    while let Some((key, value)) = open.pop_front() {
        open.extend(value.items().map(|item| (key, item)));
        open.extend(value.members().filter(|(key, _)| !NOT_REFERENCES.contains(key)));
        let Some(name) = value.as_str() else { continue };
        if key == "unit" && definition("units", name).is_some() {
            kinds.insert(name);
        }
        let is_unit = matches!(key, "unit" | "extends");
        if named.insert((name, is_unit)) {
            let homes = collections().filter(|&collection| (collection == "units") == is_unit);
            open.extend(homes.filter_map(|collection| Some(("", definition(collection, name)?))));
        }
    }
    kinds
}
