//! A layout as its JSON file spells it. The doc comments are the schema's descriptions.

use std::fmt;
use std::num::NonZeroUsize;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// Describes a text format, for `tiltyard convert --layout`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// For editors.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of the layout language: 1.
    pub format: Option<u32>,
    /// Globs for the files that this layout reads, when a folder is converted or several layouts are given.
    pub files: Option<Strings>,
    /// Where the result goes inside the `--out` folder. By default it is named after the text file.
    pub out: Option<String>,
    /// A line that starts with one of these is a comment.
    pub comments: Option<Strings>,
    /// After a blank, one of these starts a comment that runs to the end of the line.
    pub trailing_comments: Option<Strings>,
    /// How many lines at the top of the file are a title, to be left out.
    pub skip: Option<usize>,
    /// Pieces by name, to use like types. They may use themselves, for nested blocks.
    pub define: Option<Members>,
    /// The piece that reads the whole file.
    pub read: Piece,
}

pub type Members = IndexMap<String, Piece>;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Piece {
    /// A type (`text`, `raw`, `int`, `hex`, `number`, `bool`, `id`, `auto`), a name from `define`, or a pattern with `{holes}`.
    /// A `?` after a type or a name makes it optional.
    Short(String),
    Long(Box<Rule>),
}

/// One way of reading, with its options.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Another piece, to give it options such as `as`.
    #[serde(rename = "type")]
    pub piece: Option<Piece>,
    /// A pattern, such as `move {actor} to {x:int},{y:int}`.
    #[serde(rename = "match")]
    pub pattern: Option<String>,
    /// Words, and the JSON that each stands for.
    pub map: Option<IndexMap<String, Value>>,
    /// Cuts one line or cell at this separator: into `fields`, a list of `each`, or the pairs of a `record`.
    pub split: Option<String>,
    /// The first of these that fits.
    pub one_of: Option<Vec<Piece>>,
    /// Named pieces, one after another, each on its own lines.
    pub sequence: Option<Members>,
    /// A list of this piece.
    pub repeat: Option<Piece>,
    /// Lines of a key, this separator and a value, in any order.
    pub record: Option<String>,
    /// Sections under headings of this form, such as `[{}]`.
    pub sections: Option<String>,
    /// Rows of cells with this separator.
    pub table: Option<String>,
    /// Rows of characters (`""`), or of numbers with this separator.
    pub grid: Option<String>,

    /// For `map`: how to read any other text.
    #[serde(rename = "else")]
    pub otherwise: Option<Piece>,
    /// For `split`: the cells, in order. A last name that ends in `[]` takes all that remain.
    pub fields: Option<Members>,
    /// For `record`: the key that starts each record.
    pub opens: Option<String>,
    /// For `table`: whether its first row names the columns. By default it does.
    pub header: Option<bool>,
    /// For `table`: its columns.
    pub columns: Option<Members>,
    /// For `record` and `sections`: the known keys.
    pub keys: Option<Members>,
    /// What becomes of keys and columns that are not listed. By default an error, unless none is listed.
    pub other: Option<Other>,
    /// How to read each item or cell, or each key, section or column that is not listed.
    pub each: Option<Piece>,
    /// Whether a cell or a record's value may stand in double quotes. By default only a table's may.
    pub quotes: Option<bool>,
    /// For `table`: whether `1,5` is one and a half. By default it is where semicolons separate the cells.
    pub decimal_comma: Option<bool>,
    /// For `grid`: the cells in a row.
    pub width: Option<Count>,
    /// For a `grid` or a `split` with no separator: the characters in a cell. 1 by default.
    pub cell_width: Option<NonZeroUsize>,
    /// For `grid`: whether rows may differ in length.
    pub ragged: Option<bool>,

    /// How many items or rows there are.
    pub count: Option<Count>,
    /// Ends at a line that matches one of these patterns, and uses it up. `""` is a blank line.
    pub until: Option<Strings>,
    /// Ends at a line that matches one of these patterns, and leaves it for what follows.
    pub before: Option<Strings>,
    /// Takes only lines that are indented further than the line before.
    pub indented: Option<bool>,
    /// Gives an object in place of a list: this field of each item becomes its key.
    pub by: Option<String>,
    /// As `by`, but the field stays, and the key is its `id` form: `Fire Bolt` is under `fire_bolt`.
    pub id_from: Option<String>,

    /// The value's name. `a.b` nests, `a.0` is a place in a list, `a[]` adds to a list, `...` merges and `_` drops.
    #[serde(rename = "as")]
    pub name: Option<String>,
    /// Constants to add to the object.
    pub set: Option<IndexMap<String, Value>>,
    /// Reads this only if earlier fields have these values.
    pub when: Option<IndexMap<String, Value>>,
    /// Whether it may be blank or absent, and is then left out.
    pub optional: Option<bool>,
    /// Whether a key must be in each record. By default it need not.
    pub required: Option<bool>,
    /// The value when it is blank or absent.
    #[serde(default, deserialize_with = "even_null")]
    pub default: Option<Value>,
    /// What a second value for this name does. By default it is an error.
    pub repeated: Option<Repeated>,
    /// Joins the items of a `repeat`, or the values of a repeated key, into one text with this between them.
    pub join: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Other {
    Error,
    /// Kept beside the listed ones.
    Keep,
    /// Kept under `extra`.
    Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Repeated {
    Error,
    /// A list of the values, even if there is one.
    List,
    /// One text, with spaces or `join` between the values.
    Join,
    /// One list of the items of all the values.
    Merge,
    /// The last value wins.
    Last,
}

/// A number, or the name of an earlier field that holds it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Count {
    Fixed(usize),
    Field(String),
}

/// One string, or a list of them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Layout {
    pub(super) fn of(read: Rule, comments: Vec<String>) -> Self {
        let comments = match &comments[..] {
            [] => None,
            [one] => Some(Strings::One(one.clone())),
            _ => Some(Strings::Many(comments)),
        };
        let (schema, files, out, trailing_comments, skip, define) = Default::default();
        let format = Some(super::limits::FORMAT);
        Self { schema, format, files, out, comments, trailing_comments, skip, define, read: read.into() }
    }

    /// The layout as a person would write it, with no unused options. It must hold no `null` of its own.
    pub fn to_json(&self) -> Value {
        fn prune(value: &mut Value) {
            if let Value::Object(object) = value {
                object.retain(|_, value| !value.is_null());
                object.values_mut().for_each(prune);
            }
        }
        let mut json = serde_json::json!(self);
        prune(&mut json);
        json
    }
}

impl Piece {
    pub(super) fn rule(&self) -> Option<&Rule> {
        match self {
            Self::Short(_) => None,
            Self::Long(rule) => Some(rule),
        }
    }
}

impl From<Rule> for Piece {
    fn from(rule: Rule) -> Self {
        Self::Long(Box::new(rule))
    }
}

impl Strings {
    pub fn all(strings: &Option<Self>) -> &[String] {
        match strings {
            None => &[],
            Some(Self::One(one)) => std::slice::from_ref(one),
            Some(Self::Many(many)) => many,
        }
    }
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Deserializes a string or one other form. `serde(untagged)` would lose the place and the cause of a fault inside.
macro_rules! string_or {
    ($name:ident, $expecting:literal, $from_string:path, $other:item) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Either;
                impl<'de> Visitor<'de> for Either {
                    type Value = $name;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expecting)
                    }

                    fn visit_str<E: de::Error>(self, text: &str) -> Result<$name, E> {
                        Ok($from_string(text.to_owned()))
                    }

                    $other
                }
                deserializer.deserialize_any(Either)
            }
        }
    };
}

string_or!(
    Piece,
    "a type, a pattern or an object",
    Piece::Short,
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Piece, A::Error> {
        Rule::deserialize(MapAccessDeserializer::new(map)).map(Piece::from)
    }
);
string_or!(
    Count,
    "a whole number or the name of a field",
    Count::Field,
    fn visit_u64<E: de::Error>(self, count: u64) -> Result<Count, E> {
        usize::try_from(count).map(Count::Fixed).map_err(E::custom)
    }
);
string_or!(
    Strings,
    "a string or a list of strings",
    Strings::One,
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Strings, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Strings::Many)
    }
);
