//! Lets `jsonschema` read a [`Tree`] in place, in a fraction of the time and memory that a `Value` would take.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{self, Json, JsonNumber, NodeIdentity, cmp};
use jsonschema_value::LazyInstance;
use serde_json::{Number, Value};
use tiltyard_sim::load::json::{Items, Kind, Members, Node, Tree};

use super::allowance::{self, Bounded};

/// Up to this many strings are compared in pairs, which beats hashing them.
const FEW: usize = 8;

pub struct InPlace;

impl Json for InPlace {
    type Node<'a> = Node<'a>;
    type PreparedKey = Box<str>;
    type StringBuffer = ();

    // Each look-up walks the object, so one pass over it always beats several.
    const KEYS_PER_LOOKUP: usize = 1 << 16;
    const MEMBERS_PER_PROPERTY: usize = 1 << 16;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> Box<str> {
        key.into()
    }

    fn with_string_node<T>((): &mut (), string: &str, visit: impl FnOnce(Node<'_>) -> T) -> T {
        visit(Tree::of_string(string).root())
    }
}

impl<'a> json::Node<'a, InPlace> for Node<'a> {
    type Object = Self;
    type Array = Self;
    type Number = Digits<'a>;

    fn as_object(&self) -> Option<Self> {
        (self.kind() == Kind::Object).then_some(*self)
    }

    fn as_array(&self) -> Option<Self> {
        (self.kind() == Kind::List).then_some(*self)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<Digits<'a>> {
        self.digits().map(Digits)
    }

    fn as_boolean(&self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.written() == "true")
    }

    fn is_null(&self) -> bool {
        self.kind() == Kind::Null
    }

    fn json_type(&self) -> JsonType {
        match self.kind() {
            Kind::Null => JsonType::Null,
            Kind::Boolean => JsonType::Boolean,
            Kind::Number => JsonType::Number,
            Kind::String => JsonType::String,
            Kind::List => JsonType::Array,
            Kind::Object => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        match expected {
            Value::String(expected) => self.as_str() == Some(expected),
            Value::Array(items) if self.kind() != Kind::List || self.len() != items.len() => false,
            Value::Object(members) if self.kind() != Kind::Object || self.len() != members.len() => false,
            Value::Number(expected) => self.digits().is_some_and(|own| cmp::equal_numbers(&Digits(own), expected)),
            Value::Null | Value::Bool(_) if self.is_container() => false,
            _ => cmp::equal(&self.value(), expected),
        }
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(self.value())
    }

    /// Messages are made from nodes, so an error needs no copy of its instance, which may be the whole file. The
    /// exception is a key that fails `propertyNames`, which only its error names.
    fn lazy_value(&self) -> LazyInstance<'a> {
        LazyInstance::Ready(Cow::Owned(allowance::spend(self.as_str().map_or(Value::Null, Value::from))))
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(self.address()))
    }
}

impl<'a> json::Object<'a, InPlace> for Node<'a> {
    type Node = Self;
    type MemberName = &'a str;
    type MembersIter = Bounded<Members<'a>>;

    fn len(&self) -> usize {
        Node::len(*self)
    }

    fn get(&self, key: &Box<str>) -> Option<Self> {
        Node::get(*self, key).filter(|_| !allowance::is_spent())
    }

    fn members(&self) -> Self::MembersIter {
        Bounded(Node::members(*self))
    }
}

impl<'a> json::Array<'a, InPlace> for Node<'a> {
    type Node = Self;
    type ElementsIter = Bounded<Items<'a>>;

    fn len(&self) -> usize {
        Node::len(*self)
    }

    fn elements(&self) -> Self::ElementsIter {
        Bounded(self.items())
    }

    fn is_unique(&self) -> bool {
        if Node::len(*self) <= FEW && self.items().all(|item| item.kind() == Kind::String) {
            let repeats = |(at, item): (usize, Node)| self.items().take(at).any(|seen| seen.as_str() == item.as_str());
            return !self.items().enumerate().any(repeats);
        }
        repeated_items(*self).is_empty()
    }
}

/// The indices of each item that equals an earlier one, and of that earlier one.
pub fn repeated_items(list: Node<'_>) -> Vec<(usize, usize)> {
    let mut hashed: Vec<_> = list.items().enumerate().map(|(index, item)| (fingerprint(item), index, item)).collect();
    hashed.sort_unstable_by_key(|&(hash, index, _)| (hash, index));
    let mut repeats = Vec::new();
    for alike in hashed.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(_, index, item)) in alike.iter().enumerate() {
            let first = alike[..at].iter().find(|earlier| cmp::equal(&earlier.2.value(), &item.value()));
            repeats.extend(first.map(|first| (index, first.1)));
        }
    }
    repeats
}

/// The same for equal values, whatever the order of their keys or the spelling of their numbers.
fn fingerprint(node: Node<'_>) -> u64 {
    use std::hash::BuildHasher;
    let hasher = rustc_hash::FxBuildHasher;
    match node.kind() {
        Kind::Null | Kind::Boolean => hasher.hash_one(node.written()),
        Kind::String => hasher.hash_one(node.as_str()),
        Kind::Number => {
            let digits = node.digits().unwrap_or_default();
            let real = Digits(digits).as_f64().unwrap_or_default();
            let whole = digits.parse::<i128>().ok().or((real.fract() == 0.0).then_some(real as i128));
            whole.map_or_else(|| hasher.hash_one(real.to_bits()), |whole| hasher.hash_one(whole))
        }
        Kind::List => node.items().fold(1, |hash, item| hasher.hash_one((hash, fingerprint(item)))),
        Kind::Object => {
            node.members().map(|(key, value)| hasher.hash_one((fingerprint(value), key))).fold(2, u64::wrapping_add)
        }
    }
}

/// A number as it is written, so that no digit of a 64-bit integer is lost.
pub struct Digits<'a>(&'a str);

impl JsonNumber for Digits<'_> {
    fn as_u64(&self) -> Option<u64> {
        self.0.parse().ok()
    }

    fn as_i64(&self) -> Option<i64> {
        self.0.parse().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        self.0.parse().ok()
    }

    fn as_str(&self) -> Cow<'_, str> {
        Cow::Borrowed(self.0)
    }

    fn to_number(&self) -> Cow<'_, Number> {
        Cow::Owned(self.0.parse().expect("the parser accepted it"))
    }

    fn is_integer(&self) -> bool {
        self.as_i64().is_some() || self.as_f64().is_some_and(|real| real.fract() == 0.0)
    }
}
