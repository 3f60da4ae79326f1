//! Finds where a path stands in JSON text. Values carry no spans, so sound files pay nothing for this.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use rustc_hash::FxHashMap;

use super::scanner;
use crate::fault::{Part, Step};

/// What is known so far of one text's structure. Each list or object is read at most once, and only when a path
/// passes through it.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    root: Option<Member>,
    /// By the offset of the opening bracket.
    containers: FxHashMap<usize, Container>,
}

#[derive(Clone, Debug, Default)]
struct Container {
    members: Vec<Member>,
    by_key: FxHashMap<String, usize>,
}

#[derive(Clone, Debug, Default)]
struct Member {
    /// A list item, and the root, has its first character for a key.
    key: Range<usize>,
    value: Range<usize>,
}

impl Outline {
    /// The bytes of `part` of the entry at `path`, or `None` if the text lacks it. `text` is the same at every call.
    ///
    /// A key of digits also finds a list's item, as in a JSON pointer.
    pub fn find(&mut self, text: &str, path: &[Step], part: &Part) -> Option<Range<usize>> {
        let (member, depth) = self.descend(text, path);
        (depth == path.len()).then(|| member.span(text, part))
    }

    /// As [`find`](Self::find), but a path that the text lacks gives the key of its nearest ancestor.
    pub fn nearest(&mut self, text: &str, path: &[Step], part: &Part) -> Range<usize> {
        let (member, depth) = self.descend(text, path);
        member.span(text, if depth == path.len() { part } else { &Part::Key })
    }

    /// The deepest member on `path`, and how many steps lead to it.
    fn descend(&mut self, text: &str, path: &[Step]) -> (Member, usize) {
        let mut member = self.root.get_or_insert_with(|| root(text)).clone();
        for (depth, step) in path.iter().enumerate() {
            let open = member.value.start;
            let container = self.containers.entry(open).or_insert_with(|| Container::read(text, open));
            let index = match step {
                Step::Index(index) if container.by_key.is_empty() => Some(*index),
                Step::Index(index) => container.by_key.get(&index.to_string()).copied(),
                Step::Key(key) if container.by_key.is_empty() => key.parse().ok(),
                Step::Key(key) => container.by_key.get(key).copied(),
            };
            match index.and_then(|index| container.members.get(index)) {
                Some(next) => member = next.clone(),
                None => return (member, depth),
            }
        }
        (member, path.len())
    }
}

impl Member {
    fn unnamed(value: Range<usize>) -> Self {
        Self { key: value.start..value.end.min(value.start + 1), value }
    }

    fn span(&self, text: &str, part: &Part) -> Range<usize> {
        match part {
            Part::Key => self.key.clone(),
            Part::Inside(bytes) if text[self.value.clone()].starts_with(['"', '\'']) => {
                let first = self.value.start + 1;
                let written = &text[first..self.value.end - 1];
                first + written_offset(written, bytes.start)..first + written_offset(written, bytes.end)
            }
            Part::Value | Part::Inside(_) => self.value.clone(),
        }
    }
}

impl Container {
    fn read(text: &str, open: usize) -> Self {
        let mut container = Self::default();
        let is_object = match text.as_bytes().get(open) {
            Some(b'{') => true,
            Some(b'[') => false,
            _ => return container,
        };
        let mut at = open + 1;
        while let Some((token, span)) = item(text, &mut at) {
            if !is_object {
                container.members.push(Member::unnamed(span));
            } else if let Some((_, value)) = item(text, &mut at) {
                let name = if let Token::String(name) = token { name.into_owned() } else { token.as_str().to_owned() };
                container.by_key.insert(name, container.members.len());
                container.members.push(Member { key: span, value });
            }
        }
        container
    }
}

/// The root's end is taken to be the text's, which saves a pass over all of it.
fn root(text: &str) -> Member {
    let start = token(text, &mut 0).map_or(0, |(_, span)| span.start);
    Member::unnamed(start..text.trim_end().len().max(start))
}

/// The next token that starts a key or a value, unless the container ends first.
fn token<'a>(text: &'a str, at: &mut usize) -> Option<(Token<'a>, Range<usize>)> {
    let from = *at;
    let mut scanner = scanner(&text[from..]);
    loop {
        match scanner.scan().ok()?? {
            Token::Comma | Token::Colon | Token::CommentLine(_) | Token::CommentBlock(_) => {}
            Token::CloseBrace | Token::CloseBracket => return None,
            token => {
                *at = from + scanner.token_end();
                return Some((token, from + scanner.token_start()..*at));
            }
        }
    }
}

/// The next key or whole value.
fn item<'a>(text: &'a str, at: &mut usize) -> Option<(Token<'a>, Range<usize>)> {
    let (token, span) = token(text, at)?;
    if matches!(token, Token::OpenBrace | Token::OpenBracket) {
        *at = container_end(text, *at);
    }
    Some((token, span.start..*at))
}

/// Skips to the end of the container that `at` is inside, several times faster than its tokens could be read.
fn container_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    let mut depth = 1_usize;
    while depth > 0 && at < bytes.len() {
        at += 1;
        match bytes[at - 1] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            quote @ (b'"' | b'\'') => {
                while at < bytes.len() && bytes[at] != quote {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            b'/' => {
                let mut comment = scanner(&text[at - 1..]);
                if comment.scan().is_ok() {
                    at += comment.token_end() - 1;
                }
            }
            _ => {}
        }
    }
    at.min(bytes.len())
}

/// Where byte `decoded` of a string's value stands between its quotes, escapes accounted for.
fn written_offset(written: &str, decoded: usize) -> usize {
    let (mut at, mut left) = (0, decoded);
    while left > 0 && at < written.len() {
        let (width, yields) = match written.as_bytes()[at..] {
            [b'\\', b'u', ..] => {
                let unit = written.get(at + 2..at + 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
                // What is no character alone is the first half of a surrogate pair.
                unit.and_then(char::from_u32).map_or((12, 4), |letter| (6, letter.len_utf8()))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        at += width;
        left = left.saturating_sub(yields);
    }
    at.min(written.len())
}
