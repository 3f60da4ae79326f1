//! Reads Tiled's XML formats, giving everything the name and the type that it has in Tiled's JSON.

use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};

use super::element::{Attributes, Data, Element, Property, Unread, sorted};
use crate::convert::maps::limits::{MAX_NESTING, MAX_XML_MARKS};
use crate::convert::maps::reading::{OBJECT_VALUES, Read, fault, too_large};
use crate::diagnostics::{Diagnostic, Location, Source};

/// Attributes that stay text even when they look like numbers.
fn is_text(name: &str) -> bool {
    matches!(name, "name" | "class" | "type" | "propertytype" | "source" | "template" | "target" | "terrain")
        || matches!(name, "version" | "tiledversion" | "trans" | "color" | "fontfamily")
}

/// Attributes that are written `0` or `1`.
fn is_flag(name: &str) -> bool {
    matches!(name, "visible" | "infinite" | "locked" | "repeatx" | "repeaty")
        || matches!(name, "wrap" | "bold" | "italic" | "underline" | "strikeout" | "kerning")
        || matches!(name, "hflip" | "vflip" | "rotate" | "preferuntransformed")
}

pub fn parse(source: &Arc<Source>) -> Read<Document<'_>> {
    if memchr::memchr2_iter(b'<', b'=', source.text.as_bytes()).count() > MAX_XML_MARKS {
        let message = format!("the file passes the limit of {MAX_XML_MARKS} tags and attributes");
        return Err(too_large(&source.at(0..0), message));
    }
    // Old versions of Tiled name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: !source.text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source.text, options).map_err(|error| unreadable(source, &error))?;
    let root = document.root_element();
    if let Some(deep) = root.descendants().find(|node| node.ancestors().nth(MAX_NESTING).is_some()) {
        let message = format!("elements nest more than {MAX_NESTING} deep");
        return Err(vec![Diagnostic::error("too-deep", tag(source, deep), message)]);
    }
    Ok(document)
}

/// The keys and values that a node would have in JSON, without its children's.
pub fn count_values(node: Node) -> usize {
    let is_cell = || node.parent().is_some_and(|parent| matches!(parent.tag_name().name(), "data" | "chunk"));
    if !node.is_element() || node.has_tag_name("tile") && is_cell() {
        return 0;
    }
    let points = node.attribute("points").map_or(0, |points| points.matches(',').count());
    OBJECT_VALUES + 2 * node.attributes().len() + (OBJECT_VALUES + 4) * points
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

pub fn element<'a>(source: &'a Arc<Source>, node: Node<'a, 'a>) -> Read<Element<'a>> {
    let (mut own, name) = (Element::new(tag(source, node), attributes(node)), node.tag_name().name());
    match name {
        _ if node.parent_element().is_none() => own.set("type", name),
        "objectgroup" | "imagelayer" | "group" => own.set("type", name),
        "layer" => own.set("type", "tilelayer"),
        "chunk" => own.data = Some((own.at.clone(), cells(source, node)?)),
        _ => {}
    }
    for child in children(node) {
        match child.tag_name().name() {
            _ if name == "chunk" => {}
            "data" => read_data(source, child, &mut own)?,
            "properties" => own.set_properties(children(child).map(|one| property(source, one)).collect::<Read<_>>()?),
            inner if let Some(key) = nested_key(name, inner) => own.children.push((key, Unread::Xml(source, child))),
            _ => add_field(source, child, &mut own.fields)?,
        }
    }
    Ok(own)
}

/// The key that a child stands under, if it is an element in its own right.
fn nested_key(parent: &str, child: &str) -> Option<&'static str> {
    match (parent, child) {
        ("template", "tileset") => Some("tileset"),
        ("template", "object") => Some("object"),
        ("tile", "objectgroup") => Some("objectgroup"),
        (_, "tileset") => Some("tilesets"),
        (_, "object") => Some("objects"),
        (_, "tile") => Some("tiles"),
        (_, "layer" | "objectgroup" | "imagelayer" | "group") => Some("layers"),
        _ => None,
    }
}

fn attributes<'a>(node: Node<'a, 'a>) -> Attributes<'a> {
    let typed = |name: &str, text: &str| match text {
        "0" | "1" | "false" | "true" if is_flag(name) => Value::Bool(matches!(text, "1" | "true")),
        _ if is_text(name) => text.into(),
        _ if name == "wangid" && text.contains(',') => text.split(',').map(number_or_text).collect(),
        _ => number_or_text(text),
    };
    node.attributes().map(|attribute| (attribute.name().into(), typed(attribute.name(), attribute.value()))).collect()
}

fn number_or_text(text: &str) -> Value {
    text.trim().parse().map_or_else(|_| text.into(), Value::Number)
}

/// Adds an element that is plain data to its parent's fields.
fn add_field<'a>(source: &Arc<Source>, node: Node<'a, 'a>, fields: &mut Attributes<'a>) -> Read<()> {
    let each =
        |read: fn(&Arc<Source>, Node<'a, 'a>) -> Read<Value>| children(node).map(move |child| read(source, child));
    let (key, value) = match node.tag_name().name() {
        "properties" => ("properties", each(listed_property).collect::<Read<_>>()?),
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

fn record<'a>(source: &Arc<Source>, node: Node<'a, 'a>) -> Read<Value> {
    let mut fields = attributes(node);
    let text = node.text().filter(|text| node.has_tag_name("text") || !text.trim().is_empty());
    fields.extend(text.map(|text| ("text".into(), text.into())));
    children(node).try_for_each(|child| add_field(source, child, &mut fields))?;
    Ok(sorted(fields).into())
}

fn add_image<'a>(node: Node<'a, 'a>, fields: &mut Attributes<'a>) {
    for (key, value) in attributes(node) {
        match (&*key, value) {
            ("source", value) => fields.insert("image".into(), value),
            ("trans", Value::String(colour)) => {
                fields.insert("transparentcolor".into(), format!("#{}", colour.trim_start_matches('#')).into())
            }
            (_, value) => fields.insert(format!("image{key}").into(), value),
        };
    }
    fields.extend(children(node).find_map(|data| data.text()).map(|text| ("imagedata".into(), text.trim().into())));
}

/// A `<property>`, or an `<item>` of a list.
fn property<'a>(source: &Arc<Source>, node: Node<'a, 'a>) -> Read<Property<'a>> {
    let (kind, text) = (node.attribute("type"), node.attribute("value").or_else(|| node.text()).unwrap_or_default());
    let value = match kind {
        Some("int" | "float" | "object") => Some(number_or_text(text)).filter(Value::is_number),
        Some("bool") => text.parse().ok().or(matches!(text, "0" | "1").then_some(text == "1")).map(Value::Bool),
        Some("list") => Some(children(node).map(|item| listed_property(source, item)).collect::<Read<_>>()?),
        Some("class") => {
            let member = |node| property(source, node).map(|Property { name, value, .. }| (name, value));
            Some(children(node).flat_map(children).map(member).collect::<Read<_>>()?)
        }
        _ => Some(text.into()),
    };
    let refuse = || fault(&tag(source, node), format!("`{text}` is not of the type `{}`", kind.unwrap_or_default()));
    let (name, value) = (node.attribute("name").unwrap_or_default(), value.ok_or_else(refuse)?);
    Ok(Property { name, kind: node.attribute("propertytype").or(kind), value })
}

/// A property as an item of a list in Tiled's JSON.
fn listed_property<'a>(source: &Arc<Source>, node: Node<'a, 'a>) -> Read<Value> {
    let mut fields = attributes(node);
    fields.entry("type".into()).or_insert("string".into());
    fields.insert("value".into(), property(source, node)?.value);
    Ok(fields.into_iter().collect())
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

fn read_data<'a>(source: &'a Arc<Source>, data: Node<'a, 'a>, layer: &mut Element<'a>) -> Read<()> {
    layer.fields.extend(attributes(data));
    let chunks = children(data).filter(|child| child.has_tag_name("chunk"));
    layer.children.extend(chunks.map(|chunk| ("chunks", Unread::Xml(source, chunk))));
    layer.data = Some((tag(source, data), cells(source, data)?));
    Ok(())
}

/// The cells in a `<data>`, or in one of its chunks.
fn cells(source: &Arc<Source>, node: Node) -> Read<Data> {
    let encoding = node.ancestors().find(|data| data.has_tag_name("data")).and_then(|data| data.attribute("encoding"));
    let text: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    let cell = |within: Node, word: &str| word.parse().map_err(|_| bad_cell(source, within, word));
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

fn bad_cell(source: &Arc<Source>, within: Node, word: &str) -> Vec<Diagnostic> {
    let range = within.range();
    let content = range.start + source.text[range.clone()].find('>').unwrap_or(0)..range.end;
    let found = source.text[content].split([',', '>', '<']).map(str::trim).find(|found| *found == word);
    let start = found.map(|found| found.as_ptr().addr() - source.text.as_ptr().addr());
    let at = start.map_or_else(|| tag(source, within), |start| source.at(start..start + word.len()));
    fault(&at, format!("a cell must be a whole number from 0 to 4294967295, not `{word}`"))
}
