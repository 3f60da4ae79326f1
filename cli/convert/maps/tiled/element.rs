//! One part of a Tiled file, under the names of Tiled's JSON format whichever format it came from.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::{Number, Value};
use tiltyard_sim::load::json::{Node, Tree};

use super::{json, xml};
use crate::convert::maps::model::{Fields, fields};
use crate::convert::maps::reading::{self, Read, fault};
use crate::diagnostics::{Location, Source};

/// As [`Fields`], but cheap to make and to take apart, since every object of a map passes through one.
pub type Attributes<'a> = IndexMap<Cow<'a, str>, Value, FxBuildHasher>;

/// A map, tileset or template, parsed.
pub enum File<'a> {
    Xml(&'a Arc<Source>, roxmltree::Document<'a>),
    Json(&'a Arc<Source>, Tree<'a>),
}

/// An element that is still only a place in its file.
#[derive(Clone, Copy)]
pub enum Unread<'a> {
    Xml(&'a Arc<Source>, roxmltree::Node<'a, 'a>),
    Json(&'a Arc<Source>, Node<'a>),
}

pub struct Element<'a> {
    pub at: Location,
    pub fields: Attributes<'a>,
    /// Each with the key that it stands under.
    pub children: Vec<(&'static str, Unread<'a>)>,
    pub data: Option<(Location, Data)>,
}

/// One of the custom properties that any element may have.
pub struct Property<'a> {
    pub name: &'a str,
    pub kind: Option<&'a str>,
    pub value: Value,
}

/// A layer's cells, as they are stored.
pub enum Data {
    Cells(Vec<u32>),
    Base64(String),
}

impl Data {
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Cells(cells) => cells.is_empty(),
            Self::Base64(text) => text.trim().is_empty(),
        }
    }
}

impl<'a> File<'a> {
    pub fn parse(source: &'a Arc<Source>) -> Read<Self> {
        Ok(match source.text.trim_start().starts_with('<') {
            true => Self::Xml(source, xml::parse(source)?),
            false => Self::Json(source, reading::parse_json(source)?),
        })
    }

    /// What it counts as against the limit on keys and values.
    pub fn count_values(&self) -> usize {
        match self {
            Self::Xml(_, document) => document.descendants().map(xml::count_values).sum(),
            Self::Json(_, tree) => reading::count_values(tree.root(), &["data"]),
        }
    }

    pub fn root(&self) -> Read<Element<'_>> {
        match self {
            Self::Xml(source, document) => xml::element(source, document.root_element()),
            Self::Json(source, tree) => json::element(source, tree.root()),
        }
    }
}

impl<'a> Unread<'a> {
    pub fn read(self) -> Read<Element<'a>> {
        match self {
            Self::Xml(source, node) => xml::element(source, node),
            Self::Json(source, node) => json::element(source, node),
        }
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        match self {
            Self::Xml(_, node) => node.attribute(key),
            Self::Json(_, node) => node.get(key)?.as_str(),
        }
    }
}

impl<'a> Element<'a> {
    pub fn new(at: Location, fields: Attributes<'a>) -> Self {
        Self { at, fields, children: Vec::new(), data: None }
    }

    pub fn set(&mut self, key: &'a str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    /// Keeps the properties as an object, with the types that their values do not show beside it.
    pub fn set_properties(&mut self, properties: Vec<Property>) {
        let (mut values, mut types) = (Fields::with_capacity(properties.len()), Fields::new());
        for Property { name, kind, value } in properties {
            let hidden_kind = kind.filter(|kind| !["string", "int", "bool"].contains(kind));
            types.extend(hidden_kind.map(|kind| (name.into(), kind.into())));
            values.insert(name.into(), value);
        }
        self.set("properties", values);
        if !types.is_empty() {
            self.set("property_types", types);
        }
    }

    pub fn unread_children(&self, key: &str) -> impl Iterator<Item = Unread<'a>> {
        self.children.iter().filter(move |(under, _)| *under == key).map(|&(_, child)| child)
    }

    pub fn children(&self, key: &str) -> impl Iterator<Item = Read<Self>> {
        self.unread_children(key).map(Unread::read)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.fields.swap_remove(key).filter(|value| !value.is_null())
    }

    pub fn take_text(&mut self, key: &str) -> Option<String> {
        self.take(key).map(|value| if let Value::String(text) = value { text } else { value.to_string() })
    }

    /// An absent number is 0.
    pub fn take_number(&mut self, key: &str) -> Read<Number> {
        match self.take(key) {
            None => Ok(0.into()),
            Some(Value::Number(number)) => Ok(number),
            Some(other) => Err(fault(&self.at, format!("`{key}` must be a number, not {other}"))),
        }
    }

    /// Tiled 1.9 calls an object's or a tile's class `class`, and every other version calls it `type`.
    pub fn rename_type(&mut self) {
        if let Some(class) = self.take("type") {
            self.fields.entry("class".into()).or_insert(class);
        }
    }

    /// A whole number that must be present.
    pub fn whole<T: TryFrom<i64>>(&self, key: &str) -> Read<T> {
        let value = self.fields.get(key).ok_or_else(|| fault(&self.at, format!("this has no `{key}`")))?;
        let whole = value.as_f64().filter(|number| number.fract() == 0.0).and_then(|n| T::try_from(n as i64).ok());
        whole.ok_or_else(|| fault(&self.at, format!("`{key}` cannot be {value}")))
    }

    /// The fields in one order for both formats: those of `leading` first, with its values for defaults unless they
    /// are null, and then the rest by name.
    pub fn into_fields(mut self, leading: Value) -> Read<Fields> {
        let mut ordered = fields(leading);
        for (key, slot) in ordered.iter_mut() {
            if self.fields.contains_key(key.as_str()) {
                *slot = if slot.is_number() { self.take_number(key)?.into() } else { self.take(key).into() };
            }
        }
        ordered.retain(|_, value| !value.is_null());
        ordered.extend(sorted(self.fields));
        Ok(ordered)
    }
}

pub fn sorted(mut attributes: Attributes) -> Fields {
    attributes.sort_unstable_keys();
    attributes.into_iter().map(|(key, value)| (key.into_owned(), value)).collect()
}
