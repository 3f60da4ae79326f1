//! Parses a pattern, such as `move {actor} to {x:int}, {y:int}{move_on? and move on}`.

use tiltyard_sim::fault::ContentPath;

use super::members::{Label, link_lists};
use super::{Compiled, Compiler, fault, fault_with_help};
use crate::convert::layout::model::Piece;
use crate::convert::layout::output::{Again, Slot};
use crate::convert::layout::program::{Gives, HoleEnd, Member, Needed, Node, NodeId, Pattern, Place, Token};
use crate::convert::layout::scalar::Scalar;

impl Compiler<'_> {
    pub(super) fn pattern(&mut self, source: &str, path: &ContentPath) -> Compiled<NodeId> {
        let (mut tokens, mut rest) = (Vec::new(), source.trim_ascii());
        while let Some(letter) = rest.chars().next() {
            let doubled = rest.starts_with("{{") || rest.starts_with("}}");
            if let Some((inside, after)) = rest.strip_prefix('{').filter(|_| !doubled).and_then(|r| r.split_once('}')) {
                tokens.push(self.hole(inside, path)?);
                rest = after;
                continue;
            }
            rest = &rest[letter.len_utf8() + usize::from(doubled)..];
            match tokens.last_mut() {
                Some(Token::Blanks { .. }) if letter.is_ascii_whitespace() => {}
                _ if letter.is_ascii_whitespace() => tokens.push(Token::Blanks { needed: Needed::Always }),
                Some(Token::Word(word)) => word.push(letter),
                _ => tokens.push(Token::Word(letter.to_string())),
            }
        }
        relax_blanks(&mut tokens);
        self.part_touching_holes(&mut tokens, path)?;
        link_lists(tokens.iter_mut().filter_map(|token| match token {
            Token::Hole { member, .. } => Some(member),
            _ => None,
        }));
        let gives =
            gives(&tokens).ok_or_else(|| fault(path, "a hole with no name must be the only one that is kept"))?;
        Ok(self.add(Node::Pattern(Pattern { source: source.to_owned(), tokens, gives, keeps_edges: (false, false) })))
    }

    /// What stands between braces: `name`, `name:type`, `name:type:width` or `name?words`.
    fn hole(&mut self, inside: &str, path: &ContentPath) -> Compiled<Token> {
        if let Some((name, words)) = inside.split_once('?')
            && !name.contains(':')
            && !words.is_empty()
            && !words.starts_with(':')
        {
            let steps = (!name.starts_with('_')).then(|| self.steps(name, path)).transpose()?;
            let slot = steps.map(|path| Slot { path, again: Again::Refuse });
            return Ok(Token::Flag { slot, words: words.to_owned() });
        }
        let (optional, inside) = (if inside.contains('?') { "?" } else { "" }, inside.replace('?', ""));
        let mut parts: Vec<_> = inside.split(':').map(str::trim).collect();
        let width = parts.last().filter(|_| parts.len() > 1).and_then(|last| last.parse().ok());
        parts.truncate(parts.len() - usize::from(width.is_some()));
        let (name, kind) = match parts[..] {
            [name] => (name, "text"),
            [name, kind] if !kind.contains('{') => (name, kind),
            _ => return Err(fault(path, format!("`{{{inside}}}` is not a hole such as `{{name:type:width}}`"))),
        };
        let piece = Piece::Short(format!("{kind}{optional}"));
        let mut member = self.member(if name.is_empty() { "_" } else { name }, Label::Name, &piece, path)?;
        if name.is_empty() {
            member.place = Place::Whole;
        }
        self.in_cells.push((member.piece, path.clone()));
        Ok(Token::Hole { member, end: width.map_or(HoleEnd::Search, HoleEnd::Width) })
    }

    fn is(&self, member: &Member, wanted: Scalar) -> bool {
        matches!(self.program.nodes[member.piece], Node::Scalar(scalar) if scalar == wanted)
    }

    /// It takes every name to be defined, since one may stand for `raw`.
    pub(super) fn note_kept_edges(&mut self) {
        for id in 0..self.program.nodes.len() {
            let Node::Pattern(Pattern { tokens, .. }) = &self.program.nodes[id] else { continue };
            let edges = (self.keeps_edge(tokens.first()), self.keeps_edge(tokens.last()));
            if let Node::Pattern(pattern) = &mut self.program.nodes[id] {
                pattern.keeps_edges = edges;
            }
        }
    }

    fn keeps_edge(&self, token: Option<&Token>) -> bool {
        let Some(Token::Hole { member, end }) = token else { return false };
        matches!(end, HoleEnd::Width(_)) || self.program.is_raw(member.piece)
    }

    /// Says where a hole ends when another follows at once.
    fn part_touching_holes(&self, tokens: &mut [Token], path: &ContentPath) -> Compiled<()> {
        let numeric = |member: &Member| self.is(member, Scalar::Int) || self.is(member, Scalar::Number);
        let text = |member: &Member| self.is(member, Scalar::Text) || self.is(member, Scalar::Raw);
        for index in 1..tokens.len() {
            if let [Token::Hole { member, end: end @ HoleEnd::Search }, Token::Hole { member: next, .. }] =
                &mut tokens[index - 1..=index]
            {
                if numeric(member) && numeric(next) || text(member) && text(next) {
                    let message = format!("nothing shows where `{}` ends and `{}` starts", member.label, next.label);
                    return Err(fault_with_help(
                        path,
                        message,
                        "give the first a width, as in `{name:text:8}`".to_owned(),
                    ));
                }
                if numeric(member) {
                    *end = HoleEnd::Digits;
                }
            }
        }
        Ok(())
    }
}

/// Blanks need not be there beside punctuation, or before holes that may be empty.
fn relax_blanks(tokens: &mut [Token]) {
    let fixed = |token: &Token| matches!(token, Token::Hole { end: HoleEnd::Width(_), .. });
    for index in 1..tokens.len().saturating_sub(1) {
        if !matches!(tokens[index], Token::Blanks { .. }) {
            continue;
        }
        let (before, later) = (&tokens[index - 1], &tokens[index + 1..]);
        let punctuated = matches!(before, Token::Word(word) if word.ends_with([',', ';', ':', '=']))
            || matches!(&later[0], Token::Word(word) if word.starts_with('='));
        let may_be_empty = |token: &Token| match token {
            Token::Hole { member, .. } => member.optional,
            Token::Word(_) => false,
            Token::Blanks { .. } | Token::Flag { .. } => true,
        };
        tokens[index] = match later.iter().all(may_be_empty) {
            // Fixed columns count each blank, since a column may be padded.
            _ if fixed(before) && fixed(&later[0]) => Token::Word(" ".to_owned()),
            _ if punctuated => Token::Blanks { needed: Needed::Never },
            true => Token::Blanks { needed: Needed::UnlessAtEnd },
            false => continue,
        };
    }
}

fn gives(tokens: &[Token]) -> Option<Gives> {
    let mut kept = tokens.iter().filter_map(|token| match token {
        Token::Hole { member: Member { place: Place::Whole, .. }, .. } => Some(Gives::Hole),
        Token::Hole { member: Member { place: Place::Dropped, .. }, .. } => None,
        Token::Hole { .. } | Token::Flag { slot: Some(_), .. } => Some(Gives::Object),
        _ => None,
    });
    let first = kept.next().unwrap_or(Gives::True);
    kept.all(|other| first == Gives::Object && other == Gives::Object).then_some(first)
}
