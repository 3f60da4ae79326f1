//! Finds the placeholders and tags in a line.

use std::ops::Range;

use memchr::memchr3;

use super::Syntaxes;
use crate::translations::limits::{MAX_TOKEN_BYTES, MAX_TOKENS};
use crate::translations::plural::Category;
use crate::translations::settings::Syntax;

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub span: Range<usize>,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    /// One that is not sure could be prose, as in `50%ige`.
    Placeholder {
        syntax: Syntax,
        id: Id<'a>,
        value: Value,
        is_sure: bool,
    },
    Tag {
        name: &'a str,
        role: Role,
        argument: &'a str,
    },
    /// `%%`
    EscapedPercent,
    StrayPercent,
    /// `%Y` and its kin, beside which `%d` is a day.
    Date,
    /// The brace before words that are no name.
    BracedProse,
    /// Punctuation of an ICU choice.
    Structure,
    /// The end of an ICU choice on a count, with a bit for each category that it has.
    Plural {
        name: &'a str,
        categories: u8,
        has_exactly_one: bool,
    },
    /// `#` in such a choice.
    Count,
    /// An ICU choice that cannot be read, and why.
    Malformed(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Id<'a> {
    /// The one after the last.
    Next,
    Position(usize),
    Name(&'a str),
}

/// What a printf placeholder takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Any,
    Text,
    Integer,
    Real,
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Open,
    Close,
    /// `<br/>`
    Alone,
}

pub fn category_bit(category: Category) -> u8 {
    1 << category as u8
}

/// A quick test that spares most lines the scan.
pub fn may_have_tokens(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr3(b'%', b'$', b'<', bytes).is_some() || memchr3(b'{', b'}', b'[', bytes).is_some()
}

pub fn scan(text: &str, syntaxes: Syntaxes) -> Vec<Token<'_>> {
    let mut scanner = Scanner { text, at: 0, syntaxes, tokens: Vec::new() };
    scanner.message(0, false);
    scanner.tokens
}

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub tokens: Vec<Token<'a>>,
    syntaxes: Syntaxes,
}

/// A token's length and kind.
type Found<'a> = Option<(usize, Kind<'a>)>;

fn placeholder(length: usize, syntax: Syntax, id: Id<'_>, is_sure: bool) -> Found<'_> {
    Some((length, Kind::Placeholder { syntax, id, value: Value::Any, is_sure }))
}

/// The start of `text` for as long as its bytes are `wanted`, which must take or leave whole characters.
pub fn run(text: &str, wanted: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take_while(|&byte| wanted(byte)).count()]
}

pub fn word(text: &str) -> &str {
    run(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn digits(text: &str) -> &str {
    run(text, |byte| byte.is_ascii_digit())
}

/// A name that may lead into an object, as `hero.items[0]` does.
fn path(text: &str) -> &str {
    run(text, |byte| byte.is_ascii_alphanumeric() || b"_.-[]$".contains(&byte))
}

pub fn numbered_or_named(name: &str) -> Id<'_> {
    name.parse().map_or(if name.is_empty() { Id::Next } else { Id::Name(name) }, Id::Position)
}

impl<'a> Scanner<'a> {
    /// Reads to the end of the line or, at a `depth` within ICU choices, to the brace that ends the branch.
    pub fn message(&mut self, depth: usize, in_plural: bool) {
        while self.tokens.len() <= MAX_TOKENS {
            let is_sign = |byte| matches!(byte, b'%' | b'$' | b'{' | b'}' | b'<' | b'[' | b'#');
            self.at += run(&self.text[self.at..], |byte| !is_sign(byte)).len();
            let rest = &self.text[self.at..self.text.floor_char_boundary(self.at + MAX_TOKEN_BYTES)];
            let found = match rest.bytes().next() {
                None => return,
                Some(b'}') if depth > 0 => return,
                Some(b'{') if self.syntaxes.has(Syntax::Icu) && self.choice(depth, in_plural) => continue,
                Some(b'{') => self.braces(rest),
                Some(b'%') => self.percent(rest),
                Some(b'$') => self.dollar(rest),
                Some(b'<') if self.syntaxes.has(Syntax::Tags) => tag(rest, '>'),
                Some(b'[') if self.syntaxes.has(Syntax::Bbcode) => tag(rest, ']'),
                Some(b'#') if in_plural => Some((1, Kind::Count)),
                _ => None,
            };
            if let Some((length, kind)) = found {
                self.tokens.push(Token { span: self.at..self.at + length, kind });
            }
            // A tag's argument may hold a placeholder.
            self.at += found.filter(|(_, kind)| !matches!(kind, Kind::Tag { .. })).map_or(1, |(length, _)| length);
        }
    }

    fn braces(&self, rest: &'a str) -> Found<'a> {
        if let Some(inner) = rest.strip_prefix("{{") {
            if !self.syntaxes.has(Syntax::DoubleBraces) {
                return Some((2, Kind::Structure));
            }
            let inner = &inner[..inner.find("}}")?];
            let name = inner.split([',', '|']).next()?.trim().trim_start_matches('-').trim();
            let is_name = !name.is_empty() && !name.contains(['{', '}']);
            return placeholder(inner.len() + 4, Syntax::DoubleBraces, Id::Name(name), true).filter(|_| is_name);
        }
        let name = path(&rest[1..]);
        let inner = rest[1..].find(['}', '{']).map(|length| &rest[1..=length]);
        let closed = inner.filter(|inner| rest[1 + inner.len()..].starts_with('}'));
        // `{0:dd MMM}` and `{n, number}` have formats, but `{Note: be quick}` is prose.
        let is_placeholder = |inner: &&str| match inner.as_bytes().get(name.len()) {
            Some(b':' | b'!') => !inner.contains(' ') || name.parse::<usize>().is_ok(),
            Some(b',') => inner[name.len() + 1..].split(',').next().is_some_and(|kind| !kind.trim().contains(' ')),
            rest => rest.is_none(),
        };
        let Some(inner) = closed.filter(is_placeholder) else {
            let is_prose = closed.is_some_and(|inner| inner.contains([' ', '%']) && !inner.contains('='));
            return is_prose.then_some((1, Kind::BracedProse));
        };
        let id = numbered_or_named(name);
        let is_highlight = self.syntaxes.has(Syntax::Highlight) && !matches!(id, Id::Position(_));
        placeholder(inner.len() + 2, Syntax::Braces, id, true)
            .filter(|_| self.syntaxes.has(Syntax::Braces) && !is_highlight)
    }

    fn dollar(&self, rest: &'a str) -> Found<'a> {
        if let Some(inner) = rest.strip_prefix("${") {
            let name = run(inner, |byte| !matches!(byte, b'}' | b'{'));
            let is_closed = !name.is_empty() && inner[name.len()..].starts_with('}');
            return placeholder(name.len() + 3, Syntax::DollarBraces, Id::Name(name.trim()), true)
                .filter(|_| is_closed && self.syntaxes.has(Syntax::DollarBraces));
        }
        if let Some(inner) = rest.strip_prefix("$t(") {
            // i18next quotes another line, which each language may do as it likes.
            let key = run(inner, |byte| !b"),{".contains(&byte));
            return placeholder(key.len() + 3, Syntax::DoubleBraces, Id::Name(key), false);
        }
        let name = word(&rest[1..]);
        let is_sure = if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.len() == 1 && self.syntaxes.numbers_dollars
        } else {
            name.len() > 1
        };
        let length = 1 + name.len() + usize::from(rest[1 + name.len()..].starts_with('$') && name.len() > 1);
        placeholder(length, Syntax::DollarName, numbered_or_named(name), is_sure)
            .filter(|_| !name.is_empty() && self.syntaxes.has(Syntax::DollarName))
    }

    fn percent(&self, rest: &'a str) -> Found<'a> {
        let (before, after) = (&self.text[..self.at], &rest[1..]);
        let has = |syntax| self.syntaxes.has(syntax);
        if let Some(next) = after.strip_prefix('%') {
            // Turkish puts its percent sign before the number: `%%1`.
            let is_sign = has(Syntax::PercentNumber) && !digits(next).is_empty();
            return Some((2, Kind::EscapedPercent)).filter(|_| has(Syntax::Printf) && !is_sign);
        }
        let last_word = before.bytes().rev().take(MAX_TOKEN_BYTES).take_while(|byte| byte.is_ascii_graphic()).count();
        if before[before.len() - last_word..].contains("://")
            && word(after).bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2
        {
            return None;
        }
        let follows_number =
            before.trim_end_matches([' ', '\u{a0}', '\u{202f}']).ends_with(|last: char| last.is_ascii_digit())
                || before.ends_with('}');
        let printf = printf(after, follows_number).filter(|_| has(Syntax::Printf));
        let number = digits(after);
        if has(Syntax::PercentNumber)
            && !number.is_empty()
            && !number.starts_with('0')
            && printf.is_none_or(|(length, _)| length == 3)
        {
            return placeholder(1 + number.len(), Syntax::PercentNumber, numbered_or_named(number), number.len() == 1);
        }
        let named = self.percent_name(after, before).filter(|_| has(Syntax::PercentName));
        named.or(printf).or_else(|| match after.as_bytes() {
            _ if !has(Syntax::Printf) => None,
            [b'Y' | b'y' | b'm' | b'H' | b'M' | b'I' | b'B' | b'b' | b'A', ..]
                if word(after).len() == 1 && !follows_number =>
            {
                Some((2, Kind::Date))
            }
            [b'a'..=b'z', ..] if !follows_number => placeholder(2, Syntax::Printf, Id::Name(&after[..1]), true),
            _ => Some((1, Kind::StrayPercent)),
        })
    }

    fn percent_name(&self, after: &'a str, before: &str) -> Found<'a> {
        let is_sure = !before.ends_with(|last: char| last.is_ascii_digit());
        if let Some(inner) = after.strip_prefix('{') {
            let name = word(inner);
            return placeholder(name.len() + 3, Syntax::PercentName, Id::Name(name), true)
                .filter(|_| !name.is_empty() && inner[name.len()..].starts_with('}'));
        }
        let whole = Some(word(after)).filter(|word| word.starts_with(char::is_alphabetic))?;
        // `%dx%d` is not the name `%dx%`.
        let is_closed = after[whole.len()..].strip_prefix('%').is_some_and(|next| {
            whole.len() > 2 && word(next).is_empty() && !next.starts_with(['.', '-'])
                || next.trim_matches('.').is_empty()
        });
        let capitals = run(after, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        let name = match () {
            () if is_closed && self.syntaxes.closes_names && whole.len() > 1 => &after[..=whole.len()],
            () if capitals.len() > 1 => capitals,
            () if !self.syntaxes.has(Syntax::Printf) || whole.len() > 2 && !capitals.is_empty() => whole,
            () => return None,
        };
        placeholder(1 + name.len(), Syntax::PercentName, Id::Name(name), is_sure)
    }
}

/// A directive, from just after its `%`. A lone space is not taken for a flag: "50% damage" is prose.
fn printf(after: &str, follows_number: bool) -> Found<'_> {
    let position = digits(after);
    let (id, rest) = if let Some(rest) = after[position.len()..].strip_prefix('$') {
        (Id::Position(position.parse::<usize>().ok()?.checked_sub(1)?), rest)
    } else if let Some((name, rest)) = after.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        (Id::Name(Some(name).filter(|name| word(name) == *name)?), rest)
    } else {
        (Id::Next, after)
    };
    let is_number = |rest: &&str| rest.starts_with(['+', '.']) && !follows_number;
    let rest = rest.strip_prefix(' ').filter(is_number).unwrap_or(rest);
    let format = run(rest, |byte| b"-+#,*.".contains(&byte) || byte.is_ascii_digit());
    let size = run(&rest[format.len()..], |byte| b"hlLz".contains(&byte));
    let (&letter, next) = rest.as_bytes()[format.len() + size.len()..].split_first()?;
    let value = match letter {
        b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => Value::Integer,
        b'f' | b'g' | b'e' => Value::Real,
        b's' if format == ".0" => Value::Any,
        b's' | b'S' => Value::Text,
        b'c' => Value::Letter,
        b'@' | b'v' | b'r' => Value::Any,
        _ => return None,
    };
    let in_word = next.first().is_some_and(u8::is_ascii_alphabetic);
    let is_usual = matches!(letter, b's' | b'd');
    let is_bare = id == Id::Next && !format.contains(|sign: char| sign.is_ascii_digit());
    let could_be_prose = match format {
        "" if is_usual => in_word && follows_number,
        "" => in_word || follows_number && !b"fiu".contains(&letter),
        _ => in_word || follows_number || !is_usual && !format.contains('*'),
    };
    let is_sure = !(is_bare && could_be_prose);
    Some((1 + after.len() - next.len(), Kind::Placeholder { syntax: Syntax::Printf, id, value, is_sure }))
}

/// Anything shaped like a tag. Whether it is one depends on the game's other lines.
fn tag(rest: &str, closer: char) -> Found<'_> {
    let inner = &rest[1..];
    let inner = &inner
        [..inner.find([closer, char::from(rest.as_bytes()[0])]).filter(|&end| inner[end..].starts_with(closer))?];
    let (role, body) = match (inner.strip_prefix('/'), inner.strip_suffix('/')) {
        (Some(body), _) => (Role::Close, body),
        (_, Some(body)) if !body.contains("://") => (Role::Alone, body),
        _ => (Role::Open, inner),
    };
    let name = run(body, |byte| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte));
    let (name, argument) = match &body[name.len()..] {
        // TextMesh Pro's short form of `<color=#f00>`.
        colour if name.is_empty() && colour.starts_with('#') && word(&colour[1..]).len() >= 3 => ("color", colour),
        "" if role == Role::Close => (name, ""),
        _ if name.is_empty() || role == Role::Close => return None,
        argument => (name, Some(argument).filter(|text| text.is_empty() || text.starts_with([' ', '=']))?),
    };
    Some((inner.len() + 2, Kind::Tag { name, role, argument }))
}
