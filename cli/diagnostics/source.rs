//! A file's decoded text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Columns on longer lines than this are counted from checkpoints this far apart.
const BLOCK: usize = 1024;

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Built on the first diagnostic, so that a sound file never pays for it.
    line_starts: OnceLock<Vec<usize>>,
    characters_before_block: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
            characters_before_block: OnceLock::new(),
        })
    }

    /// The path as messages give it, with forward slashes on every platform.
    pub fn name(&self) -> String {
        self.path.strip_prefix(".").unwrap_or(&self.path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The place of these bytes of the text.
    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        Location { source: Arc::clone(self), span: start..self.text.ceil_char_boundary(span.end).max(start) }
    }

    /// The line and column of a byte. Both count from 1, and columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let start = self.line_starts()[line - 1];
        let before = match offset - start {
            ..=BLOCK => characters(&self.text.as_bytes()[start..offset]),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        (line, before + 1)
    }

    /// The bytes of the line that holds `offset`, without its ending.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let (starts, line) = (self.line_starts(), self.line_of(offset));
        let whole = &self.text[starts[line - 1]..starts.get(line).map_or(self.text.len(), |&next| next)];
        starts[line - 1]..starts[line - 1] + whole.trim_end_matches(['\r', '\n']).len()
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ending = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
            [0].into_iter().chain(memchr::memchr_iter(ending, bytes).map(|end| end + 1)).collect()
        })
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let checkpoints = self.characters_before_block.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += characters(block);
                Some(*total)
            });
            [0].into_iter().chain(totals).collect()
        });
        checkpoints[offset / BLOCK] + characters(&bytes[offset - offset % BLOCK..offset])
    }
}

/// How many characters start in these bytes of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Location {
    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        self.source.position(self.span.start)
    }

    /// The line and column just past the span.
    pub fn end_line_and_column(&self) -> (usize, usize) {
        self.source.position(self.span.end)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(f, "{}:{line}:{column}", self.source.name())
    }
}
