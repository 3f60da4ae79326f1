//! Makes a document from values that are known already, with no layout.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::{Document, Group, Key, Tape};

pub struct Assembler {
    tape: Tape<'static>,
    keys: IndexSet<String, FxBuildHasher>,
}

impl Assembler {
    /// The document of the one value that `fill` writes.
    pub fn document(fill: impl FnOnce(&mut Self)) -> Document<'static> {
        let mut assembler = Self { tape: Tape::new(""), keys: IndexSet::default() };
        fill(&mut assembler);
        let keys = assembler.keys.into_iter().map(Cow::Owned).collect();
        Document { tape: assembler.tape, keys, columns: Vec::new(), layout_columns: 0 }
    }

    pub fn json(&mut self, value: &Value) {
        self.tape.json(value, &mut |name| intern(&mut self.keys, name));
    }

    pub fn whole(&mut self, number: u32) {
        self.tape.number(itoa::Buffer::new().format(number).as_bytes());
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.tape.open(Group::Row);
        items.into_iter().for_each(|item| write(self, item));
        self.tape.close();
    }

    /// `fill` writes each key and then its value.
    pub fn object(&mut self, fill: impl FnOnce(&mut Self)) {
        self.tape.open(Group::Object);
        fill(self);
        self.tape.close();
    }

    pub fn key(&mut self, name: &str) -> &mut Self {
        self.tape.key(intern(&mut self.keys, name));
        self
    }
}

fn intern(keys: &mut IndexSet<String, FxBuildHasher>, name: &str) -> Key {
    keys.get_index_of(name).unwrap_or_else(|| keys.insert_full(name.to_owned()).0) as Key
}
