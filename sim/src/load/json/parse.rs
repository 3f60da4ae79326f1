//! JSON's grammar over `jsonc_parser`'s tokens. Its own parser stops at the first slip; this one names the slip and
//! reads on wherever the meaning is plain.

use std::borrow::Cow;
use std::mem::discriminant;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use serde_json::{Number, Value};

use super::{Dialect, Kind, TextFault, Tree, scanner};
use crate::load::limits::{MAX_COPIED_VALUES, MAX_NESTING, MAX_SYNTAX_FAULTS, MAX_VALUES};

/// The text's value, unless a fault left it in doubt, and its faults in the order of the text.
///
/// Of two equal keys the last wins, as in most games' parsers.
pub fn parse(text: &str, dialect: Dialect) -> (Option<Value>, Vec<TextFault>) {
    let (tree, faults) = parse_tree_within(text, dialect, MAX_COPIED_VALUES);
    (tree.map(|tree| tree.root().value()), faults)
}

/// As [`parse`], but the values stay in the text and keep their spans, which is several times faster and smaller.
pub fn parse_tree(text: &str, dialect: Dialect) -> (Option<Tree<'_>>, Vec<TextFault>) {
    parse_tree_within(text, dialect, MAX_VALUES)
}

/// As [`parse_tree`], but it stops with the fault `too-large` after `max_values` keys and values.
pub fn parse_tree_within(text: &str, dialect: Dialect, max_values: usize) -> (Option<Tree<'_>>, Vec<TextFault>) {
    if u32::try_from(text.len()).is_err() {
        return (None, vec![TextFault { code: "too-large", ..*syntax(0..0, "the text is larger than 4 GiB", None) }]);
    }
    let mut parser = Parser {
        text,
        dialect,
        span: 0..0,
        previous: 0..0,
        tree: Tree::over(text, max_values),
        faults: Vec::new(),
        slips: 0,
        met_comment: false,
    };
    let is_whole = parser.document().map_err(|fault| parser.faults.push(*fault)).is_ok();
    parser.faults.sort_by_key(|fault| fault.span.start);
    (is_whole.then_some(parser.tree), parser.faults)
}

const INNER_QUOTE: &str = "write a quote inside a string as `\\\"`";

/// The error is the fault that ends the reading.
type Parsed<T> = Result<T, Box<TextFault>>;

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    /// The spans of the latest token and of the one before it, comments aside.
    span: Range<usize>,
    previous: Range<usize>,
    tree: Tree<'a>,
    faults: Vec<TextFault>,
    slips: usize,
    met_comment: bool,
}

fn syntax(span: Range<usize>, message: impl Into<String>, help: Option<&'static str>) -> Box<TextFault> {
    Box::new(TextFault { code: "json-syntax", message: message.into(), span, related: None, help })
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed<()> {
        let first = self.next()?.ok_or_else(|| syntax(0..0, "the file holds no JSON", None))?;
        self.value(first, 0)?;
        match self.next()? {
            None => Ok(()),
            Some(_) => {
                let mut fault = syntax(self.span.clone(), "more text follows the end of the JSON", None);
                fault.related = Some((self.previous.clone(), "it ends here"));
                Err(fault)
            }
        }
    }

    fn next(&mut self) -> Parsed<Option<Token<'a>>> {
        self.scan(self.past_spaces(self.span.end))
    }

    #[inline(always)]
    fn past_spaces(&self, from: usize) -> usize {
        let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
        from + self.text.as_bytes()[from..].iter().take_while(is_space).count()
    }

    /// The first token from this byte on, comments aside.
    fn scan(&mut self, mut from: usize) -> Parsed<Option<Token<'a>>> {
        loop {
            let mut scanner = scanner(&self.text[from..]);
            let token = scanner.scan().map_err(|error| self.unreadable(&error, from, scanner.token_start()))?;
            let span = from + scanner.token_start()..from + scanner.token_end();
            // The scanner skips every Unicode space, but JSON has only four.
            if self.dialect == Dialect::Strict && span.start > from {
                self.slip(from..from + 1, "this invisible character is not a plain space")?;
            }
            if !matches!(token, Some(Token::CommentLine(_) | Token::CommentBlock(_))) {
                self.previous = std::mem::replace(&mut self.span, span);
                return Ok(token);
            }
            from = self.past_spaces(span.end);
            if self.dialect == Dialect::Strict && !std::mem::replace(&mut self.met_comment, true) {
                self.slip(span, "plain JSON has no comments")?;
            }
        }
    }

    /// The error's place and `token_start` count from the byte `from`.
    #[cold]
    fn unreadable(&self, error: &ParseError, from: usize, token_start: usize) -> Box<TextFault> {
        let span = from + error.range().start..from + error.range().end;
        let (message, help) = match (error.kind(), self.text[span.start..].chars().next()) {
            (ParseErrorKind::String(_), Some('\n' | '\r')) => {
                let string = from + token_start..span.start;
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
            (_, Some('`')) => ("a Markdown code fence is not JSON".into(), None),
            (_, Some('\0')) => ("the file holds a zero byte".into(), Some("save the file as UTF-8")),
            (ParseErrorKind::UnexpectedToken, _) if self.text[..span.start].ends_with('"') => {
                ("this follows the end of a string".into(), Some(INNER_QUOTE))
            }
            (ParseErrorKind::UnexpectedToken, _) => ("this is not JSON".into(), None),
            (kind, _) => (kind.to_string().to_lowercase(), None),
        };
        syntax(span, message, help)
    }

    /// Notes a fault that leaves the meaning plain.
    #[cold]
    fn slip(&mut self, span: Range<usize>, message: &str) -> Parsed<()> {
        self.slips += 1;
        if self.slips == MAX_SYNTAX_FAULTS {
            return Err(syntax(span, message, Some("there are too many syntax errors to read the rest of the file")));
        }
        self.faults.push(*syntax(span, message, None));
        Ok(())
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<TextFault> {
        let found: String = self.text[self.span.clone()].chars().take(30).collect();
        syntax(self.span.clone(), format!("expected {wanted}, found `{found}`"), None)
    }

    /// The next token inside the bracket at `open`.
    #[inline(always)]
    fn inside(&mut self, open: usize) -> Parsed<Token<'a>> {
        let start = self.past_spaces(self.span.end);
        let Some((token, end)) = plain_token(self.text, start) else {
            return self.scan(start)?.ok_or_else(|| self.never_closed(open));
        };
        self.previous = std::mem::replace(&mut self.span, start..end);
        Ok(token)
    }

    #[cold]
    fn never_closed(&self, open: usize) -> Box<TextFault> {
        let (open, related) = match self.first_misaligned() {
            Some(span) => (span.start, (span.end - 1..span.end, "by its indent, this closes another")),
            None => (open, (self.previous.clone(), "the file ends here")),
        };
        Box::new(TextFault { related: Some(related), ..*syntax(open..open + 1, "this bracket is never closed", None) })
    }

    /// The first list or object whose closing bracket stands to the left of the line that opens it. In an indented
    /// file, that is the one that has lost its own.
    fn first_misaligned(&self) -> Option<Range<usize>> {
        let spaces = [' ', '\t'];
        let is_misaligned = |span: &Range<usize>| {
            let before_close = self.text[..span.end - 1].trim_end_matches(spaces);
            span.len() > 1 && before_close.ends_with('\n') && {
                let line = self.text[..span.start].rsplit('\n').next().unwrap_or_default();
                span.end - 1 - before_close.len() < line.len() - line.trim_start_matches(spaces).len()
            }
        };
        self.tree.containers().filter(is_misaligned).min_by_key(|span| span.end)
    }

    fn value(&mut self, token: Token<'a>, depth: usize) -> Parsed<()> {
        let kind = match token {
            Token::OpenBrace | Token::OpenBracket if depth == MAX_NESTING => {
                let message = format!("lists and objects nest more than {MAX_NESTING} deep");
                return Err(Box::new(TextFault { code: "too-deep", ..*syntax(self.span.clone(), message, None) }));
            }
            Token::OpenBrace => return self.object(depth + 1),
            Token::OpenBracket => return self.list(depth + 1),
            Token::String(text) => return self.string(text),
            Token::Number(digits) if is_number(digits) => Kind::Number,
            Token::Number(_) => {
                let help = Some("numbers look like `7`, `-0.5` or `1e6`");
                return Err(syntax(self.span.clone(), "JSON cannot hold this number", help));
            }
            Token::Boolean(_) => Kind::Boolean,
            Token::Null => Kind::Null,
            Token::Word(_) => {
                let help = Some("text goes in double quotes; `true`, `false` and `null` are in lower case");
                return Err(Box::new(TextFault { help, ..*self.unexpected("a value") }));
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.tree.push(kind, self.span.clone());
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: Cow<'a, str>) -> Parsed<()> {
        self.tree.push_string(text, self.span.clone());
        match self.text.as_bytes()[self.span.start] {
            b'"' => Ok(()),
            _ => self.slip(self.span.clone(), "this needs double quotes"),
        }
    }

    /// The first token of the next member, or `None` at the closing bracket.
    #[inline(always)]
    fn member(&mut self, open: usize, close: &Token<'_>, is_first: bool) -> Parsed<Option<Token<'a>>> {
        let mut token = self.inside(open)?;
        if discriminant(&token) == discriminant(close) {
            return Ok(None);
        }
        match token {
            _ if is_first => {}
            Token::Comma => {
                token = self.inside(open)?;
                if discriminant(&token) == discriminant(close) {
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
                return Err(Box::new(TextFault { help: Some(INNER_QUOTE), ..*self.unexpected("`,`") }));
            }
            Token::Number(_)
                if self.previous.end == self.span.start && self.text[self.previous.clone()].ends_with('0') =>
            {
                return Err(syntax(self.previous.start..self.span.end, "a number cannot start with 0", None));
            }
            _ => self.slip(self.previous.clone(), "a comma is missing after this")?,
        }
        if self.tree.is_full() {
            let message = format!("the file holds more than {} keys and values", self.tree.max_size);
            return Err(Box::new(TextFault { code: "too-large", ..*syntax(self.span.clone(), message, None) }));
        }
        Ok(Some(token))
    }

    fn list(&mut self, depth: usize) -> Parsed<()> {
        let (open, list) = (self.span.start, self.tree.push(Kind::List, self.span.clone()));
        let mut items = 0;
        while let Some(token) = self.member(open, &Token::CloseBracket, items == 0)? {
            self.value(token, depth)?;
            items += 1;
        }
        self.tree.close(list, items, self.span.end);
        Ok(())
    }

    fn object(&mut self, depth: usize) -> Parsed<()> {
        let (open, object) = (self.span.start, self.tree.push(Kind::Object, self.span.clone()));
        let mut members = 0;
        while let Some(token) = self.member(open, &Token::CloseBrace, members == 0)? {
            let key = match token {
                Token::String(key) => key,
                Token::Word(key) | Token::Number(key) if self.text[self.span.end..].trim_start().starts_with(':') => {
                    key.into()
                }
                Token::Number(_) if self.previous.end == self.span.start => {
                    return Err(Box::new(TextFault {
                        help: Some("a fraction takes a point: `1.5`"),
                        ..*self.unexpected("a key")
                    }));
                }
                _ => return Err(self.unexpected("a key")),
            };
            self.string(key)?;
            if !matches!(self.inside(open)?, Token::Colon) {
                return Err(self.unexpected("`:`"));
            }
            let token = self.inside(open)?;
            self.value(token, depth)?;
            members += 1;
        }
        self.tree.close(object, members, self.span.end);
        self.faults.extend(self.tree.drop_repeated_keys(object).into_iter().map(|(key, span, first)| TextFault {
            code: "duplicate-key",
            message: format!("the key `{key}` appears twice"),
            span,
            related: Some((first, "first here")),
            help: None,
        }));
        Ok(())
    }
}

/// The punctuation or the string with no escapes that starts here, and its end. They are most of any text, and a
/// call of the scanner costs more than they do.
#[inline(always)]
fn plain_token(text: &str, start: usize) -> Option<(Token<'_>, usize)> {
    let token = match text.as_bytes().get(start)? {
        b'{' => Token::OpenBrace,
        b'}' => Token::CloseBrace,
        b'[' => Token::OpenBracket,
        b']' => Token::CloseBracket,
        b',' => Token::Comma,
        b':' => Token::Colon,
        b'"' => {
            let rest = &text.as_bytes()[start + 1..];
            let end = start + 1 + rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
            let string = Token::String(text[start + 1..end].into());
            return (text.as_bytes()[end] == b'"').then_some((string, end + 1));
        }
        _ => return None,
    };
    Some((token, start + 1))
}

/// Whether JSON can hold a number that the scanner let through. The usual ones are told without being converted.
fn is_number(digits: &str) -> bool {
    let is_whole = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = digits.strip_prefix('-').unwrap_or(digits);
    let is_usual =
        unsigned.len() < 40 && unsigned.split_once('.').map_or(is_whole(unsigned), |(a, b)| is_whole(a) && is_whole(b));
    is_usual || digits.parse::<Number>().is_ok()
}
