//! Objects and their members: present, absent, and remembered for what looks back at them.

use super::miss::Expected;
use super::{Fit, Input, Mode, Reader};
use crate::convert::layout::output::{Clash, Frame};
use crate::convert::layout::program::{Condition, Count, Member, Node, NodeId, Place};
use crate::convert::layout::{Mistake, excerpt};

impl<'a> Reader<'a> {
    /// Runs `members` inside a new object, or inside the open one.
    #[inline]
    pub(super) fn object(&mut self, mode: Mode, members: impl FnOnce(&mut Self) -> Fit) -> Fit {
        let frame = (mode == Mode::Value).then(|| self.out.open_object());
        members(self)?;
        frame.into_iter().for_each(|frame| self.close_object(frame));
        Ok(())
    }

    #[inline]
    pub(super) fn close_object(&mut self, frame: Frame) {
        for clash in self.out.close_object(frame) {
            self.report_clash(&clash);
        }
    }

    #[cold]
    fn report_clash(&mut self, clash: &Clash) {
        if self.halted.is_some() {
            return;
        }
        let mistake = match *clash {
            Clash::Twice { key, at, first } => {
                let message = format!("{} is given twice", excerpt(self.out.name(key)));
                let help = "if both are meant, a layout can keep them, as with \"repeated\": \"list\"";
                let mistake = Mistake::new("repeated-key", self.lines.rest_of_line(at), message).help(help.to_owned());
                Mistake { first: Some(self.lines.rest_of_line(first)), ..mistake }
            }
            Clash::NoMemory => return self.exceed_memory(),
            Clash::Orphan { list, at } => {
                let message =
                    format!("this belongs to one of the {}, but none has begun", excerpt(self.out.name(list)));
                Mistake::new("unexpected-text", self.lines.rest_of_line(at), message)
            }
        };
        self.report(mistake);
    }

    #[inline]
    pub(super) fn member(&mut self, member: &'a Member, input: Input<'_>) -> Fit {
        let wanted = member.conditions.iter().all(|condition| self.holds(condition));
        let present = match (wanted, member.optional) {
            (true, false) => return self.place(member, input),
            (true, true) => self.maybe(member.piece, input, |reader| reader.place(member, input))?,
            (false, _) => match input {
                Input::Text(text) | Input::Quoted(text) if !text.trim_ascii().is_empty() => {
                    let variable = member.conditions[0].variable;
                    return self.missed(text, Expected::Condition(&self.program.variables[variable]));
                }
                _ => false,
            },
        };
        if !present {
            self.absent(member, input);
        }
        Ok(())
    }

    /// Runs `read` unless the input is blank, or is lines that do not fit. Says whether it did.
    pub(super) fn maybe(&mut self, piece: NodeId, input: Input<'_>, read: impl FnOnce(&mut Self) -> Fit) -> Fit<bool> {
        if let Input::Text(text) | Input::Quoted(text) = input {
            return if text.trim_ascii().is_empty() { Ok(false) } else { read(self).map(|()| true) };
        }
        let single = matches!(self.program.nodes[piece], Node::Scalar(_) | Node::Auto { .. } | Node::Map { .. });
        if single && let Some(blank) = self.lines.peek_blank() {
            self.lines.position = blank.next;
            return Ok(false);
        }
        let checkpoint = self.checkpoint();
        let present = read(self).is_ok() && self.lines.position > checkpoint.position;
        if !present {
            self.restore(checkpoint);
        }
        Ok(present)
    }

    /// Reads a member that is there, into its place.
    #[inline]
    pub(super) fn place(&mut self, member: &'a Member, input: Input<'_>) -> Fit {
        match &member.place {
            Place::Merged => return self.read(member.piece, input, Mode::Merge),
            Place::Slot(slot) => {
                let at = self.place_of(input);
                self.out.member(slot, self.found, at);
            }
            Place::Whole | Place::Dropped => {}
        }
        let before = self.out.checkpoint();
        if let Err(missed) = self.read(member.piece, input, Mode::Value) {
            self.miss.blame(member, self.program);
            return Err(missed);
        }
        self.remember(member, Some(before.tape));
        if matches!(member.place, Place::Dropped) {
            self.out.restore(before);
        }
        Ok(())
    }

    pub(super) fn absent(&mut self, member: &'a Member, input: Input<'_>) {
        let mut value = None;
        if let Some((slot, default)) = &member.default {
            let (before, at) = (self.out.checkpoint(), self.place_of(input));
            self.out.member(slot, self.found, at);
            value = Some(self.out.tape.end());
            self.constant(default);
            if matches!(member.place, Place::Dropped) {
                self.remember(member, value);
                return self.out.restore(before);
            }
        } else if matches!(member.place, Place::Whole) {
            self.out.tape.null();
        }
        self.remember(member, value);
    }

    /// Keeps the value at this byte of the tape, if something looks back at the member.
    #[inline]
    pub(super) fn remember(&mut self, member: &Member, value: Option<usize>) {
        if let Some(variable) = member.variable {
            let text = value.and_then(|start| self.out.tape.cursor(start).token().text());
            text.unwrap_or("").clone_into(&mut self.variables[variable]);
        }
    }

    pub(super) fn holds(&self, condition: &Condition) -> bool {
        condition.any_of.iter().any(|wanted| wanted.eq_ignore_ascii_case(&self.variables[condition.variable]))
    }

    pub(super) fn count(&mut self, count: Option<Count>) -> Fit<Option<usize>> {
        match count {
            None => Ok(None),
            Some(Count::Fixed(count)) => Ok(Some(count)),
            Some(Count::Field(variable)) => match self.variables[variable].parse() {
                Ok(count) => Ok(Some(count)),
                Err(_) => self.missed_line(Expected::Count(&self.program.variables[variable])),
            },
        }
    }
}
