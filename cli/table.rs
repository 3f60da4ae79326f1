//! Tables and numbers for people.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

pub use crate::diagnostics::printable;
use crate::tally::{Estimate, Kind};

pub const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// Indented columns under a heading. Those that begin with a number are aligned to the right.
pub struct Table(Vec<Vec<String>>);

impl Table {
    /// A heading of empty words is left out.
    pub fn new<S: AsRef<str>>(heading: impl IntoIterator<Item = S>) -> Self {
        let mut table = Self(Vec::new());
        table.row(heading);
        table
    }

    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.0.push(cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned()).collect());
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_number = |cell: &String| cell.chars().all(|letter| letter.is_ascii_digit() || "+-.,%".contains(letter));
        let columns = (0..self.0[0].len()).map(|index| {
            let cells = self.0.iter().filter_map(|row| row.get(index));
            (cells.clone().map(|cell| cell.width()).max().unwrap_or(0), cells.skip(1).all(is_number))
        });
        let columns: Vec<_> = columns.collect();
        for (index, row) in self.0.iter().enumerate() {
            let mut line = String::new();
            for (cell, &(width, is_numeric)) in row.iter().zip(&columns) {
                let padding = " ".repeat(width - cell.width());
                line.extend(if is_numeric { ["  ", &padding, cell] } else { ["  ", cell, &padding] });
            }
            match (index, line.trim_end()) {
                (0, "") => {}
                (0, heading) => writeln!(out, "{FAINT}{heading}{FAINT:#}")?,
                (_, line) => writeln!(out, "{line}")?,
            }
        }
        Ok(())
    }
}

/// `10,000`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 run`, `2 runs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Only all is 100%, and only none is 0%.
pub fn percent(rate: f64) -> String {
    let rounded = (rate * 1000.0).round();
    let is_rounded_off = (rounded == 0.0 || rounded.abs() == 1000.0) && rounded != rate * 1000.0;
    format!("{:.*}%", if is_rounded_off { 3 } else { 1 }, rate * 100.0)
}

pub fn number(kind: Kind, value: f64) -> String {
    match kind {
        _ if !value.is_finite() => "?".to_owned(),
        Kind::Rate => percent(value),
        _ => format!("{value:.2}"),
    }
}

pub fn signed(kind: Kind, value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, number(kind, value))
}

/// `81.2% to 82.7%`.
pub fn interval(kind: Kind, estimate: Estimate) -> String {
    format!("{} to {}", number(kind, estimate.low), number(kind, estimate.high))
}

/// `82.0% (81.2% to 82.7%)`.
pub fn estimate(kind: Kind, estimate: Estimate) -> String {
    format!("{} ({})", number(kind, estimate.value), interval(kind, estimate))
}
