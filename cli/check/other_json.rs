//! The JSON in a project's folder that no setting names. A game may load it all the same, so it must at least parse.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use tiltyard_sim::load::MANIFEST;

use crate::diagnostics::{Diagnostic, Pile};
use crate::json::{self, Dialect};
use crate::{files, paths};

/// The first syntax error of each JSON file under `root`, apart from those that other checks have `covered`.
pub fn check<'a>(root: &Path, covered: impl Iterator<Item = &'a PathBuf>, follow_links: bool) -> Vec<Diagnostic> {
    let covered: FxHashSet<_> = covered.flat_map(|file| paths::absolute(file)).collect();
    let mut walk = ignore::WalkBuilder::new(Path::new(".").join(root));
    // A folder with a manifest of its own is another project.
    walk.git_global(false).require_git(false).filter_entry(|entry| {
        !(entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.path().join(MANIFEST).is_file())
    });
    // Nobody asked for these files, so one that cannot be reached is passed over.
    let found = walk.build().flatten().map(|entry| paths::tidy(entry.path()));
    let is_covered = |file: &Path| paths::absolute(file).is_ok_and(|file| covered.contains(&file));
    let may_read = |file: &Path| follow_links || !file.is_symlink() || paths::is_inside(file, root);
    let others = found.filter(|file| paths::is_json(file) && !is_covered(file) && may_read(file));
    let mut faults = Pile::default();
    others.filter_map(|file| syntax_error(&file)).for_each(|fault| faults.add(vec![fault]));
    faults.into_vec()
}

fn syntax_error(file: &Path) -> Option<Diagnostic> {
    // `tiltyard check --format json > report.json` finds its own report empty.
    let source = files::read(file).ok()?.ok().filter(|source| !source.text.trim().is_empty())?;
    // Layouts, schemas and the settings of many tools may have comments.
    let (_, faults) = json::parse_tree(&source, Dialect::Comments);
    faults.into_iter().find(|fault| fault.code == "json-syntax")
}
