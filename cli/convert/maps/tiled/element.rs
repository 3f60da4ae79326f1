//! One part of a Tiled file, under the names of Tiled's JSON format whichever format it came from.

use std::sync::Arc;

use serde_json::Value;
use tiltyard_sim::load::json::{Kind, Node};

use super::xml;
use crate::convert::maps::model::{Fields, fields};
use crate::convert::maps::reading::{self, Read, fault};
use crate::diagnostics::{Location, Source};

/// The keys whose values are elements in their own right.
const NESTED: [&str; 8] = ["layers", "tilesets", "objects", "chunks", "tiles", "objectgroup", "object", "tileset"];

pub struct Element {
    pub at: Location,
    pub fields: Fields,
    /// Each with the key that it stands under.
    pub children: Vec<(&'static str, Element)>,
    pub data: Option<(Location, Data)>,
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

impl Element {
    pub fn new(at: Location) -> Self {
        Self { at, fields: Fields::new(), children: Vec::new(), data: None }
    }

    pub fn parse(source: &Arc<Source>) -> Read<Self> {
        if source.text.trim_start().starts_with('<') {
            return xml::parse(source);
        }
        Self::of_json(source, reading::parse_json(source)?.root())
    }

    fn of_json(source: &Arc<Source>, node: Node<'_>) -> Read<Self> {
        let mut element = Self::new(reading::start_of(source, node));
        if node.kind() != Kind::Object {
            return Err(fault(&element.at, "Tiled writes an object here"));
        }
        for (key, value) in node.members() {
            match (NESTED.into_iter().find(|&nested| nested == key), value.kind()) {
                // Before Tiled 1.2, `tiles` was an object by id.
                (Some("tiles"), Kind::Object) | (None, _) if key != "data" => {
                    element.fields.insert(key.into(), value.value());
                }
                (None, _) => {
                    let text = value.as_str().map(|text| Ok(Data::Base64(text.into())));
                    let data = text.unwrap_or_else(|| reading::cells(source, value).map(Data::Cells))?;
                    element.data = Some((source.at(value.key_span()), data));
                }
                (Some(key), Kind::List) => {
                    for item in value.items() {
                        element.children.push((key, Self::of_json(source, item)?));
                    }
                }
                (Some(key), _) => element.children.push((key, Self::of_json(source, value)?)),
            }
        }
        Ok(element)
    }

    pub fn take_children(&mut self, key: &str) -> Vec<Self> {
        self.children.extract_if(.., |(under, _)| *under == key).map(|(_, child)| child).collect()
    }

    pub fn take_text(&mut self, key: &str) -> Option<String> {
        self.fields.shift_remove(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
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
        tidy_properties(&mut self.fields);
        let mut ordered = fields(leading);
        for (key, slot) in &mut ordered {
            let Some(value) = self.fields.swap_remove(key) else { continue };
            if slot.is_number() && !value.is_number() {
                return Err(fault(&self.at, format!("`{key}` must be a number, not {value}")));
            }
            *slot = value;
        }
        ordered.retain(|_, value| !value.is_null());
        self.fields.sort_keys();
        ordered.extend(self.fields);
        Ok(ordered)
    }
}

/// Turns Tiled's list of properties into an object, with the types that the values do not show kept beside it.
pub fn tidy_properties(fields: &mut Fields) {
    let Some(Value::Array(list)) = fields.get_mut("properties") else { return };
    let (mut values, mut types) = (Fields::new(), Fields::new());
    for property in std::mem::take(list) {
        let name = property["name"].as_str().unwrap_or_default();
        let kind = property["propertytype"].as_str().or(property["type"].as_str()).unwrap_or("string");
        if !["string", "int", "bool"].contains(&kind) {
            types.insert(name.into(), kind.into());
        }
        values.insert(name.into(), property["value"].clone());
    }
    fields.insert("properties".into(), values.into());
    fields.extend((!types.is_empty()).then(|| ("property_types".into(), types.into())));
}
