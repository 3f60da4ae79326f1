//! Runs of items: where they end, and how they are collected.

use super::lines::Line;
use super::miss::Expected;
use super::{Fit, Input, Missed, Mode, Reader};
use crate::convert::layout::output::{Frame, Group, Token};
use crate::convert::layout::program::{Collect, Extent, NodeId};
use crate::convert::layout::{Mistake, scalar};

/// A run of items, rows or keys that is being read.
pub struct Run<'a> {
    extent: &'a Extent,
    what: &'static str,
    wanted: Option<usize>,
    pub found: usize,
    /// The indent of the line that an indented run belongs to.
    parent: Option<usize>,
    /// Whether a blank line ends it even before its first item.
    may_be_empty: bool,
    /// Whether its `until` line has been read.
    closed: bool,
}

/// A list or an object that is being filled.
pub struct Collection<'a> {
    collect: &'a Collect,
    start: usize,
    frame: Option<Frame>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn begin_run(&mut self, extent: &'a Extent, what: &'static str) -> Fit<Run<'a>> {
        let parent = if extent.indented { self.lines.previous().map(|line| line.indent()) } else { None };
        Ok(Run {
            extent,
            what,
            wanted: self.count(extent.count)?,
            found: 0,
            parent,
            may_be_empty: false,
            closed: false,
        })
    }

    /// Gives back `line`, the one that comes next, unless the run ends there.
    #[inline]
    pub(super) fn within(&mut self, run: &mut Run<'a>, line: Option<Line<'a>>) -> Option<Line<'a>> {
        self.make_room().ok()?;
        let (line, extent) = (line?, run.extent);
        let after_blank = || line.start > self.lines.position && self.lines.peek_blank().is_some();
        if extent.at_blank
            && (run.found > 0 || run.may_be_empty && self.lines.position != self.boundary)
            && after_blank()
        {
            self.boundary = self.lines.position;
            return None;
        }
        if run.parent.is_some_and(|parent| line.indent() <= parent)
            || extent.before.iter().any(|&marker| self.is_marker(marker, line))
        {
            return None;
        }
        if extent.until.iter().any(|&marker| self.is_marker(marker, line)) {
            (self.lines.position, run.closed) = (line.next, true);
            return None;
        }
        (run.wanted != Some(run.found)).then_some(line)
    }

    fn is_marker(&mut self, marker: NodeId, line: Line) -> bool {
        let checkpoint = self.checkpoint();
        let fits = self.read(marker, Input::Text(line.text), Mode::Value).is_ok();
        self.restore(checkpoint);
        fits
    }

    /// Fails a run that stopped short of its count, or of its `until` line.
    #[inline]
    pub(super) fn end_run(&mut self, run: &Run<'a>) -> Fit {
        match (run.wanted, run.extent.until.first()) {
            (Some(wanted), _) if run.found < wanted => {
                self.missed_line(Expected::More { what: run.what, wanted, found: run.found })
            }
            (_, Some(&marker)) if !run.closed && !run.extent.at_blank => {
                self.missed_line(Expected::Node(&self.program.nodes[marker]))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn repeat(&mut self, item: NodeId, extent: &'a Extent, collect: &'a Collect, mode: Mode) -> Fit {
        let mut run = Run { may_be_empty: true, ..self.begin_run(extent, "item")? };
        let collection = self.begin_collection(collect, mode);
        let is_raw = self.program.is_raw(item);
        let mut past_gap = None;
        loop {
            // To `raw` a comment is text, even where no other line of the run follows it.
            let comment = if is_raw && past_gap.is_none() { self.lines.peek_comment() } else { None };
            let comment = comment.filter(|line| run.parent.is_none_or(|parent| line.indent() > parent));
            let next = past_gap.or(comment).or_else(|| self.lines.peek());
            let Some(line) = self.within(&mut run, next) else { break };
            let checkpoint = self.checkpoint();
            self.boundary = checkpoint.position;
            if self.read(item, Input::Lines, Mode::Value).is_err() || self.lines.position == checkpoint.position {
                // An item that went wrong after it had found mistakes is surely the item that was meant.
                if self.mistakes.len() > checkpoint.mistakes {
                    return Err(Missed);
                }
                self.restore(checkpoint);
                break;
            }
            self.collect_item(&collection, checkpoint.out.tape, line);
            run.found += 1;
            if is_raw {
                // It reads a gap line by line, and the end of a long one must not be sought from each.
                past_gap = self.lines.at(checkpoint.position).filter(Line::is_blank).and(Some(line));
            }
        }
        self.end_run(&run)?;
        self.end_collection(collection);
        Ok(())
    }

    #[inline]
    pub(super) fn begin_collection(&mut self, collect: &'a Collect, mode: Mode) -> Collection<'a> {
        let (start, mut frame) = (self.out.tape.end(), None);
        match collect {
            Collect::By { .. } => frame = (mode == Mode::Value).then(|| self.out.open_object()),
            _ => self.out.tape.open(Group::List),
        }
        Collection { collect, start, frame }
    }

    /// Takes the item that is on the tape from byte `start`.
    #[inline]
    pub(super) fn collect_item(&mut self, collection: &Collection<'a>, start: usize, line: Line) {
        let Collect::By { field, keep, slot } = collection.collect else { return };
        let mut cursor = self.out.tape.cursor(start);
        let is_object = cursor.token() == Token::Open(Group::Object);
        let mut members = std::iter::from_fn(|| Some((cursor.at, is_object.then(|| cursor.child())??)));
        let found = members.find(|(_, (key, _))| *key == Some(*field)).and_then(|(member, (_, value))| {
            let text = self.out.tape.cursor(value.start).token().text()?;
            let name = if *keep { scalar::id(text) } else { text.to_owned() };
            (!name.is_empty()).then_some((name, member..value.end))
        });
        let Some((name, member)) = found else {
            self.out.tape.bytes.truncate(start);
            let message = format!("this has no `{}` to be filed under", self.out.name(*field));
            // A field that could not be read has been reported already.
            if self.mistakes.last().is_none_or(|last| last.span.start < line.start) {
                self.report(Mistake::new("missing-field", self.span(line.text.trim_ascii()), message));
            }
            return;
        };
        if !keep {
            self.out.tape.bytes.drain(member);
        }
        let key = self.out.intern(&name);
        self.out.member_from(start, slot, key, line.start + line.indent());
    }

    #[inline]
    pub(super) fn end_collection(&mut self, collection: Collection<'a>) {
        match collection.collect {
            Collect::List => self.out.tape.close(),
            Collect::By { .. } => collection.frame.into_iter().for_each(|frame| self.close_object(frame)),
            Collect::Join(between) => {
                let (tape, mut joined) = (&mut self.out.tape, None);
                tape.cursor(collection.start).join(tape.end(), between, &mut joined);
                tape.bytes.truncate(collection.start);
                tape.text(&joined.unwrap_or_default());
            }
        }
    }
}
