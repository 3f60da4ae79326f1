//! Works out from a game's source lines which signs are syntax there, and which are prose.

use super::Scanned;
use super::scan::{Id, Kind, Token};
use crate::translations::settings::Syntax;

/// A syntax that prose can imitate must show in one source line of this many.
const RAREST: usize = 500;

#[derive(Clone, Copy, Debug, Default)]
pub struct Syntaxes {
    bits: u16,
    /// Names end as they start: `%NAME%`.
    pub closes_names: bool,
    /// `$1` is a placeholder, not a price.
    pub numbers_dollars: bool,
}

impl Syntaxes {
    pub const ALL: Self = Self { bits: u16::MAX, closes_names: true, numbers_dollars: true };

    pub fn has(self, syntax: Syntax) -> bool {
        self.bits >> syntax as u16 & 1 == 1
    }

    pub fn with(self, syntax: Syntax, on: bool) -> Self {
        Self { bits: self.bits & !(1 << syntax as u16) | u16::from(on) << syntax as u16, ..self }
    }
}

/// How often the source lines show each sign.
#[derive(Default)]
pub struct Evidence {
    pub lines: usize,
    /// By syntax.
    sure: [usize; u16::BITS as usize],
    /// `%2d`, which could be `%2` and a letter.
    printf_widths: usize,
    /// `%player`, which could be `%p` and letters.
    percent_words: usize,
    closed_names: usize,
    /// Lines with both `$1` and `$2`.
    dollar_pairs: usize,
}

impl Evidence {
    pub fn note(&mut self, line: &Scanned, token: &Token) {
        let Kind::Placeholder { syntax, id, is_sure, .. } = token.kind else {
            self.sure[Syntax::Highlight as usize] += usize::from(token.kind == Kind::BracedProse);
            return;
        };
        let (written, after) = (line.written(token), &line.text[token.span.end..]);
        let letters = after.bytes().take_while(|byte| byte.is_ascii_lowercase() || *byte == b'_').count();
        match (syntax, id) {
            (Syntax::PercentNumber, _) if after.starts_with(['d', 's', 'i', 'u', 'f']) => self.printf_widths += 1,
            (Syntax::PercentNumber, _) if written != "%1" => {}
            (Syntax::Printf, _) if written.len() == 2 && letters >= 3 => self.percent_words += 1,
            (Syntax::DollarName, Id::Position(_)) => {
                self.dollar_pairs += usize::from(written == "$2" && line.text.contains("$1"))
            }
            _ => self.sure[syntax as usize] += usize::from(is_sure),
        }
        self.closed_names += usize::from(syntax == Syntax::PercentName && written.ends_with('%'));
    }

    /// A syntax that cannot be taken for prose stays on without evidence, so that an added `%s` is always found.
    pub fn syntaxes(&self, chosen: Option<&[Syntax]>) -> Syntaxes {
        let count = |syntax| self.sure[syntax as usize];
        let is_common = |count: usize| count > 0 && count * RAREST >= self.lines;
        let none = Syntaxes {
            bits: 0,
            closes_names: self.closed_names * 2 > count(Syntax::PercentName),
            numbers_dollars: is_common(self.dollar_pairs) || chosen.is_some() && count(Syntax::DollarName) == 0,
        };
        if let Some(chosen) = chosen {
            return chosen.iter().fold(none, |all, &one| all.with(one, true));
        }
        let (braces, dollars) = (count(Syntax::Braces), count(Syntax::DollarBraces));
        let highlights = count(Syntax::Highlight);
        let has_highlights = highlights >= 2 && highlights * 2 >= braces && is_common(highlights);
        let has_words = self.percent_words > count(Syntax::Printf).max(1);
        Syntaxes { bits: u16::MAX, ..none }
            .with(Syntax::Printf, !has_words)
            .with(Syntax::PercentNumber, count(Syntax::PercentNumber) >= self.printf_widths.max(1))
            .with(Syntax::PercentName, has_words || count(Syntax::PercentName) > 0)
            .with(Syntax::Highlight, has_highlights)
            .with(Syntax::Braces, braces * 5 >= count(Syntax::DoubleBraces))
            // Among many `{name}`, `${price}` is a price.
            .with(Syntax::DollarBraces, dollars > 0 && (has_highlights || dollars * 2 >= braces))
            .with(Syntax::DollarName, is_common(count(Syntax::DollarName)) || none.numbers_dollars)
    }
}
