//! The results that a project's conversions have written.
//!
//! Nothing in a JSON file says who wrote it, so only a list can tell a result whose text is gone from someone's own work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use tiltyard_sim::load::MANIFEST;

use crate::diagnostics::{Diagnostic, Location, Severity, Source};
use crate::{files, paths};

/// Hidden and not `.json`, so that no game takes it for data.
const FILE_NAME: &str = ".tiltyard-converted";

const HEADING: &str =
    "# Written by `tiltyard convert`. Commit it, so that `check` notices a result whose text is gone.";

pub struct Ledger {
    root: PathBuf,
    /// Paths from `root`. A line that names no file of the project is dropped, and so are the marks of a merge conflict.
    listed: BTreeSet<String>,
}

impl Ledger {
    pub fn read(root: &Path, follow_links: bool) -> Result<Self> {
        let (path, mut listed) = (root.join(FILE_NAME), BTreeSet::new());
        if path.exists() {
            ensure!(
                follow_links || paths::is_inside(&path, root),
                "{} leads out of the project's folder",
                path.display()
            );
            let source = files::with_line_feeds(files::read_needed(&path)?);
            let names_a_result = |name: &String| {
                let file = root.join(name);
                file.is_file() && name != MANIFEST && (follow_links || paths::is_inside(&file, root))
            };
            ensure!(!source.text.contains('\0'), "{} is not UTF-8 text; save it as that", path.display());
            listed.extend(source.text.lines().map(|line| line.trim().replace('\\', "/")).filter(names_a_result));
        }
        Ok(Self { root: root.to_owned(), listed })
    }

    /// Lists these results too, and writes the file if that or anything else has changed it.
    pub fn record<'a>(&mut self, results: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let root = paths::absolute(&self.root)?;
        for result in Vec::from_iter(self.unlisted(results)) {
            let whole = paths::absolute(result)?;
            let name = whole.strip_prefix(&root).or(result.strip_prefix(&self.root)).unwrap_or(result);
            self.listed.insert(paths::with_slashes(&paths::tidy(name)));
        }
        let lines = || [HEADING].into_iter().chain(self.listed.iter().map(String::as_str));
        let path = self.root.join(FILE_NAME);
        let is_current =
            if path.exists() { files::read_needed(&path)?.text.lines().eq(lines()) } else { self.listed.is_empty() };
        if is_current {
            return Ok(());
        }
        files::write_atomically(&path, |out| lines().try_for_each(|line| writeln!(out, "{line}")))
    }

    /// A fault for each listed file that is neither one of the `claimed` paths nor inside one.
    pub fn orphans(&self, claimed: &[PathBuf], severity: Severity) -> Vec<Diagnostic> {
        let claimed = real_paths(claimed);
        let is_claimed = |real: PathBuf| real.ancestors().any(|path| claimed.contains(path));
        let orphan = |file: PathBuf| {
            let message = "this file was converted from text, but nothing converts to it now";
            let help = format!("delete it; or if it is now kept by hand, remove its line from {FILE_NAME}");
            Diagnostic { severity, ..Diagnostic::error("orphan-output", start_of(file), message).help(help) }
        };
        self.files().filter(|file| !file.canonicalize().is_ok_and(is_claimed)).map(orphan).collect()
    }

    /// One warning for all of the `results` that are not listed.
    pub fn omissions<'a>(&self, results: impl Iterator<Item = &'a PathBuf>) -> Option<Diagnostic> {
        let first = self.unlisted(results).next()?;
        let message =
            format!("{FILE_NAME} does not list this result, so nothing would notice if its text were removed");
        let help = format!("run `tiltyard convert`, which lists every result, and commit {FILE_NAME}");
        Some(Diagnostic::warning("unlisted-output", start_of(first.clone()), message).help(help))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.listed.iter().map(|name| self.root.join(name))
    }

    fn unlisted<'a>(&self, results: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = &'a PathBuf> {
        let listed = real_paths(self.files());
        results.filter(move |result| result.canonicalize().is_ok_and(|real| !listed.contains(&real)))
    }
}

/// Files are compared by these, since on Windows and macOS a name in another letter case is the same file.
fn real_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> FxHashSet<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

fn start_of(file: PathBuf) -> Location {
    Source::new(file, String::new()).at(0..0)
}
