//! JSON's grammar over `jsonc_parser`'s tokens. Its own parser stops at the first slip; this one names the slip and
//! reads on wherever the meaning is plain.

use std::ops::Range;

use jsonc_parser::Scanner;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use rustc_hash::FxHashMap;
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::{Dialect, TextFault, scanner};
use crate::load::limits::{MAX_NESTING, MAX_SYNTAX_FAULTS};

/// The text's value, unless a fault left it in doubt, and its faults in the order of the text.
///
/// Of two equal keys the last wins, as in most games' parsers.
pub fn parse(text: &str, dialect: Dialect) -> (Option<Value>, Vec<TextFault>) {
    let mut parser = Parser {
        text,
        dialect,
        scanner: scanner(text),
        span: 0..0,
        previous: 0..0,
        keys: Vec::new(),
        faults: Vec::new(),
        slips: 0,
        met_comment: false,
    };
    let value = parser.document().map_err(|fault| parser.faults.push(*fault)).ok();
    parser.faults.sort_by_key(|fault| fault.span.start);
    (value, parser.faults)
}

/// The error is the fault that ends the reading.
type Parsed<T> = Result<T, Box<TextFault>>;

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    scanner: Scanner<'a>,
    /// The spans of the latest token and of the one before it, comments aside.
    span: Range<usize>,
    previous: Range<usize>,
    /// Where the distinct keys of the open objects stand.
    keys: Vec<Range<usize>>,
    faults: Vec<TextFault>,
    slips: usize,
    met_comment: bool,
}

fn syntax(span: Range<usize>, message: impl Into<String>, help: Option<&'static str>) -> Box<TextFault> {
    Box::new(TextFault { code: "json-syntax", message: message.into(), span, related: None, help })
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed<Value> {
        let first = self.next()?.ok_or_else(|| syntax(0..0, "the file holds no JSON", None))?;
        let value = self.value(first, 0)?;
        match self.next()? {
            None => Ok(value),
            Some(_) => {
                let mut fault = syntax(self.span.clone(), "more text follows the end of the JSON", None);
                fault.related = Some((self.previous.clone(), "it ends here"));
                Err(fault)
            }
        }
    }

    fn next(&mut self) -> Parsed<Option<Token<'a>>> {
        loop {
            let gap = self.scanner.token_end();
            let token = self.scanner.scan().map_err(|error| self.unreadable(&error))?;
            let span = self.scanner.token_start()..self.scanner.token_end();
            if self.dialect == Dialect::Strict {
                self.check_spaces(gap..span.start)?;
            }
            if !matches!(token, Some(Token::CommentLine(_) | Token::CommentBlock(_))) {
                self.previous = std::mem::replace(&mut self.span, span);
                return Ok(token);
            }
            if self.dialect == Dialect::Strict && !std::mem::replace(&mut self.met_comment, true) {
                self.slip(span, "plain JSON has no comments")?;
            }
        }
    }

    /// The scanner skips every Unicode space, but JSON has only four.
    fn check_spaces(&mut self, gap: Range<usize>) -> Parsed<()> {
        match self.text[gap.clone()].bytes().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n')) {
            Some(at) => self.slip(gap.start + at..gap.start + at + 1, "this invisible character is not a plain space"),
            None => Ok(()),
        }
    }

    fn unreadable(&self, error: &ParseError) -> Box<TextFault> {
        let span = error.range().start..error.range().end;
        let (message, help) = match (error.kind(), self.text[span.start..].chars().next()) {
            (ParseErrorKind::String(_), Some('\n' | '\r')) => {
                let string = self.scanner.token_start()..span.start;
                return syntax(string, "this string has no closing quote", Some("write a line break as `\\n`"));
            }
            (ParseErrorKind::String(_), Some('\t')) => ("a string holds a tab".into(), Some("write it as `\\t`")),
            (ParseErrorKind::String(_), Some('\\')) => {
                ("this is not an escape that JSON has".into(), Some("write a backslash as `\\\\`"))
            }
            (_, Some('“' | '”' | '„' | '‘' | '’')) => {
                ("these quotes are curly".into(), Some("use straight ones: `\"`"))
            }
            (_, Some('<' | '='))
                if ["<<<<<<<", "======="].iter().any(|mark| self.text[span.start..].starts_with(mark)) =>
            {
                ("a merge conflict is still in the file".into(), None)
            }
            (_, Some('\0')) => ("the file holds a zero byte".into(), Some("save the file as UTF-8")),
            (ParseErrorKind::UnexpectedToken, _) => ("this is not JSON".into(), None),
            (kind, _) => (kind.to_string().to_lowercase(), None),
        };
        syntax(span, message, help)
    }

    /// Notes a fault that leaves the meaning plain.
    fn slip(&mut self, span: Range<usize>, message: &str) -> Parsed<()> {
        self.slips += 1;
        if self.slips == MAX_SYNTAX_FAULTS {
            return Err(syntax(span, message, Some("there are too many syntax errors to read the rest of the file")));
        }
        self.faults.push(*syntax(span, message, None));
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> Box<TextFault> {
        let found: String = self.text[self.span.clone()].chars().take(30).collect();
        syntax(self.span.clone(), format!("expected {wanted}, found `{found}`"), None)
    }

    /// The next token inside the bracket at `open`.
    fn inside(&mut self, open: usize) -> Parsed<Token<'a>> {
        self.next()?.ok_or_else(|| {
            let mut fault = syntax(self.previous.clone(), "the file ends before every bracket is closed", None);
            fault.related = Some((open..open + 1, "this one is still open"));
            fault
        })
    }

    fn value(&mut self, token: Token<'a>, depth: usize) -> Parsed<Value> {
        match token {
            Token::OpenBrace | Token::OpenBracket if depth == MAX_NESTING => {
                let message = format!("lists and objects nest more than {MAX_NESTING} deep");
                Err(Box::new(TextFault { code: "too-deep", ..*syntax(self.span.clone(), message, None) }))
            }
            Token::OpenBrace => self.object(depth + 1),
            Token::OpenBracket => self.list(depth + 1),
            Token::String(text) => self.check_quotes().map(|()| Value::String(text.into_owned())),
            Token::Number(digits) => digits.parse().map(Value::Number).map_err(|_| {
                syntax(
                    self.span.clone(),
                    "JSON cannot hold this number",
                    Some("numbers look like `7`, `-0.5` or `1e6`"),
                )
            }),
            Token::Boolean(truth) => Ok(Value::Bool(truth)),
            Token::Null => Ok(Value::Null),
            Token::Word(_) => {
                let help = Some("text goes in double quotes; `true`, `false` and `null` are in lower case");
                Err(Box::new(TextFault { help, ..*self.unexpected("a value") }))
            }
            _ => Err(self.unexpected("a value")),
        }
    }

    fn check_quotes(&mut self) -> Parsed<()> {
        match self.text.as_bytes()[self.span.start] {
            b'"' => Ok(()),
            _ => self.slip(self.span.clone(), "this needs double quotes"),
        }
    }

    /// The first token of the next member, or `None` at the closing bracket.
    fn member(&mut self, open: usize, close: &Token<'_>, is_first: bool) -> Parsed<Option<Token<'a>>> {
        let mut token = self.inside(open)?;
        if token == *close {
            return Ok(None);
        }
        match token {
            _ if is_first => {}
            Token::Comma => {
                token = self.inside(open)?;
                if token == *close {
                    if self.dialect == Dialect::Strict {
                        self.slip(self.previous.clone(), "plain JSON has no comma after the last item")?;
                    }
                    return Ok(None);
                }
            }
            Token::CloseBrace | Token::CloseBracket | Token::Colon => {
                let mut fault = self.unexpected(&format!("`,` or `{}`", close.as_str()));
                fault.related = Some((open..open + 1, "this is still open"));
                return Err(fault);
            }
            // Text that touches the value before it is more likely a stray quote than a new member.
            Token::Word(_) if self.previous.end == self.span.start => {
                let help = Some("write a quote inside a string as `\\\"`");
                return Err(Box::new(TextFault { help, ..*self.unexpected("`,`") }));
            }
            _ => self.slip(self.previous.clone(), "a comma is missing after this")?,
        }
        Ok(Some(token))
    }

    fn list(&mut self, depth: usize) -> Parsed<Value> {
        let open = self.span.start;
        let mut items = Vec::new();
        while let Some(token) = self.member(open, &Token::CloseBracket, items.is_empty())? {
            items.push(self.value(token, depth)?);
        }
        Ok(Value::Array(items))
    }

    fn object(&mut self, depth: usize) -> Parsed<Value> {
        let (open, outer_keys) = (self.span.start, self.keys.len());
        let mut members = Map::new();
        let mut repeated = Vec::new();
        while let Some(token) = self.member(open, &Token::CloseBrace, members.is_empty())? {
            let key = match token {
                Token::String(key) => key.into_owned(),
                Token::Word(key) | Token::Number(key) => key.to_owned(),
                _ => return Err(self.unexpected("a key")),
            };
            self.check_quotes()?;
            let span = self.span.clone();
            if self.inside(open)? != Token::Colon {
                return Err(self.unexpected("`:`"));
            }
            let token = self.inside(open)?;
            let value = self.value(token, depth)?;
            match members.entry(key) {
                Entry::Vacant(entry) => {
                    entry.insert(value);
                    self.keys.push(span);
                }
                Entry::Occupied(mut entry) => {
                    entry.insert(value);
                    repeated.push((entry.key().clone(), span));
                }
            }
        }
        let first_spans = self.keys.drain(outer_keys..);
        if !repeated.is_empty() {
            let first: FxHashMap<_, _> = members.keys().zip(first_spans).collect();
            self.faults.extend(repeated.into_iter().map(|(key, span)| TextFault {
                code: "duplicate-key",
                message: format!("the key `{key}` appears twice"),
                span,
                related: Some((first[&key].clone(), "first here")),
                help: None,
            }));
        }
        Ok(Value::Object(members))
    }
}
