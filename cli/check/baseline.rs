//! A list of old faults, so that only new ones fail. It holds no line numbers, so it outlives edits.

use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::diagnostics::Diagnostic;
use crate::files;
use crate::output::write_pretty_json;
use crate::pack::folder;

const FORMAT: u32 = 1;

/// How many bytes of a line are kept on each side of a fault's start.
const CONTEXT: usize = 80;

#[derive(Deserialize, Serialize)]
struct Baseline {
    tiltyard_baseline: u32,
    faults: Vec<Entry>,
}

#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Entry {
    /// From the baseline's own folder, so that it does not matter where the command runs.
    file: String,
    code: String,
    message: String,
    /// Tells apart faults that are otherwise alike.
    line: String,
}

impl Entry {
    fn kind(&self) -> [&str; 3] {
        [&self.file, &self.code, &self.message]
    }
}

pub struct Tally {
    /// Diagnostics that the baseline lists.
    pub known: usize,
    /// Faults that it lists and that were not found.
    pub gone: usize,
}

pub fn write(path: &Path, diagnostics: &[Diagnostic]) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0) && !files::read_bytes(path).is_ok_and(|bytes| is_ours(&bytes)) {
        read(path).context("refusing to overwrite another kind of file")?;
    }
    path.parent()
        .map(std::fs::create_dir_all)
        .transpose()
        .with_context(|| format!("cannot write {}", path.display()))?;
    let mut faults = entries(path, diagnostics)?;
    faults.sort_unstable();
    files::write_atomically(path, |out| write_pretty_json(out, &Baseline { tiltyard_baseline: FORMAT, faults }))
}

/// True also of a baseline that a merge has damaged.
fn is_ours(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"\"tiltyard_baseline\"").is_some()
}

/// Removes the diagnostics that the baseline lists, each listed fault excusing one.
pub fn subtract(path: &Path, diagnostics: &mut Vec<Diagnostic>) -> Result<Tally> {
    let (old, new) = (read(path)?, entries(path, diagnostics)?);
    let (mut by_line, mut by_kind) = (FxHashMap::default(), FxHashMap::default());
    for entry in &old {
        *by_line.entry(entry).or_insert(0) += 1;
        *by_kind.entry(entry.kind()).or_insert(0) += 1;
    }
    let take = |left: Option<&mut usize>| left.filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    // Faults on unchanged lines go first, so that of several alike it is the new one that is left.
    let unchanged: Vec<_> =
        new.iter().map(|new| take(by_line.get_mut(new)) && take(by_kind.get_mut(&new.kind()))).collect();
    let mut known = new.iter().zip(unchanged).map(|(new, unchanged)| unchanged || take(by_kind.get_mut(&new.kind())));
    diagnostics.retain(|_| known.next() != Some(true));
    let known = new.len() - diagnostics.len();
    Ok(Tally { known, gone: old.len() - known })
}

fn read(path: &Path) -> Result<Vec<Entry>> {
    let name = path.display();
    ensure!(path.exists(), "there is no baseline at {name}; add `--update-baseline` to write it");
    let source = match files::read(path)? {
        Ok(source) => source,
        Err(fault) => bail!("{name} is not a baseline: {}", fault.message),
    };
    let baseline: Baseline = serde_json::from_str(&source.text).with_context(|| format!("{name} is not a baseline"))?;
    ensure!(baseline.tiltyard_baseline == FORMAT, "{name} is from another version of Tiltyard");
    Ok(baseline.faults)
}

fn entries(baseline: &Path, diagnostics: &[Diagnostic]) -> Result<Vec<Entry>> {
    let base = folder::real(baseline.parent().unwrap_or(baseline))?;
    let mut names = FxHashMap::default();
    let entry = |Diagnostic { code, message, at, .. }: &Diagnostic| {
        let (text, line) = (&at.source.text, at.source.line_around(at.span.start));
        let from = text.floor_char_boundary(at.span.start.saturating_sub(CONTEXT)).clamp(line.start, line.end);
        let to = text.floor_char_boundary(at.span.start + CONTEXT).min(line.end);
        let file = names.entry(at.source.path.clone()).or_insert_with_key(|file| relative(file, &base)).clone();
        Entry { file, code: (*code).to_owned(), message: message.clone(), line: text[from..to].trim().to_owned() }
    };
    Ok(diagnostics.iter().map(entry).collect())
}

/// The way from the folder `base` to `file`.
fn relative(file: &Path, base: &Path) -> String {
    let file = folder::real(file).unwrap_or_else(|_| base.join(file));
    let shared = file.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Vec<_> =
        up.chain(file.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy()).collect();
    steps.join("/")
}
