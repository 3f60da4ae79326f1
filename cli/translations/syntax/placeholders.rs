//! Whether a translation takes the same values as its source.

use smallvec::SmallVec;

use super::scan::{Id, Kind, Value};
use super::{Model, Scanned, Slip, listed};
use crate::translations::formats::Flag;
use crate::translations::settings::Syntax;

/// A placeholder whose place in the order is settled.
#[derive(Clone, Copy)]
struct Argument<'a> {
    syntax: Syntax,
    id: Id<'a>,
    value: Value,
    written: &'a str,
}

type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

impl Argument<'_> {
    fn is(&self, other: &Self) -> bool {
        self.syntax == other.syntax && self.id == other.id
    }

    /// A language may put an ending on a name that nothing closes: `%townissa`.
    fn extends(&self, other: &Self) -> bool {
        matches!(self.syntax, Syntax::PercentName | Syntax::DollarName)
            && other.written.ends_with(char::is_lowercase)
            && self.written.starts_with(other.written)
    }

    fn is_count(&self) -> bool {
        match self.id {
            Id::Name(name) => {
                ["count", "n", "num", "number", "amount"].iter().any(|known| name.eq_ignore_ascii_case(known))
            }
            _ => self.value != Value::Text,
        }
    }
}

fn arguments<'a>(line: &Scanned<'a>, with_unsure: bool, is_date: bool) -> Arguments<'a> {
    let (mut printf_count, mut brace_count) = (0.., 0..);
    let settled = line.tokens.iter().filter_map(|token| match token.kind {
        Kind::Placeholder { syntax: Syntax::Printf, .. } if is_date => None,
        Kind::Placeholder { syntax, mut id, value, is_sure } if is_sure || with_unsure => {
            if id == Id::Next {
                id = Id::Position(if syntax == Syntax::Printf { printf_count.next() } else { brace_count.next() }?);
            }
            Some(Argument { syntax, id, value, written: line.written(token) })
        }
        _ => None,
    });
    settled.collect()
}

#[derive(Default)]
struct Difference<'a> {
    lacking: Vec<Argument<'a>>,
    added: Vec<Argument<'a>>,
    /// The source's and the translation's.
    changed: Option<(Argument<'a>, Argument<'a>)>,
}

impl<'a> Difference<'a> {
    fn between(source: &[Argument<'a>], sibling: Option<&[Argument<'a>]>, line: &[Argument<'a>], model: Model) -> Self {
        let mut difference = Self::default();
        for argument in line {
            let known = || source.iter().chain(sibling.unwrap_or_default());
            let agrees =
                |known: &Argument| known.value == argument.value || [known.value, argument.value].contains(&Value::Any);
            match known().find(|known| argument.is(known) || argument.extends(known)) {
                Some(first) if !known().any(|known| argument.is(known) && agrees(known)) && !agrees(first) => {
                    difference.changed.get_or_insert((*first, *argument));
                }
                // Every form of a plural line is handed its count.
                None if sibling.is_none() || argument.id != Id::Name("count") => difference.added.push(*argument),
                _ => {}
            }
        }
        let lacking =
            source.iter().filter(|wanted| !line.iter().any(|found| found.is(wanted) || found.extends(wanted)));
        difference.lacking.extend(lacking);
        if let [first, rest @ ..] = &difference.lacking[..]
            && model.may_omit_number
            && rest.iter().all(|other| other.is(first))
            && (first.is_count() || source.iter().all(|other| other.is(first)))
        {
            difference.lacking.clear();
        }
        difference
    }

    fn is_empty(&self) -> bool {
        self.lacking.is_empty() && self.added.is_empty() && self.changed.is_none()
    }
}

pub fn compare(source: &Scanned, sibling: Option<&Scanned>, line: &Scanned, model: Model) -> Option<Slip> {
    let is_date = source.has(&Kind::Date);
    let siblings = sibling.map(|sibling| arguments(sibling, true, is_date));
    let difference = |unsure_in_source, unsure_in_line| {
        let (source, line) = (arguments(source, unsure_in_source, is_date), arguments(line, unsure_in_line, is_date));
        Difference::between(&source, siblings.as_deref(), &line, model)
    };
    let found = difference(false, false);
    // What could be prose is read in whichever way makes the two agree.
    let complaint = if found.is_empty()
        || [(true, true), (true, false), (false, true)].iter().any(|&(a, b)| difference(a, b).is_empty())
    {
        percent_signs(source, line, model.flag).filter(|_| !is_date)?.to_owned()
    } else {
        describe(&found, source, line)
    };
    Some(Slip::error("bad-placeholder", complaint))
}

fn describe(difference: &Difference, source: &Scanned, line: &Scanned) -> String {
    let is_ordered = |argument: &Argument| argument.syntax == Syntax::Printf && matches!(argument.id, Id::Position(_));
    let ordered = |line| -> Vec<_> {
        arguments(line, false, false).iter().filter(|found| is_ordered(found)).map(|found| found.written).collect()
    };
    let (wanted, found) = (ordered(source), ordered(line));
    let in_order = difference.changed.is_some() || difference.lacking.iter().chain(&difference.added).any(is_ordered);
    if in_order && !wanted.is_empty() && !found.is_empty() {
        return format!("has `{}` where the source has `{}`", found.join(" "), wanted.join(" "));
    }
    let written = |arguments: &[Argument]| listed(arguments.iter().map(|argument| argument.written));
    match (&difference.lacking[..], &difference.added[..], difference.changed) {
        (_, _, Some((wanted, found))) => format!("has `{}` where the source has `{}`", found.written, wanted.written),
        (lacking, [], _) => format!("lacks {}{}", written(lacking), look_alike(line).unwrap_or_default()),
        ([], added, _) => format!("adds {}, which the source lacks", written(added)),
        (lacking, added, _) => format!("has {} where the source has {}", written(added), written(lacking)),
    }
}

/// Names a letter of another alphabet that follows a `%`, since Cyrillic `с` looks just like `c`.
fn look_alike(line: &Scanned) -> Option<String> {
    let strays = line.tokens.iter().filter(|token| token.kind == Kind::StrayPercent);
    let letter =
        strays.filter_map(|token| line.text[token.span.end..].chars().next()).find(|next| next.is_alphabetic())?;
    matches!(letter, '\u{370}'..='\u{52f}' | 'Ａ'..='ｚ')
        .then(|| format!(" (the letter in `%{letter}` is U+{:04X}, not a Latin one)", u32::from(letter)))
}

/// Faults that only a real printf minds, so they need a sign that the line passes through one.
fn percent_signs(source: &Scanned, line: &Scanned, flag: Flag) -> Option<&'static str> {
    let has = |line: &Scanned, wanted: fn(Id) -> bool| {
        let mut kinds = line.tokens.iter().map(|token| token.kind);
        kinds.any(
            |kind| matches!(kind, Kind::Placeholder { syntax: Syntax::Printf, id, is_sure: true, .. } if wanted(id)),
        )
    };
    let mixes = |line| has(line, |id| id == Id::Next) && has(line, |id| matches!(id, Id::Position(_)));
    let is_formatted = has(source, |_| true) && (flag == Flag::C || source.has(&Kind::EscapedPercent));
    if is_formatted && line.has(&Kind::StrayPercent) && !source.has(&Kind::StrayPercent) {
        Some("has a `%` that starts no placeholder; a percent sign is written `%%`")
    } else if flag == Flag::C && mixes(line) && !mixes(source) {
        Some("gives some placeholders a position and others none")
    } else {
        None
    }
}
