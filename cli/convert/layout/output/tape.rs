//! JSON as a run of small tokens, at a fraction of the size of a tree.
//!
//! A token starts with its tag in the high half of a byte, and a number in the low half or in the bytes after it. Long
//! text points into the source. No token depends on its place in the tape, so values can be moved as plain bytes.

use std::ops::Range;

use serde_json::Value;

use super::Key;
use crate::convert::layout::span_in;

const NULL: u8 = 0;
const BOOL: u8 = 1;
const NUMBER: u8 = 2;
const TEXT: u8 = 3;
const SOURCE: u8 = 4;
const AUTO: u8 = 5;
const OPEN: u8 = 6;
const CLOSE: u8 = 7;
const KEY: u8 = 8;
const PLACE: u8 = 9;
/// In the low half of a head: the number follows, seven bits to a byte.
const LONG: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Object,
    /// A list with an item on each line.
    List,
    /// A list that is written on one line, unless it starts with a list or an object.
    Row,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a [u8]),
    Text(&'a [u8]),
    /// Text that takes its column's type.
    Auto {
        column: usize,
        text: &'a [u8],
    },
    Open(Group),
    Close,
    Key(Key),
}

impl<'a> Token<'a> {
    /// A single value as text.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Number(text) | Self::Text(text) | Self::Auto { text, .. } => str::from_utf8(text).ok(),
            Self::Bool(truth) => Some(if truth { "true" } else { "false" }),
            Self::Null => Some(""),
            _ => None,
        }
    }
}

/// A value from the layout, ready to copy onto a tape.
#[derive(Clone)]
pub struct Constant(Vec<u8>);

impl Constant {
    pub fn new(value: &Value, key: &mut dyn FnMut(&str) -> Key) -> Self {
        let mut tape = Tape::new("");
        tape.json(value, key);
        Self(tape.bytes)
    }
}

pub struct Tape<'t> {
    pub source: &'t str,
    pub bytes: Vec<u8>,
}

impl<'t> Tape<'t> {
    pub fn new(source: &'t str) -> Self {
        Self { source, bytes: Vec::new() }
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.bytes.len()
    }

    /// Grows a large tape ahead of need and by a little, since doubling could ask for more than there is.
    #[inline]
    pub fn make_room(&mut self) {
        if self.bytes.capacity() - self.end() < self.end() / 16 {
            self.bytes.reserve_exact(self.end() / 6);
        }
    }

    #[inline(always)]
    fn head(&mut self, tag: u8, number: usize) {
        self.bytes.push(tag << 4 | number.min(LONG) as u8);
        if let Some(mut rest) = number.checked_sub(LONG) {
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
        }
    }

    #[inline]
    pub fn bool(&mut self, truth: bool) {
        self.head(BOOL, usize::from(truth));
    }

    pub fn null(&mut self) {
        self.head(NULL, 0);
    }

    #[inline]
    pub fn number(&mut self, digits: &[u8]) {
        self.head(NUMBER, digits.len());
        self.inline(digits);
    }

    #[inline(always)]
    fn inline(&mut self, bytes: &[u8]) {
        match *bytes {
            [one] => self.bytes.push(one),
            [one, two] => self.bytes.extend_from_slice(&[one, two]),
            _ => self.bytes.extend_from_slice(bytes),
        }
    }

    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        match span_in(self.source, text).and_then(|span| u32::try_from(span.start).ok()) {
            Some(start) if text.len() > 2 => {
                self.head(SOURCE, text.len());
                self.bytes.extend_from_slice(&start.to_le_bytes());
            }
            _ => {
                self.head(TEXT, text.len());
                self.inline(text.as_bytes());
            }
        }
    }

    #[inline(always)]
    pub fn auto(&mut self, column: usize, text: &str) {
        self.head(AUTO, column);
        self.text(text);
    }

    #[inline]
    pub fn open(&mut self, group: Group) {
        self.head(OPEN, group as usize);
    }

    #[inline]
    pub fn close(&mut self) {
        self.head(CLOSE, 0);
    }

    #[inline(always)]
    pub fn key(&mut self, key: Key) {
        self.head(KEY, key as usize);
    }

    /// Says where in the source the next value comes from.
    pub fn place(&mut self, offset: usize) {
        self.head(PLACE, offset);
    }

    #[inline]
    pub fn constant(&mut self, constant: &Constant) {
        self.bytes.extend_from_slice(&constant.0);
    }

    pub fn json(&mut self, value: &Value, key: &mut dyn FnMut(&str) -> Key) {
        match value {
            Value::Null => self.null(),
            Value::Bool(truth) => self.bool(*truth),
            Value::Number(number) => match number.as_u64() {
                Some(whole) => self.number(itoa::Buffer::new().format(whole).as_bytes()),
                None => self.number(number.to_string().as_bytes()),
            },
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                self.open(if items.iter().any(Value::is_string) { Group::List } else { Group::Row });
                items.iter().for_each(|item| self.json(item, key));
                self.close();
            }
            Value::Object(members) => {
                self.open(Group::Object);
                for (name, member) in members {
                    self.key(key(name));
                    self.json(member, key);
                }
                self.close();
            }
        }
    }

    /// Reads from the token at this byte of the tape.
    #[inline]
    pub fn cursor(&self, at: usize) -> Cursor<'_> {
        Cursor { source: self.source.as_bytes(), bytes: &self.bytes, at, place: None }
    }
}

#[derive(Clone)]
pub struct Cursor<'a> {
    source: &'a [u8],
    bytes: &'a [u8],
    pub at: usize,
    /// The first place in the source that was passed.
    pub place: Option<usize>,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn head(&mut self) -> (u8, usize) {
        let head = self.bytes[self.at];
        self.at += 1;
        let mut number = usize::from(head & 15);
        if number == LONG {
            for shift in (0..).step_by(7) {
                let byte = self.bytes[self.at];
                self.at += 1;
                number += usize::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    break;
                }
            }
        }
        (head >> 4, number)
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.at += length;
        &self.bytes[self.at - length..self.at]
    }

    #[inline(always)]
    fn text(&mut self, tag: u8, length: usize) -> &'a [u8] {
        if tag == TEXT {
            return self.take(length);
        }
        let start = u32::from_le_bytes(self.take(4).try_into().expect("four bytes")) as usize;
        &self.source[start..start + length]
    }

    #[inline(always)]
    pub fn token(&mut self) -> Token<'a> {
        loop {
            let (tag, number) = self.head();
            return match tag {
                NULL => Token::Null,
                BOOL => Token::Bool(number == 1),
                NUMBER => Token::Number(self.take(number)),
                TEXT | SOURCE => Token::Text(self.text(tag, number)),
                AUTO => {
                    let (tag, length) = self.head();
                    Token::Auto { column: number, text: self.text(tag, length) }
                }
                OPEN => Token::Open([Group::Object, Group::List, Group::Row][number]),
                CLOSE => Token::Close,
                KEY => Token::Key(number as Key),
                _ => {
                    self.place.get_or_insert(number);
                    continue;
                }
            };
        }
    }

    pub fn peek(&self) -> Token<'a> {
        self.clone().token()
    }

    /// Steps over the next member of an object or item of a list, and gives its key and its value's bytes.
    pub fn child(&mut self) -> Option<(Option<Key>, Range<usize>)> {
        let (mut key, mut start, mut depth) = (None, self.at, 0);
        loop {
            match self.token() {
                Token::Key(name) if depth == 0 => {
                    (key, start) = (Some(name), self.at);
                    continue;
                }
                Token::Close if depth == 0 => return None,
                Token::Close => depth -= 1,
                Token::Open(_) => depth += 1,
                _ => {}
            }
            if depth == 0 {
                return Some((key, start..self.at));
            }
        }
    }

    /// Appends the text of every single value up to byte `end`, with `between` between them.
    pub fn join(mut self, end: usize, between: &str, joined: &mut Option<String>) {
        while self.at < end {
            match (self.token().text(), &mut *joined) {
                (Some(text), Some(joined)) => joined.extend([between, text]),
                (Some(text), None) => *joined = Some(text.to_owned()),
                (None, _) => {}
            }
        }
    }
}
