//! Flat and nested JSON: each string is an entry, keyed by its path with dots between the steps.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use rustc_hash::FxHashMap;
use tiltyard_sim::load::limits::MAX_NESTING;

use super::{Entry, Table};
use crate::diagnostics::{Diagnostic, Source};
use crate::json::{self, Dialect};

/// A list or an object, for adding to it.
#[derive(Clone, Debug)]
pub struct Container {
    /// From its opening bracket to just past its closing one.
    pub span: Range<usize>,
    /// From the start of its last member to the end of that member's value.
    pub last: Option<Range<usize>>,
    pub length: usize,
    pub is_list: bool,
}

/// A file's structure. Paths are keys with a dot at the end, so the root's is empty.
#[derive(Default)]
pub struct Outline {
    pub containers: FxHashMap<String, Container>,
    /// The values that are not strings, such as `null`, by key.
    pub others: FxHashMap<String, Range<usize>>,
}

pub fn parse<'a>(source: &'a Arc<Source>, language: &str) -> Result<Table<'a>, Vec<Diagnostic>> {
    walk(source, language, None)
}

/// The structure of a file that [`parse`] accepts.
pub fn outline(source: &Arc<Source>, language: &str) -> Outline {
    let mut outline = Outline::default();
    _ = walk(source, language, Some(&mut outline));
    outline
}

fn walk<'a>(
    source: &'a Arc<Source>,
    language: &str,
    outline: Option<&mut Outline>,
) -> Result<Table<'a>, Vec<Diagnostic>> {
    let options = ScannerOptions { allow_extended_string_escapes: false, ..Default::default() };
    let scanner = Scanner::new(&source.text, &options);
    let table = Table::new(source, Vec::new());
    let mut walker = Walker { scanner, table, language, path: String::new(), replaced: Vec::new(), outline };
    let first = walker.next().filter(|token| matches!(token, Token::OpenBrace | Token::OpenBracket));
    let whole = first.and_then(|token| walker.container(token == Token::OpenBracket, 1));
    if whole.is_some() && walker.at_end() {
        return Ok(walker.finish());
    }
    // The full parser is slower, but names the slip.
    let (_, mut faults) = json::parse(source, Dialect::Comments);
    faults.retain(|fault| fault.code != "duplicate-key");
    if faults.is_empty() {
        faults.push(Diagnostic::error("json-syntax", source.at(0..1), "a language file must be an object of lines"));
    }
    Err(faults)
}

struct Walker<'a, 'w> {
    scanner: Scanner<'a>,
    table: Table<'a>,
    language: &'w str,
    path: String,
    /// The entries of groups that a later group of the same name replaces.
    replaced: Vec<Range<usize>>,
    outline: Option<&'w mut Outline>,
}

impl<'a> Walker<'a, '_> {
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            match self.scanner.scan().ok()?? {
                Token::CommentLine(_) | Token::CommentBlock(_) => {}
                Token::String(_) if self.table.source.text.as_bytes()[self.scanner.token_start()] != b'"' => {
                    return None;
                }
                token => return Some(token),
            }
        }
    }

    fn at_end(&mut self) -> bool {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                rest => return matches!(rest, Ok(None)),
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    /// Reads from just after an opening bracket. `None` is a syntax error.
    fn container(&mut self, is_list: bool, depth: usize) -> Option<()> {
        let mut container = Container { span: self.span(), last: None, length: 0, is_list };
        let close = if is_list { Token::CloseBracket } else { Token::CloseBrace };
        let mut groups = FxHashMap::default();
        let mut token = self.next().filter(|_| depth <= MAX_NESTING)?;
        while token != close {
            let key_span = self.span();
            let (name, value) = match token {
                value if is_list => (container.length.to_string().into(), value),
                Token::String(name) if self.next()? == Token::Colon => (name, self.next()?),
                _ => return None,
            };
            match value {
                Token::String(_) if name == "$schema" => {}
                Token::String(text) => {
                    let (key, key_span) = (self.key(name), key_span.clone());
                    self.table.entries.push(Entry { key, text, key_span, text_span: self.span(), ..Entry::default() });
                }
                Token::OpenBrace | Token::OpenBracket => {
                    let (outer, first) = (self.path.len(), self.table.entries.len());
                    // Some files wrap every line in the name of their language.
                    if depth > 1 || container.length > 0 || name != self.language {
                        self.path.extend([&name, "."]);
                    }
                    self.container(value == Token::OpenBracket, depth + 1)?;
                    self.path.truncate(outer);
                    let group = (first..self.table.entries.len(), key_span.clone());
                    if let Some(earlier) = groups.insert(name.clone(), group) {
                        self.replace(&name, earlier, &key_span);
                    }
                }
                Token::Number(_) | Token::Boolean(_) | Token::Null => {
                    let span = self.span();
                    if let Some(outline) = &mut self.outline {
                        outline.others.insert(format!("{}{name}", self.path), span);
                    }
                }
                _ => return None,
            }
            container.last = Some(key_span.start..self.span().end);
            container.length += 1;
            token = match self.next()? {
                Token::Comma => self.next()?,
                token => Some(token).filter(|token| *token == close)?,
            };
        }
        container.span.end = self.span().end;
        if let Some(outline) = &mut self.outline {
            // The root gives way to the wrapper inside it.
            if depth > 1 || !outline.containers.contains_key("") {
                outline.containers.insert(self.path.clone(), container);
            }
        }
        Some(())
    }

    fn key(&self, name: Cow<'a, str>) -> Cow<'a, str> {
        if self.path.is_empty() { name } else { [&self.path, &*name].concat().into() }
    }

    fn replace(&mut self, name: &str, (entries, first): (Range<usize>, Range<usize>), second: &Range<usize>) {
        let message = format!("the group `{}{name}` appears twice, and only the last one counts", self.path);
        let fault = Diagnostic::warning("duplicate-key", self.table.at(second), message);
        self.table.faults.push(fault.related(self.table.at(&first), "first here"));
        self.replaced.push(entries);
    }

    fn finish(mut self) -> Table<'a> {
        if !self.replaced.is_empty() {
            let mut kept = vec![true; self.table.entries.len()];
            self.replaced.into_iter().for_each(|entries| kept[entries].fill(false));
            let mut kept = kept.into_iter();
            self.table.entries.retain(|_| kept.next() == Some(true));
        }
        self.table
    }
}
