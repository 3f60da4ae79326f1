//! Writes a tape as JSON that is laid out for people and diffs.

use std::io::{self, Write};

use super::{Column, Document, Group, Tape, Token};
use crate::convert::layout::scalar::{Digits, Kind};

/// JSON is handed on in pieces of about this many bytes.
const CHUNK: usize = 1 << 16;

pub fn print(document: &Document, tape: &Tape, depth: usize, sink: &mut dyn Write) -> io::Result<()> {
    let (mut labels, mut label_starts) = (Vec::new(), vec![0]);
    for key in &document.keys {
        write_string(key.as_bytes(), &mut labels);
        labels.extend_from_slice(b": ");
        label_starts.push(labels.len());
    }
    let mut printer = Printer { out: Vec::with_capacity(CHUNK * 2), open: Vec::new(), depth, inline: 0, first: true };
    let (mut cursor, mut after_key) = (tape.cursor(0), false);
    loop {
        let token = cursor.token();
        if !after_key && !matches!(token, Token::Close) {
            printer.separate();
        }
        match token {
            Token::Key(key) => {
                printer.put(&labels[label_starts[key as usize]..label_starts[key as usize + 1]]);
                after_key = true;
                continue;
            }
            Token::Null => printer.put(b"null"),
            Token::Bool(truth) => printer.bool(truth),
            Token::Number(digits) => printer.put(digits),
            Token::Text(text) => write_string(text, &mut printer.out),
            Token::Auto { column, text } => match document.columns[column] {
                Column { kind, listed: true, .. } if after_key => {
                    printer.open(Group::List, false);
                    printer.separate();
                    printer.auto(kind, text);
                    printer.close();
                }
                Column { kind, .. } => printer.auto(kind, text),
            },
            Token::Open(group) => printer.open(group, group == Group::Row && !matches!(cursor.peek(), Token::Open(_))),
            Token::Close => printer.close(),
        }
        after_key = false;
        if printer.open.is_empty() {
            return sink.write_all(&printer.out);
        }
        if printer.out.len() >= CHUNK {
            sink.write_all(&printer.out)?;
            printer.out.clear();
        }
    }
}

struct Printer {
    out: Vec<u8>,
    /// The closing bracket of each open list or object.
    open: Vec<u8>,
    depth: usize,
    /// How many of the open ones are on the current line.
    inline: usize,
    /// Whether the innermost one is still empty.
    first: bool,
}

impl Printer {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        match *bytes {
            [one] => self.out.push(one),
            [one, two] => self.out.extend_from_slice(&[one, two]),
            _ => self.out.extend_from_slice(bytes),
        }
    }

    #[inline(always)]
    fn new_line(&mut self) {
        const LINE: &[u8; 16] = b"\n               ";
        let end = self.out.len() + 1 + 2 * (self.depth + self.open.len());
        // A copy of a fixed size is much quicker than one of the right size.
        self.out.extend_from_slice(LINE);
        self.out.resize(end, b' ');
    }

    #[inline(always)]
    fn separate(&mut self) {
        let first = std::mem::take(&mut self.first);
        if self.inline > 0 {
            if !first {
                self.put(b", ");
            }
        } else if !self.open.is_empty() {
            if !first {
                self.put(b",");
            }
            self.new_line();
        }
    }

    #[inline(always)]
    fn open(&mut self, group: Group, inline: bool) {
        let [opening, closing] = if group == Group::Object { *b"{}" } else { *b"[]" };
        self.out.push(opening);
        self.open.push(closing);
        self.inline += usize::from(inline || self.inline > 0);
        self.first = true;
    }

    #[inline(always)]
    fn close(&mut self) {
        let closing = self.open.pop();
        if self.inline > 0 {
            self.inline -= 1;
        } else if !self.first {
            self.new_line();
        }
        self.out.extend(closing);
        self.first = false;
    }

    fn bool(&mut self, truth: bool) {
        self.put(if truth { b"true" } else { b"false" });
    }

    #[inline(always)]
    fn auto(&mut self, kind: Kind, text: &[u8]) {
        match (kind, text) {
            (Kind::Text | Kind::Blank, _) => write_string(text, &mut self.out),
            (_, []) => self.put(b"null"),
            (Kind::Bool, _) => self.bool(text.eq_ignore_ascii_case(b"true")),
            (_, [b'0'..=b'9', rest @ ..]) if kind == Kind::Int || rest.iter().all(|&byte| byte != b',') => {
                self.put(text)
            }
            _ => {
                let digits = str::from_utf8(text).ok().and_then(|text| Digits::of(text, true));
                digits.expect("the column holds only numbers").write(&mut self.out);
            }
        }
    }
}

#[inline(always)]
fn write_string(text: &[u8], out: &mut Vec<u8>) {
    if needs_escapes(text) {
        return serde_json::to_writer(out, &String::from_utf8_lossy(text)).expect("a Vec takes any bytes");
    }
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

#[inline(always)]
fn needs_escapes(text: &[u8]) -> bool {
    // At a fixed length and with no early exit, the test is a few vector instructions.
    fn any<const N: usize>(bytes: &[u8; N]) -> bool {
        bytes.iter().fold(false, |any, &byte| any | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
    }
    match (text.last_chunk::<16>(), text.first_chunk::<8>().zip(text.last_chunk::<8>())) {
        (Some(last), _) => any(last) || text.as_chunks::<16>().0.iter().any(any),
        (_, Some((first, last))) => any(first) | any(last),
        _ => text.iter().any(|&byte| any(&[byte])),
    }
}
