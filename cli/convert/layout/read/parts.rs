//! A large file that is one table, read and written in parts on every core.
//!
//! Each part is read as the header and the rows in one stretch of the text. From the first part that goes wrong,
//! the text is read in order, which says what its mistakes are.

use std::io::{self, Write};
use std::iter::successors;
use std::ops::Range;

use rayon::prelude::*;

use super::doubts::Doubts;
use super::{Mode, Reader};
use crate::convert::layout::Mistake;
use crate::convert::layout::limits::MAX_KEPT_BYTES;
use crate::convert::layout::output::{Document, Tape};
use crate::convert::layout::program::{Collect, Node, Program, Table};

/// A part is about this much text, so that it and its JSON stay in a core's cache.
const PART_BYTES: usize = 128 << 10;
/// Every part reads the header again, and holds its JSON whole, with a key for each cell.
const LONGEST_HEADER: usize = PART_BYTES / 4;
const LONGEST_KEY: usize = 200;

pub struct Parts<'a> {
    text: TableText<'a>,
    /// No rows, but the keys and the types of them all.
    header: Document<'a>,
    /// Each part's stretch of the text, and its tape if there was room to keep that.
    parts: Vec<(Range<usize>, Option<Tape<'a>>)>,
}

#[derive(Clone, Copy)]
struct TableText<'a> {
    program: &'a Program,
    table: &'a Table,
    text: &'a str,
    file_name: &'a str,
}

struct Part<'a> {
    document: Document<'a>,
    doubts: Doubts<'a>,
    /// Where its last row ends, and where the next starts. Between them are blank lines and comments.
    gap: Range<usize>,
}

/// How many parts are in hand at once.
fn batch() -> usize {
    rayon::current_num_threads() * 8
}

impl Program {
    /// `None` unless the text is large, and a table whose rows do not depend on one another.
    pub fn read_in_parts<'a>(&'a self, text: &'a str, file_name: &'a str) -> Option<Result<Parts<'a>, Vec<Mistake>>> {
        let Node::Table(table) = &self.nodes[self.root] else { return None };
        let is_plain = matches!(table.collect, Collect::List) && table.extent.is_endless() && self.variables.is_empty();
        (is_plain && text.len() > 2 * PART_BYTES).then(|| TableText { program: self, table, text, file_name }.read())?
    }
}

impl<'a> TableText<'a> {
    fn read(self) -> Option<Result<Parts<'a>, Vec<Mistake>>> {
        let Part { document: mut header, mut doubts, mut gap } = self.part(0..0)?;
        if gap.end > LONGEST_HEADER || header.longest_key() > LONGEST_KEY {
            return None;
        }
        let (mut parts, mut held) = (Vec::new(), 0);
        while gap.end < self.text.len() {
            let windows = successors(self.window_from(gap.end), |window| self.window_from(window.end));
            let windows: Vec<_> = windows.take(batch()).collect();
            let guesses: Vec<_> = windows.into_par_iter().map(|window| (window.clone(), self.part(window))).collect();
            for (mut window, mut part) in guesses {
                // A quoted cell of several lines ran on into this window, which was then read from inside it.
                if gap.start > window.start {
                    window.start = gap.start;
                    part = self.part(window.clone());
                }
                let Some(part) = part else { return self.mistakes_from(window.start, doubts).map(Err) };
                let tape = header.absorb(part.document)?;
                (doubts, gap, held) = (doubts.then(part.doubts), part.gap, held + tape.end());
                parts.push((window, (held <= MAX_KEPT_BYTES).then_some(tape)));
            }
        }
        Some(self.mistakes_from(self.text.len(), doubts).map_or(Ok(Parts { text: self, header, parts }), Err))
    }

    /// The table's mistakes, given that the rows before `start` have only these `doubts`.
    fn mistakes_from(self, start: usize, doubts: Doubts<'a>) -> Option<Vec<Mistake>> {
        let mut reader = Reader::new(self.program, self.text, self.file_name, self.text.len() - start + PART_BYTES);
        let all = reader.rows(self.table, Mode::Value, start..usize::MAX).map(|later| doubts.then(later));
        let whole = all.map(|all| all.mistakes(self.table, self.text).for_each(|mistake| reader.report(mistake)));
        reader.finish(whole).err()
    }

    /// The whole lines that make a part from `start`, unless the text ends there.
    fn window_from(self, start: usize) -> Option<Range<usize>> {
        let beyond = self.text.as_bytes().get(start + PART_BYTES..).unwrap_or_default();
        let end = memchr::memchr(b'\n', beyond).map_or(self.text.len(), |at| start + PART_BYTES + at + 1);
        (start < end).then_some(start..end)
    }

    fn part(self, window: Range<usize>) -> Option<Part<'a>> {
        let mut reader = Reader::new(self.program, self.text, self.file_name, window.len());
        let doubts = reader.rows(self.table, Mode::Value, window).ok()?;
        let gap = reader.lines.position..reader.lines.peek().map_or(self.text.len(), |line| line.start);
        reader.out.tape.bytes.shrink_to_fit();
        let is_sound = reader.mistakes.is_empty() && reader.halted.is_none();
        is_sound.then(|| Part { document: reader.out.finish(), doubts, gap })
    }
}

impl Parts<'_> {
    /// Writes what [`Document::write`] would for the whole table.
    pub fn write(&self, depth: usize, sink: &mut dyn Write) -> io::Result<()> {
        let closing = format!("\n{}]", "  ".repeat(depth));
        let (mut lists, mut is_empty) = (vec![Vec::new(); batch()], true);
        for parts in self.parts.chunks(lists.len()) {
            parts.par_iter().zip(&mut lists).try_for_each(|((window, tape), list)| {
                list.clear();
                let read_again = || self.text.part(window.clone()).expect("it was read before").document.tape;
                match tape {
                    Some(tape) => self.header.write_tape(tape, depth, list),
                    None => self.header.write_tape(&read_again(), depth, list),
                }
            })?;
            // Each is a list of its own, and one with no rows is `[]`.
            for rows in lists[..parts.len()].iter().filter_map(|list| list[1..].strip_suffix(closing.as_bytes())) {
                sink.write_all(if std::mem::take(&mut is_empty) { b"[" } else { b"," })?;
                sink.write_all(rows)?;
            }
        }
        sink.write_all(if is_empty { b"[]" } else { closing.as_bytes() })
    }
}
