//! Reads Tiled's JSON formats.

use std::sync::Arc;

use serde_json::Value;
use tiltyard_sim::load::json::{Kind, Node};

use super::element::{Attributes, Data, Element, Property, Unread};
use crate::convert::maps::reading::{self, Read, fault};
use crate::diagnostics::Source;

/// The keys whose values are elements in their own right.
const NESTED: [&str; 8] = ["layers", "tilesets", "objects", "chunks", "tiles", "objectgroup", "object", "tileset"];

pub fn element<'a>(source: &'a Arc<Source>, node: Node<'a>) -> Read<Element<'a>> {
    let at = reading::start_of(source, node);
    if node.kind() != Kind::Object {
        return Err(fault(&at, "Tiled writes an object here"));
    }
    let mut element = Element::new(at, Attributes::with_capacity_and_hasher(node.len(), Default::default()));
    for (key, value) in node.members() {
        match (NESTED.into_iter().find(|&nested| nested == key), value.kind()) {
            (None, _) if key == "data" => element.data = Some((source.at(value.key_span()), data(source, value)?)),
            (None, Kind::List) if key == "properties" => element.set_properties(value.items().map(property).collect()),
            // Before Tiled 1.2, `tiles` was an object by id.
            (None, _) | (Some("tiles"), Kind::Object) => element.set(key, value.value()),
            (Some(key), Kind::List) => {
                element.children.extend(value.items().map(|item| (key, Unread::Json(source, item))));
            }
            (Some(key), _) => element.children.push((key, Unread::Json(source, value))),
        }
    }
    Ok(element)
}

fn data(source: &Arc<Source>, node: Node) -> Read<Data> {
    match node.as_str() {
        Some(text) => Ok(Data::Base64(text.into())),
        None => reading::cells(source, node).map(Data::Cells),
    }
}

fn property(node: Node<'_>) -> Property<'_> {
    let text = |key| node.get(key).and_then(Node::as_str);
    Property {
        name: text("name").unwrap_or_default(),
        kind: text("propertytype").or(text("type")),
        value: node.get("value").map_or(Value::Null, Node::value),
    }
}
