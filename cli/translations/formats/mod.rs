//! Reads language files of every format into one kind of entry, which borrows from the file's text.

pub mod csv;
pub mod json;
pub mod po;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use encoding_rs::Encoding;

use super::limits::MAX_FILE_BYTES;
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::files;

/// Joins a context to its line in a key, as gettext does.
pub const CONTEXT: char = '\u{4}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    Json,
    Po,
    Csv,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "po" | "pot" => Some(Self::Po),
            "csv" | "tsv" => Some(Self::Csv),
            _ => None,
        }
    }

    /// `encoding` is that of a sheet with no byte-order mark. JSON is Unicode, and a PO file names its own.
    ///
    /// The outer error is a file that cannot be opened; the inner one is a file whose content is at fault.
    pub fn read(self, path: &Path, encoding: SheetEncoding) -> Result<Result<Arc<Source>, Diagnostic>> {
        match self {
            Self::Json => files::read_within(path, MAX_FILE_BYTES),
            Self::Po => Ok(files::bytes_within(path, MAX_FILE_BYTES)?.and_then(|bytes| po::decode(path, bytes))),
            Self::Csv => files::read_as(path, encoding, MAX_FILE_BYTES),
        }
    }
}

/// The encoding that the user says their sheets are in, if they say.
pub type SheetEncoding = Option<&'static Encoding>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Live,
    Fuzzy,
    Obsolete,
    /// Its row is broken, so the text may be another language's.
    Garbled,
}

/// What a PO entry's flags say of its placeholders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flag {
    #[default]
    Unstated,
    C,
    NotC,
    Numbered,
}

#[derive(Debug, Default)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    /// Of a plural entry, the first form.
    pub text: Cow<'a, str>,
    pub key_span: Range<usize>,
    pub text_span: Range<usize>,
    /// The comments above a PO entry.
    pub comments: Range<usize>,
    pub plural: Option<Box<Plural<'a>>>,
    pub state: State,
    pub flag: Flag,
}

#[derive(Debug, Default)]
pub struct Plural<'a> {
    pub source: Cow<'a, str>,
    pub forms: Vec<(Cow<'a, str>, Range<usize>)>,
}

impl Entry<'_> {
    /// Every form of the translation; most entries have one.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &Range<usize>)> {
        let forms = self.plural.iter().flat_map(|plural| &plural.forms).map(|(text, span)| (&**text, span));
        self.plural.is_none().then_some((&*self.text, &self.text_span)).into_iter().chain(forms)
    }
}

/// A key's context, if it has one, and the rest of it.
pub fn split_context(key: &str) -> (Option<&str>, &str) {
    memchr::memchr(CONTEXT as u8, key.as_bytes()).map_or((None, key), |at| (Some(&key[..at]), &key[at + 1..]))
}

/// One language's entries in one file.
pub struct Table<'a> {
    pub source: &'a Arc<Source>,
    pub entries: Vec<Entry<'a>>,
    /// A PO file's header.
    pub header: Option<Entry<'a>>,
    /// Faults that left the rest readable.
    pub faults: Vec<Diagnostic>,
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Arc<Source>, entries: Vec<Entry<'a>>) -> Self {
        Self { source, entries, header: None, faults: Vec::new() }
    }

    pub fn at(&self, span: &Range<usize>) -> Location {
        self.source.at(span.clone())
    }
}

/// One language's part of a file that has been read.
#[derive(Clone)]
pub enum Document {
    /// With the language's name, under which some files wrap their lines.
    Json(Arc<Source>, String),
    Po(Arc<Source>),
    /// The column is `None` if the sheet lacks the language.
    Column(Arc<csv::Sheet>, Option<usize>),
    /// A file that is not there yet, with no text.
    Absent(Arc<Source>),
}

impl Document {
    pub fn parse(&self) -> Result<Table<'_>, Vec<Diagnostic>> {
        match self {
            Self::Json(source, language) => json::parse(source, language),
            Self::Po(source) => po::parse(source).map_err(|fault| vec![*fault]),
            Self::Column(sheet, column) => Ok(sheet.table(*column)),
            Self::Absent(source) => Ok(Table::new(source, Vec::new())),
        }
    }
}
