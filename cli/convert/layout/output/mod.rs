//! The result of reading: a compact tape of tokens, and how it is built and written out.

mod assembler;
mod builder;
mod document;
mod printer;
mod regroup;
mod tape;

pub use assembler::Assembler;
pub use builder::{Builder, Checkpoint, Column, Frame};
pub use document::Document;
pub use regroup::Clash;
pub use tape::{Constant, Group, Tape, Token};

/// An object's key: an index into the layout's keys, followed by those found in the text.
pub type Key = u32;

/// The key that stands for the text file's name, under a spelling that no text has.
pub const FILE_KEY: (&str, Key) = ("\0file name\0", 0);

/// Where a value goes in an object.
#[derive(Clone)]
pub struct Slot {
    pub path: Vec<Step>,
    pub again: Again,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Key(Key),
    /// The key that the text gave.
    Found,
    Index(u32),
    /// A new item of a list.
    Append,
    /// The last item of a list.
    Latest,
}

/// What a second value in a slot does.
#[derive(Clone, PartialEq, Eq)]
pub enum Again {
    Refuse,
    Replace,
    Join(String),
    Merge,
    /// It makes a list, and so of every value in its `auto` column.
    Gather,
}
