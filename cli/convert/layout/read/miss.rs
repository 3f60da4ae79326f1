//! What the reader expected at the furthest place that it reached, and how to say so.

use std::ops::Range;

use tiltyard_sim::fault::did_you_mean;

use super::{Fit, Missed, Reader};
use crate::convert::layout::cells::Separator;
use crate::convert::layout::program::{Heading, Keys, Member, Node, Pattern, Program, Token};
use crate::convert::layout::{Mistake, excerpt};

/// More alternatives than this are not worth listing.
const MAX_LISTED: usize = 12;

#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Node(&'a Node),
    /// This token of a pattern, or its end.
    Pattern(&'a Pattern, usize),
    Cells {
        wanted: usize,
        found: usize,
    },
    Pair(&'a Separator),
    Opening(&'a str),
    /// One of these, as a `key`, `section` or `column`.
    Known(&'static str, &'a Keys),
    Heading(&'a Heading),
    Header(&'a Keys),
    More {
        what: &'static str,
        wanted: usize,
        found: usize,
    },
    Condition(&'a str),
    Count(&'a str),
    Words(&'static str),
    EndOfFile,
}

#[derive(Default)]
pub struct Miss<'a> {
    span: Range<usize>,
    expected: Vec<(Expected<'a>, Option<&'a str>)>,
    /// Whether the latest miss is the last of `expected`.
    fresh: bool,
}

impl<'a> Miss<'a> {
    /// Names the member that the latest miss was for.
    pub fn blame(&mut self, member: &'a Member, program: &Program) {
        if let Some((_, label @ None)) = self.expected.last_mut()
            && self.fresh
            && !program.multiline[member.piece]
            && member.label.starts_with(char::is_alphanumeric)
        {
            *label = Some(&member.label);
        }
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn missed<T>(&mut self, text: &str, expected: Expected<'a>) -> Fit<T> {
        self.missed_at(self.span(text), expected)
    }

    /// A miss at the next line, or where it would be.
    pub(super) fn missed_line<T>(&mut self, expected: Expected<'a>) -> Fit<T> {
        let end = self.lines.source.len();
        match self.lines.peek_past_fences() {
            Some(line) => self.missed(line.text.trim_ascii(), expected),
            None => self.missed_at(end..end, expected),
        }
    }

    #[inline]
    pub(super) fn missed_at<T>(&mut self, span: Range<usize>, expected: Expected<'a>) -> Fit<T> {
        let miss = &mut self.miss;
        if span.start > miss.span.start || miss.expected.is_empty() {
            miss.span = span.clone();
            miss.expected.clear();
        }
        miss.fresh = span.start == miss.span.start && miss.expected.len() < 256;
        if miss.fresh {
            miss.expected.push((expected, None));
        }
        Err(Missed)
    }

    /// Drops the misses so far, which a piece that did fit has made irrelevant.
    #[inline]
    pub(super) fn forget_misses(&mut self) {
        self.miss.expected.clear();
    }

    #[cold]
    pub(super) fn report_miss(&mut self) {
        if self.halted.is_none() {
            let miss = std::mem::take(&mut self.miss);
            self.report(self.explain(miss));
        }
    }

    fn explain(&self, Miss { mut span, mut expected, .. }: Miss) -> Mistake {
        let source = self.lines.source;
        let text = source.get(span.clone()).unwrap_or("");
        let found = if !text.is_empty() {
            excerpt(text)
        } else if source[span.start..].trim_ascii().is_empty() {
            let end = source.trim_ascii_end().len();
            span = end..end;
            "the end of the file".to_owned()
        } else {
            "nothing".to_owned()
        };
        for (expected, _) in &expected {
            if let Expected::Known(what, keys) = expected {
                let help = did_you_mean(text, keys.known.names()).unwrap_or_else(|| {
                    format!("list it in the layout, or keep all such {what}s with \"other\": \"keep\" or \"extra\"")
                });
                return Mistake::new("unexpected-text", span, format!("the layout has no {what} {found}")).help(help);
            }
        }
        if expected.iter().any(|(expected, _)| !matches!(expected, Expected::EndOfFile | Expected::Condition(_))) {
            expected.retain(|(expected, _)| !matches!(expected, Expected::EndOfFile | Expected::Condition(_)));
        }
        let mut phrases: Vec<String> = Vec::new();
        for (expected, label) in &expected {
            let phrase = expected.phrase() + &label.map(|label| format!(" for `{label}`")).unwrap_or_default();
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
        let phrases = alternatives(phrases);
        if let Some(&(Expected::Cells { wanted, found }, _)) = expected.first() {
            let help = (found > wanted).then(|| "a cell that holds the separator needs quotes around it".to_owned());
            return Mistake::new("wrong-cell-count", span, format!("expected {phrases}, found {found}")).help(help);
        }
        let word = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or("");
        let words = || expected.iter().flat_map(|(expected, _)| expected.words());
        let suggestion = did_you_mean(text, words()).or_else(|| did_you_mean(word, words().filter(|&w| w != word)));
        let help = suggestion.or_else(|| self.advice(span.start));
        Mistake::new("unexpected-text", span, format!("expected {phrases}, found {found}")).help(help)
    }

    /// What to do about a line that is perhaps not data at all.
    fn advice(&self, at: usize) -> Option<String> {
        let (before, rest) = self.lines.source.split_at(at);
        let above = before.trim_end_matches([' ', '\t']);
        if let Some(marker) = ["#", "//", ";", "--"].into_iter().find(|marker| rest.starts_with(marker))
            && (above.is_empty() || above.ends_with('\n'))
        {
            return Some(format!("if this is a comment, say so in the layout: \"comments\": \"{marker}\""));
        }
        (before.trim_ascii().is_empty() && !rest.trim_ascii().is_empty())
            .then(|| "if this line is a title, remove it, or give a layout with \"skip\": 1".to_owned())
    }
}

fn alternatives(mut phrases: Vec<String>) -> String {
    if phrases.len() > MAX_LISTED {
        let more = format!("{} more", phrases.len() - MAX_LISTED + 1);
        phrases.splice(MAX_LISTED - 1.., [more]);
    }
    match phrases.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "something else".to_owned(),
    }
}

impl<'a> Expected<'a> {
    fn phrase(self) -> String {
        match self {
            Self::Node(Node::Scalar(scalar)) => scalar.description().to_owned(),
            Self::Node(Node::Map { words, .. }) => {
                alternatives(words.names().map(|word| format!("`{word}`")).collect())
            }
            Self::Node(Node::Pattern(pattern)) | Self::Pattern(pattern, 0) => format!("`{}`", pattern.source),
            Self::Node(_) => "another line".to_owned(),
            Self::Pattern(pattern, token) => match pattern.tokens.get(token) {
                Some(Token::Word(word)) => format!("`{word}` (in `{}`)", pattern.source),
                Some(_) => format!("the rest of `{}`", pattern.source),
                None => format!("nothing after `{}`", pattern.source),
            },
            Self::Cells { wanted: 1, .. } => "1 cell".to_owned(),
            Self::Cells { wanted, .. } => format!("{wanted} cells"),
            Self::Pair(separator) => format!("a key and a value with {separator} between them"),
            Self::Opening(key) => format!("`{key}`, which starts a record"),
            Self::Known(what, _) => format!("a known {what}"),
            Self::Heading(heading) => format!("a heading such as `{}name{}`", heading.prefix, heading.suffix),
            Self::Header(columns) => {
                format!("a header with {}", excerpt(&columns.known.names().collect::<Vec<_>>().join(", ")))
            }
            Self::More { what, wanted, found } => format!("{what} {} of {wanted}", found + 1),
            Self::Condition(name) => format!("something else, given the value of `{name}`"),
            Self::Count(name) => format!("a count in `{name}` before this"),
            Self::Words(words) => words.to_owned(),
            Self::EndOfFile => "the end of the file".to_owned(),
        }
    }

    /// The words that the text may have meant.
    fn words(self) -> Vec<&'a str> {
        let mut words = match self {
            Self::Node(Node::Map { words, .. }) => words.names().collect(),
            Self::Pattern(pattern, token) if let Some(Token::Word(word)) = pattern.tokens.get(token) => {
                vec![word.trim_end_matches(|letter: char| letter.is_ascii_punctuation())]
            }
            Self::Opening(key) => vec![key],
            _ => Vec::new(),
        };
        words.retain(|word| word.len() > 2);
        words
    }
}
