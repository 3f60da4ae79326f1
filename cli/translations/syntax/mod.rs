//! Placeholders and markup: which kinds a game uses, and whether a translation keeps those of its source.

mod icu;
mod markup;
mod placeholders;
mod scan;

use std::ops::Range;

use rustc_hash::FxHashSet;

use self::scan::{Id, Kind, Role, Token};
use super::formats::Flag;
use super::limits::MAX_TOKENS;
use super::plural::Categories;
use super::settings::Syntax;
use crate::diagnostics::Severity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Syntaxes(u16);

impl Syntaxes {
    const ALL: Self = Self(u16::MAX);

    fn has(self, syntax: Syntax) -> bool {
        self.0 >> syntax as u16 & 1 == 1
    }

    fn with(self, syntax: Syntax, on: bool) -> Self {
        Self(self.0 & !(1 << syntax as u16) | u16::from(on) << syntax as u16)
    }
}

/// How one game writes its placeholders and markup.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    syntaxes: Syntaxes,
    /// The user chose the syntaxes, so no PO flag changes them.
    is_fixed: bool,
    /// Names end as they start: `%NAME%`.
    closes_names: bool,
    /// The tags that the source lines close, in lower case and after their bracket. `[Enter]` and `<none>` are prose.
    paired_tags: FxHashSet<String>,
}

/// What a translation is held against.
#[derive(Clone, Copy, Default)]
pub struct Model<'a> {
    pub text: &'a str,
    /// Another plural form of the source, whose placeholders the translation may also use.
    pub sibling: Option<&'a str>,
    pub may_omit_number: bool,
    pub flag: Flag,
    /// The forms that the translation's language needs in an ICU message.
    pub categories: Option<&'a Categories>,
}

/// One way in which a translation breaks its source's syntax.
pub struct Slip {
    pub code: &'static str,
    pub severity: Severity,
    /// What the line does, such as "lacks `%s`".
    pub complaint: String,
}

impl Slip {
    pub fn error(code: &'static str, complaint: String) -> Self {
        Self { code, severity: Severity::Error, complaint }
    }

    pub fn warning(code: &'static str, complaint: String) -> Self {
        Self { code, severity: Severity::Warning, complaint }
    }
}

/// A line and its tokens.
struct Scanned<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Scanned<'a> {
    fn written(&self, token: &Token) -> &'a str {
        &self.text[token.span.clone()]
    }

    fn has(&self, kind: &Kind) -> bool {
        self.tokens.iter().any(|token| token.kind == *kind)
    }
}

/// How often the source lines show each sign.
#[derive(Default)]
struct Evidence {
    sure: [usize; 16],
    percent_one: usize,
    printf_widths: usize,
    percent_words: usize,
    closed_names: usize,
    has_dollar_two: bool,
}

impl Evidence {
    fn note(&mut self, line: &Scanned, token: &Token) {
        let Kind::Placeholder { syntax, id, is_sure, .. } = token.kind else {
            self.sure[Syntax::Highlight as usize] += usize::from(token.kind == Kind::BracedProse);
            return;
        };
        let (written, after) = (line.written(token), &line.text[token.span.end..]);
        let letters = after.bytes().take_while(|byte| byte.is_ascii_lowercase() || *byte == b'_').count();
        match (syntax, id) {
            (Syntax::PercentNumber, _) if after.starts_with(['d', 's', 'i', 'u', 'f']) => self.printf_widths += 1,
            (Syntax::PercentNumber, _) => self.percent_one += usize::from(written == "%1"),
            (Syntax::Printf, _) if written.len() == 2 && letters >= 3 => self.percent_words += 1,
            (Syntax::DollarName, Id::Position(_)) => self.has_dollar_two |= written == "$2" && line.text.contains("$1"),
            _ => self.sure[syntax as usize] += usize::from(is_sure),
        }
        self.closed_names += usize::from(syntax == Syntax::PercentName && written.ends_with('%'));
    }

    /// A syntax that cannot be taken for prose stays on without evidence, so that an added `%s` is always found.
    fn syntaxes(&self) -> Syntaxes {
        let count = |syntax| self.sure[syntax as usize];
        let (braces, dollars) = (count(Syntax::Braces), count(Syntax::DollarBraces));
        let has_highlights = count(Syntax::Highlight) >= 2 && count(Syntax::Highlight) * 2 >= braces;
        let has_words = self.percent_words > count(Syntax::Printf).max(1);
        Syntaxes::ALL
            .with(Syntax::Printf, !has_words)
            .with(Syntax::PercentNumber, self.percent_one > self.printf_widths)
            .with(Syntax::PercentName, has_words || count(Syntax::PercentName) > 0)
            .with(Syntax::Highlight, has_highlights)
            .with(Syntax::Braces, braces * 5 >= count(Syntax::DoubleBraces))
            // Among many `{name}`, `${price}` is a price.
            .with(Syntax::DollarBraces, dollars > 0 && (has_highlights || dollars * 2 >= braces))
            .with(Syntax::DollarName, count(Syntax::DollarName) > 0 || self.has_dollar_two)
    }
}

impl Rules {
    /// Learns from the source lines, unless the user has `chosen`.
    pub fn learn<'a>(lines: impl Iterator<Item = &'a str>, chosen: Option<&[Syntax]>) -> Self {
        let (mut evidence, mut paired_tags) = (Evidence::default(), FxHashSet::default());
        let everything = Syntaxes::ALL.with(Syntax::Highlight, false);
        for text in lines.filter(|text| scan::may_have_tokens(text)) {
            let line = Scanned { text, tokens: scan::scan(text, everything, true) };
            for token in &line.tokens {
                evidence.note(&line, token);
                if let Kind::Tag { role: Role::Close, .. } = token.kind {
                    paired_tags.insert(markup::identity(&line, token));
                }
            }
        }
        let chosen = chosen.map(|chosen| chosen.iter().fold(Syntaxes::default(), |all, &one| all.with(one, true)));
        Self {
            syntaxes: chosen.unwrap_or_else(|| evidence.syntaxes()),
            is_fixed: chosen.is_some(),
            closes_names: evidence.closed_names * 2 > evidence.sure[Syntax::PercentName as usize],
            paired_tags,
        }
    }

    fn scan<'a>(&self, text: &'a str, flag: Flag) -> Scanned<'a> {
        let syntaxes = match flag {
            _ if self.is_fixed => self.syntaxes,
            Flag::Unstated => self.syntaxes,
            Flag::C => self.syntaxes.with(Syntax::Printf, true).with(Syntax::PercentNumber, false),
            Flag::NotC => self.syntaxes.with(Syntax::Printf, false),
            Flag::Numbered => self.syntaxes.with(Syntax::PercentNumber, true),
        };
        Scanned { text, tokens: scan::scan(text, syntaxes, self.closes_names) }
    }

    pub fn compare(&self, model: Model, text: &str) -> Vec<Slip> {
        if !scan::may_have_tokens(model.text) && !scan::may_have_tokens(text) {
            return Vec::new();
        }
        let (source, line) = (self.scan(model.text, model.flag), self.scan(text, model.flag));
        if line.tokens.len().max(source.tokens.len()) > MAX_TOKENS {
            return vec![Slip::error("too-large", format!("has more than {MAX_TOKENS} placeholders and tags"))];
        }
        if let Some(slip) = icu::malformed(&source, &line) {
            return vec![slip];
        }
        let sibling = model.sibling.map(|text| self.scan(text, model.flag));
        let found = [
            placeholders::compare(&source, sibling.as_ref(), &line, model),
            icu::compare(&source, &line, model.categories),
            markup::compare_tags(self, &source, sibling.as_ref(), &line),
        ];
        let mut slips: Vec<_> = found.into_iter().flatten().collect();
        if slips.is_empty() {
            slips.extend(markup::compare_braces(self, &source, &line));
        }
        slips
    }

    /// The parts of a line that players read as they are written.
    pub fn prose(&self, text: &str) -> Vec<Range<usize>> {
        let line = self.scan(text, Flag::Unstated);
        let is_syntax = |token: &&Token| match token.kind {
            Kind::Tag { .. } => markup::is_markup(self, &line, token),
            Kind::StrayPercent | Kind::BracedProse | Kind::Malformed(_) => false,
            _ => true,
        };
        let (mut parts, mut at) = (Vec::new(), 0);
        for span in line.tokens.iter().filter(is_syntax).map(|token| token.span.clone()).chain([text.len()..text.len()])
        {
            if span.start > at {
                parts.push(at..span.start);
            }
            at = at.max(span.end);
        }
        parts
    }

    /// Whether a line holds an ICU choice, of which players see one branch only.
    pub fn has_branches(&self, text: &str) -> bool {
        self.scan(text, Flag::Unstated).has(&Kind::Structure)
    }

    pub fn words(&self, text: &str) -> usize {
        let count = |text: &str| text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        if scan::may_have_tokens(text) {
            self.prose(text).into_iter().map(|part| count(&text[part])).sum()
        } else {
            count(text)
        }
    }
}

/// "`a`, `b` and `c`", without repeats.
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: indexmap::IndexSet<String> = items.into_iter().map(|item| format!("`{}`", item.as_ref())).collect();
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
