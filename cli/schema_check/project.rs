//! A `tiltyard.json`, as far as it speaks of the game's own JSON.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use globset::GlobBuilder;
use serde::Deserialize;
use tiltyard_sim::fault::{Part, Step};
use tiltyard_sim::load::MANIFEST;

use super::schema::Schema;
use super::{Args, Settings};
use crate::diagnostics::{Location, Source};
use crate::json::{self, Dialect, Spans};
use crate::pack::folder;
use crate::{files, paths};

pub struct Project {
    manifest: Arc<Source>,
    pub root: PathBuf,
    pub settings: Settings,
    is_fenced: bool,
}

/// The nearest `tiltyard.json` at or above `path`.
pub fn manifest_above(path: &Path) -> Option<PathBuf> {
    Some(folder::around(if path.is_dir() { path } else { path.parent()? })?.join(MANIFEST))
}

impl Project {
    pub fn read(manifest: &Path, args: &Args) -> Result<Self> {
        Self::of(&files::read_needed(manifest)?, args)
    }

    pub fn of(manifest: &Arc<Source>, args: &Args) -> Result<Self> {
        let (tree, faults) = json::parse_tree(manifest, Dialect::Comments);
        let tree =
            tree.with_context(|| faults.last().map_or_else(String::new, |f| format!("{}: {}", f.at, f.message)))?;
        let settings = match tree.root().get("validate") {
            Some(section) => Settings::deserialize(section.value()).with_context(|| manifest.at(section.span()))?,
            None => Settings::default(),
        };
        let root = paths::tidy(manifest.path.parent().unwrap_or(Path::new("")));
        Ok(Self { manifest: Arc::clone(manifest), root, settings, is_fenced: !args.follow_links })
    }

    /// The folder that nothing may be read outside of, unless the command line allows it.
    pub fn bounds(&self) -> Option<&Path> {
        self.is_fenced.then_some(&self.root)
    }

    fn may_read(&self, path: &Path) -> bool {
        self.bounds().is_none_or(|bounds| paths::is_inside(path, bounds))
    }

    /// The place of an entry of the `validate` section.
    pub fn locate(&self, entry: &[&str], part: &Part) -> Location {
        let path: Vec<_> = ["validate"].iter().chain(entry).map(|&step| Step::Key(step.to_owned())).collect();
        Spans::new(&self.manifest).locate(&path, part)
    }

    /// Loads the schema that `entry` names.
    pub fn schema(&self, name: &str, entry: &[&str]) -> Result<Schema> {
        let (file, fragment) = name.split_once('#').unwrap_or((name, ""));
        Schema::load_within(&self.root.join(file.replace('\\', "/")), fragment, self.bounds())
            .with_context(|| self.locate(entry, &Part::Value))
    }

    /// The files that match the glob which stands at `entry`. There is at least one.
    pub fn files(&self, glob: &str, entry: &[&str], part: &Part) -> Result<Vec<PathBuf>> {
        self.matches(&glob.replace('\\', "/")).with_context(|| self.locate(entry, part))
    }

    fn matches(&self, glob: &str) -> Result<Vec<PathBuf>> {
        let glob = glob.trim_start_matches("./");
        let is_plain = |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[', '{']);
        let start = self.root.join(Path::new(glob).components().take_while(is_plain).collect::<PathBuf>());
        ensure!(self.may_read(&start), "`{glob}` is outside the folder of {MANIFEST}");
        let matcher = GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher();
        let is_folder = Path::new(glob).components().all(|part| is_plain(&part));
        let start = Path::new(".").join(start);
        let is_wanted = |file: &Path| {
            let file = paths::tidy(file);
            let below = file.strip_prefix(&self.root).unwrap_or(&file);
            below != Path::new(MANIFEST) && if is_folder { paths::is_json(below) } else { matcher.is_match(below) }
        };
        let found = if start.is_dir() {
            files::find(&start, is_wanted)?
        } else {
            Vec::from_iter(start.is_file().then_some(start))
        };
        ensure!(!found.is_empty(), "`{glob}` matches no file");
        if let Some(link) = found.iter().find(|file| file.is_symlink() && !self.may_read(file)) {
            return Err(anyhow!("{} is a link to outside the folder of {MANIFEST}", paths::tidy(link).display()));
        }
        Ok(found.iter().map(|file| paths::tidy(file)).collect())
    }
}
