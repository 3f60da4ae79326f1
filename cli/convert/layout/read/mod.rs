//! The interpreter: walks a program over a text, backtracking where a piece does not fit.
//!
//! A piece that does not fit leaves a [`miss`], and if the text cannot be read at all, the furthest miss is the
//! error. Tables, grids and records know where their next line starts, so they report a bad value and carry on.

mod doubts;
mod grid;
mod keyed;
mod lines;
mod members;
mod miss;
mod parts;
mod pattern;
mod repeat;
mod table;
mod values;

use self::lines::Lines;
use self::miss::{Expected, Miss};
use super::cells::Cell;
use super::limits::{self, MAX_DEPTH, MAX_HELD_BYTES, MAX_MISTAKES};
use super::output::{self, Builder, Constant, Document, Key, Tape};
use super::program::{Node, NodeId, Program};
use super::scalar::Scalar;
use super::{Mistake, span_in};

/// A piece did not fit. Whoever tries something else must first restore a checkpoint.
struct Missed;

type Fit<T = ()> = Result<T, Missed>;

/// What a piece reads.
#[derive(Clone, Copy)]
enum Input<'s> {
    /// The lines that come next.
    Lines,
    /// The whole of this line, cell or hole.
    Text(&'s str),
    /// The same, where the blanks around it were quoted, and so are part of it.
    Quoted(&'s str),
}

/// What becomes of a piece's result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Value,
    /// It is an object, whose members join the open one.
    Merge,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    out: output::Checkpoint,
    position: usize,
    mistakes: usize,
}

struct Reader<'a> {
    program: &'a Program,
    lines: Lines<'a>,
    out: Builder<'a>,
    miss: Miss<'a>,
    mistakes: Vec<Mistake>,
    /// Set when reading cannot go on, after which nothing fits.
    halted: Option<Vec<Mistake>>,
    /// The latest value of each field that is looked back at.
    variables: Vec<String>,
    /// The last position whose blank lines are known to separate one thing from the next, and so end nothing new.
    boundary: usize,
    /// The key that the text gave for the member being read.
    found: Key,
    /// The place of the cell being read, for when its text is an unescaped copy.
    anchor: usize,
    decimal_comma: bool,
    /// Scratch space for spelling a number.
    digits: Vec<u8>,
    with_places: bool,
    depth: usize,
    steps: usize,
}

impl Program {
    /// Reads a text. `file_name` is what `$file` stands for. A document `with_places` can locate its values.
    pub fn read<'a>(
        &'a self,
        text: &'a str,
        file_name: &'a str,
        with_places: bool,
    ) -> Result<Document<'a>, Vec<Mistake>> {
        Reader { with_places, ..Reader::new(self, text, file_name, text.len()) }.read_all()
    }

    /// The same, unless the text has a mistake or its values need more than `room` bytes.
    pub fn read_within<'a>(&'a self, text: &'a str, file_name: &'a str, room: usize) -> Option<Document<'a>> {
        let mut reader = Reader::new(self, text, file_name, text.len());
        reader.out.room = room;
        reader.read_all().ok()
    }
}

impl<'a> Reader<'a> {
    /// A reader with the room and the steps for so many `bytes` of the text.
    fn new(program: &'a Program, text: &'a str, file_name: &'a str, bytes: usize) -> Self {
        let lines = Lines::new(program, text);
        // Untouched pages cost little, where growing would copy.
        let tape = Tape { source: text, bytes: Vec::with_capacity((bytes + bytes / 8).min(MAX_HELD_BYTES / 8)) };
        Self {
            program,
            boundary: lines.position,
            lines,
            out: Builder::new(program, tape, file_name),
            miss: Miss::default(),
            mistakes: Vec::new(),
            halted: None,
            variables: vec![String::new(); program.variables.len()],
            found: 0,
            anchor: 0,
            decimal_comma: false,
            digits: Vec::new(),
            with_places: false,
            depth: 0,
            steps: limits::steps(bytes, program.nodes.len()),
        }
    }

    fn read_all(mut self) -> Result<Document<'a>, Vec<Mistake>> {
        let whole = self.read(self.program.root, Input::Lines, Mode::Value);
        self.finish(whole)
    }

    /// The result, once the `whole` of the layout has been tried.
    fn finish(mut self, whole: Fit) -> Result<Document<'a>, Vec<Mistake>> {
        let whole = whole.and_then(|()| match self.lines.peek() {
            Some(line) => self.missed(line.text.trim_ascii(), Expected::EndOfFile),
            None => Ok(()),
        });
        if whole.is_err() {
            self.report_miss();
        }
        let mut mistakes = self.halted.unwrap_or(self.mistakes);
        mistakes.sort_by_key(|mistake| mistake.span.start);
        if mistakes.is_empty() { Ok(self.out.finish()) } else { Err(mistakes) }
    }

    #[inline]
    fn read(&mut self, id: NodeId, input: Input<'_>, mode: Mode) -> Fit {
        let node = &self.program.nodes[id];
        if self.with_places && mode == Mode::Value {
            let place = self.place_of(input);
            self.out.tape.place(place);
        }
        // Most pieces are single values in a cell, and need none of the accounting.
        match (node, input) {
            (&Node::Scalar(scalar), Input::Text(text)) => self.scalar(scalar, text, false),
            _ => self.nested(|reader| reader.read_node(id, input, mode)),
        }
    }

    /// Runs one step, within the limits on nesting and on work.
    #[inline]
    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Fit) -> Fit {
        if self.steps == 0 || self.depth == MAX_DEPTH {
            return self.exceed_limit();
        }
        self.steps -= 1;
        self.depth += 1;
        let fit = step(self);
        self.depth -= 1;
        fit
    }

    /// Counts the work of going over this many bytes.
    #[inline]
    fn spend(&mut self, bytes: usize) {
        self.steps = self.steps.saturating_sub(bytes / 4);
    }

    /// Makes room for another line's values, within the limit on memory.
    #[inline]
    fn make_room(&mut self) -> Fit {
        if !self.out.has_room(0) {
            self.exceed_memory();
            return Err(Missed);
        }
        self.out.tape.make_room();
        Ok(())
    }

    /// A constant may be far longer than the cell that calls for it, so it cannot wait for the line's end to be counted.
    #[inline]
    fn constant(&mut self, constant: &Constant) {
        if self.out.has_room(0) {
            return self.out.tape.constant(constant);
        }
        self.out.tape.null();
        if self.halted.is_none() {
            self.exceed_memory();
        }
    }

    fn read_node(&mut self, id: NodeId, input: Input<'_>, mode: Mode) -> Fit {
        let node = &self.program.nodes[id];
        match node {
            &Node::Defined(piece) => self.read(piece, input, mode),
            Node::OneOf(options) => {
                let checkpoint = self.checkpoint();
                for &option in options {
                    match self.read(option, input, mode) {
                        Ok(()) => return Ok(()),
                        Err(Missed) => self.restore(checkpoint),
                    }
                }
                Err(Missed)
            }
            Node::Named(member) => self.object(mode, |reader| reader.member(member, input)),
            Node::Set { constants, piece } => self.object(mode, |reader| {
                let at = reader.place_of(input);
                for (slot, constant) in constants {
                    reader.out.member(slot, 0, at);
                    reader.constant(constant);
                }
                reader.read(*piece, input, Mode::Merge)
            }),
            Node::Maybe { piece, default } => {
                if !self.maybe(*piece, input, |reader| reader.read(*piece, input, mode))? && mode == Mode::Value {
                    self.constant(default);
                }
                Ok(())
            }
            Node::When { conditions, piece } => match conditions.iter().find(|&condition| !self.holds(condition)) {
                None => self.read(*piece, input, mode),
                Some(failed) => {
                    let at = self.place_of(input);
                    self.missed_at(at..at, Expected::Condition(&self.program.variables[failed.variable]))
                }
            },
            Node::Sequence(members) => {
                self.object(mode, |reader| members.iter().try_for_each(|member| reader.member(member, Input::Lines)))
            }
            Node::Repeat { item, extent, collect } => self.repeat(*item, extent, collect, mode),
            Node::Record(record) if record.pairs.is_none() => self.object(mode, |reader| reader.record(record)),
            Node::Sections { heading, keys } => self.object(mode, |reader| reader.sections(heading, keys)),
            Node::Table(table) => self.table(table, mode),
            Node::Grid(grid) => self.grid(grid),
            _ => match input {
                Input::Text(text) => self.value(node, text, false, mode),
                Input::Quoted(text) => self.value(node, text, true, mode),
                Input::Lines => {
                    let verbatim = matches!(node, Node::Scalar(Scalar::Raw));
                    let Some(line) = (if verbatim { self.lines.peek_verbatim() } else { self.lines.peek() }) else {
                        return self.missed_line(Expected::Node(node));
                    };
                    self.value(node, line.text, false, mode)?;
                    self.lines.position = line.next;
                    Ok(())
                }
            },
        }
    }

    /// Runs `read` on a cell's text.
    #[inline(always)]
    fn in_cell(&mut self, cell: Cell<'_>, read: impl FnOnce(&mut Self, Input<'_>) -> Fit) -> Fit {
        let unescaped;
        let mut input = Input::Text(cell.text);
        if cell.quoted {
            self.anchor = self.span(cell.text).start;
            unescaped = cell.unescaped();
            input = Input::Quoted(&unescaped);
        }
        read(self, input)
    }

    #[inline]
    fn span(&self, text: &str) -> std::ops::Range<usize> {
        span_in(self.lines.source, text).unwrap_or(self.anchor..self.anchor + 1)
    }

    #[inline]
    fn place_of(&mut self, input: Input<'_>) -> usize {
        let text = match input {
            Input::Text(text) | Input::Quoted(text) => text,
            Input::Lines => match self.lines.peek() {
                Some(line) => line.text,
                None => return self.lines.position,
            },
        };
        self.span(text.trim_ascii_start()).start
    }

    #[inline]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { out: self.out.checkpoint(), position: self.lines.position, mistakes: self.mistakes.len() }
    }

    #[inline]
    fn restore(&mut self, checkpoint: Checkpoint) {
        self.out.restore(checkpoint.out);
        self.lines.position = checkpoint.position;
        self.mistakes.truncate(checkpoint.mistakes);
    }

    /// Runs `read`, and if it does not fit, reports that and carries on without its result.
    #[inline(always)]
    fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Fit) -> Fit {
        let before = self.out.checkpoint();
        if read(self).is_err() {
            self.out.restore(before);
            self.report_miss();
        }
        if self.halted.is_some() { Err(Missed) } else { Ok(()) }
    }

    #[cold]
    fn report(&mut self, mistake: Mistake) {
        self.mistakes.push(mistake);
        if self.mistakes.len() == MAX_MISTAKES {
            let last = self.mistakes.last_mut().expect("just added");
            last.message += &format!("; reading stopped here, after {MAX_MISTAKES} errors");
            self.halt();
        }
    }

    fn halt(&mut self) {
        self.steps = 0;
        self.halted.get_or_insert(std::mem::take(&mut self.mistakes));
    }

    fn stop(&mut self, last: Mistake) {
        self.mistakes.push(last);
        self.halt();
    }

    #[cold]
    fn exceed_memory(&mut self) {
        let at = self.place_of(Input::Lines);
        let message = format!("the values up to here need more than the limit of {} GiB", MAX_HELD_BYTES >> 30);
        self.stop(Mistake::new("too-large", at..at, message).help("split the file".to_owned()));
    }

    #[cold]
    fn exceed_limit(&mut self) -> Fit {
        if self.halted.is_none() {
            let at = self.place_of(Input::Lines);
            let (code, message, help) = if self.steps == 0 {
                let help = "make the options of each `one_of`, and the holes of each pattern, differ early";
                ("layout-too-slow", "the layout has too many ways to try this text".to_owned(), help)
            } else {
                let help = "a piece in `define` must read something before it uses itself";
                ("too-deep", format!("more than {MAX_DEPTH} pieces of the layout are nested here"), help)
            };
            self.stop(Mistake::new(code, self.lines.rest_of_line(at), message).help(help.to_owned()));
        }
        Err(Missed)
    }
}
