//! Values that can be written in more than one shape.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// `[x, y]`, from `[0, 0]` at the top left.
pub type Tile = [i64; 2];

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NumberOrWord {
    Number(f64),
    Word(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Tile(Tile),
    Region(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TerrainValue {
    ForAll(f64),
    ByMovement(IndexMap<String, f64>),
}

/// An entry of a look-up table: its value, or the next level of keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Value(Formula),
    Row(IndexMap<String, Cell>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::Number(1.0)
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::Tile([0, 0])
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Reads a type by the shape of its JSON. Unlike `serde(untagged)` it buffers nothing, so faults keep their place.
macro_rules! by_shape {
    ($name:ident, $expected:literal, |$generator:pat_param| $schema:tt, $($shape:ident => $make:expr),+) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Shapes;
                impl<'de> Visitor<'de> for Shapes {
                    type Value = $name;
                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expected)
                    }
                    $(by_shape!(@$shape $make);)+
                }
                deserializer.deserialize_any(Shapes)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
    (@number $make:expr) => {
        fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
            Ok($make(number))
        }
        fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }
        fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }
    };
    (@string $make:expr) => {
        fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
            Ok($make(text.to_owned()))
        }
    };
    (@array $make:expr) => {
        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            Deserialize::deserialize(SeqAccessDeserializer::new(items)).map($make)
        }
    };
    (@object $make:expr) => {
        fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
            Deserialize::deserialize(MapAccessDeserializer::new(entries)).map($make)
        }
    };
}

by_shape!(
    Formula, "a number or a formula",
    |_| {"description": "A number, or a formula in a string.", "type": ["number", "string"]},
    number => Formula::Number, string => Formula::Text
);
by_shape!(
    NumberOrWord, "a number or a word",
    |_| {"description": "A number, or one of a trait's words.", "type": ["number", "string"]},
    number => NumberOrWord::Number, string => NumberOrWord::Word
);
by_shape!(
    Place, "a tile `[x, y]` or a region's id",
    |generator| {
        "description": "A tile `[x, y]`, or the id of a region.",
        "anyOf": [generator.subschema_for::<Tile>(), {"type": "string"}]
    },
    array => Place::Tile, string => Place::Region
);
by_shape!(
    TerrainValue, "a number, or an object from movement type to number",
    |_| {
        "description": "A number, or one for each movement type.",
        "type": ["number", "object"], "additionalProperties": {"type": "number"}
    },
    number => TerrainValue::ForAll, object => TerrainValue::ByMovement
);
by_shape!(
    Cell, "a number, a formula or an object of them",
    |generator| {
        "description": "A number or formula, or an object from word to the next level.",
        "type": ["number", "string", "object"], "additionalProperties": generator.subschema_for::<Cell>()
    },
    number => |number| Cell::Value(Formula::Number(number)),
    string => |text| Cell::Value(Formula::Text(text)),
    object => Cell::Row
);
