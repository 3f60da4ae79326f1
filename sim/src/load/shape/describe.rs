//! Shapes and values in a designer's words.

use std::ops::RangeInclusive;

use super::{Shape, ShapeId, Shapes};
use crate::fault::closest;
use crate::load::json::{Dialect, Kind, Node, parse_tree};

impl Shapes {
    /// "a whole number or a string". Nobody needs to be told that `null` would do.
    pub(super) fn describe(&self, id: ShapeId) -> String {
        let words = self.words(id);
        let mut kinds: Vec<String> = Vec::new();
        for choice in self.choices(id) {
            let kind = match &self[choice] {
                Shape::Any | Shape::Null | Shape::OneOf(_) => continue,
                Shape::Truth => "`true` or `false`".to_owned(),
                Shape::Number { whole: true, .. } => "a whole number".to_owned(),
                Shape::Number { .. } => "a number".to_owned(),
                Shape::Text { .. } => "a string".to_owned(),
                Shape::Word(_) => one_of(words.iter().copied()),
                Shape::List { length, .. } if length.start() == length.end() => {
                    format!("a list of {}", count(length, "item"))
                }
                Shape::List { .. } => "a list".to_owned(),
                Shape::Object { .. } => "an object".to_owned(),
            };
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        kinds.join(" or ")
    }

    /// How to write a value of the wrong kind, if it is plain what it was meant as. It stands under `key`.
    pub(super) fn cure(&self, id: ShapeId, key: Option<&str>, value: Node<'_>) -> Option<String> {
        let unquoted = value.as_str().map(|text| parse_tree(text, Dialect::Strict));
        let unquoted = unquoted.and_then(|(tree, faults)| Some(tree.filter(|_| faults.is_empty())?.root().kind()));
        if unquoted.is_some_and(|inner| inner != Kind::Null && self.admits(id, inner)) {
            return Some("remove the quotes".to_owned());
        }
        let (kind, written) = (value.kind(), value.written());
        self.choices(id).into_iter().find_map(|choice| match &self[choice] {
            Shape::List { rest, length, .. } if length.contains(&1) && self.admits(*rest, kind) => {
                Some("even a single item goes between `[` and `]`".to_owned())
            }
            Shape::List { .. } if key == Some("range") && kind == Kind::Number => {
                let least = if written == "0" { 0 } else { 1 };
                Some(format!("give the least and the greatest distance, as in `[{least}, {written}]`"))
            }
            Shape::List { length, .. } => {
                let items = value.as_str()?.trim_matches(['(', ')', '[', ']']).split(',');
                let numbers: Vec<_> =
                    items.map(|item| Some(item.trim().parse::<i64>().ok()?.to_string())).collect::<Option<_>>()?;
                length.contains(&numbers.len()).then(|| format!("write `[{}]`", numbers.join(", ")))
            }
            Shape::Object { .. } if key == Some("cost") && kind == Kind::Number => Some(format!(
                "say what it is a cost in: a stat, as in `{{\"mp\": {written}}}`, or for terrain a movement type"
            )),
            Shape::Object { fields, .. } if !value.is_container() => {
                let mut required = fields.iter().filter(|field| field.required);
                let only = required.next().filter(|field| required.next().is_none() && self.admits(field.shape, kind));
                only.map(|field| format!("write `{{\"{}\": {written}}}`", field.name))
            }
            _ => None,
        })
    }

    /// Every fixed string that `id` takes.
    pub(super) fn words(&self, id: ShapeId) -> Vec<&str> {
        let words = self.choices(id).into_iter().flat_map(|choice| match &self[choice] {
            Shape::Word(words) => words.as_slice(),
            _ => &[],
        });
        words.map(String::as_str).collect()
    }
}

pub fn found(value: Node<'_>) -> String {
    match value.kind() {
        Kind::String if value.as_str().is_some_and(|text| text.len() > 40) => "a string".to_owned(),
        Kind::String => format!("the string {}", value.written()),
        Kind::List => "a list".to_owned(),
        Kind::Object => "an object".to_owned(),
        _ => format!("`{}`", value.written()),
    }
}

/// "2 items", "at least 1 character".
pub fn count(length: &RangeInclusive<usize>, noun: &str) -> String {
    let (amount, last) = match (*length.start(), *length.end()) {
        (low, high) if low == high => (low.to_string(), low),
        (low, usize::MAX) => (format!("at least {low}"), low),
        (0, high) => (format!("at most {high}"), high),
        (low, high) => (format!("{low} to {high}"), high),
    };
    format!("{amount} {noun}{}", if last == 1 { "" } else { "s" })
}

/// "`a`, `b` or `c`".
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// "use `a`, `b` or `c`", unless there are none or too many to read.
pub fn use_one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const NAMES_LISTED: usize = 12;
    let names = Vec::from_iter(names.into_iter().take(NAMES_LISTED + 1));
    (1..=NAMES_LISTED).contains(&names.len()).then(|| format!("use {}", one_of(names)))
}

/// The name that `typed` misspells or, failing that, the only one that it shortens or lengthens.
pub fn meant<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    closest(typed, known.clone()).or_else(|| {
        let shares_start =
            |name: &&str| name.len().min(typed.len()) >= 3 && (name.starts_with(typed) || typed.starts_with(name));
        let mut alike = known.filter(shares_start);
        alike.next().filter(|_| alike.next().is_none())
    })
}
