//! Finds a pack's folder, and the files in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tiltyard_sim::load::MANIFEST;

use crate::diagnostics::{Diagnostic, Source};
use crate::paths::is_json;

/// The folder, under a pack's own, whose JSON files hold more definitions.
pub const CONTENT: &str = "content";

/// The folder of the pack that `path` names or, without a path, of the one around the current folder.
pub fn find(path: Option<&Path>) -> Result<PathBuf> {
    let Some(path) = path else {
        let hint = "name a pack, or start one with `tiltyard init`; for a game with no pack, add --no-pack to that";
        return around(Path::new("")).with_context(|| format!("no {MANIFEST} is in this folder or above it; {hint}"));
    };
    fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
    match owning(path) {
        Some(root) => Ok(root),
        None if path.is_dir() => bail!("{} is not a pack: it has no {MANIFEST}", path.display()),
        None => bail!("{} is not a pack: name a folder that has a {MANIFEST}", path.display()),
    }
}

/// The nearest folder at or above `folder` that has a manifest, spelt from `folder`.
pub fn around(folder: &Path) -> Option<PathBuf> {
    let levels = real(folder).ok()?.components().count();
    let above = |folder: &PathBuf| match folder.file_name() {
        Some(_) => folder.parent().map(Path::to_owned),
        None => Some(folder.join("..")),
    };
    std::iter::successors(Some(folder.to_owned()), above).take(levels).find(|folder| folder.join(MANIFEST).is_file())
}

/// The folder of the pack whose folder, manifest or content `path` is.
pub fn owning(path: &Path) -> Option<PathBuf> {
    let folder = if path.is_dir() { path } else { path.parent()? };
    if path.join(MANIFEST).is_file() || (path.file_name() == Some(MANIFEST.as_ref()) && path.is_file()) {
        return Some(folder.to_owned());
    }
    let root = around(folder)?;
    real(path).ok()?.starts_with(real(&root.join(CONTENT)).ok()?).then_some(root)
}

/// The path with every link followed. An empty one is the current folder.
pub fn real(path: &Path) -> Result<PathBuf> {
    Path::new(".").join(path).canonicalize().with_context(|| format!("cannot read {}", path.display()))
}

/// Keeps reading inside a pack's folder, so that a stranger's pack cannot put other files into a CI log.
pub struct Fence(Option<PathBuf>);

impl Fence {
    pub fn new(root: &Path, follow_links: bool) -> Result<Self> {
        Ok(Self(if follow_links { None } else { Some(real(root)?) }))
    }

    /// Where `path` really is, or a diagnostic if that is outside.
    pub fn admit(&self, path: &Path) -> Result<Result<PathBuf, Diagnostic>> {
        let target = real(path)?;
        if self.0.as_ref().is_none_or(|root| target.starts_with(root)) {
            return Ok(Ok(target));
        }
        let at = Source::new(path, String::new()).at(0..0);
        let help = "pass `--follow-links` to read it all the same".to_owned();
        Ok(Err(Diagnostic::error("outside-pack", at, "this link leads out of the pack's folder").help(help)))
    }
}

/// The JSON files under `content/` in sorted order, each once, with a diagnostic in place of any that is fenced off.
///
/// Hidden files are editors' and systems' own. Git-ignored ones count, since content is often generated.
pub fn content_files(root: &Path, fence: &Fence) -> Result<Vec<Result<PathBuf, Diagnostic>>> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<_> = [root.join(CONTENT)].into_iter().filter(|folder| folder.is_dir()).collect();
    while let Some(path) = pending.pop() {
        let is_folder = path.is_dir();
        if !is_folder && !is_json(&path) {
            continue;
        }
        match fence.admit(&path)? {
            Err(outside) => found.push(Err(outside)),
            Ok(target) if !seen.insert(target.clone()) => {}
            Ok(_) if is_folder => {
                let entries =
                    fs::read_dir(&path).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
                let names: BTreeSet<_> = entries.with_context(|| format!("cannot search {}", path.display()))?;
                let visible = names.iter().rev().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
                pending.extend(visible.map(|name| path.join(name)));
            }
            Ok(_) => found.extend(path.is_file().then_some(Ok(path))),
        }
    }
    Ok(found)
}
