//! Lets serde read and write a tree's values where they stand, with no copy in between.

use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::{Serialize, Serializer, forward_to_deserialize_any};

use super::{Kind, Node};

/// It gives the same text as its [`value`](Node::value) would.
impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind() {
            Kind::String => self.as_str().serialize(serializer),
            Kind::List => serializer.collect_seq(self.items()),
            Kind::Object => serializer.collect_map(self.members()),
            Kind::Null | Kind::Boolean | Kind::Number => self.value().serialize(serializer),
        }
    }
}

impl<'de> Node<'de> {
    /// Tells serde how many children there are, so that it makes room for no more.
    fn counted<T>(self, mut children: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        (0..self.len()).map(move |_| children.next().expect("a container knows its length"))
    }

    fn entries(self) -> MapDeserializer<'de, impl Iterator<Item = (&'de str, Self)>, Error> {
        MapDeserializer::new(self.counted(self.members()))
    }
}

impl<'de> Deserializer<'de> for Node<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.kind() {
            Kind::String => visitor.visit_borrowed_str(self.as_str().unwrap_or_default()),
            Kind::List => SeqDeserializer::new(self.counted(self.items())).deserialize_any(visitor),
            Kind::Object => self.entries().deserialize_any(visitor),
            Kind::Null | Kind::Boolean | Kind::Number => self.value().deserialize_any(visitor).map_err(Error::custom),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.kind() == Kind::Null { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.as_str() {
            Some(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.entries())),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de> for Node<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
