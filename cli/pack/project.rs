//! A folder with a `tiltyard.json`, read into memory.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Fault, Part};
use tiltyard_sim::load::json::{Kind, Node, Tree};
use tiltyard_sim::load::{Document, FileFault, MANIFEST, Merger, SETTINGS};

use super::Settings;
use super::folder::{self, Fence};
use super::limits::MAX_PACK_BYTES;
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::files;
use crate::json::{self, Spans};

pub struct Project {
    /// The folder, spelt as messages give it. It is empty for the current one.
    pub root: PathBuf,
    /// The manifest, then the content files.
    pub sources: Vec<Arc<Source>>,
    pub settings: Settings,
    pub document: Document,
    /// A manifest with only settings makes a project without a pack.
    pub is_pack: bool,
    spans: Mutex<Vec<Spans>>,
}

/// The files read so far.
#[derive(Default)]
struct Reading {
    sources: Vec<Arc<Source>>,
    diagnostics: Vec<Diagnostic>,
    merger: Merger,
    bytes: u64,
    is_past_limit: bool,
}

impl Reading {
    /// Reads and merges one file, and gives what `look` finds in it.
    fn add<T>(&mut self, path: Result<PathBuf, Diagnostic>, look: impl FnOnce(Node<'_>) -> T) -> Result<Option<T>> {
        let read = match path {
            Ok(path) => files::read_within(&path, MAX_PACK_BYTES.saturating_sub(self.bytes))?,
            Err(refusal) => Err(refusal),
        };
        let source = Arc::clone(read.as_ref().unwrap_or_else(|refusal| &refusal.at.source));
        self.sources.push(Arc::clone(&source));
        let mut tree = None;
        match read {
            Ok(_) => tree = self.parse(&source),
            Err(refusal) if refusal.code == "too-large" => {
                let message = format!("this file takes the pack past its limit of {} MiB", MAX_PACK_BYTES >> 20);
                self.diagnostics.push(Diagnostic::error("too-large", source.at(0..0), message));
                self.is_past_limit = true;
            }
            Err(refusal) => self.diagnostics.push(refusal),
        }
        let root = tree.as_ref().map(Tree::root);
        self.merger.add(root);
        Ok(root.map(look))
    }

    fn parse<'s>(&mut self, source: &'s Arc<Source>) -> Option<Tree<'s>> {
        self.bytes += source.text.len() as u64;
        let parsed = self.merger.parse(&source.text);
        self.is_past_limit |= parsed.is_err();
        let (tree, faults) = parsed.unwrap_or_else(|refusal| (None, vec![refusal]));
        self.diagnostics.extend(json::diagnostics(source, faults));
        tree
    }
}

impl Project {
    /// Reads the project in `root`, with the faults of its files and its settings. Nothing is compiled yet.
    pub fn open(root: &Path, follow_links: bool) -> Result<(Self, Vec<Diagnostic>)> {
        Self::read(root, follow_links, true)
    }

    /// The same for a project with no pack, and `None` for a pack, of which only the manifest is read.
    pub fn open_unless_pack(root: &Path, follow_links: bool) -> Result<Option<(Self, Vec<Diagnostic>)>> {
        Ok(Some(Self::read(root, follow_links, false)?).filter(|(project, _)| !project.is_pack))
    }

    fn read(root: &Path, follow_links: bool, with_content: bool) -> Result<(Self, Vec<Diagnostic>)> {
        let fence = Fence::new(root, follow_links)?;
        let mut reading = Reading::default();
        let manifest_path = root.join(MANIFEST);
        let manifest =
            reading.add(fence.admit(&manifest_path)?.map(|_| manifest_path), settings_in)?.unwrap_or_default();
        let is_pack = !Settings::stand_alone(&manifest);
        let (settings, settings_faults) = Settings::read(&manifest);
        for path in if is_pack && with_content { folder::content_files(root, &fence)? } else { Vec::new() } {
            reading.add(path, |_| ())?;
            if reading.is_past_limit {
                reading.merger.abandon();
                break;
            }
        }
        let Reading { sources, mut diagnostics, merger, .. } = reading;
        let (document, merge_faults) = merger.finish();
        let spans = Mutex::new(sources.iter().map(Spans::new).collect());
        let project = Self { root: root.to_owned(), sources, settings, document, is_pack, spans };
        diagnostics.extend(settings_faults.iter().map(|fault| project.diagnostic(fault)));
        diagnostics.extend(merge_faults.iter().map(|FileFault { fault, file, related_file }| {
            let at = project.locate_in(*file, &fault.path, &fault.part);
            placed(fault, at, |path| project.locate_in(*related_file, path, &Part::Key))
        }));
        Ok((project, diagnostics))
    }

    pub fn manifest(&self) -> &Arc<Source> {
        &self.sources[0]
    }

    /// The place of `part` of the entry at `path`, or else the key of its nearest ancestor that the files have.
    pub fn locate(&self, path: &ContentPath, part: &Part) -> Location {
        let (file, path) = self.document.origin(path);
        self.locate_in(file, &path, part)
    }

    fn locate_in(&self, file: usize, path: &ContentPath, part: &Part) -> Location {
        self.spans.lock().unwrap_or_else(PoisonError::into_inner)[file].locate(&path.0, part)
    }

    pub fn diagnostic(&self, fault: &Fault) -> Diagnostic {
        placed(fault, self.locate(&fault.path, &fault.part), |path| {
            // A whole definition is best shown by its name.
            let is_whole = self.document.get(path).is_some_and(|value| value.kind() == Kind::Object);
            self.locate(path, if is_whole { &Part::Key } else { &Part::Value })
        })
    }
}

/// A manifest's keys, with the values of only its settings, since the rest may be a whole pack.
fn settings_in(manifest: Node<'_>) -> Value {
    manifest.members().map(|(key, value)| (key, SETTINGS.contains(&key).then(|| value.value()))).collect()
}

fn placed(fault: &Fault, at: Location, locate_related: impl Fn(&ContentPath) -> Location) -> Diagnostic {
    Diagnostic {
        code: fault.code,
        severity: fault.severity,
        message: fault.message.clone(),
        at,
        related: fault.related.iter().map(|(path, label)| (locate_related(path), label.clone())).collect(),
        help: fault.help.clone(),
    }
}
