//! The `check` section of `tiltyard.json`: which diagnostics are let through, and which warnings are errors.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard_sim::fault::{ContentPath, Fault, Part, did_you_mean};
use tiltyard_sim::load::step_into;

use crate::diagnostics::{Diagnostic, Location, Severity, Source};
use crate::explanations;
use crate::json::{self, Dialect, Spans};
use crate::pack::{Project, folder};

/// Which diagnostics are let through, and which warnings are errors.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "CheckSettings")]
pub struct Settings {
    /// Codes that are not reported, anywhere or in one place. An error that stops the pack from loading always is.
    allow: Vec<Allowance>,
    /// Codes of warnings that are errors.
    deny: Vec<String>,
}

/// A code that is not reported.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Allowance {
    /// The code, allowed anywhere.
    Anywhere(String),
    Only(Exception),
}

/// A code that is allowed in one place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Exception {
    /// The diagnostic's code.
    code: String,
    /// A dotted path, such as `units.dummy`, with all that it holds. It is the pack's or, with `in`, those files'.
    at: Option<String>,
    /// Files, as a glob from the folder of `tiltyard.json`.
    #[serde(rename = "in")]
    files: Option<String>,
    /// Why, for the next reader.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

/// Bytes of a file, by its path.
type Region = (PathBuf, Range<usize>);

/// Drops what the project allows, makes errors of what it denies, and adds the faults of those settings themselves.
pub fn apply(project: &Project, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let Settings { allow, deny } = &project.settings.check;
    let mut faults = Vec::new();
    let mut allowed: FxHashMap<(&str, PathBuf), Vec<Range<usize>>> = FxHashMap::default();
    for (index, allowance) in allow.iter().enumerate() {
        let at = ContentPath::of("check", "allow").index(index);
        match allowance {
            Allowance::Anywhere(code) => {
                faults.extend(unknown_code(code, &at));
                diagnostics.retain(|diagnostic| diagnostic.code != code);
            }
            Allowance::Only(exception) => {
                faults.extend(unknown_code(&exception.code, &at.key("code")));
                let regions = exception.regions(project, &diagnostics, &at).map_err(|fault| faults.push(*fault));
                for (file, bytes) in regions.unwrap_or_default() {
                    allowed.entry((&exception.code, file)).or_default().push(bytes);
                }
            }
        }
    }
    if !allowed.is_empty() {
        diagnostics.retain(|Diagnostic { code, at, .. }| {
            let regions = allowed.get(&(*code, at.source.path.clone()));
            !regions.into_iter().flatten().any(|bytes| bytes.contains(&at.span.start))
        });
    }
    for (index, code) in deny.iter().enumerate() {
        faults.extend(unknown_code(code, &ContentPath::of("check", "deny").index(index)));
        let denied = diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == code);
        denied.for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    diagnostics.extend(faults.iter().map(|fault| project.diagnostic(fault)));
    diagnostics
}

fn unknown_code(code: &str, at: &ContentPath) -> Option<Fault> {
    explanations::find(code).is_none().then(|| {
        let help = did_you_mean(code, explanations::all().map(|explanation| explanation.code));
        Fault::error("unknown-value", at, format!("no diagnostic has the code `{code}`")).help(help)
    })
}

impl Exception {
    /// Where the code is allowed. `own` is the exception's own path.
    fn regions(&self, project: &Project, found: &[Diagnostic], own: &ContentPath) -> Result<Vec<Region>, Box<Fault>> {
        let Some(files) = &self.files else {
            let missing = || Fault::error("missing-key", own, "an exception needs `at` or `in`").part(Part::Key);
            return match project.document.resolve(self.at.as_ref().ok_or_else(missing)?) {
                Ok(path) if project.document.get(&path).is_none() => Ok(Vec::new()),
                // A collection may be spread over files.
                Ok(path) if path.0.len() == 1 => {
                    Ok(project.sources.iter().filter_map(|file| self.within(file)).collect())
                }
                Ok(path) => Ok(vec![entry(|part| project.locate(&path, part))]),
                Err(_) if project.document.is_incomplete() => Ok(Vec::new()),
                Err(bad) => Err(Fault::error("unknown-reference", &own.key("at"), bad.message).help(bad.help).into()),
            };
        };
        let glob = GlobBuilder::new(files).literal_separator(true).build();
        let glob =
            glob.map_err(|error| Fault::error("unknown-value", &own.key("in"), error.to_string()))?.compile_matcher();
        let root = folder::real(&project.root).unwrap_or_default();
        let is_named = |file: &Path| {
            folder::real(file).is_ok_and(|file| file.strip_prefix(&root).is_ok_and(|name| glob.is_match(name)))
        };
        let mut seen = FxHashSet::default();
        let sources = found.iter().filter(|found| found.code == self.code).map(|found| &found.at.source);
        let sources = sources.filter(|source| seen.insert(source.path.as_os_str()) && is_named(&source.path));
        Ok(sources.filter_map(|source| self.within(source)).collect())
    }

    /// The entry that `at` names in one file, or the whole file.
    fn within(&self, source: &Arc<Source>) -> Option<Region> {
        let Some(dotted) = &self.at else { return Some((source.path.clone(), 0..usize::MAX)) };
        let tree = json::parse_tree(source, Dialect::Comments).0?;
        let (mut value, mut path) = (tree.root(), Vec::new());
        for word in dotted.split('.') {
            let (step, inner) = step_into(value, word)?;
            path.push(step);
            value = inner;
        }
        let mut spans = Spans::new(source);
        Some(entry(|part| spans.locate(&path, part)))
    }
}

/// From an entry's key to the end of its value.
fn entry(mut locate: impl FnMut(&Part) -> Location) -> Region {
    let (key, value) = (locate(&Part::Key), locate(&Part::Value));
    (key.source.path.clone(), key.span.start..value.span.end)
}
