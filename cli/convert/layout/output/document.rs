//! A finished document: its tape, the names and types that the tape refers to, and the source of each value.

use std::borrow::Cow;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde_json::Value;
use tiltyard_sim::fault::Step;

use super::printer::print;
use super::{Assembler, Column, Key, Tape, Token};

pub struct Document<'a> {
    pub tape: Tape<'a>,
    pub(super) keys: Vec<Cow<'a, str>>,
    pub(super) columns: Vec<Column>,
    pub(super) layout_columns: usize,
}

impl<'a> Document<'a> {
    pub fn from_json(value: &Value) -> Self {
        Assembler::document(|out| out.json(value))
    }

    /// The keys that the text had and the layout did not list, with what their values turned out to be.
    pub fn found_columns(&self) -> impl Iterator<Item = (&str, Column)> {
        let columns = self.keys.iter().zip(&self.columns[self.layout_columns..]);
        columns.filter(|(_, column)| **column != Column::default()).map(|(key, column)| (key.as_ref(), *column))
    }

    pub fn longest_key(&self) -> usize {
        self.keys.iter().map(|key| key.len()).max().unwrap_or(0)
    }

    /// Takes in what another part of the same table knows of the columns, and gives back its tape, for
    /// [`Self::write_tape`]. `None` if that part has keys of its own.
    pub fn absorb(&mut self, part: Self) -> Option<Tape<'a>> {
        self.columns.resize(self.columns.len().max(part.columns.len()), Column::default());
        for (ours, theirs) in self.columns.iter_mut().zip(part.columns) {
            ours.kind = ours.kind.with(theirs.kind);
            ours.has_blanks |= theirs.has_blanks;
            ours.listed |= theirs.listed;
        }
        (part.keys == self.keys).then_some(part.tape)
    }

    /// Writes the JSON as it stands `depth` levels inside other JSON, with no newline after it.
    pub fn write(&self, depth: usize, sink: &mut dyn Write) -> io::Result<()> {
        self.write_tape(&self.tape, depth, sink)
    }

    /// Writes any tape that has this document's keys and columns.
    pub fn write_tape(&self, tape: &Tape, depth: usize, sink: &mut dyn Write) -> io::Result<()> {
        print(self, tape, depth, sink)
    }

    /// The offset in the source of the value at each path, or of its nearest ancestor. The text must have been read
    /// with places.
    pub fn locate<'p>(&self, paths: impl Iterator<Item = &'p [Step]>) -> Vec<usize> {
        // Where each child starts, by its key or position, for the lists and objects met so far.
        let mut opened = FxHashMap::<usize, FxHashMap<Cow<str>, usize>>::default();
        let mut locate = |path: &[Step]| {
            let (mut start, mut place) = (0, self.first_place(0));
            for step in path {
                let name = match step {
                    Step::Key(key) => key.clone(),
                    Step::Index(index) => index.to_string(),
                };
                let Some(&child) = opened.entry(start).or_insert_with(|| self.children(start)).get(name.as_str())
                else {
                    break;
                };
                (start, place) = (child, self.first_place(child).or(place));
            }
            place.unwrap_or(0)
        };
        paths.map(&mut locate).collect()
    }

    fn children(&self, start: usize) -> FxHashMap<Cow<'_, str>, usize> {
        let mut cursor = self.tape.cursor(start);
        if !matches!(cursor.token(), Token::Open(_)) {
            return FxHashMap::default();
        }
        let name = |key: Option<Key>, index: usize| match key {
            Some(key) => Cow::Borrowed(self.keys[key as usize].as_ref()),
            None => Cow::Owned(index.to_string()),
        };
        let children = std::iter::from_fn(|| cursor.child()).enumerate();
        children.map(|(index, (key, value))| (name(key, index), value.start)).collect()
    }

    /// A list or an object that names made up has no place of its own, so it takes its first value's.
    fn first_place(&self, start: usize) -> Option<usize> {
        let mut cursor = self.tape.cursor(start);
        while matches!(cursor.token(), Token::Open(_) | Token::Key(_)) && cursor.place.is_none() {}
        cursor.place
    }
}
