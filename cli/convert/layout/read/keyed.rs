//! Records and sections: members that the text names, in any order.

use smallvec::{SmallVec, smallvec};

use super::lines::Line;
use super::miss::Expected;
use super::values::items;
use super::{Fit, Input, Missed, Reader};
use crate::convert::layout::Mistake;
use crate::convert::layout::cells::unquoted;
use crate::convert::layout::output::Key;
use crate::convert::layout::program::{Heading, Keys, Member, Others, Record};
use crate::convert::layout::scalar::trimmed;

/// What a key, a section's name or a column's name turned out to be.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Known(usize, &'a Member),
    Other(Key, &'a Others),
}

impl<'a> Target<'a> {
    pub fn member(self) -> Option<&'a Member> {
        match self {
            Self::Known(_, member) => Some(member),
            Self::Other(_, others) => others.each.as_ref(),
        }
    }
}

/// Which of the known keys have been seen, where that matters.
type Seen = SmallVec<[bool; 32]>;

/// A key and its value. A listed key may stand alone, as may any where blanks separate.
#[inline]
fn pair<'t>(record: &Record, text: &'t str) -> Option<(&'t str, &'t str)> {
    let text = text.trim_ascii_start();
    let alone = || record.separator.is_blanks() || record.keys.known.position(trimmed(text)).is_some();
    let cut = record.separator.find(text).or_else(|| alone().then_some(text.len()..text.len()))?;
    Some((trimmed(&text[..cut.start]), &text[cut.end..])).filter(|(key, _)| !key.is_empty())
}

#[inline]
fn input<'t>(record: &Record, value: &'t str) -> Input<'t> {
    record.quotes.then(|| unquoted(value)).flatten().map_or(Input::Text(value), Input::Quoted)
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn target(&mut self, keys: &'a Keys, what: &'static str, name: &str) -> Fit<Target<'a>> {
        match (keys.known.position(name), &keys.other) {
            (Some(index), _) => Ok(Target::Known(index, &keys.known.entries[index].1)),
            (None, Some(others)) => Ok(Target::Other(self.out.intern(name), others)),
            (None, None) => self.missed(name, Expected::Known(what, keys)),
        }
    }

    #[inline(always)]
    pub(super) fn keyed_value(&mut self, target: Target<'a>, input: Input<'_>) -> Fit {
        let (key, others) = match target {
            Target::Known(_, member) => return self.member(member, input),
            Target::Other(key, others) => (key, others),
        };
        let text = match (&others.each, input) {
            (Some(each), _) => {
                self.found = key;
                return self.member(each, input);
            }
            (None, Input::Text(text)) => trimmed(text),
            (None, Input::Quoted(text)) => text,
            (None, Input::Lines) => unreachable!("sections always have an `each`"),
        };
        let (at, column) = (self.span(text).start, self.out.column_of(key));
        self.out.member(&others.slot, key, at);
        if self.with_places {
            self.out.tape.place(at);
        }
        self.out.auto(column, text, self.decimal_comma);
        Ok(())
    }

    #[inline]
    fn begin_keys(&mut self, keys: &'a Keys) -> Seen {
        if !keys.watched {
            return Seen::new();
        }
        keys.known.values().for_each(|member| self.remember(member, None));
        smallvec![false; keys.known.entries.len()]
    }

    #[inline]
    fn see(seen: &mut Seen, target: Target) {
        if let Target::Known(index, _) = target
            && let Some(seen) = seen.get_mut(index)
        {
            *seen = true;
        }
    }

    /// Fills in defaults, and reports required keys at `start`, the text that the object began with.
    #[inline]
    fn end_keys(&mut self, keys: &'a Keys, seen: &Seen, start: &str) {
        for (member, _) in keys.known.values().zip(seen).filter(|(_, seen)| !**seen) {
            if member.required {
                let message = format!("what starts here has no `{}`", member.label);
                self.report(Mistake::new("missing-field", self.span(start.trim_ascii()), message));
            } else if member.default.is_some() {
                self.absent(member, Input::Text(start));
            }
        }
    }

    pub(super) fn record(&mut self, record: &'a Record) -> Fit {
        let mut run = self.begin_run(&record.extent, "key")?;
        let mut seen = self.begin_keys(&record.keys);
        let start = self.lines.peek().map_or(&self.lines.source[self.lines.position..][..0], |line| line.text);
        loop {
            let next = self.lines.peek();
            let Some(line) = self.within(&mut run, next) else { break };
            self.spend(line.text.len());
            let Some((key, value)) = pair(record, line.text) else {
                let missed = self.missed(line.text.trim_ascii(), Expected::Pair(&record.separator));
                if run.found == 0 && record.opens.is_some() {
                    return missed;
                }
                break;
            };
            match &record.opens {
                Some(opens) if opens.eq_ignore_ascii_case(key) && run.found > 0 => break,
                Some(opens) if run.found == 0 && !opens.eq_ignore_ascii_case(key) => {
                    return self.missed(key, Expected::Opening(opens));
                }
                _ => {}
            }
            let Ok(target) = self.target(&record.keys, "key", key) else { break };
            Self::see(&mut seen, target);
            self.line_value(record, target, line, value)?;
            run.found += 1;
        }
        if run.found == 0
            && let Some(opens) = &record.opens
        {
            return self.missed_line(Expected::Opening(opens));
        }
        self.end_run(&run)?;
        self.end_keys(&record.keys, &seen, start);
        Ok(())
    }

    #[inline]
    fn line_value(&mut self, record: &Record, target: Target<'a>, line: Line, value: &'a str) -> Fit {
        if target.member().is_some_and(|member| self.program.multiline[member.piece]) {
            // What follows the separator is the first of its lines.
            self.lines.position = if value.trim_ascii().is_empty() { line.next } else { self.span(value).start };
            let start = self.lines.position;
            self.keyed_value(target, Input::Lines)?;
            let unread = self.lines.position == start && start < line.next;
            return if unread { self.missed(value.trim_ascii(), Expected::Words("nothing here")) } else { Ok(()) };
        }
        self.lines.position = line.next;
        self.forget_misses();
        self.recovering(|reader| reader.keyed_value(target, input(record, value)))
    }

    /// A record whose pairs share one line.
    pub(super) fn pairs(&mut self, record: &'a Record, text: &str) -> Fit {
        let split = record.pairs.as_ref().expect("only such a record is a value");
        let mut seen = self.begin_keys(&record.keys);
        for cell in items(text, &split.separator, split.quotes) {
            let Some((key, value)) = pair(record, cell.text) else {
                return self.missed(cell.text.trim_ascii(), Expected::Pair(&record.separator));
            };
            let target = self.target(&record.keys, "key", key)?;
            Self::see(&mut seen, target);
            self.keyed_value(target, input(record, value))?;
        }
        self.end_keys(&record.keys, &seen, text);
        Ok(())
    }

    pub(super) fn sections(&mut self, heading: &'a Heading, keys: &'a Keys) -> Fit {
        let mut seen = self.begin_keys(keys);
        let start = &self.lines.source[self.lines.position..][..0];
        while let Some(line) = self.lines.peek() {
            self.make_room()?;
            let Some(name) = heading.name(line.text) else {
                let _: Fit = self.missed(line.text.trim_ascii(), Expected::Heading(heading));
                break;
            };
            let Ok(target) = self.target(keys, "section", name) else { break };
            Self::see(&mut seen, target);
            let before = self.out.checkpoint();
            self.lines.position = line.next;
            self.lines.fences.push(heading);
            let body = self.keyed_value(target, Input::Lines);
            self.lines.fences.pop();
            body?;
            self.out.move_member(before, line.start + line.indent(), self.with_places);
            if self.halted.is_some() {
                return Err(Missed);
            }
        }
        self.end_keys(keys, &seen, start);
        Ok(())
    }
}
