//! Dotted paths, as people type them: `encounters.ford.units.knight.at`.

use std::fmt;

use indexmap::IndexSet;
use serde_json::Value;

use super::document::{CONTENT, Document, Json};
use super::json::{Kind, Node};
use super::shape::{Shape, ShapeId, meant, use_one_of};
use crate::fault::{ContentPath, Step};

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
        let (mut value, mut shapes) = (Some(self.root()), vec![CONTENT.root]);
        for (depth, &word) in words.iter().enumerate() {
            let key = Step::Key(word.to_owned());
            let written = value.and_then(|parent| match parent.kind() {
                Kind::Object => Some((key.clone(), self.child(parent, &key)?)),
                _ => step_into(parent, word),
            });
            if written.is_none() && !self.could_hold(&path, value, &shapes, word) {
                return Err(bad_path(&words, depth, value, &self.names_at(&path, value, &shapes)));
            }
            value = written.as_ref().map(|&(_, child)| child);
            let step = written.map_or(key, |(step, _)| step);
            shapes = shapes.iter().flat_map(|&shape| shapes_below(shape, &step)).collect();
            path.0.push(step);
        }
        Ok(path)
    }

    /// Puts `value` at the entry that `dotted` names, and returns that entry's path.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve). Whether the value fits is found when the document is compiled.
    pub fn set(&mut self, dotted: &str, value: Value) -> Result<ContentPath, BadPath> {
        let path = self.resolve(dotted)?;
        // Only the text of the deepest value that is there already is written afresh.
        let (depth, written) =
            self.along(&path).zip(1..).last().map_or((0, self.root()), |(node, depth)| (depth, node));
        let mut changed = if depth == path.0.len() { Value::Null } else { written.value() };
        *path.0[depth..].iter().fold(&mut changed, |parent, step| match step {
            Step::Key(key) => &mut parent[key],
            Step::Index(index) => &mut parent[index],
        }) = value;
        let (text, span) = (self.text(), written.span());
        let json = Json::new([&text[..span.start], &changed.to_string(), &text[span.end..]].concat());
        self.json = json.map_err(|past_limit| BadPath { message: past_limit.message, help: None })?;
        Ok(path)
    }

    /// The path as people type it, with list items going by their ids.
    pub fn dotted(&self, path: &ContentPath) -> String {
        let mut written = self.along(path);
        let words = path.0.iter().map(|step| match (step, written.next()) {
            (Step::Key(key), _) => key.clone(),
            (Step::Index(index), item) => item.and_then(id_of).map_or_else(|| index.to_string(), str::to_owned),
        });
        words.collect::<Vec<_>>().join(".")
    }

    /// The value after each step of `path`, for as far as the files have them.
    fn along(&self, path: &ContentPath) -> impl Iterator<Item = Node<'_>> {
        let descend = |value: &mut _, step| self.child(*value, step).inspect(|&child| *value = child);
        path.0.iter().scan(self.root(), descend).fuse()
    }

    fn could_hold(&self, path: &ContentPath, value: Option<Node<'_>>, shapes: &[ShapeId], word: &str) -> bool {
        let is_open = shapes.iter().any(|&shape| matches!(CONTENT.shapes[shape], Shape::Any));
        value.is_none_or(|value| matches!(value.kind(), Kind::Object | Kind::Null))
            && (is_open || self.names_at(path, value, shapes).iter().any(|name| name == word))
    }

    /// What may follow `path`.
    fn names_at(&self, path: &ContentPath, value: Option<Node<'_>>, shapes: &[ShapeId]) -> Vec<String> {
        if let Some(value) = value.filter(|value| !matches!(value.kind(), Kind::Object | Kind::Null)) {
            let name = |(index, item): (usize, _)| id_of(item).map_or_else(|| index.to_string(), str::to_owned);
            return value.items().enumerate().map(name).collect();
        }
        let mut names = IndexSet::<_>::from_iter(value.into_iter().flat_map(Node::members).map(|(key, _)| key));
        for shape in shapes.iter().flat_map(|&shape| CONTENT.shapes.choices(shape)) {
            let Shape::Object { fields, rest } = &CONTENT.shapes[shape] else { continue };
            names.extend(fields.iter().map(|field| field.name.as_str()));
            // A table of stats, costs or values takes the names that the pack uses for such things elsewhere.
            if let (Some(_), [Step::Key(collection), _, .., Step::Key(table)]) = (rest, &path.0[..]) {
                self.root().get(collection).inspect(|&definitions| add_keys_under(table, definitions, &mut names));
                if collection != "terrain" {
                    let declared = self.get(&ContentPath::of("rules", "stats")).into_iter().flat_map(Node::items);
                    names.extend(["hp", "move"].into_iter().chain(declared.filter_map(Node::as_str)));
                }
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }
}

fn id_of(item: Node<'_>) -> Option<&str> {
    item.get("id")?.as_str()
}

/// The step that `word` names in any JSON, and the value there. It is a key, a list item's `id`, or else its index.
pub fn step_into<'a>(parent: Node<'a>, word: &str) -> Option<(Step, Node<'a>)> {
    if parent.kind() == Kind::Object {
        return Some((Step::Key(word.to_owned()), parent.get(word)?));
    }
    let index = parent.items().position(|item| id_of(item) == Some(word)).or_else(|| word.parse().ok())?;
    Some((Step::Index(index), parent.items().nth(index)?))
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

/// Gathers the keys of the objects that stand under the key `table`, at any depth.
fn add_keys_under<'a>(table: &str, value: Node<'a>, keys: &mut IndexSet<&'a str>) {
    keys.extend(value.get(table).into_iter().flat_map(Node::members).map(|(key, _)| key));
    for child in value.items().chain(value.members().map(|(_, member)| member)) {
        add_keys_under(table, child, keys);
    }
}

/// `words[depth]` is none of the `names` under `parent`.
fn bad_path(words: &[&str], depth: usize, parent: Option<Node<'_>>, names: &[String]) -> BadPath {
    let (sound, names) = (&words[..depth], names.iter().map(String::as_str));
    let owner = if depth == 0 { "the pack".to_owned() } else { format!("`{}`", sound.join(".")) };
    let respelt = || {
        let name = meant(words[depth], names.clone()).filter(|name| name.parse::<usize>().is_err())?;
        Some([&[name], &words[depth + 1..]].concat())
    };
    let rest = parent.and_then(|parent| in_full(parent, &words[depth..])).or_else(respelt);
    let help = rest.map(|rest| format!("did you mean `{}`?", [sound, &rest].concat().join(".")));
    BadPath { message: format!("{owner} has no `{}`", words[depth]), help: help.or_else(|| use_one_of(names)) }
}

/// The written path that `words` shorten by leaving a key out here and there, as `ogre.hp` does `units.ogre.stats.hp`.
fn in_full<'a>(parent: Node<'a>, words: &[&'a str]) -> Option<Vec<&'a str>> {
    let Some((&word, rest)) = words.split_first() else { return Some(Vec::new()) };
    let under = |node: Node<'a>| Some([vec![word], in_full(node.get(word)?, rest)?].concat());
    under(parent).or_else(|| parent.members().find_map(|(key, child)| Some([vec![key], under(child)?].concat())))
}
