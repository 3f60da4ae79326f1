//! Edits of JSON. A new line goes at the end of its group, nested as the source nests it.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;

use super::{Change, Splice};
use crate::translations::formats::json::{self, Container, Outline};
use crate::translations::pairing::Pairing;

/// A line to be added, or else a group of them.
#[derive(Default)]
struct Node<'a> {
    text: &'a str,
    members: Members<'a>,
    is_list: bool,
}

type Members<'a> = IndexMap<&'a str, Node<'a>>;

struct Style<'a> {
    /// One level of indentation.
    step: &'a str,
    colon: &'a str,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The spaces that start the line of `offset`.
fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)..offset];
    &line[..line.len() - line.trim_ascii_start().len()]
}

pub fn splices(pairing: &Pairing, changes: &[Change]) -> Vec<Splice> {
    let source = pairing.table.source;
    let target = json::outline(source, pairing.language);
    let mut models: BTreeMap<&Path, Outline> = BTreeMap::new();
    let (mut splices, mut additions) = (Vec::new(), BTreeMap::<&str, Members>::new());
    for Change { slot, texts } in changes {
        let key = &*slot.key;
        if let Some(span) = slot.entry.map(|entry| &entry.text_span).or(target.others.get(key)) {
            splices.push((span.clone(), quoted(&texts[0])));
            continue;
        }
        let origin = &slot.line.at.source;
        let stem = origin.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let model = models.entry(&origin.path).or_insert_with(|| json::outline(origin, stem));
        let paths = key.match_indices('.').map(|(dot, _)| &key[..=dot]);
        let groups: Vec<_> = paths.filter_map(|path| Some((path, model.containers.get(path)?.is_list))).collect();
        let present = groups.iter().rposition(|(path, _)| target.containers.contains_key(*path));
        let mut parent = present.map_or("", |index| groups[index].0);
        let mut members = additions.entry(parent).or_default();
        for &(path, is_list) in &groups[present.map_or(0, |index| index + 1)..] {
            let group =
                members.entry(&path[parent.len()..path.len() - 1]).or_insert(Node { is_list, ..Node::default() });
            (members, parent) = (&mut group.members, path);
        }
        members.insert(&key[parent.len()..], Node { text: &texts[0], ..Node::default() });
    }
    let style = style(pairing);
    for (path, members) in additions {
        match target.containers.get(path) {
            Some(container) => splices.extend(append(&source.text, container, members, &style)),
            None => splices.push((0..0, render(Node { members, ..Node::default() }, Some(""), &style) + "\n")),
        }
    }
    splices
}

/// The style of the file or, if it is empty, of the source.
fn style<'a>(pairing: &Pairing<'a>) -> Style<'a> {
    let (own, entries) = (&pairing.table.source.text, &pairing.table.entries);
    let text = if entries.is_empty() {
        pairing.lines.by_key.values().next().map(|line| &line.at.source.text)
    } else {
        Some(own)
    };
    let indented = text
        .and_then(|text| text.lines().find(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('"')));
    let mut colons = entries.iter().filter_map(|entry| own.get(entry.key_span.end..entry.text_span.start));
    Style {
        step: indented.map_or("  ", |line| indentation(line, line.len())),
        colon: colons.find(|colon| colon.trim_matches(' ') == ":").unwrap_or(": "),
    }
}

fn append(text: &str, container: &Container, members: Members, style: &Style) -> Vec<Splice> {
    let Container { span, last, length, is_list } = container;
    let inside = span.start + 1..span.end - 1;
    let end = inside.start + text[inside.clone()].trim_end().len();
    let Some(last) = last else {
        let outer = indentation(text, span.start);
        let added = list(members, is_list.then_some(0), Some(&[outer, style.step].concat()), style);
        return vec![(end..inside.end, format!("{added}\n{outer}"))];
    };
    let indent = text[span.start..span.end].contains(['\n', '\r']).then(|| indentation(text, last.start));
    let added = list(members, is_list.then_some(*length), indent, style);
    // The comma goes before any comment that follows the last member.
    if text[last.end..].trim_start().starts_with(',') {
        vec![(end..end, added + ",")]
    } else {
        vec![(last.end..last.end, ",".to_owned()), (end..end, added)]
    }
}

/// A new line with this indentation, or a space if there is none.
fn lead(indent: Option<&str>) -> String {
    indent.map_or(" ".to_owned(), |indent| format!("\n{indent}"))
}

/// Members with commas between them. In a list they are numbered from `first`, and an item that is left out is empty,
/// since those after it must keep their place.
fn list(mut members: Members, first: Option<usize>, indent: Option<&str>, style: &Style) -> String {
    let rendered: Vec<_> = match first {
        Some(first) => {
            let end = members.keys().filter_map(|index| index.parse::<usize>().ok()).max().map_or(0, |last| last + 1);
            let item = |index: usize| members.swap_remove(index.to_string().as_str()).unwrap_or_default();
            (first..end).map(item).map(|node| lead(indent) + &render(node, indent, style)).collect()
        }
        None => members
            .into_iter()
            .map(|(key, node)| lead(indent) + &quoted(key) + style.colon + &render(node, indent, style))
            .collect(),
    };
    rendered.join(",")
}

fn render(Node { text, members, is_list }: Node, indent: Option<&str>, style: &Style) -> String {
    if members.is_empty() {
        return quoted(text);
    }
    let inner = indent.map(|indent| [indent, style.step].concat());
    let body = list(members, is_list.then_some(0), inner.as_deref(), style) + &lead(indent);
    if is_list { format!("[{body}]") } else { format!("{{{body}}}") }
}
