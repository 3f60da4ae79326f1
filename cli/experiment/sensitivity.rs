//! `--sensitivity`: the stats that take part in an encounter or level, each one point higher.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::design::Variant;
use crate::pack::Assignment;

/// Keys whose strings are no ids, or not those of other definitions.
const NOT_REFERENCES: [&str; 6] = ["name", "extra", "id", "tags", "expect", "rows"];

/// A variant for each stat, played on those of `ids` in which it takes part.
pub fn variants(pack: &Value, collection: &str, ids: &[String]) -> Vec<Variant> {
    let mut variants = IndexMap::new();
    for (index, id) in ids.iter().enumerate() {
        for nudge in nudges(pack, collection, id) {
            let variant = variants.entry(nudge.path.clone()).or_insert_with(|| Variant::new(vec![nudge], None));
            variant.only.get_or_insert_default().push(index);
        }
    }
    variants.into_values().collect()
}

fn nudges(pack: &Value, collection: &str, id: &str) -> Vec<Assignment> {
    let subject = &pack[collection][id];
    let mut nudges = Vec::new();
    let mut nudge = |owner: String, stat: &str, value: &Value| {
        let raised = value.as_i64().map(|value| (value + 1).into());
        nudges.extend(raised.map(|value| Assignment { path: format!("{owner}.stats.{stat}"), value }));
    };
    for kind in cast(pack, subject) {
        let mut seen = IndexSet::new();
        for (stat, value) in lineage(pack, kind).flat_map(stats).filter(|(stat, _)| seen.insert(*stat)) {
            nudge(format!("units.{kind}"), stat, value);
        }
    }
    for placement in subject["units"].as_array().into_iter().flatten() {
        let placed = placement["id"].as_str().unwrap_or_default();
        for (stat, value) in stats(&placement["with"]) {
            nudge(format!("{collection}.{id}.units.{placed}.with"), stat, value);
        }
    }
    nudges
}

/// A unit, and then each that it extends.
pub fn lineage<'a>(pack: &'a Value, kind: &str) -> impl Iterator<Item = &'a Value> {
    std::iter::successors(pack["units"].get(kind), |unit| pack["units"].get(unit["extends"].as_str()?))
}

fn stats(unit: &Value) -> impl Iterator<Item = (&String, &Value)> {
    unit["stats"].as_object().into_iter().flatten()
}

/// The kinds of unit that `subject` places, or that can come of it through any chain of definitions.
fn cast<'a>(pack: &'a Value, subject: &'a Value) -> IndexSet<&'a str> {
    let (mut kinds, mut named) = (IndexSet::new(), IndexSet::new());
    let mut open = std::collections::VecDeque::from([("", subject)]);
    while let Some((key, value)) = open.pop_front() {
        match value {
            Value::Array(items) => open.extend(items.iter().map(|item| (key, item))),
            Value::Object(members) => {
                let members = members.iter().map(|(key, member)| (key.as_str(), member));
                open.extend(members.filter(|(key, _)| !NOT_REFERENCES.contains(key)));
            }
            Value::String(name) => {
                let is_unit = matches!(key, "unit" | "extends");
                if key == "unit" && pack["units"].get(name).is_some() {
                    kinds.insert(name.as_str());
                }
                let collections =
                    tiltyard_sim::load::collections().filter(|&collection| (collection == "units") == is_unit);
                if named.insert((name, is_unit)) {
                    open.extend(collections.filter_map(|collection| Some(("", pack[collection].get(name)?))));
                }
            }
            _ => {}
        }
    }
    kinds
}
