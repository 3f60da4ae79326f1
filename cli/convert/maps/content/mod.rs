//! Writes maps as pack content: rows of terrain symbols, regions, and encounters that place units.

mod board;
mod mapping;
mod objects;
mod outline;
mod terrain;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

pub use self::mapping::Mapping;
use super::model::{Content, Fields, FieldsExt, Layer, Project};
use super::reading::Read;
use crate::diagnostics;

pub fn write(project: &Project, mapping: &Mapping) -> Read<Value> {
    let (mut maps, mut encounters, mut ids, mut faults) = (Fields::new(), Fields::new(), Ids::default(), Vec::new());
    for map in &project.maps {
        let mut layers = Vec::new();
        flatten(&map.layers, &Leaf::default(), &mut layers);
        let converted = terrain::paint(project, map, &layers, mapping)
            .and_then(|(board, rows)| Ok((objects::sort(project, &layers, &board, mapping)?, board, rows)));
        let (objects, board, rows) = match converted {
            Ok(converted) => converted,
            Err(found) => {
                faults.extend(found);
                continue;
            }
        };
        let id = ids.claim(map.fields.text("name"), "map");
        let properties = map.fields.get("properties").cloned().into();
        let extra = [("properties", properties), ("objects", objects.others.into())].into_iter().chain(board.notes());
        let definition = [("rows", rows.into()), ("regions", objects.regions.into()), ("extra", without_blanks(extra))];
        maps.insert(id.clone(), without_blanks(definition));
        if !objects.units.is_empty() {
            encounters.insert(id.clone(), json!({"map": id, "units": objects.units}));
        }
    }
    if !faults.is_empty() {
        diagnostics::sort(&mut faults);
        return Err(faults);
    }
    Ok(without_blanks([("maps", maps.into()), ("encounters", encounters.into())]))
}

/// An object of those members that hold something.
fn without_blanks(members: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Value {
    let is_blank = |value: &Value| match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => value.is_null(),
    };
    members.into_iter().filter(|(_, value)| !is_blank(value)).collect()
}

/// What a layer has from itself and from the groups around it.
#[derive(Clone, Default)]
struct Leaf<'a> {
    /// Its own name first.
    names: Vec<&'a str>,
    offset: [f64; 2],
}

type Layers<'a> = [(&'a Layer, Leaf<'a>)];

fn flatten<'a>(layers: &'a [Layer], outer: &Leaf<'a>, into: &mut Vec<(&'a Layer, Leaf<'a>)>) {
    for layer in layers {
        let leaf = Leaf {
            names: [&[layer.fields.text("name")], &outer.names[..]].concat(),
            offset: [
                outer.offset[0] + layer.fields.number("offsetx"),
                outer.offset[1] + layer.fields.number("offsety"),
            ],
        };
        match &layer.content {
            Content::Group(inner) => flatten(inner, &leaf, into),
            _ => into.push((layer, leaf)),
        }
    }
}

/// Makes ids out of names, no two alike.
#[derive(Default)]
struct Ids {
    taken: FxHashSet<String>,
    /// The last number that each stem was given.
    counts: FxHashMap<String, usize>,
}

impl Ids {
    fn claim(&mut self, name: &str, fallback: &str) -> String {
        let stem = [name, fallback].map(slug).into_iter().find(|stem| !stem.is_empty()).unwrap_or_default();
        let count = self.counts.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let id = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

/// `North Gate` is `north_gate`.
fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
