//! Layout files: loading them, and which text files each is for.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use tiltyard_sim::fault::{ContentPath, Fault};

use super::Outcome;
use super::layout::{self, Layout, Program, Strings};
use crate::diagnostics::{Diagnostic, Source};
use crate::json::{self, Dialect, Spans};
use crate::{files, paths};

pub struct LayoutFile {
    pub path: PathBuf,
    pub program: Program,
    /// Where its result goes inside the output folder.
    pub out: Option<PathBuf>,
    globs: Vec<GlobMatcher>,
}

impl LayoutFile {
    /// Loads layout files, and those in folders.
    pub fn load_all(paths: &[PathBuf]) -> Outcome<Vec<Self>> {
        let (mut layouts, mut diagnostics) = (Vec::new(), Vec::new());
        for path in paths {
            let found = if path.is_dir() { files::find(path, paths::is_json)? } else { vec![path.clone()] };
            anyhow::ensure!(!found.is_empty(), "{} holds no layouts", path.display());
            for path in found {
                Self::load(path)?.map_or_else(|faults| diagnostics.extend(faults), |layout| layouts.push(layout));
            }
        }
        Ok(if diagnostics.is_empty() { Ok(layouts) } else { Err(diagnostics) })
    }

    fn load(path: PathBuf) -> Outcome<Self> {
        let source = match files::read_within(&path, layout::MAX_LAYOUT_BYTES)? {
            Ok(source) => source,
            Err(diagnostic) => return Ok(Err(vec![diagnostic])),
        };
        let value = match json::parse(&source, Dialect::Comments) {
            (Some(value), diagnostics) if diagnostics.is_empty() => value,
            (_, diagnostics) => return Ok(Err(diagnostics)),
        };
        let loaded = match tiltyard_sim::load::read::<Layout>(&value, &ContentPath::default()) {
            (Some(layout), faults) if faults.is_empty() => Self::new(path, &layout).map_err(|fault| vec![*fault]),
            (_, faults) => Err(faults),
        };
        let mut spans = Spans::new(&source);
        let mut placed = |fault: Fault| {
            Diagnostic::error(fault.code, spans.locate(&fault.path.0, &fault.part), fault.message).help(fault.help)
        };
        Ok(loaded.map_err(|faults| faults.into_iter().map(&mut placed).collect()))
    }

    fn new(path: PathBuf, layout: &Layout) -> Result<Self, Box<Fault>> {
        let fault =
            |key, message: String| Box::new(Fault::error("bad-layout", &ContentPath::default().key(key), message));
        let glob = |glob: &String| {
            GlobBuilder::new(&format!("**/{glob}")).case_insensitive(true).literal_separator(true).build()
        };
        let globs: Result<_, _> =
            Strings::all(&layout.files).iter().map(|g| glob(g).map(|g| g.compile_matcher())).collect();
        let globs = globs.map_err(|error| fault("files", error.kind().to_string()))?;
        let out = layout.out.as_ref().map(PathBuf::from);
        let stays_inside =
            |out: &PathBuf| out.file_name().is_some() && out.components().all(|c| matches!(c, Component::Normal(_)));
        if !out.iter().all(stays_inside) {
            return Err(fault("out", "`out` must name a file inside the output folder".to_owned()));
        }
        Ok(Self { path, program: layout::compile(layout)?, out, globs })
    }

    /// The fault of a layout that read nothing.
    pub fn unused(&self) -> Diagnostic {
        let help = match self.names_its_files() {
            true => "correct its `files`; or if the text is gone, remove the layout and its result",
            false => "name it after its text file; or if the text is gone, remove the layout and its result",
        };
        let at = Source::new(&self.path, String::new()).at(0..0);
        Diagnostic::warning("unused-layout", at, "this layout matches no file").help(help.to_owned())
    }

    pub fn names_its_files(&self) -> bool {
        !self.globs.is_empty()
    }

    /// Whether its `files` match, or without those, whether it is named after the file: `spells.json` for `spells.txt`.
    pub fn is_for(&self, file: &Path) -> bool {
        if self.names_its_files() {
            return self.globs.iter().any(|glob| glob.is_match(file));
        }
        self.path.file_prefix().zip(file.file_prefix()).is_some_and(|(ours, its)| ours.eq_ignore_ascii_case(its))
    }
}
