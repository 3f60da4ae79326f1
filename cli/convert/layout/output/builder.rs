//! Builds a document as the text is read, and unbuilds it when the reader backtracks.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::regroup::{Clash, Entry, Tree};
use super::{Again, Document, FILE_KEY, Group, Key, Slot, Step, Tape};
use crate::convert::layout::limits::MAX_HELD_BYTES;
use crate::convert::layout::scalar::Kind;
use crate::convert::layout::{Program, span_in};

/// The memory that a key, an entry or a node of the [`Tree`] may take, with its share of spare capacity.
const MEMBER_BYTES: usize = 96;

/// What is known of all the values that share an `auto` type.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Column {
    pub kind: Kind,
    pub has_blanks: bool,
    /// Whether its key repeats in some record, and so is a list in all.
    pub listed: bool,
}

pub struct Builder<'a> {
    pub tape: Tape<'a>,
    keys: IndexSet<Cow<'a, str>, FxBuildHasher>,
    file_name: &'a str,
    /// The layout's own columns, and then one for each key.
    columns: Vec<Column>,
    layout_columns: usize,
    /// Earlier states of columns. Each changes only a few times.
    history: Vec<(usize, Column)>,
    /// The members of the objects that are still open.
    entries: Vec<Entry<'a>>,
    /// For each key, the last object that was seen to have it.
    seen_in: Vec<u32>,
    objects: u32,
    tree: Tree<'a>,
    /// The most bytes that it may hold.
    pub room: usize,
}

/// An object that is still open.
#[derive(Clone, Copy)]
pub struct Frame {
    start: usize,
    entries: usize,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub tape: usize,
    entries: usize,
    history: usize,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a Program, tape: Tape<'a>, file_name: &'a str) -> Self {
        Self {
            tape,
            keys: program.keys.iter().map(|key| Cow::Borrowed(key.as_str())).collect(),
            file_name,
            columns: vec![Column::default(); program.columns],
            layout_columns: program.columns,
            history: Vec::new(),
            entries: Vec::new(),
            seen_in: vec![0; program.keys.len()],
            objects: 0,
            tree: Tree::default(),
            room: MAX_HELD_BYTES,
        }
    }

    pub fn finish(self) -> Document<'a> {
        let mut keys: Vec<_> = self.keys.into_iter().collect();
        keys[FILE_KEY.1 as usize] = Cow::Borrowed(self.file_name);
        Document { tape: self.tape, keys, columns: self.columns, layout_columns: self.layout_columns }
    }

    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { tape: self.tape.end(), entries: self.entries.len(), history: self.history.len() }
    }

    #[inline]
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.tape.bytes.truncate(checkpoint.tape);
        self.entries.truncate(checkpoint.entries);
        while self.history.len() > checkpoint.history
            && let Some((index, column)) = self.history.pop()
        {
            self.columns[index] = column;
        }
    }

    /// Whether what has been read, and so many `more` bytes, fit its room.
    #[inline]
    pub fn has_room(&self, more: usize) -> bool {
        self.tape.end() + (self.keys.len() + self.entries.len()) * MEMBER_BYTES + more <= self.room
    }

    /// The key for a name found in the text.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Key {
        self.keys.get_index_of(name).unwrap_or_else(|| {
            let source = self.tape.source;
            let name = span_in(source, name).map_or_else(|| Cow::Owned(name.to_owned()), |span| source[span].into());
            self.seen_in.push(0);
            self.keys.insert_full(name).0
        }) as Key
    }

    pub fn name(&self, key: Key) -> &str {
        &self.keys[key as usize]
    }

    /// The column of all the values of a key that the layout does not list.
    #[inline(always)]
    pub fn column_of(&mut self, key: Key) -> usize {
        let column = self.layout_columns + key as usize;
        if column >= self.columns.len() {
            self.columns.resize(column + 1, Column::default());
        }
        column
    }

    #[inline(always)]
    pub fn auto(&mut self, index: usize, text: &str, decimal_comma: bool) {
        let old = self.columns[index];
        if text.is_empty() {
            self.update(index, Column { has_blanks: true, ..old });
        } else if old.kind != Kind::Text {
            self.update(index, Column { kind: old.kind.with(Kind::of(text, decimal_comma)), ..old });
        }
        self.tape.auto(index, text);
    }

    #[inline(always)]
    fn update(&mut self, index: usize, column: Column) {
        if self.columns[index] != column {
            self.history.push((index, std::mem::replace(&mut self.columns[index], column)));
        }
    }

    #[inline]
    pub fn open_object(&mut self) -> Frame {
        self.tape.open(Group::Object);
        Frame { start: self.tape.end(), entries: self.entries.len() }
    }

    /// Starts a member of the open object, whose value is what goes on the tape next. `at` is its place in the source.
    #[inline(always)]
    pub fn member(&mut self, slot: &'a Slot, found: Key, at: usize) {
        let start = self.tape.end();
        let key = if let Step::Key(key) = slot.path[0] { key } else { found };
        self.tape.key(key);
        self.entries.push(Entry { slot, key, found, start, at: at as u32 });
    }

    /// Makes the value that is on the tape from byte `start` a member of the open object.
    pub fn member_from(&mut self, start: usize, slot: &'a Slot, found: Key, at: usize) {
        let end = self.tape.end();
        self.member(slot, found, at);
        let key_length = self.tape.end() - end;
        self.tape.bytes[start..].rotate_right(key_length);
        self.entries.last_mut().expect("just added").start = start;
    }

    /// Says that the member begun after `checkpoint` comes from `at`, as a section does from its heading.
    pub fn move_member(&mut self, checkpoint: Checkpoint, at: usize, with_places: bool) {
        let [entry] = &mut self.entries[checkpoint.entries..] else { return };
        entry.at = at as u32;
        if with_places {
            let mut cursor = self.tape.cursor(entry.start);
            cursor.token();
            let (value, mut place) = (cursor.at, Tape::new(""));
            place.place(at);
            self.tape.bytes.splice(value..value, place.bytes);
        }
    }

    /// Ends an object, and puts its members where their names say.
    #[inline]
    pub fn close_object(&mut self, frame: Frame) -> Vec<Clash> {
        self.objects = self.objects.wrapping_add(1);
        let in_place = self.entries[frame.entries..].iter().all(|entry| {
            let first_time = std::mem::replace(&mut self.seen_in[entry.key as usize], self.objects) != self.objects;
            first_time && entry.slot.path.len() == 1 && !matches!(entry.slot.again, Again::Merge | Again::Join(_))
        });
        let clashes = if in_place { Vec::new() } else { self.regroup(frame) };
        self.entries.truncate(frame.entries);
        self.tape.close();
        clashes
    }

    fn regroup(&mut self, frame: Frame) -> Vec<Clash> {
        let copy = self.tape.end() - frame.start + (self.entries.len() - frame.entries) * MEMBER_BYTES;
        if !self.has_room(copy) {
            return vec![Clash::NoMemory];
        }
        let clashes = self.tree.regroup(&mut self.tape, frame.start, &self.entries[frame.entries..]);
        while let Some(key) = self.tree.gathered.pop() {
            let index = self.column_of(key);
            self.update(index, Column { listed: true, ..self.columns[index] });
        }
        clashes
    }
}
