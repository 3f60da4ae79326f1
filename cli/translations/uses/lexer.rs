//! Just enough of each programming language to tell its strings and comments from its code.

use std::ops::Range;
use std::path::Path;

use self::Tongue::{CSharp, GdScript, Java, JavaScript, Lua, Python, Rust};
use super::literal;
use crate::translations::limits::{MAX_NESTING, MAX_TOKEN_BYTES};

/// A programming language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tongue {
    Java,
    CSharp,
    GdScript,
    Lua,
    JavaScript,
    Python,
    Rust,
}

impl Tongue {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "java" | "pde" => Some(Java),
            "cs" => Some(CSharp),
            "gd" => Some(GdScript),
            "lua" | "luau" => Some(Lua),
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" => Some(JavaScript),
            "py" | "pyw" => Some(Python),
            "rs" => Some(Rust),
            _ => None,
        }
    }

    fn line_comment(self) -> &'static str {
        match self {
            GdScript | Python => "#",
            Lua => "--",
            Java | CSharp | JavaScript | Rust => "//",
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Kind<'a> {
    Word(&'a str),
    /// A string's value.
    Text(String),
    Sign(u8),
    /// A character, a regular expression, or a string with code in it. That code's tokens follow.
    Other,
}

pub struct Token<'a> {
    pub span: Range<usize>,
    pub kind: Kind<'a>,
}

pub fn tokens(text: &str, tongue: Tongue) -> Vec<Token<'_>> {
    let mut lexer = Lexer { text, tongue, at: 0, tokens: Vec::new() };
    lexer.code(0);
    lexer.tokens
}

/// How one string is written.
pub struct Quoting {
    /// The length of its prefix and opening quote.
    opening: usize,
    pub closer: String,
    pub is_raw: bool,
    spans_lines: bool,
    /// What starts code inside it.
    pub hole: Option<&'static str>,
}

struct Lexer<'a> {
    text: &'a str,
    tongue: Tongue,
    at: usize,
    tokens: Vec<Token<'a>>,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// The opening length and the closer of Lua's `[[` or `[=[`.
fn long_bracket(text: &str) -> Option<(usize, String)> {
    let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
    text[1 + level..].starts_with('[').then(|| (level + 2, format!("]{}]", "=".repeat(level))))
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.rest().find(end).map_or(self.text.len(), |length| self.at + length + end.len());
    }

    fn push(&mut self, length: usize, kind: Kind<'a>) {
        self.tokens.push(Token { span: self.at..self.at + length, kind });
        self.at += length;
    }

    /// Reads to the end or, at a `depth` inside strings, past the brace that ends the hole.
    fn code(&mut self, depth: usize) {
        let mut braces = 0_usize;
        while let Some(letter) = self.rest().chars().next() {
            if letter.is_whitespace() || letter == '\\' {
                self.at += letter.len_utf8();
            } else if self.comment() || self.quoting().is_some_and(|quoting| self.string(&quoting, depth)) {
                continue;
            } else if let Some(length) = self.character().or_else(|| self.regex()) {
                self.push(length, Kind::Other);
            } else if is_word(letter) {
                let word = self.rest().split(|letter| !is_word(letter)).next().unwrap_or_default();
                self.push(word.len(), Kind::Word(word));
            } else {
                self.push(letter.len_utf8(), u8::try_from(letter).map_or(Kind::Other, Kind::Sign));
                match letter {
                    '{' => braces += 1,
                    '}' if braces == 0 && depth > 0 => return,
                    '}' => braces = braces.saturating_sub(1),
                    // The rest of a hole is a format, such as `:#x` or `:'>9`, and no code.
                    ':' if braces == 0 && depth > 0 && self.tongue == Python => {
                        self.at += usize::from(self.rest().starts_with(['#', '\'']));
                    }
                    _ => {}
                }
            }
        }
    }

    fn comment(&mut self) -> bool {
        if let Some(body) = self.rest().strip_prefix(self.tongue.line_comment()) {
            self.skip_past(
                long_bracket(body).filter(|_| self.tongue == Lua).as_ref().map_or("\n", |(_, closer)| closer),
            );
            return true;
        }
        if self.tongue.line_comment() != "//" || !self.rest().starts_with("/*") {
            return false;
        }
        let mut open = 1;
        self.at += 2;
        while open > 0 && self.at < self.text.len() {
            let start = self.at;
            self.skip_past("*/");
            open += if self.tongue == Rust { self.text[start..self.at].matches("/*").count() } else { 0 };
            open -= 1;
        }
        true
    }

    /// The length of the character literal here. A Rust lifetime is none.
    fn character(&self) -> Option<usize> {
        let body = self.rest().strip_prefix('\'')?;
        let first = body.chars().next()?;
        let length = if first == '\\' {
            2 + body.bytes().skip(2).take(10).position(|byte| byte == b'\'')?
        } else {
            first.len_utf8()
        };
        body[length..].starts_with('\'').then_some(length + 2)
    }

    /// The length of the regular expression here: a slash where a value should start.
    fn regex(&self) -> Option<usize> {
        let body = self.rest().strip_prefix('/').filter(|_| self.tongue == JavaScript)?;
        match self.tokens.last()?.kind {
            Kind::Sign(sign) if !b")]}<".contains(&sign) => {}
            Kind::Word("return" | "case" | "typeof") => {}
            _ => return None,
        }
        let (mut in_class, mut bytes) = (false, body.bytes().take(MAX_TOKEN_BYTES * 10).enumerate());
        loop {
            match bytes.next()? {
                (_, b'\\') => _ = bytes.next(),
                (_, bracket @ (b'[' | b']')) => in_class = bracket == b'[',
                (at, b'/') if !in_class => return Some(at + 2),
                (_, b'\n') => return None,
                _ => {}
            }
        }
    }

    /// How the string that starts here is written, if one does.
    fn quoting(&self) -> Option<Quoting> {
        let (rest, tongue) = (self.rest(), self.tongue);
        if let Some((opening, closer)) = long_bracket(rest).filter(|_| tongue == Lua) {
            return Some(Quoting { opening, closer, is_raw: true, spans_lines: true, hole: None });
        }
        let prefixes: &[u8] = match tongue {
            CSharp => b"$@",
            Python => b"rbuftRBUFT",
            GdScript => b"r",
            Rust => b"rbc#",
            Java | Lua | JavaScript => b"",
        };
        let (prefix, body) =
            rest.split_at(rest.bytes().take(MAX_NESTING).take_while(|byte| prefixes.contains(byte)).count());
        let quote = body.chars().next().filter(|&quote| match quote {
            '"' => true,
            // After a letter, it is an apostrophe in JSX.
            '\'' if tongue == JavaScript => {
                !self.text[..self.at].ends_with(char::is_alphabetic)
                    || matches!(self.tokens.last(), Some(Token { kind: Kind::Word("return" | "case"), .. }))
            }
            '\'' => matches!(tongue, GdScript | Lua | Python),
            _ => quote == '`' && tongue == JavaScript,
        })?;
        let run = body.chars().take(MAX_NESTING).take_while(|&letter| letter == quote).count();
        let quotes = match tongue {
            CSharp if run >= 3 && !prefix.contains('@') => run,
            Java | GdScript | Python if run >= 3 => 3,
            _ => 1,
        };
        Some(Quoting {
            opening: prefix.len() + quotes,
            closer: body[..quotes].to_owned() + prefix.trim_matches(|letter| letter != '#'),
            is_raw: prefix.contains(['r', 'R', '@']) || tongue == CSharp && quotes > 1,
            spans_lines: quotes > 1 || quote == '`' || prefix.contains('@') || matches!(tongue, Rust | GdScript),
            hole: if quote == '`' { Some("${") } else { prefix.contains(['$', 'f', 'F', 't', 'T']).then_some("{") },
        })
    }

    /// Reads a string. One that its line leaves open is no string, and nothing is read.
    fn string(&mut self, quoting: &Quoting, depth: usize) -> bool {
        let (start, index) = (self.at, self.tokens.len());
        self.push(quoting.opening, Kind::Other);
        let is_verbatim = self.tongue == CSharp && quoting.is_raw && quoting.closer.len() == 1;
        let (body, mut has_code) = (self.at, false);
        loop {
            let rest = self.rest();
            let Some(letter) = rest.chars().next().filter(|&letter| letter != '\n' || quoting.spans_lines) else {
                if !has_code && !quoting.spans_lines {
                    self.tokens.truncate(index);
                    self.at = start;
                }
                return self.at > start;
            };
            if is_verbatim && rest.starts_with("\"\"") || quoting.hole == Some("{") && rest.starts_with("{{") {
                self.at += 2;
            } else if rest.starts_with(&quoting.closer) {
                break;
            } else if let Some(hole) = quoting.hole.filter(|hole| rest.starts_with(hole) && depth < MAX_NESTING) {
                self.push(hole.len(), Kind::Sign(b'{'));
                self.code(depth + 1);
                has_code = true;
            } else if letter == '\\' && (!quoting.is_raw || matches!(self.tongue, Python | GdScript)) {
                self.at += 1 + if rest[1..].starts_with("\r\n") {
                    2
                } else {
                    rest[1..].chars().next().map_or(0, char::len_utf8)
                };
            } else {
                self.at += letter.len_utf8();
            }
        }
        let value = (!has_code).then(|| literal::value(&self.text[body..self.at], self.tongue, quoting));
        self.at += quoting.closer.len();
        self.tokens[index] = Token { span: start..self.at, kind: value.flatten().map_or(Kind::Other, Kind::Text) };
        true
    }
}
