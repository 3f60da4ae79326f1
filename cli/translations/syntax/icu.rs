//! ICU's choices: `{count, plural, one {# coin} other {# coins}}`.

use super::scan::{self, Kind, Scanner, Token, Value, category_bit};
use super::{Scanned, Slip, listed};
use crate::translations::limits::MAX_NESTING;
use crate::translations::plural::{self, Categories, Category, Reach};
use crate::translations::settings::Syntax;

impl<'a> Scanner<'a> {
    /// Reads the choice that starts at this brace, if one does.
    pub fn choice(&mut self, depth: usize, in_plural: bool) -> bool {
        let Some((name, kind, rest)) = opening(&self.text[self.at + 1..]) else { return false };
        let start = self.at;
        self.at = self.text.len() - rest.len();
        let id = scan::numbered_or_named(name);
        let argument = Kind::Placeholder { syntax: Syntax::Braces, id, value: Value::Any, is_sure: true };
        self.tokens.push(Token { span: start..self.at, kind: argument });
        if let Err(cause) = self.branches(name, kind, depth, in_plural) {
            self.tokens.push(Token { span: start..self.at, kind: Kind::Malformed(cause) });
            self.at = self.text.len();
        }
        true
    }

    fn branches(&mut self, name: &'a str, kind: &str, depth: usize, in_plural: bool) -> Result<(), &'static str> {
        let (mut categories, mut has_exactly_one) = (0, false);
        if depth == MAX_NESTING {
            return Err("its choices nest too deep");
        }
        loop {
            let start = self.at;
            let label = scan::run(&self.text[start..], |byte| !matches!(byte, b'{' | b'}'));
            let brace = self.text.as_bytes().get(start + label.len()).ok_or("a brace is never closed")?;
            self.at += label.len() + 1;
            self.tokens.push(Token { span: start..self.at, kind: Kind::Structure });
            let mut words = label.split_whitespace().skip_while(|word| word.starts_with("offset:"));
            let selector = match (brace, words.next(), words.next()) {
                (b'}', None, _) => break,
                (b'{', Some(selector), None) => selector,
                _ => return Err("text stands between its branches"),
            };
            has_exactly_one |= selector == "=1";
            match Category::get_for_cldr_string(selector) {
                Some(category) => categories |= category_bit(category),
                None if kind == "select" || selector.starts_with('=') => {}
                None => return Err("a branch is not called `zero`, `one`, `two`, `few`, `many`, `other` or `=N`"),
            }
            self.message(depth + 1, in_plural || kind != "select");
            if !self.text[self.at..].starts_with('}') {
                return Err("a brace is never closed");
            }
            self.tokens.push(Token { span: self.at..self.at + 1, kind: Kind::Structure });
            self.at += 1;
        }
        if kind == "plural" {
            self.tokens
                .push(Token { span: self.at..self.at, kind: Kind::Plural { name, categories, has_exactly_one } });
        }
        if categories & category_bit(Category::Other) == 0 { Err("a choice lacks its `other` branch") } else { Ok(()) }
    }
}

/// The argument and the kind of the choice that starts after a brace, and the text of its branches.
fn opening(text: &str) -> Option<(&str, &str, &str)> {
    fn word_and_comma(text: &str) -> Option<(&str, &str)> {
        let text = text.trim_ascii_start();
        let word = Some(scan::word(text)).filter(|word| !word.is_empty())?;
        Some((word, text[word.len()..].trim_ascii_start().strip_prefix(',')?))
    }
    let (name, rest) = word_and_comma(text)?;
    let (kind, rest) = word_and_comma(rest)?;
    matches!(kind, "plural" | "select" | "selectordinal").then_some((name, kind, rest))
}

pub fn malformed(source: &Scanned, line: &Scanned) -> Option<Slip> {
    let cause = |line: &Scanned| {
        line.tokens.iter().find_map(|token| if let Kind::Malformed(cause) = token.kind { Some(cause) } else { None })
    };
    // A source that ICU would refuse is in some other syntax.
    let cause = cause(line).filter(|_| cause(source).is_none())?;
    Some(Slip::error("bad-placeholder", format!("is not a sound ICU message: {cause}")))
}

pub fn compare(source: &Scanned, line: &Scanned, needed: Option<&Categories>) -> Option<Slip> {
    line.tokens.iter().find_map(|token| {
        let Kind::Plural { name, categories, has_exactly_one } = token.kind else { return None };
        if shows_count(source, name) && !shows_count(line, name) {
            return Some(Slip::error("bad-placeholder", format!("never shows the number `{name}`: it lacks `#`")));
        }
        let lacking = needed?.iter().filter(|(category, form)| {
            let is_spelt_out = has_exactly_one && *category == Category::One && form.reach == Reach::Singular;
            categories & category_bit(*category) == 0 && !is_spelt_out
        });
        let lacking = listed(lacking.map(|(category, _)| plural::name(*category)));
        // Where the source makes do with `other`, as in "Coins: #", so may the translation.
        (inflects(source) && !lacking.is_empty())
            .then(|| Slip::error("plural-forms", format!("lacks the plural forms {lacking} for `{name}`")))
    })
}

fn shows_count(line: &Scanned, name: &str) -> bool {
    line.tokens.iter().any(|token| match token.kind {
        Kind::Placeholder { id, .. } => id == scan::numbered_or_named(name) && line.written(token).ends_with('}'),
        kind => kind == Kind::Count,
    })
}

fn inflects(line: &Scanned) -> bool {
    line.tokens.iter().any(|token| match token.kind {
        Kind::Plural { categories, has_exactly_one, .. } => has_exactly_one || categories.count_ones() > 1,
        _ => false,
    })
}
