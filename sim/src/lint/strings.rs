//! Every string of a pack. Effects and formulas can stand almost anywhere, and a walk over the JSON misses none.

use crate::fault::ContentPath;
use crate::load::json::Node;
use crate::load::trail::{Turn, path_of};

pub struct Found<'t, 'a> {
    pub text: &'a str,
    pub trail: &'t [Turn<'a>],
    /// The nearest key above the string, and the object that has it.
    pub key: &'a str,
    pub owner: Node<'a>,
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
pub fn each<'a>(pack: Node<'a>, mut visit: impl FnMut(Found<'_, 'a>)) {
    walk(pack, "", pack, &mut Vec::new(), &mut visit);
}

fn walk<'a>(
    value: Node<'a>,
    key: &'a str,
    owner: Node<'a>,
    trail: &mut Vec<Turn<'a>>,
    visit: &mut impl FnMut(Found<'_, 'a>),
) {
    if let Some(text) = value.as_str() {
        return visit(Found { text, trail, key, owner });
    }
    for (index, item) in value.items().enumerate() {
        trail.push(Turn::Index(index));
        walk(item, key, owner, trail, visit);
        trail.pop();
    }
    let holds_ids = trail.len() == 1;
    for (key, member) in value.members().filter(|(key, _)| holds_ids || !matches!(*key, "name" | "extra" | "rows")) {
        trail.push(Turn::Key(key));
        walk(member, key, value, trail, visit);
        trail.pop();
    }
}
