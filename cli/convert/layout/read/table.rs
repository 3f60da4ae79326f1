//! Tables: rows of cells, with or without a header.

use std::ops::Range;

use tiltyard_sim::fault::closest;

use super::doubts::Doubts;
use super::keyed::Target;
use super::lines::Line;
use super::miss::Expected;
use super::{Fit, Input, Missed, Mode, Reader};
use crate::convert::layout::cells::{Cell, Cells, Separator};
use crate::convert::layout::limits::MAX_COLUMNS;
use crate::convert::layout::program::{Collect, Member, Table};
use crate::convert::layout::{Mistake, excerpt};

/// What each cell of a row is for.
struct Plan<'a> {
    /// `None` under an empty cell of the header.
    columns: Vec<Option<Target<'a>>>,
    /// How many cells a row must have.
    needed: usize,
    /// How many the header has, trailing separators included.
    usual: usize,
    /// Optional columns that the header lacks.
    missing: Vec<&'a Member>,
}

impl<'a> Reader<'a> {
    pub(super) fn table(&mut self, table: &'a Table, mode: Mode) -> Fit {
        let outside = self.decimal_comma;
        let doubts = self.rows(table, mode, 0..usize::MAX);
        self.decimal_comma = outside;
        doubts?.mistakes(table, self.lines.source).for_each(|mistake| self.report(mistake));
        Ok(())
    }

    /// Reads the header, and then the rows that start within these bytes of the text.
    pub(super) fn rows(&mut self, table: &'a Table, mode: Mode, window: Range<usize>) -> Fit<Doubts<'a>> {
        let several = table.columns.known.entries.len() != 1 || table.header && table.columns.other.is_some();
        let separator = self.saved_separator(&table.split.separator, several);
        self.decimal_comma = table.decimal_comma.unwrap_or(separator == Separator::Byte(b';'));
        let mut run = self.begin_run(&table.extent, "row")?;
        let (mut cells, mut doubts) = (Vec::new(), Doubts::default());
        let plan = if table.header { self.header(table, &separator, &mut cells)? } else { Plan::in_order(table) };
        let collection = self.begin_collection(&table.collect, mode);
        self.lines.position = self.lines.position.max(window.start);
        loop {
            let next = self.lines.peek().filter(|line| line.start < window.end);
            let Some(line) = self.within(&mut run, next) else { break };
            self.forget_misses();
            self.cut(line, &separator, table.split.quotes, &mut cells)?;
            let Some(last) = cells.iter().rposition(|cell| !cell.is_blank()) else { continue };
            run.found += 1;
            if last >= plan.columns.len() || cells.len() < plan.needed {
                let counted = &cells[..if last >= plan.columns.len() { last + 1 } else { cells.len() }];
                self.recovering(|reader| reader.miscount(counted.iter().copied(), plan.columns.len(), line.text))?;
                continue;
            }
            self.note_doubts(&plan, &cells, last, &mut doubts);
            let start = self.out.tape.end();
            self.table_row(&plan, &cells, line)?;
            self.collect_item(&collection, start, line);
            // After a mistake, rows are only read for more of them.
            if !self.mistakes.is_empty() && matches!(table.collect, Collect::List) {
                self.out.tape.bytes.truncate(start);
            }
        }
        self.end_run(&run)?;
        self.end_collection(collection);
        Ok(doubts)
    }

    /// `last` is the row's last cell that is not blank.
    #[inline]
    fn note_doubts(&self, plan: &Plan, cells: &[Cell<'a>], last: usize, doubts: &mut Doubts<'a>) {
        if last + 1 < plan.columns.len() {
            doubts.has_empty_end |= cells.len() == plan.usual;
        } else if cells.len() > plan.usual {
            doubts.overlong.get_or_insert(cells[last].text);
        }
        if self.decimal_comma {
            let numeric = |target: Target| target.member().is_none_or(|own| self.program.may_be_number(own.piece));
            let numbers = plan.columns.iter().zip(cells).filter(|(target, _)| target.is_some_and(numeric));
            numbers.for_each(|(_, cell)| doubts.see_number(cell.text));
        }
    }

    /// The layout's separator, or the one that a spreadsheet has since saved the rows with. Only rows known to have
    /// `several` cells can show that by themselves.
    pub(super) fn saved_separator(&mut self, usual: &Separator, several: bool) -> Separator {
        match self.lines.peek() {
            Some(first) if let Some(named) = Separator::named_by(first.text) => {
                self.lines.position = first.next;
                named
            }
            Some(first) if several => usual.as_saved(first.text),
            _ => usual.clone(),
        }
    }

    /// Moves past the row that starts on this line, and leaves its cells in `cells`.
    #[inline]
    fn cut(&mut self, line: Line<'a>, separator: &Separator, quotes: bool, cells: &mut Vec<Cell<'a>>) -> Fit {
        let mut row = Cells::spilling(&self.lines.source[line.start..], line.text.len(), separator, quotes);
        cells.clear();
        cells.extend(row.by_ref().take(MAX_COLUMNS + 1));
        if cells.len() > MAX_COLUMNS {
            let message = format!("this row has more than the limit of {MAX_COLUMNS} cells");
            self.stop(Mistake::new("too-large", line.start..line.start, message));
            return Err(Missed);
        }
        self.spend(row.end);
        self.lines.position = line.next;
        if row.end > line.text.len() {
            self.lines.position = self.lines.at(line.start + row.end).map_or(self.lines.source.len(), |end| end.next);
        }
        match row.unclosed {
            Some(cell) => self.missed(cell, Expected::Words("a cell that ends at its closing quote")),
            None if self.steps == 0 => self.exceed_limit(),
            None => Ok(()),
        }
    }

    fn header(&mut self, table: &'a Table, separator: &Separator, cells: &mut Vec<Cell<'a>>) -> Fit<Plan<'a>> {
        let line = loop {
            let Some(line) = self.lines.peek() else { return self.missed_line(Expected::Words("a table's header")) };
            self.cut(line, separator, table.split.quotes, cells)?;
            if !cells.iter().all(Cell::is_blank) {
                break line;
            }
        };
        let (known, whole) = (&table.columns.known, self.span(line.text.trim_ascii()));
        let names: Vec<_> = cells.iter().map(|cell| cell.unescaped().trim_ascii().to_owned()).collect();
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let unlisted = names.iter().all(|name| known.position(name).is_none());
        if unlisted && known.values().any(|column| !column.optional) {
            return self.missed_at(whole, Expected::Header(&table.columns));
        }
        let (mut columns, mut others) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut present = vec![false; known.entries.len()];
        for (name, cell) in names.iter().zip(&*cells).take(named) {
            let span = self.span(cell.text.trim_ascii());
            self.anchor = span.start;
            let name = if name == cell.text.trim_ascii() { cell.text.trim_ascii() } else { name };
            let target = if name.is_empty() { None } else { Some(self.target(&table.columns, "column", name)?) };
            match target {
                Some(Target::Known(index, _)) => present[index] = true,
                Some(Target::Other(key, _)) if let Some(first) = others.insert(key, span.clone()) => {
                    let message = format!("two columns are called {}", excerpt(name));
                    self.report(Mistake { first: Some(first), ..Mistake::new("repeated-key", span, message) });
                    self.halt();
                }
                _ => {}
            }
            columns.push(target);
        }
        let missing: Vec<_> = known.values().zip(present).filter(|(_, present)| !present).map(|(c, _)| c).collect();
        for column in missing.iter().filter(|column| !column.optional) {
            let near = closest(&column.label, names.iter().map(String::as_str));
            let mistake = Mistake::new("missing-field", whole.clone(), format!("the header has no `{}`", column.label));
            self.report(mistake.help(near.map(|name| format!("is it `{name}`?"))));
        }
        Ok(Plan { usual: cells.len(), ..Plan::new(columns, missing) })
    }

    #[inline]
    fn table_row(&mut self, plan: &Plan<'a>, cells: &[Cell<'a>], line: Line<'a>) -> Fit {
        if self.with_places {
            self.out.tape.place(line.start);
        }
        let (frame, end) = (self.out.open_object(), Input::Text(&line.text[line.text.len()..]));
        for (&target, &cell) in plan.columns.iter().zip(cells) {
            self.recovering(|reader| match target {
                Some(target) => reader.in_cell(cell, |reader, input| reader.keyed_value(target, input)),
                None if cell.is_blank() => Ok(()),
                None => reader.missed(cell.text, Expected::Words("nothing in a column that has no name")),
            })?;
        }
        for target in plan.columns.iter().skip(cells.len()).flatten() {
            self.keyed_value(*target, end)?;
        }
        plan.missing.iter().for_each(|column| self.absent(column, end));
        self.close_object(frame);
        Ok(())
    }
}

impl<'a> Plan<'a> {
    fn new(columns: Vec<Option<Target<'a>>>, missing: Vec<&'a Member>) -> Self {
        let needed =
            |target: &Option<Target>| target.is_some_and(|target| !target.member().is_some_and(|m| m.optional));
        Self {
            needed: columns.iter().rposition(needed).map_or(0, |last| last + 1),
            usual: columns.len(),
            columns,
            missing,
        }
    }

    fn in_order(table: &'a Table) -> Self {
        let columns = table.columns.known.values().enumerate();
        Self::new(columns.map(|(index, column)| Some(Target::Known(index, column))).collect(), Vec::new())
    }
}
