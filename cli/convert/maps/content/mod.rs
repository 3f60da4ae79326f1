//! Writes maps as pack content: rows of terrain symbols, regions, and encounters that place units.

mod board;
mod mapping;
mod objects;
mod outline;
mod terrain;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use self::board::Board;
pub use self::mapping::Mapping;
use self::objects::Sorted;
use super::model::{Content, Fields, FieldsExt, Layer, Map, Project};
use super::plain;
use super::reading::Read;
use crate::convert::layout::{Assembler, Document};
use crate::diagnostics;

pub fn write(project: &Project, mapping: &Mapping) -> Read<Document<'static>> {
    let (mut maps, mut ids, mut faults) = (Vec::new(), Ids::default(), Vec::new());
    for map in &project.maps {
        match PackMap::new(project, map, mapping) {
            Ok(converted) => maps.push((ids.claim(map.fields.text("name"), "map"), converted)),
            Err(found) => faults.extend(found),
        }
    }
    if !faults.is_empty() {
        diagnostics::sort(&mut faults);
        return Err(faults);
    }
    let with_units = maps.iter().filter(|(_, map)| !map.objects.units.is_empty());
    let encounters = with_units.map(|(id, map)| (id, json!({"map": id, "units": map.objects.units}))).collect();
    Ok(Assembler::document(|out| {
        out.object(|out| {
            if !maps.is_empty() {
                out.key("maps").object(|out| maps.into_iter().for_each(|(id, map)| map.write(out.key(&id))));
            }
            unless_blank(out, "encounters", &encounters);
        });
    }))
}

struct PackMap<'a> {
    map: &'a Map,
    board: Board,
    rows: Vec<String>,
    objects: Sorted<'a>,
}

impl<'a> PackMap<'a> {
    fn new(project: &Project, map: &'a Map, mapping: &Mapping) -> Read<Self> {
        let mut layers = Vec::new();
        flatten(&map.layers, &Leaf::default(), &mut layers);
        let (board, rows) = terrain::paint(project, map, &layers, mapping)?;
        Ok(Self { map, objects: objects::sort(project, &layers, &board, mapping)?, board, rows })
    }

    fn write(self, out: &mut Assembler) {
        let Sorted { regions, others, .. } = self.objects;
        let (properties, notes) = (self.map.fields.get("properties").unwrap_or(&Value::Null), self.board.notes());
        out.object(|out| {
            out.key("rows").json(&self.rows.into());
            unless_blank(out, "regions", &regions.into());
            if is_blank(properties) && others.is_empty() && notes.iter().all(|(_, note)| is_blank(note)) {
                return;
            }
            out.key("extra").object(|out| {
                unless_blank(out, "properties", properties);
                if !others.is_empty() {
                    out.key("objects").list(others, plain::write_object);
                }
                notes.iter().for_each(|(key, note)| unless_blank(out, key, note));
            });
        });
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => value.is_null(),
    }
}

fn unless_blank(out: &mut Assembler, key: &str, value: &Value) {
    if !is_blank(value) {
        out.key(key).json(value);
    }
}

fn without_blanks(fields: Fields) -> Value {
    fields.into_iter().filter(|(_, value)| !is_blank(value)).collect()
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
