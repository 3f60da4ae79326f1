//! Checks that a file exists in exactly the letter case that names it, whatever this disk would forgive.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tiltyard_sim::fault::closest;
use unicode_normalization::UnicodeNormalization;

use super::limits::MAX_SUGGESTION_WORK;
use super::settings::Asset;
use crate::diagnostics::{Diagnostic, Location};
use crate::paths;

/// The folders under a project's root, each listed once.
pub struct Folders<'p> {
    root: &'p Path,
    listings: FxHashMap<PathBuf, Listing>,
    suggestion_work: usize,
}

#[derive(Default)]
struct Listing {
    /// Sorted, so that suggestions are the same on every disk.
    names: IndexSet<String>,
    by_folded_name: FxHashMap<String, usize>,
}

/// How a path differs from the nearest that exists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Exact,
    CaseDiffers,
    Misspelt,
}

impl<'p> Folders<'p> {
    pub fn new(root: &'p Path) -> Self {
        Self { root, listings: FxHashMap::default(), suggestion_work: 0 }
    }

    /// An empty value names no asset, and is no fault.
    pub fn check(&mut self, asset: &Asset, value: &str, at: impl Fn() -> Location) -> Option<Diagnostic> {
        let name = asset.prefix.as_deref().and_then(|prefix| value.strip_prefix(prefix)).unwrap_or(value);
        if name.is_empty() {
            return None;
        }
        let written = asset.path.as_deref().unwrap_or("{}").replace("{}", name);
        let fault = |message: String| Diagnostic::error("missing-asset", at(), message);
        let mut path = PathBuf::from(written.replace('\\', "/"));
        if asset.beside {
            let holder = paths::absolute(&at().source.path).ok()?;
            path = holder.strip_prefix(paths::absolute(self.root).ok()?).ok()?.with_file_name("").join(path);
        }
        let path = paths::tidy(&path);
        if path.has_root() || path.starts_with("..") {
            return Some(fault(format!("`{written}` is outside the folder of tiltyard.json")));
        }
        let wanted: Vec<_> = path.iter().map(|part| part.to_string_lossy().into_owned()).collect();
        let missing = || format!("there is no file `{}`", wanted.join("/"));
        Some(match self.nearest(&wanted) {
            Some((Likeness::Exact, _)) if name.contains('\\') => {
                fault(format!("`{name}` has backslashes, which only Windows follows")).help("write `/`".to_owned())
            }
            Some((Likeness::Exact, _)) => return None,
            Some((Likeness::CaseDiffers, real)) => fault(format!("`{}` is `{real}` on disk", wanted.join("/")))
                .help("Windows and macOS forgive the difference; Linux, Android and the web do not".to_owned()),
            Some((Likeness::Misspelt, real)) => fault(missing()).help(format!("did you mean `{real}`?")),
            None => fault(missing()),
        })
    }

    fn nearest(&mut self, wanted: &[String]) -> Option<(Likeness, String)> {
        let (mut folder, mut real, mut worst) = (Path::new(".").join(self.root), Vec::new(), Likeness::Exact);
        for part in wanted {
            let listing = self.listings.entry(folder.clone()).or_insert_with(|| Listing::of(&folder));
            let (likeness, name) = if listing.names.contains(part) {
                (Likeness::Exact, part.as_str())
            } else if let Some(&index) = listing.by_folded_name.get(&folded(part)) {
                (Likeness::CaseDiffers, listing.names[index].as_str())
            } else {
                self.suggestion_work += listing.names.len();
                let names = (self.suggestion_work <= MAX_SUGGESTION_WORK).then_some(&listing.names)?;
                (Likeness::Misspelt, closest(part, names.iter().map(String::as_str))?)
            };
            worst = worst.max(likeness);
            folder.push(name);
            real.push(name.to_owned());
        }
        Some((worst, real.join("/")))
    }
}

impl Listing {
    fn of(folder: &Path) -> Self {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: IndexSet<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort_unstable();
        Self { by_folded_name: names.iter().map(|name| folded(name)).zip(0..).collect(), names }
    }
}

/// The name as a forgiving disk compares it.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
