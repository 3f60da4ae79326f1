//! The reader's place in the text, and the lines ahead of it.

use std::ops::Range;

use crate::convert::layout::cells::{find_byte, is_blank};
use crate::convert::layout::program::{Heading, Program};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without its line ending.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl Line<'_> {
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }
}

pub struct Lines<'a> {
    pub source: &'a str,
    pub position: usize,
    program: &'a Program,
    /// The forms of heading that end the sections being read.
    pub fences: Vec<&'a Heading>,
    /// A position, and the line with content that follows it. Each line is looked at several times.
    ahead: (usize, Option<Line<'a>>),
}

impl<'a> Lines<'a> {
    pub fn new(program: &'a Program, source: &'a str) -> Self {
        let position = source.split_inclusive('\n').take(program.skip).map(str::len).sum();
        Self { source, position, program, fences: Vec::new(), ahead: (usize::MAX, None) }
    }

    /// The line that starts at this offset, whatever it holds.
    #[inline]
    pub fn at(&self, start: usize) -> Option<Line<'a>> {
        let rest = self.source.get(start..).filter(|rest| !rest.is_empty())?;
        let length = find_byte(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let text = &rest[..length];
        Some(Line { text: text.strip_suffix('\r').unwrap_or(text), start, next: start + (length + 1).min(rest.len()) })
    }

    /// The comment marker that the line starts with.
    #[inline]
    pub fn comment(&self, line: Line) -> Option<&'a str> {
        let text = line.text.trim_ascii_start();
        let starts =
            |marker: &&String| text.as_bytes().first() == marker.as_bytes().first() && text.starts_with(*marker);
        self.program.comments.iter().find(starts).map(String::as_str)
    }

    #[inline]
    pub fn is_fence(&self, line: Line) -> bool {
        self.fences.iter().any(|heading| heading.name(line.text).is_some())
    }

    /// The next line with content, unless the file or the section ends first.
    #[inline]
    pub fn peek(&mut self) -> Option<Line<'a>> {
        self.peek_past_fences().filter(|&line| !self.is_fence(line))
    }

    #[inline]
    pub fn peek_past_fences(&mut self) -> Option<Line<'a>> {
        if self.ahead.0 != self.position {
            self.ahead = (self.position, self.content_from(self.position));
        }
        self.ahead.1
    }

    fn content_from(&self, mut start: usize) -> Option<Line<'a>> {
        loop {
            let mut line = self.at(start)?;
            for marker in &self.program.trailing_comments {
                let after_blank = |&(at, _): &(usize, &str)| at == 0 || is_blank(line.text.as_bytes()[at - 1]);
                if let Some((at, _)) = line.text.match_indices(marker.as_str()).find(after_blank) {
                    line.text = line.text[..at].trim_ascii_end();
                }
            }
            if !line.is_blank() && self.comment(line).is_none() {
                return Some(line);
            }
            start = line.next;
        }
    }

    /// The very next line, even a blank one or a comment.
    #[inline]
    pub fn peek_verbatim(&self) -> Option<Line<'a>> {
        self.at(self.position).filter(|&line| !self.is_fence(line))
    }

    /// The next line that is not blank, if `peek` would pass over it as a comment.
    pub fn peek_comment(&self) -> Option<Line<'a>> {
        let mut lines = std::iter::successors(self.at(self.position), |line| self.at(line.next));
        let mut markers = self.program.comments.iter().chain(&self.program.trailing_comments).peekable();
        markers.peek()?;
        let line = lines.find(|line| !line.is_blank())?;
        (markers.any(|marker| line.text.trim_ascii_start().starts_with(marker)) && !self.is_fence(line)).then_some(line)
    }

    /// The next line that is not a comment, if it is blank.
    pub fn peek_blank(&self) -> Option<Line<'a>> {
        let mut lines = std::iter::successors(self.at(self.position), |line| self.at(line.next));
        lines.find(|&line| self.comment(line).is_none()).filter(Line::is_blank)
    }

    /// The line that was read last.
    pub fn previous(&self) -> Option<Line<'a>> {
        let read = self.source[..self.position].trim_ascii_end();
        self.at(read.rfind('\n').map_or(0, |end| end + 1)).filter(|_| !read.is_empty())
    }

    pub fn rest_of_line(&self, start: usize) -> Range<usize> {
        start..start + self.at(start).map_or(0, |line| line.text.trim_ascii_end().len())
    }
}
