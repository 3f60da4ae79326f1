//! Tables and numbers for people.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

pub use crate::diagnostics::printable;
use crate::tally::{Estimate, Kind};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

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

/// `3 won, 1 lost`, without what never happened.
pub fn tallied<'a>(counts: impl IntoIterator<Item = (u64, &'a str)>) -> String {
    let happened = counts.into_iter().filter(|&(times, _)| times > 0);
    Vec::from_iter(happened.map(|(times, what)| format!("{} {what}", count(times)))).join(", ")
}

/// `longest: run 7, shortest: run 2`, without those that there are none of.
pub fn example_runs<'a>(runs: impl IntoIterator<Item = (&'a str, Option<u64>)>) -> String {
    Vec::from_iter(runs.into_iter().filter_map(|(what, run)| Some(format!("{what}: run {}", run?)))).join(", ")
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

/// A change. Only none is shown as 0.
pub fn signed(kind: Kind, value: f64) -> String {
    if kind != Kind::Rate && value != 0.0 && value.abs() < 0.005 {
        return format!("{value:+.*}", (-value.abs().log10()).ceil() as usize);
    }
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
