//! Lines in JSON: a pack's names and dialogue, and the fields that the user picks in other files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use globset::GlobBuilder;
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Part, Step};

use super::Uses;
use crate::files;
use crate::json::{self, Dialect, Spans};
use crate::pack::Project;
use crate::translations::formats::Format;
use crate::translations::job::Job;

/// Calls `visit` with the path of each string under `value`, the string, and the list or object that holds it.
fn strings<'a>(value: &'a Value, path: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &'a str, &'a Value)) {
    let mut descend = |step, inner: &'a Value| {
        path.push(step);
        match inner {
            Value::String(text) => visit(path, text, value),
            _ => strings(inner, path, visit),
        }
        path.pop();
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, inner)| descend(Step::Key(key.clone()), inner)),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, inner)| descend(Step::Index(index), inner)),
        _ => {}
    }
}

/// The keys on a path, from the last back. Lists are passed through.
fn keys_backwards(path: &[Step]) -> impl Iterator<Item = &str> {
    path.iter().rev().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None })
}

pub fn add_pack(project: &Project, uses: &mut Uses) {
    strings(project.document.value(), &mut Vec::new(), &mut |path, key, holder| {
        let keys: Vec<_> = keys_backwards(path).collect();
        let text = match keys[..] {
            _ if keys.contains(&"extra") => return,
            // A formula's variable or a stat may be called `name`.
            ["name", "let" | "stats", ..] => return,
            ["name", ..] => Some(key),
            ["line", .., "cutscenes"] => holder.get("text").and_then(Value::as_str),
            ["text", .., "cutscenes"] if holder.get("line").is_none() => Some(key),
            _ => return,
        };
        uses.add(key.to_owned(), text, project.locate(&ContentPath(path.to_vec()), &Part::Value));
    });
}

/// `field` is `FILES:FIELD`: a glob, and the last keys of a path, among which `*` is any key.
pub fn add_field(job: &Job, field: &str, uses: &mut Uses) -> Result<()> {
    let (glob, wanted) =
        field.rsplit_once(':').with_context(|| format!("`{field}` is not FILES:FIELD, as in data/*.json:name"))?;
    // The search starts at the last folder before any wildcard.
    let (folder, rest) = match glob.find(['*', '?', '[', '{']) {
        Some(wildcard) => glob.split_at(glob[..wildcard].rfind(['/', '\\']).map_or(0, |slash| slash + 1)),
        None => (glob, "**"),
    };
    let matcher =
        GlobBuilder::new(rest).literal_separator(true).build().with_context(|| format!("bad glob in `{field}`"))?;
    let root = job.pack_behind(field.as_ref()).unwrap_or(Path::new(""));
    let (folder, matcher) = (Path::new(".").join(root).join(folder), matcher.compile_matcher());
    let matches = |path: &Path| path.strip_prefix(&folder).is_ok_and(|path| matcher.is_match(path));
    let mut is_met = false;
    for path in job.find(field.as_ref(), &folder, |path| {
        path == folder || Format::of(path) == Some(Format::Json) && matches(path)
    })? {
        let (source, (value, faults)) = match files::read(&path)? {
            Ok(source) => (source.clone(), json::parse(&source, Dialect::Comments)),
            Err(fault) => (fault.at.source.clone(), (None, vec![fault])),
        };
        is_met |= value.is_none();
        uses.faults.extend(faults.into_iter().filter(|fault| fault.code != "duplicate-key"));
        let mut spans = Spans::new(&source);
        strings(&value.unwrap_or_default(), &mut Vec::new(), &mut |path, key, _| {
            let mut keys = keys_backwards(path);
            if wanted.rsplit('.').all(|step| keys.next().is_some_and(|key| step == key || step == "*")) {
                is_met = true;
                uses.add(key.to_owned(), None, spans.locate(path, &Part::Value));
            }
        });
    }
    ensure!(is_met, "no file that matches {glob} has text in a field `{wanted}`");
    Ok(())
}
