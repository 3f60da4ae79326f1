//! Grids of characters or of numbers.

use super::lines::Line;
use super::repeat::Run;
use super::values::items;
use super::{Fit, Reader};
use crate::convert::layout::cells::{Separator, is_prose_comment};
use crate::convert::layout::output::Group;
use crate::convert::layout::program::Grid;

impl<'a> Reader<'a> {
    pub(super) fn grid(&mut self, grid: &'a Grid) -> Fit {
        let mut run = self.begin_run(&grid.extent, "row")?;
        let mut width = self.count(grid.width)?;
        let separator = self.saved_separator(&grid.separator, matches!(grid.separator, Separator::Byte(_)));
        let outside = self.decimal_comma;
        self.decimal_comma = separator == Separator::Byte(b';');
        self.out.tape.open(Group::List);
        let fit = self.grid_rows(grid, &separator, &mut run, &mut width);
        self.decimal_comma = outside;
        fit?;
        self.out.tape.close();
        self.end_run(&run)
    }

    fn grid_rows(
        &mut self,
        grid: &'a Grid,
        separator: &Separator,
        run: &mut Run<'a>,
        width: &mut Option<usize>,
    ) -> Fit {
        let cell_width = if let Separator::Nothing(cell_width) = *separator { cell_width } else { 0 };
        let characters = cell_width > 0;
        loop {
            let columns = width.map(|width| width.saturating_mul(cell_width));
            let next = if characters { self.next_characters(columns) } else { self.lines.peek() };
            let Some(line) = self.within(run, next) else { return Ok(()) };
            let mut text = line.text;
            self.spend(text.len());
            if characters && let Some(columns) = columns {
                text = without_padding(text, columns);
            }
            let checkpoint = self.checkpoint();
            if self.with_places {
                self.out.tape.place(line.start);
            }
            let length = match grid.each.map(|each| self.row(separator, !characters, each, text)) {
                Some(Ok(length)) => length,
                // What follows may be for another piece. If it is not, this miss is the furthest.
                Some(Err(_)) => {
                    self.restore(checkpoint);
                    return Ok(());
                }
                None => {
                    self.out.tape.text(text);
                    text.chars().count()
                }
            };
            if length == 0 {
                self.restore(checkpoint);
            } else {
                let wanted = if grid.ragged { length } else { *width.get_or_insert(length) };
                if length != wanted {
                    self.forget_misses();
                    self.recovering(|reader| reader.miscount(items(text, separator, !characters), wanted, text))?;
                }
                run.found += 1;
            }
            self.lines.position = line.next;
        }
    }

    /// The next row of characters. Here `#` is more often a wall than a comment, and a row may be all spaces.
    fn next_characters(&self, width: Option<usize>) -> Option<Line<'a>> {
        let mut lines = std::iter::successors(self.lines.at(self.lines.position), |line| self.lines.at(line.next));
        let row = lines.find(|&line| {
            let fits = |width| line.text.chars().count() == width;
            if line.is_blank() {
                let below = || self.lines.at(line.next).map(|next| next.text.chars().count());
                return !line.text.is_empty() && width.or_else(below).is_some_and(fits);
            }
            let comment = self.lines.comment(line).is_some_and(|marker| is_prose_comment(line.text, marker));
            !comment || width.is_some_and(fits)
        });
        row.filter(|&line| !self.lines.is_fence(line))
    }
}

/// A row without the blanks that run past the grid's edge.
#[inline]
fn without_padding(row: &str, width: usize) -> &str {
    if row.len() <= width {
        return row;
    }
    let edge = row.char_indices().nth(width).map_or(row.len(), |(at, _)| at);
    &row[..edge.max(row.trim_ascii_end().len())]
}
