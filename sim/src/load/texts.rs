//! The one call that a game needs: strings in, a pack out.

use std::fmt;

use super::json::{Outline, TextFault, Tree};
use super::{Document, FileFault, Merger};
use crate::Pack;
use crate::content::Content;
use crate::fault::Fault;

/// One error, with its place. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct PlacedFault {
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// Every error of a pack that cannot run, in the order of its files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError(pub Vec<PlacedFault>);

impl fmt::Display for PlacedFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(PlacedFault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for LoadError {}

/// Compiles a pack from the names and texts of its files: `tiltyard.json`, and any that hold more definitions.
///
/// The manifest is the file of that name or, without one, the first. The content is returned too, for its `name` and
/// `extra` values.
///
/// # Errors
/// Every error in the pack, each with its file, line and column.
pub fn load(files: &[(&str, &str)]) -> Result<(Content, Pack), LoadError> {
    load_document(files).map(|(_, content, pack)| (content, pack))
}

pub(crate) fn load_document(files: &[(&str, &str)]) -> Result<(Document, Content, Pack), LoadError> {
    let mut files: Vec<_> = files.iter().map(|&(name, text)| (name, text.trim_start_matches('\u{FEFF}'))).collect();
    files.sort_by_key(|(name, _)| name.rsplit(['/', '\\']).next() != Some(super::MANIFEST));
    if files.is_empty() {
        files.push((super::MANIFEST, ""));
    }
    let (mut merger, mut errors) = (Merger::default(), Vec::new());
    for (file, (_, text)) in files.iter().enumerate() {
        let found = |TextFault { code, message, span, help, .. }| Found {
            file,
            byte: span.start,
            code,
            message,
            help: help.map(str::to_owned),
        };
        let (tree, faults) = merger.parse(text).map_err(|refusal| LoadError(place(vec![found(refusal)], &files)))?;
        merger.add(tree.as_ref().map(Tree::root));
        errors.extend(faults.into_iter().map(found));
    }
    let (document, merge_faults) = merger.finish();
    let compiled = document.compile();
    if let Some((content, pack)) = compiled.content.zip(compiled.pack).filter(|_| errors.is_empty()) {
        return Ok((document, content, pack));
    }
    let by_file = compiled.faults.into_iter().filter(Fault::is_error).map(|fault| {
        let (file, path) = document.origin(&fault.path);
        FileFault { fault: Fault { path, ..fault }, file, related_file: file }
    });
    let mut outlines = vec![Outline::default(); files.len()];
    for FileFault { fault, file, .. } in merge_faults.into_iter().chain(by_file) {
        let byte = outlines[file].nearest(files[file].1, &fault.path.0, &fault.part).start;
        errors.push(Found { file, byte, code: fault.code, message: fault.message, help: fault.help });
    }
    Err(LoadError(place(errors, &files)))
}

/// An error at a byte of a file. The order is that of the files' text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    file: usize,
    byte: usize,
    code: &'static str,
    message: String,
    help: Option<String>,
}

fn place(mut errors: Vec<Found>, files: &[(&str, &str)]) -> Vec<PlacedFault> {
    // In this order, one pass over each file counts all of its lines.
    errors.sort();
    let mut cursor = (0, 0, 1, 1);
    let placed = errors.into_iter().map(|Found { file, byte, code, message, help }| {
        let (name, text) = files[file];
        let (_, from, line, column) = if cursor.0 == file { cursor } else { (file, 0, 1, 1) };
        let byte = text.floor_char_boundary(byte);
        let advance = |(line, column), letter| if letter == '\n' { (line + 1, 1) } else { (line, column + 1) };
        let (line, column) = text[from..byte].chars().fold((line, column), advance);
        cursor = (file, byte, line, column);
        PlacedFault { code, message, help, file: name.to_owned(), line, column }
    });
    placed.collect()
}
