//! Reads Tiled's XML formats, giving everything the name and the type that it has in Tiled's JSON.

use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};

use super::element::{Data, Element};
use crate::convert::maps::limits::MAX_NESTING;
use crate::convert::maps::model::{Fields, FieldsExt};
use crate::convert::maps::reading::{Read, fault};
use crate::diagnostics::{Diagnostic, Location, Source};

/// Attributes that stay text even when they look like numbers.
const TEXT: [&str; 13] = [
    "name",
    "class",
    "type",
    "source",
    "template",
    "version",
    "tiledversion",
    "trans",
    "color",
    "fontfamily",
    "propertytype",
    "target",
    "terrain",
];

/// Attributes that are written `0` or `1`.
const FLAGS: [&str; 15] = [
    "visible",
    "infinite",
    "locked",
    "repeatx",
    "repeaty",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
    "hflip",
    "vflip",
    "rotate",
    "preferuntransformed",
];

pub fn parse(source: &Arc<Source>) -> Read<Element> {
    // Old versions of Tiled name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: !source.text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source.text, options).map_err(|error| unreadable(source, &error))?;
    let root = document.root_element();
    if let Some(deep) = root.descendants().find(|node| node.ancestors().nth(MAX_NESTING).is_some()) {
        let message = format!("elements nest more than {MAX_NESTING} deep");
        return Err(vec![Diagnostic::error("too-deep", tag(source, deep), message)]);
    }
    let mut element = element(source, root)?;
    element.fields.insert("type".into(), root.tag_name().name().into());
    Ok(element)
}

fn unreadable(source: &Arc<Source>, error: &roxmltree::Error) -> Vec<Diagnostic> {
    let place = error.pos();
    let line: usize = source.text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
    let column: usize = source.text[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
    let is_cut_short = matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
    let start = if is_cut_short { source.text.trim_end().len().saturating_sub(1) } else { line + column };
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    fault(&source.at(start..start + 1), format!("this is not sound XML: {cause}"))
}

/// The place of an element's name.
fn tag(source: &Arc<Source>, node: Node) -> Location {
    let start = node.range().start;
    source.at(start..start + 1 + node.tag_name().name().len())
}

fn children<'a, 'input>(node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(Node::is_element)
}

fn element(source: &Arc<Source>, node: Node) -> Read<Element> {
    let mut own = Element { fields: attributes(node), ..Element::new(tag(source, node)) };
    for child in children(node) {
        let (key, kind) = match (node.tag_name().name(), child.tag_name().name()) {
            ("template", "tileset") => ("tileset", None),
            ("template", "object") => ("object", None),
            ("tile", "objectgroup") => ("objectgroup", Some("objectgroup")),
            (_, "tileset") => ("tilesets", None),
            (_, "object") => ("objects", None),
            (_, "tile") => ("tiles", None),
            (_, "layer") => ("layers", Some("tilelayer")),
            (_, kind @ ("objectgroup" | "imagelayer" | "group")) => ("layers", Some(kind)),
            (_, "data") => {
                read_data(source, child, &mut own)?;
                continue;
            }
            _ => {
                add_field(source, child, &mut own.fields)?;
                continue;
            }
        };
        let mut nested = element(source, child)?;
        nested.fields.extend(kind.map(|kind| ("type".into(), kind.into())));
        own.children.push((key, nested));
    }
    Ok(own)
}

fn attributes(node: Node) -> Fields {
    let typed = |name: &str, text: &str| match text {
        "0" | "1" | "false" | "true" if FLAGS.contains(&name) => Value::Bool(matches!(text, "1" | "true")),
        _ if TEXT.contains(&name) => text.into(),
        _ if name == "wangid" && text.contains(',') => text.split(',').map(number_or_text).collect(),
        _ => number_or_text(text),
    };
    node.attributes().map(|attribute| (attribute.name().into(), typed(attribute.name(), attribute.value()))).collect()
}

fn number_or_text(text: &str) -> Value {
    text.trim().parse().map_or_else(|_| text.into(), Value::Number)
}

/// Adds an element that is plain data to its parent's fields.
fn add_field(source: &Arc<Source>, node: Node, fields: &mut Fields) -> Read<()> {
    let each = |read: fn(&Arc<Source>, Node) -> Read<Value>| children(node).map(move |child| read(source, child));
    let (key, value) = match node.tag_name().name() {
        "properties" => ("properties", each(property).collect::<Read<_>>()?),
        key @ ("animation" | "wangsets") => (key, each(record).collect::<Read<_>>()?),
        "terraintypes" => ("terrains", each(record).collect::<Read<_>>()?),
        key @ ("ellipse" | "point" | "capsule") => (key, true.into()),
        key @ ("polygon" | "polyline") => (key, points(source, node)?),
        "image" => {
            add_image(node, fields);
            return Ok(());
        }
        key => {
            let value = record(source, node)?;
            let list = match key {
                "wangcolor" => "colors",
                "wangtile" => "wangtiles",
                _ => key,
            };
            match fields.get_mut(list) {
                Some(Value::Array(items)) => items.push(value),
                Some(first) => *first = json!([first.take(), value]),
                None => drop(fields.insert(list.into(), if list == key { value } else { json!([value]) })),
            }
            return Ok(());
        }
    };
    fields.insert(key.into(), value);
    Ok(())
}

fn record(source: &Arc<Source>, node: Node) -> Read<Value> {
    let mut fields = attributes(node);
    let text = node.text().filter(|text| node.has_tag_name("text") || !text.trim().is_empty());
    fields.extend(text.map(|text| ("text".into(), text.into())));
    children(node).try_for_each(|child| add_field(source, child, &mut fields))?;
    fields.sort_keys();
    Ok(fields.into())
}

fn add_image(node: Node, fields: &mut Fields) {
    for (key, value) in attributes(node) {
        match (key.as_str(), value) {
            ("source", value) => fields.insert("image".into(), value),
            ("trans", Value::String(colour)) => {
                fields.insert("transparentcolor".into(), format!("#{}", colour.trim_start_matches('#')).into())
            }
            (_, value) => fields.insert(format!("image{key}"), value),
        };
    }
    fields.extend(children(node).find_map(|data| data.text()).map(|text| ("imagedata".into(), text.trim().into())));
}

/// A `<property>`, or an `<item>` of a list.
fn property(source: &Arc<Source>, node: Node) -> Read<Value> {
    let mut fields = attributes(node);
    fields.entry("type").or_insert("string".into());
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    let value = match fields.text("type") {
        "int" | "float" | "object" => Some(number_or_text(text)).filter(Value::is_number),
        "bool" => text.parse().ok().or(matches!(text, "0" | "1").then_some(text == "1")).map(Value::Bool),
        "list" => Some(children(node).map(|item| property(source, item)).collect::<Read<_>>()?),
        "class" => {
            let member = |node: Node| {
                Ok((node.attribute("name").unwrap_or_default().to_owned(), property(source, node)?["value"].take()))
            };
            Some(children(node).flat_map(children).map(member).collect::<Read<Fields>>()?.into())
        }
        _ => Some(text.into()),
    };
    let refuse = || fault(&tag(source, node), format!("`{text}` is not of the type `{}`", fields.text("type")));
    let value = value.ok_or_else(refuse)?;
    fields.insert("value".into(), value);
    Ok(fields.into())
}

fn points(source: &Arc<Source>, node: Node) -> Read<Value> {
    let point = |pair: &str| {
        let numbers = pair.split_once(',').map(|(x, y)| (number_or_text(x), number_or_text(y)));
        let (x, y) = numbers
            .filter(|(x, y)| x.is_number() && y.is_number())
            .ok_or_else(|| fault(&tag(source, node), format!("`{pair}` is not a point such as `16,-8`")))?;
        Ok(json!({"x": x, "y": y}))
    };
    node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn read_data(source: &Arc<Source>, data: Node, layer: &mut Element) -> Read<()> {
    layer.fields.extend(attributes(data));
    let encoding = data.attribute("encoding");
    for chunk in children(data).filter(|child| child.has_tag_name("chunk")) {
        let data = Some((tag(source, chunk), cells(source, chunk, encoding)?));
        layer
            .children
            .push(("chunks", Element { fields: attributes(chunk), data, ..Element::new(tag(source, chunk)) }));
    }
    layer.data = Some((tag(source, data), cells(source, data, encoding)?));
    Ok(())
}

fn cells(source: &Arc<Source>, node: Node, encoding: Option<&str>) -> Read<Data> {
    let text: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    let cell = |within: Node, word: &str| {
        word.parse().map_err(|_| {
            let range = within.range();
            let content = range.start + source.text[range.clone()].find('>').unwrap_or(0)..range.end;
            let words = source.text[content].split([',', '>', '<']).map(str::trim);
            let offset = words
                .into_iter()
                .find(|found| *found == word)
                .map(|found| found.as_ptr().addr() - source.text.as_ptr().addr());
            let at = offset.map_or_else(|| tag(source, within), |start| source.at(start..start + word.len()));
            fault(&at, format!("a cell must be a whole number from 0 to 4294967295, not `{word}`"))
        })
    };
    let cells: Read<_> = match encoding {
        Some("base64") => return Ok(Data::Base64(text)),
        Some("csv") => text.trim().split_terminator([',']).map(|word| cell(node, word.trim_ascii())).collect(),
        None => (children(node).filter(|child| child.has_tag_name("tile")))
            .map(|tile| cell(tile, tile.attribute("gid").unwrap_or("0")))
            .collect(),
        Some(other) => Err(fault(&tag(source, node), format!("the encoding must be `csv` or `base64`, not `{other}`"))),
    };
    cells.map(Data::Cells)
}
