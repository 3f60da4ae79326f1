//! Matches a pattern. A hole takes as little text as lets the rest of the pattern fit.

use super::miss::Expected;
use super::{Fit, Input, Missed, Mode, Reader};
use crate::convert::layout::cells::{find_byte, is_blank};
use crate::convert::layout::program::{Gives, HoleEnd, Member, Needed, Pattern, Token};

/// Text from a web page or a word processor has these where a person sees blanks.
const NO_BREAK_SPACE: &str = "\u{a0}";

#[inline]
fn first_blank(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| is_blank(bytes[at]) || bytes[at..].starts_with(NO_BREAK_SPACE.as_bytes()))
}

#[inline]
fn past_blanks(mut text: &str) -> &str {
    while let Some(rest) = text.trim_ascii_start().strip_prefix(NO_BREAK_SPACE) {
        text = rest;
    }
    text.trim_ascii_start()
}

/// The first offset from `from` at which `tokens` could start.
#[inline]
fn next_start(tokens: &[Token], text: &str, from: usize) -> Option<usize> {
    let rest = text.as_bytes().get(from..)?;
    let found = match tokens {
        [] => Some(rest.len()),
        [Token::Word(word), ..] => find_byte(word.as_bytes()[0], rest),
        [Token::Blanks { needed: Needed::Always }, ..] => first_blank(rest),
        [Token::Blanks { needed: Needed::UnlessAtEnd }, ..] => first_blank(rest).or(Some(rest.len())),
        [Token::Flag { words, .. }] => {
            Some(rest.len() - if rest.ends_with(words.as_bytes()) { words.len() } else { 0 })
        }
        [Token::Flag { words, .. }, later @ ..] => {
            let flag = find_byte(words.as_bytes()[0], rest).map(|at| from + at);
            return flag.into_iter().chain(next_start(later, text, from)).min();
        }
        [Token::Blanks { needed: Needed::Never }, later @ ..] => return next_start(later, text, from),
        [Token::Hole { .. }, ..] => Some(text.ceil_char_boundary(from) - from),
    };
    found.map(|at| from + at)
}

/// Whether `tokens` may match at the start of `text`, by their leading words alone.
#[inline]
fn may_start(tokens: &[Token], text: &str) -> bool {
    match tokens {
        [Token::Blanks { .. }, Token::Word(word), ..] => past_blanks(text).starts_with(word.as_str()),
        [Token::Word(word), ..] => text.starts_with(word.as_str()),
        _ => true,
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn pattern(&mut self, pattern: &'a Pattern, text: &str, mode: Mode) -> Fit {
        let text = if pattern.keeps_edges.0 { text } else { text.trim_ascii_start() };
        let text = if pattern.keeps_edges.1 { text } else { text.trim_ascii_end() };
        if let Some(Token::Word(word)) = pattern.tokens.first()
            && text.as_bytes().first() != word.as_bytes().first()
        {
            return self.missed(text, Expected::Pattern(pattern, 0));
        }
        if pattern.gives == Gives::Object {
            return self.object(mode, |reader| reader.tokens(pattern, 0, text));
        }
        self.tokens(pattern, 0, text)?;
        if pattern.gives == Gives::True && mode == Mode::Value {
            self.out.tape.bool(true);
        }
        Ok(())
    }

    /// Matches the tokens from `first` on against the whole of `text`.
    fn tokens(&mut self, pattern: &'a Pattern, first: usize, mut text: &str) -> Fit {
        for (index, token) in pattern.tokens.iter().enumerate().skip(first) {
            let (later, expected) = (&pattern.tokens[index + 1..], Expected::Pattern(pattern, index));
            text = match token {
                Token::Word(word) => match text.strip_prefix(word.as_str()) {
                    Some(rest) => rest,
                    None => return self.missed(text, expected),
                },
                Token::Blanks { needed } => {
                    let rest = past_blanks(text);
                    let needed = *needed == Needed::Always || *needed == Needed::UnlessAtEnd && !text.is_empty();
                    if needed && rest.len() == text.len() {
                        return self.missed(text, expected);
                    }
                    // Where a hole is empty, the blank before it is also the one that starts a flag.
                    match later {
                        [Token::Hole { .. }, Token::Flag { words, .. }, ..] | [Token::Flag { words, .. }, ..]
                            if words.starts_with(' ')
                                && text[..text.len() - rest.len()].ends_with(' ')
                                && rest.starts_with(&words[1..]) =>
                        {
                            &text[text.len() - rest.len() - 1..]
                        }
                        _ => rest,
                    }
                }
                Token::Flag { slot, words } => match text.strip_prefix(words.as_str()) {
                    Some(rest) => {
                        if let Some(slot) = slot {
                            let at = self.span(text).start;
                            self.out.member(slot, 0, at);
                            self.out.tape.bool(true);
                        }
                        rest
                    }
                    None => text,
                },
                Token::Hole { member, end: HoleEnd::Search } if !later.is_empty() => {
                    return self.nested(|reader| reader.search(pattern, index, member, text));
                }
                Token::Hole { member, end } => {
                    let (hole, rest) = text.split_at(match *end {
                        HoleEnd::Search => text.len(),
                        HoleEnd::Width(width) => text.char_indices().nth(width).map_or(text.len(), |(at, _)| at),
                        HoleEnd::Digits => {
                            let digits = text.trim_start_matches([' ', '-', '+']);
                            text.len() - digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len()
                        }
                    });
                    self.member(member, Input::Text(hole))?;
                    rest
                }
            };
        }
        match text.trim_ascii() {
            "" => Ok(()),
            extra => self.missed(extra, Expected::Pattern(pattern, pattern.tokens.len())),
        }
    }

    /// Tries each end for the hole at `index`, with the rest of the pattern after it.
    fn search(&mut self, pattern: &'a Pattern, index: usize, hole: &'a Member, text: &str) -> Fit {
        let (later, checkpoint) = (&pattern.tokens[index + 1..], self.checkpoint());
        let (mut from, mut tried) = (0, false);
        while let Some(end) = next_start(later, text, from).filter(|_| self.steps > 0) {
            let (inside, rest) = text.split_at(end);
            self.spend(4 + if may_start(later, rest) { end } else { 0 });
            if may_start(later, rest) {
                tried = true;
                if self.member(hole, Input::Text(inside)).and_then(|()| self.tokens(pattern, index + 1, rest)).is_ok() {
                    return Ok(());
                }
                self.restore(checkpoint);
            }
            // One run of blanks is one place to end.
            from = end + (rest.len() - past_blanks(rest).len()).max(1);
        }
        if self.steps == 0 {
            return self.exceed_limit();
        }
        if tried { Err(Missed) } else { self.missed(text, Expected::Pattern(pattern, index)) }
    }
}
