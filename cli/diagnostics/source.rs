//! A file's decoded text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Built on the first diagnostic, so that a sound file never pays for it.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text, line_starts: OnceLock::new() })
    }

    /// The path as messages give it, with forward slashes on every platform.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The place of these bytes of the text.
    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        Location { source: Arc::clone(self), span: start..self.text.ceil_char_boundary(span.end).max(start) }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1)).collect()
        })
    }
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
        let starts = self.source.line_starts();
        let line = starts.partition_point(|&start| start <= self.span.start);
        (line, self.source.text[starts[line - 1]..self.span.start].chars().count() + 1)
    }
}
