//! Every string of a pack. Effects and formulas can stand almost anywhere, and a walk over the JSON misses none.

use serde_json::{Map, Value};

use crate::fault::ContentPath;
use crate::load::trail::{Turn, path_of};

pub struct Found<'t, 'a> {
    pub text: &'a str,
    pub trail: &'t [Turn<'a>],
    /// The nearest key above the string, and the object that has it.
    pub key: &'a str,
    pub owner: &'a Map<String, Value>,
}

impl<'a> Found<'_, 'a> {
    pub fn path(&self) -> ContentPath {
        path_of(&ContentPath::default(), self.trail)
    }

    /// The collection and the id of the definition that holds the string.
    pub fn definition(&self) -> Option<(&'a str, &'a str)> {
        match *self.trail {
            [Turn::Key(collection), Turn::Key(id), ..] => Some((collection, id)),
            _ => None,
        }
    }
}

/// Visits the strings that the engine reads: not those of `name` and `extra`, nor a map's rows.
pub fn each<'a>(pack: &'a Value, mut visit: impl FnMut(Found<'_, 'a>)) {
    if let Value::Object(members) = pack {
        walk(pack, "", members, &mut Vec::new(), &mut visit);
    }
}

fn walk<'a>(
    value: &'a Value,
    key: &'a str,
    owner: &'a Map<String, Value>,
    trail: &mut Vec<Turn<'a>>,
    visit: &mut impl FnMut(Found<'_, 'a>),
) {
    match value {
        Value::String(text) => visit(Found { text, trail, key, owner }),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                trail.push(Turn::Index(index));
                walk(item, key, owner, trail, visit);
                trail.pop();
            }
        }
        Value::Object(members) => {
            let holds_ids = trail.len() == 1;
            for (key, member) in
                members.iter().filter(|(key, _)| holds_ids || !matches!(key.as_str(), "name" | "extra" | "rows"))
            {
                trail.push(Turn::Key(key));
                walk(member, key, members, trail, visit);
                trail.pop();
            }
        }
        _ => {}
    }
}
