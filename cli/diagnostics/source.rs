//! A file's decoded text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::paths;

/// Lines and columns are counted from checkpoints this many bytes apart.
const BLOCK: usize = 512;

/// The bytes that an abridged text keeps on each side of a place. No format shows more.
const MARGIN: usize = 512;

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Built on the first diagnostic, so that a sound file never pays for it.
    index: OnceLock<Index>,
    /// If the text is abridged, the stretches of the file that it has.
    stretches: Vec<Stretch>,
}

/// It starts a line of an abridged text.
struct Stretch {
    offset: usize,
    /// Its line and column in the file.
    position: (usize, usize),
}

struct Index {
    /// The byte that ends a line.
    ending: u8,
    checkpoints: Vec<Point>,
}

/// Where a byte stands. Lines and columns count from 0 here.
#[derive(Clone, Copy, Default)]
struct Point {
    offset: usize,
    line: usize,
    line_start: usize,
    column: usize,
}

impl Point {
    /// The point that these bytes lead to.
    fn after(self, bytes: &[u8], ending: u8) -> Self {
        let offset = self.offset + bytes.len();
        let Some(last) = memchr::memrchr(ending, bytes) else {
            return Self { offset, column: self.column + characters(bytes), ..self };
        };
        let line = self.line + memchr::memchr_iter(ending, bytes).count();
        Self { offset, line, line_start: self.offset + last + 1, column: characters(&bytes[last + 1..]) }
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text, index: OnceLock::new(), stretches: Vec::new() })
    }

    /// The path as messages give it, with forward slashes on every platform.
    pub fn name(&self) -> String {
        paths::with_slashes(self.path.strip_prefix(".").unwrap_or(&self.path))
    }

    /// The place of these bytes of the text.
    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        Location { source: Arc::clone(self), span: start..self.text.ceil_char_boundary(span.end).max(start) }
    }

    /// The line and column of a byte. Both count from 1, and columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let Point { line, column, .. } = self.point(offset);
        let before = &self.stretches[..self.stretches.partition_point(|stretch| stretch.offset <= offset)];
        let Some(&Stretch { offset, position: (first_line, first_column) }) = before.last() else {
            return (line + 1, column + 1);
        };
        match line - self.point(offset).line {
            0 => (first_line, first_column + column),
            below => (first_line + below, column + 1),
        }
    }

    /// The bytes of the line that holds `offset`, without its ending.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let (Index { ending, checkpoints }, Point { line, line_start, .. }) = (self.index(), self.point(offset));
        // The line may be the whole of a large file, so its end is sought from its last checkpoint.
        let from = checkpoints[checkpoints.partition_point(|point| point.line <= line) - 1].offset.max(offset);
        let end = memchr::memchr(*ending, &self.text.as_bytes()[from..]).map_or(self.text.len(), |at| from + at);
        line_start..line_start + self.text[line_start..end].trim_end_matches('\r').len()
    }

    fn point(&self, offset: usize) -> Point {
        let Index { ending, checkpoints } = self.index();
        let checkpoint = checkpoints[offset / BLOCK];
        checkpoint.after(&self.text.as_bytes()[checkpoint.offset..offset], *ending)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ending = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
            let block_ends = bytes.chunks_exact(BLOCK).scan(Point::default(), |point, block| {
                *point = point.after(block, ending);
                Some(*point)
            });
            Index { ending, checkpoints: [Point::default()].into_iter().chain(block_ends).collect() }
        })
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
    /// Moves places in one source to a copy that has only the text around them. They are reported just as before.
    pub(super) fn abridge(places: &mut [&mut Self]) {
        let whole = Arc::clone(&places[0].source);
        if !whole.stretches.is_empty() {
            return;
        }
        let mut ends = Vec::from_iter(places.iter_mut().flat_map(|place| [&mut place.span.start, &mut place.span.end]));
        ends.sort_unstable();
        let (mut text, mut stretches, mut copied) = (String::new(), Vec::new(), 0);
        for end in ends {
            let around = whole.at(end.saturating_sub(MARGIN)..*end + MARGIN).span;
            if stretches.is_empty() || around.start > copied {
                text.push(whole.index().ending.into());
                stretches.push(Stretch { offset: text.len(), position: whole.position(around.start) });
                copied = around.start;
            }
            text += &whole.text[copied..around.end];
            copied = around.end;
            *end = text.len() - (copied - *end);
        }
        let abridged = Arc::new(Source { path: whole.path.clone(), text, index: OnceLock::new(), stretches });
        places.iter_mut().for_each(|place| place.source = Arc::clone(&abridged));
    }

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
