//! Placeholders and markup: which kinds a game uses, and whether a translation keeps those of its source.

mod icu;
mod learn;
mod markup;
mod placeholders;
mod scan;

use std::ops::Range;

use rustc_hash::FxHashSet;

use self::learn::{Evidence, Syntaxes};
use self::scan::{Kind, Role, Token};
use super::formats::Flag;
use super::limits::MAX_TOKENS;
use super::plural::Categories;
use super::settings::Syntax;
use crate::diagnostics::Severity;

/// How one game writes its placeholders and markup.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    syntaxes: Syntaxes,
    /// The user chose the syntaxes, so no PO flag changes them.
    is_fixed: bool,
    /// The tags that the source lines close, in lower case and after their bracket. `[Enter]` and `<none>` are prose.
    paired_tags: FxHashSet<String>,
    /// Every opening tag of the source lines, as it is written.
    known_tags: FxHashSet<String>,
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

impl Rules {
    /// Learns from the source lines, unless the user has `chosen`.
    pub fn learn<'a>(lines: impl Iterator<Item = &'a str>, chosen: Option<&[Syntax]>) -> Self {
        let (mut evidence, mut rules) = (Evidence::default(), Self::default());
        for text in lines {
            evidence.lines += 1;
            if !scan::may_have_tokens(text) {
                continue;
            }
            let line = Scanned { text, tokens: scan::scan(text, Syntaxes::ALL.with(Syntax::Highlight, false)) };
            for token in &line.tokens {
                match token.kind {
                    Kind::Tag { role: Role::Close, .. } => _ = rules.paired_tags.insert(markup::identity(&line, token)),
                    Kind::Tag { .. } => _ = rules.known_tags.insert(line.written(token).to_owned()),
                    _ => evidence.note(&line, token),
                }
            }
        }
        Self { syntaxes: evidence.syntaxes(chosen), is_fixed: chosen.is_some(), ..rules }
    }

    fn scan<'a>(&self, text: &'a str, flag: Flag) -> Scanned<'a> {
        let syntaxes = match flag {
            _ if self.is_fixed => self.syntaxes,
            Flag::Unstated => self.syntaxes,
            Flag::C => self.syntaxes.with(Syntax::Printf, true).with(Syntax::PercentNumber, false),
            Flag::NotC => self.syntaxes.with(Syntax::Printf, false),
            Flag::Numbered => self.syntaxes.with(Syntax::PercentNumber, true),
        };
        Scanned { text, tokens: scan::scan(text, syntaxes) }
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
        for Token { span, .. } in line.tokens.iter().filter(is_syntax) {
            parts.push(at..span.start);
            at = at.max(span.end);
        }
        parts.push(at..text.len());
        parts.retain(|part| !part.is_empty());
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
