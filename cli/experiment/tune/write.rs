//! `--write`: new values put into the pack's files, with everything else as it was.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::Value;
use tiltyard_sim::fault::Step;

use crate::diagnostics::Source;
use crate::files;
use crate::json::Spans;
use crate::pack::{Assignment, Project};

/// Returns the names of the files that it changed. All are drafted before any is replaced.
pub fn write(project: &Project, changes: &[Assignment]) -> Result<Vec<String>> {
    let mut texts = BTreeMap::new();
    for Assignment { path, value } in changes {
        let resolved = match project.is_pack {
            true => project.document.resolve(path)?,
            false => project.settings.outside.value(path)?.0,
        };
        let is_written = !project.is_pack || project.document.get(&resolved).is_some();
        let (file, steps) = project.document.origin(&resolved);
        let text = texts.entry(file).or_insert_with(|| project.sources[file].text.clone());
        *text = match is_written {
            true => replaced(text, &steps.0, value),
            false => added(text, &steps.0, value).with_context(|| format!("cannot find a place for `{path}`"))?,
        };
    }
    let drafts =
        texts.iter().map(|(&file, text)| Ok((&project.sources[file], encoded_as(&project.sources[file], text)?)));
    let drafts: Vec<_> = drafts.collect::<Result<_>>()?;
    for (source, bytes) in &drafts {
        files::write_atomically(&source.path, |out| out.write_all(bytes))?;
    }
    Ok(drafts.iter().map(|(source, _)| source.name()).collect())
}

fn replaced(text: &str, path: &[Step], value: &Value) -> String {
    let span = Spans::new(&Source::new("", text.to_owned())).locate(path, &Default::default()).span;
    [&text[..span.start], &value.to_string(), &text[span.end..]].concat()
}

/// Adds a key that the file leaves out, such as a stat that was 0 or inherited.
fn added(text: &str, path: &[Step], value: &Value) -> Option<String> {
    // The text has passed our own stricter parser.
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let mut node: CstNode = root.value()?;
    for (depth, step) in path.iter().enumerate() {
        node = match step {
            Step::Index(index) => node.as_array()?.elements().into_iter().nth(*index)?,
            Step::Key(key) => match node.as_object()?.get(key) {
                Some(member) => member.value()?,
                None => {
                    let nest = |inner, step: &Step| match step {
                        Step::Key(key) => Value::from_iter([(key.clone(), inner)]),
                        Step::Index(_) => Value::Array(vec![inner]),
                    };
                    let value = path[depth + 1..].iter().rev().fold(value.clone(), nest).to_string();
                    let object = node.as_object()?;
                    // The library would spread an object on one line over several.
                    if let Some(last) = object.properties().pop().filter(|_| !object.to_string().contains('\n')) {
                        let old = last.value()?.to_string();
                        last.set_value(CstInputValue::Number(format!("{old}, {}: {value}", Value::from(key.as_str()))));
                    } else {
                        object.append(key, CstInputValue::Number(value));
                    }
                    return Some(root.to_string());
                }
            },
        };
    }
    None
}

/// `text` in the encoding, and with the byte-order mark, that the file has now.
fn encoded_as(source: &Source, text: &str) -> Result<Vec<u8>> {
    let (name, now) = (source.name(), files::read_needed(&source.path)?);
    ensure!(now.text == source.text, "{name} has changed since the search began, so nothing was written");
    ensure!(!source.path.metadata()?.permissions().readonly(), "{name} is read-only, so nothing was written");
    files::encode_like(&source.path, text, UTF_8)
}
