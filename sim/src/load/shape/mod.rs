//! Reads JSON into Rust types with every fault of shape in one pass.
//!
//! serde stops at the first fault and cannot suggest. So a value is first held against its type's JSON Schema, the
//! same one that editors get, and mended wherever it is wrong. serde then reads the mended value.

mod check;
mod describe;
mod from_schema;
mod mending;
mod variant;

use std::marker::PhantomData;
use std::ops::{Index, RangeInclusive};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

pub(crate) use self::describe::use_one_of;
pub(super) use self::describe::{meant, one_of};
pub(super) use self::mending::Mending;
use super::json::{Dialect, Kind, Node, Tree, parse_tree};
use crate::fault::{ContentPath, Fault};

/// Reads `value`, which stands at `at`, as a `T`. With any fault, the `T` is only a best guess.
pub fn read<T: DeserializeOwned + JsonSchema>(value: &Value, at: &ContentPath) -> (Option<T>, Vec<Fault>) {
    let text = value.to_string();
    let (tree, faults) = parse_tree(&text, Dialect::Strict);
    let Some(tree) = tree else {
        return (None, faults.into_iter().map(|fault| Fault::error(fault.code, at, fault.message)).collect());
    };
    let (read, mending) = Reader::new().read(tree.root(), at);
    (read, mending.faults)
}

/// The shape of a `T`, worked out once.
pub(super) struct Reader<T> {
    pub shapes: Shapes,
    pub root: ShapeId,
    reads: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned + JsonSchema> Reader<T> {
    pub fn new() -> Self {
        let (shapes, root) = from_schema::shapes_of::<T>();
        Self { shapes, root, reads: PhantomData }
    }

    /// `value` is part of a [compact](Node::compact) text.
    pub fn read(&self, value: Node<'_>, at: &ContentPath) -> (Option<T>, Mending) {
        let (mended, mut mending) = check::check(&self.shapes, self.root, value, at);
        let mended = mended.as_deref().and_then(|text| parse_tree(text, Dialect::Comments).0);
        let value = mended.as_ref().map_or(value, Tree::root);
        // Tracking the path is slow, and only needed where a type asks for more than its schema says.
        let read = T::deserialize(value).or_else(|_| serde_path_to_error::deserialize(value)).map_err(|error| {
            let path = error.path().iter().fold(at.clone(), |path, segment| match segment {
                Segment::Seq { index } => path.index(*index),
                Segment::Map { key } | Segment::Enum { variant: key } => path.key(key),
                Segment::Unknown => path,
            });
            if !mending.doubts(&path) {
                mending.report(Fault::error("wrong-type", &path, error.inner().to_string()));
            }
        });
        (read.ok(), mending)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ShapeId(usize);

/// Shapes refer to one another by index, since types may be recursive.
pub(super) struct Shapes(Vec<Shape>);

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.0[id.0]
    }
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Any,
    Null,
    Truth,
    Number {
        whole: bool,
        range: RangeInclusive<f64>,
    },
    Text {
        length: RangeInclusive<usize>,
    },
    /// One of a few fixed strings.
    Word(Vec<String>),
    /// The first items have shapes of their own, as in a tuple.
    List {
        first: Vec<ShapeId>,
        rest: ShapeId,
        length: RangeInclusive<usize>,
    },
    /// Keys that are not fields are unknown, unless there is a shape for the `rest`.
    Object {
        fields: Vec<Field>,
        rest: Option<ShapeId>,
    },
    OneOf(Vec<ShapeId>),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: String,
    pub shape: ShapeId,
    pub required: bool,
    /// The first sentence of its description, if it is required.
    pub purpose: Option<String>,
}

impl Shapes {
    /// The shapes that `id` may take, none of which is a choice.
    pub fn choices(&self, id: ShapeId) -> Vec<ShapeId> {
        match &self[id] {
            Shape::OneOf(choices) => choices.iter().flat_map(|&choice| self.choices(choice)).collect(),
            _ => vec![id],
        }
    }

    /// Whether a value is the right kind of JSON, whatever it holds.
    fn admits(&self, id: ShapeId, kind: Kind) -> bool {
        match &self[id] {
            Shape::OneOf(choices) => choices.iter().any(|&choice| self.admits(choice, kind)),
            Shape::Any => true,
            Shape::Null => kind == Kind::Null,
            Shape::Truth => kind == Kind::Boolean,
            Shape::Number { .. } => kind == Kind::Number,
            Shape::Text { .. } | Shape::Word(_) => kind == Kind::String,
            Shape::List { .. } => kind == Kind::List,
            Shape::Object { .. } => kind == Kind::Object,
        }
    }

    pub fn fields(&self, id: ShapeId) -> &[Field] {
        match &self[id] {
            Shape::Object { fields, .. } => fields,
            _ => &[],
        }
    }

    /// A small value of this shape, to stand in for one that could not be read.
    fn placeholder(&self, id: ShapeId) -> Value {
        match &self[id] {
            Shape::Any | Shape::Null => Value::Null,
            Shape::Truth => false.into(),
            Shape::Number { range, .. } => (1.0_f64.max(*range.start()).min(*range.end()) as i64).into(),
            Shape::Text { length } => "?".repeat(*length.start()).into(),
            Shape::Word(words) => words.first().cloned().into(),
            Shape::List { first, rest, length } => {
                (0..*length.start()).map(|index| self.placeholder(*first.get(index).unwrap_or(rest))).collect()
            }
            Shape::Object { fields, .. } => {
                let required = fields.iter().filter(|field| field.required);
                required.map(|field| (field.name.clone(), self.placeholder(field.shape))).collect::<Map<_, _>>().into()
            }
            Shape::OneOf(choices) => choices.first().map_or(Value::Null, |&choice| self.placeholder(choice)),
        }
    }
}
