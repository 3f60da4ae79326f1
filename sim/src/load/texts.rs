//! The one call that a game needs: strings in, a pack out.

use std::fmt;

use super::document::{Document, FileFault};
use super::json::{self, Dialect, Outline};
use crate::Pack;
use crate::content::Content;
use crate::fault::{Fault, Severity};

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
    // Each error's file, byte, code, message and help.
    let mut errors = Vec::new();
    let (document, merge_faults) = Document::merge(files.iter().enumerate().map(|(file, (_, text))| {
        let (value, faults) = json::parse(text, Dialect::Comments);
        let faults = faults.into_iter();
        errors.extend(
            faults.map(|fault| (file, fault.span.start, fault.code, fault.message, fault.help.map(String::from))),
        );
        value
    }));
    let compiled = document.compile();
    if let Some((content, pack)) = compiled.content.zip(compiled.pack).filter(|_| errors.is_empty()) {
        return Ok((document, content, pack));
    }
    let by_file = compiled.faults.into_iter().filter(|fault| fault.severity == Severity::Error).map(|fault| {
        let (file, path) = document.origin(&fault.path);
        FileFault { fault: Fault { path, ..fault }, file, related_file: file }
    });
    let mut outlines = vec![Outline::default(); files.len()];
    for FileFault { fault, file, .. } in merge_faults.into_iter().chain(by_file) {
        let span = outlines[file].nearest(files[file].1, &fault.path.0, &fault.part);
        errors.push((file, span.start, fault.code, fault.message, fault.help));
    }
    errors.sort();
    // In this order, one pass over each file counts all of its lines.
    let mut cursor = (0, 0, 1, 1);
    let placed = errors.into_iter().map(|(file, byte, code, message, help)| {
        let (name, text) = files[file];
        let (_, from, line, column) = if cursor.0 == file { cursor } else { (file, 0, 1, 1) };
        let byte = text.floor_char_boundary(byte);
        let advance = |(line, column), letter| if letter == '\n' { (line + 1, 1) } else { (line, column + 1) };
        let (line, column) = text[from..byte].chars().fold((line, column), advance);
        cursor = (file, byte, line, column);
        PlacedFault { code, message, help, file: name.to_owned(), line, column }
    });
    Err(LoadError(placed.collect()))
}
