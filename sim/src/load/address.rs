//! Dotted paths, as people type them: `encounters.ford.units.knight.at`.

use std::fmt;

use serde_json::{Map, Value};

use super::document::{CONTENT, Document};
use super::shape::{Shape, ShapeId, meant, one_of};
use crate::fault::{ContentPath, Step};

/// With no likelier name to offer, up to this many are listed.
const NAMES_LISTED: usize = 12;

/// A dotted path that names nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath {
    pub message: String,
    pub help: Option<String>,
}

impl fmt::Display for BadPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for BadPath {}

impl Document {
    /// The entry that `dotted` names. It may be one that the files leave out but could hold, such as a stat that is 0.
    ///
    /// # Errors
    /// If the path names nothing, with the nearest that does.
    pub fn resolve(&self, dotted: &str) -> Result<ContentPath, BadPath> {
        let words: Vec<_> = dotted.split('.').collect();
        let mut path = ContentPath::default();
        let mut value = Some(&self.value);
        let mut shapes = vec![CONTENT.root];
        for (depth, &word) in words.iter().enumerate() {
            let step = match value.and_then(|value| step_into(value, word)) {
                Some((step, _)) => step,
                None if self.could_hold(&path, value, &shapes, word) => Step::Key(word.to_owned()),
                None => return Err(bad_path(&words, depth, &self.names_at(&path, value, &shapes))),
            };
            value = value.and_then(|value| child(value, &step));
            shapes = shapes.iter().flat_map(|&shape| shapes_below(shape, &step)).collect();
            path.0.push(step);
        }
        Ok(path)
    }

    /// The value at `path`, unless the files leave it out.
    pub fn get(&self, path: &ContentPath) -> Option<&Value> {
        path.0.iter().try_fold(&self.value, child)
    }

    /// Puts `value` at the entry that `dotted` names, and returns that entry's path.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve). Whether the value fits is found when the document is compiled.
    pub fn set(&mut self, dotted: &str, value: Value) -> Result<ContentPath, BadPath> {
        let path = self.resolve(dotted)?;
        *path.0.iter().fold(&mut self.value, |parent, step| match step {
            Step::Key(key) => &mut parent[key],
            Step::Index(index) => &mut parent[index],
        }) = value;
        Ok(path)
    }

    /// The path as people type it, with list items going by their ids.
    pub fn dotted(&self, path: &ContentPath) -> String {
        let mut value = Some(&self.value);
        let words = path.0.iter().map(|step| {
            value = value.and_then(|value| child(value, step));
            match step {
                Step::Key(key) => key.clone(),
                Step::Index(index) => value.and_then(id_of).map_or_else(|| index.to_string(), str::to_owned),
            }
        });
        words.collect::<Vec<_>>().join(".")
    }

    fn could_hold(&self, path: &ContentPath, value: Option<&Value>, shapes: &[ShapeId], word: &str) -> bool {
        let is_open = shapes.iter().any(|&shape| matches!(CONTENT.shapes[shape], Shape::Any));
        value.is_none_or(|value| value.is_object() || value.is_null())
            && (is_open || self.names_at(path, value, shapes).iter().any(|name| name == word))
    }

    /// What may follow `path`.
    fn names_at(&self, path: &ContentPath, value: Option<&Value>, shapes: &[ShapeId]) -> Vec<String> {
        let mut names = indexmap::IndexSet::new();
        match value {
            Some(Value::Array(items)) => {
                let name = |(index, item): (usize, _)| id_of(item).map_or_else(|| index.to_string(), str::to_owned);
                return items.iter().enumerate().map(name).collect();
            }
            Some(Value::Object(members)) => names.extend(members.keys().map(String::as_str)),
            Some(Value::Null) | None => {}
            Some(_) => return Vec::new(),
        }
        for shape in shapes.iter().flat_map(|&shape| CONTENT.shapes.choices(shape)) {
            let Shape::Object { fields, rest } = &CONTENT.shapes[shape] else { continue };
            names.extend(fields.iter().map(|field| field.name.as_str()));
            // A table of stats, costs or values takes the names that the pack uses for such things elsewhere.
            if let (Some(_), [collection, _, .., Step::Key(table)]) = (rest, &path.0[..]) {
                let mut tables = Vec::new();
                child(&self.value, collection).inspect(|definitions| find_tables(definitions, table, &mut tables));
                names.extend(tables.into_iter().flat_map(|table| table.keys().map(String::as_str)));
                if *collection != Step::Key("terrain".to_owned()) {
                    let declared = self.value["rules"]["stats"].as_array().into_iter().flatten();
                    names.extend(["hp", "move"].into_iter().chain(declared.filter_map(Value::as_str)));
                }
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }
}

fn id_of(item: &Value) -> Option<&str> {
    item.get("id")?.as_str()
}

fn child<'a>(parent: &'a Value, step: &Step) -> Option<&'a Value> {
    match step {
        Step::Key(key) => parent.get(key),
        Step::Index(index) => parent.get(index),
    }
}

/// The step that `word` names in any JSON, and the value there. It is a key, a list item's `id`, or else its index.
pub fn step_into<'a>(parent: &'a Value, word: &str) -> Option<(Step, &'a Value)> {
    match parent {
        Value::Object(members) => Some((Step::Key(word.to_owned()), members.get(word)?)),
        Value::Array(items) => {
            let index = items.iter().position(|item| id_of(item) == Some(word)).or_else(|| word.parse().ok())?;
            Some((Step::Index(index), items.get(index)?))
        }
        _ => None,
    }
}

fn shapes_below(shape: ShapeId, step: &Step) -> Vec<ShapeId> {
    let below = |choice| match (&CONTENT.shapes[choice], step) {
        (Shape::Any, _) => Some(choice),
        (Shape::List { first, rest, .. }, Step::Index(index)) => Some(*first.get(*index).unwrap_or(rest)),
        (Shape::Object { fields, rest }, Step::Key(key)) => {
            fields.iter().find(|field| field.name == *key).map(|field| field.shape).or(*rest)
        }
        _ => None,
    };
    CONTENT.shapes.choices(shape).into_iter().filter_map(below).collect()
}

/// Gathers the objects that stand under the key `name`, at any depth.
fn find_tables<'a>(value: &'a Value, name: &str, tables: &mut Vec<&'a Map<String, Value>>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| find_tables(item, name, tables)),
        Value::Object(members) => {
            tables.extend(members.get(name).and_then(Value::as_object));
            members.values().for_each(|member| find_tables(member, name, tables));
        }
        _ => {}
    }
}

fn bad_path(words: &[&str], depth: usize, names: &[String]) -> BadPath {
    let owner = if depth == 0 { "the pack".to_owned() } else { format!("`{}`", words[..depth].join(".")) };
    let help = match meant(words[depth], names.iter().map(String::as_str)).filter(|name| name.parse::<usize>().is_err())
    {
        Some(name) => {
            Some(format!("did you mean `{}`?", [&words[..depth], &[name], &words[depth + 1..]].concat().join(".")))
        }
        None if (1..=NAMES_LISTED).contains(&names.len()) => {
            Some(format!("use {}", one_of(names.iter().map(String::as_str))))
        }
        None => None,
    };
    BadPath { message: format!("{owner} has no `{}`", words[depth]), help }
}
