//! Pieces that read one line or cell: types, maps and splits.

use super::miss::Expected;
use super::{Fit, Input, Mode, Reader};
use crate::convert::layout::cells::{Cell, Cells, Separator};
use crate::convert::layout::output::Group;
use crate::convert::layout::program::{Count, Member, Node, NodeId, Split};
use crate::convert::layout::scalar::{self, Digits, Scalar};

/// The cells of a list. A separator at its end, or an empty list, adds no cell.
pub fn items<'t, 's>(
    text: &'t str,
    separator: &'s Separator,
    quotes: bool,
) -> impl Iterator<Item = Cell<'t>> + use<'t, 's> {
    let text = match separator {
        Separator::Nothing(_) => text,
        &Separator::Byte(byte) => text.trim_end_matches([char::from(byte), ' ', '\t']),
        Separator::Text(separator) => text.trim_ascii_end().trim_end_matches(separator.trim_ascii_end()),
        Separator::Blanks | Separator::Gap => text.trim_ascii(),
    };
    Cells::new(text, separator, quotes).take(if text.is_empty() { 0 } else { usize::MAX })
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn value(&mut self, node: &'a Node, text: &str, quoted: bool, mode: Mode) -> Fit {
        self.spend(text.len());
        match node {
            &Node::Scalar(scalar) => self.scalar(scalar, text, quoted),
            &Node::Auto { column } => {
                self.out.auto(column, if quoted { text } else { scalar::trimmed(text) }, self.decimal_comma);
                Ok(())
            }
            Node::Map { words, otherwise } => {
                let Some(index) = words.position(text).or_else(|| words.position(text.trim_ascii())) else {
                    let missed = self.missed(text.trim_ascii(), Expected::Node(node));
                    let input = if quoted { Input::Quoted(text) } else { Input::Text(text) };
                    return otherwise.map_or(missed, |piece| self.read(piece, input, mode));
                };
                self.constant(&words.entries[index].1);
                Ok(())
            }
            Node::Pattern(pattern) => self.pattern(pattern, text, mode),
            Node::List { split, each, count } => self.list(split, *each, *count, text),
            Node::Fields { split, fields, rest } => {
                self.object(mode, |reader| reader.fields(split, fields, rest.as_ref(), text))
            }
            Node::Record(record) => self.object(mode, |reader| reader.pairs(record, text)),
            _ => unreachable!("pieces that read lines are not values"),
        }
    }

    #[inline]
    pub(super) fn scalar(&mut self, scalar: Scalar, whole: &str, quoted: bool) -> Fit {
        let text = scalar::trimmed(whole);
        match scalar {
            Scalar::Text if !quoted => self.out.tape.text(text),
            Scalar::Text | Scalar::Raw => self.out.tape.text(whole),
            Scalar::Int | Scalar::Number if scalar::is_plain_int(text) => self.out.tape.number(text.as_bytes()),
            _ => return self.converted(scalar, text),
        }
        Ok(())
    }

    fn converted(&mut self, scalar: Scalar, text: &str) -> Fit {
        let tape = &mut self.out.tape;
        let written = match scalar {
            Scalar::Bool => scalar::boolean(text).map(|truth| tape.bool(truth)),
            Scalar::Hex => scalar::hex(text).map(|number| tape.number(itoa::Buffer::new().format(number).as_bytes())),
            Scalar::Id => Some(scalar::id(text)).filter(|id| !id.is_empty()).map(|id| tape.text(&id)),
            _ => Digits::of(text, self.decimal_comma).and_then(|digits| {
                self.digits.clear();
                match scalar {
                    Scalar::Int => digits.write_whole(&mut self.digits)?,
                    _ => digits.write(&mut self.digits),
                }
                tape.number(&self.digits);
                Some(())
            }),
        };
        written.map_or_else(|| self.missed(text, Expected::Words(scalar.description())), Ok)
    }

    fn list(&mut self, split: &Split, each: NodeId, count: Option<Count>, text: &str) -> Fit {
        let wanted = self.count(count)?;
        let found = self.row(&split.separator, split.quotes, each, text)?;
        match wanted {
            Some(wanted) if wanted != found => self.miscount(items(text, &split.separator, split.quotes), wanted, text),
            _ => Ok(()),
        }
    }

    /// Reads a list on one line, and gives its length.
    #[inline]
    pub(super) fn row(&mut self, separator: &Separator, quotes: bool, each: NodeId, text: &str) -> Fit<usize> {
        self.out.tape.open(Group::Row);
        let mut length = 0;
        for cell in items(text, separator, quotes) {
            self.in_cell(cell, |reader, input| reader.read(each, input, Mode::Value))?;
            length += 1;
        }
        self.out.tape.close();
        Ok(length)
    }

    /// Blames the first cell too many, or the end of a line that has too few.
    #[cold]
    pub(super) fn miscount<'t>(&mut self, cells: impl Iterator<Item = Cell<'t>>, wanted: usize, line: &'t str) -> Fit {
        let (mut found, mut place) = (0, &line[line.trim_ascii_end().len()..][..0]);
        for cell in cells {
            if found == wanted {
                place = cell.text;
            }
            found += 1;
        }
        self.missed(place, Expected::Cells { wanted, found })
    }

    fn fields(&mut self, split: &Split, fields: &'a [Member], rest: Option<&'a Member>, text: &str) -> Fit {
        let all = || Cells::new(text, &split.separator, split.quotes);
        let (mut cells, end) = (all(), Input::Text(&text[text.len()..]));
        for (index, field) in fields.iter().enumerate() {
            if !field.conditions.iter().all(|condition| self.holds(condition)) {
                self.absent(field, end);
                continue;
            }
            match cells.next() {
                Some(cell) => self.in_cell(cell, |reader, input| reader.member(field, input))?,
                None if field.optional => self.absent(field, end),
                None => {
                    let needed = fields[index..].iter().filter(|field| !field.optional).count();
                    return self.miscount(all(), all().count() + needed, text);
                }
            }
        }
        // Blank cells wait for a full one, so that trailing separators add nothing.
        let (mut blanks, mut any) = (Vec::new(), false);
        while let Some(cell) = cells.next() {
            if cell.is_blank() && !cell.quoted {
                blanks.push(cell);
                continue;
            }
            let Some(rest) = rest else {
                let (extra, found) = (blanks.len() + 1 + cells.count(), all().count());
                return self.missed(cell.text, Expected::Cells { wanted: found - extra, found });
            };
            for cell in blanks.drain(..).chain([cell]) {
                self.in_cell(cell, |reader, input| reader.place(rest, input))?;
            }
            any = true;
        }
        if let Some(rest) = rest.filter(|_| !any) {
            self.absent(rest, end);
        }
        Ok(())
    }
}
