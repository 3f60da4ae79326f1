//! What is suspect in a table only when all of its rows are seen together.

use crate::convert::layout::program::Table;
use crate::convert::layout::scalar::{Digits, trimmed};
use crate::convert::layout::{Mistake, excerpt, span_in};

#[derive(Clone, Copy, Default)]
pub struct Doubts<'t> {
    /// Whether some row leaves its last column empty.
    pub has_empty_end: bool,
    /// The last cell of a row that has a separator more than the header. It may have shifted there.
    pub overlong: Option<&'t str>,
    point: Mark<'t>,
    comma: Mark<'t>,
}

/// What a point or a comma in the table's numbers has been seen to mean.
#[derive(Clone, Copy, Default)]
struct Mark<'t> {
    /// Whether it has plainly started a fraction.
    is_decimal: bool,
    /// The first number in which it could mean either.
    unclear: Option<&'t str>,
}

impl Mark<'_> {
    fn then(self, later: Self) -> Self {
        Self { is_decimal: self.is_decimal || later.is_decimal, unclear: self.unclear.or(later.unclear) }
    }
}

impl<'t> Doubts<'t> {
    /// Notes a cell of a table whose commas start fractions.
    #[inline]
    pub fn see_number(&mut self, cell: &'t str) {
        let cell = trimmed(cell);
        if let Some(is_unclear) = Digits::of(cell, true).and_then(|digits| digits.may_be_grouped()) {
            let mark = if cell.contains(',') { &mut self.comma } else { &mut self.point };
            *mark = mark.then(Mark { is_decimal: !is_unclear, unclear: is_unclear.then_some(cell) });
        }
    }

    /// The doubts of these rows and of later ones.
    pub fn then(self, later: Self) -> Self {
        Self {
            has_empty_end: self.has_empty_end || later.has_empty_end,
            overlong: self.overlong.or(later.overlong),
            point: self.point.then(later.point),
            comma: self.comma.then(later.comma),
        }
    }

    pub fn mistakes(self, table: &Table, source: &str) -> impl Iterator<Item = Mistake> + use<> {
        let span = |cell| span_in(source, cell).unwrap_or_default();
        let shifted = self.overlong.filter(|_| self.has_empty_end).map(|cell| {
            let message = "this row has a separator too many, so its cells may have shifted into the last column";
            let help = "quote the cell that holds a separator, or remove the one at the end of the row";
            Mistake::new("wrong-cell-count", span(cell), message).help(help.to_owned())
        });
        let unclear = self.unclear_number(table.decimal_comma.is_some()).map(|cell| {
            let message = format!("the mark in {} either starts a fraction or groups thousands", excerpt(cell));
            let help = "save the table without thousands separators; \
                        if points start fractions, give a layout with \"decimal_comma\": false";
            Mistake::new("unclear-shape", span(cell), message).help(help.to_owned())
        });
        shifted.into_iter().chain(unclear)
    }

    /// `is_declared` says that the layout, and not just the semicolons, makes commas start fractions.
    fn unclear_number(self, is_declared: bool) -> Option<&'t str> {
        let has_decimal_points = self.point.is_decimal && !self.comma.is_decimal && !is_declared;
        if has_decimal_points { self.comma.unclear } else { self.point.unclear }
    }
}
