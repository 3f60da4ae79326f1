//! What telling a table from a grid needs to know about rows.

use rustc_hash::FxHashMap;

use crate::convert::layout::cells::{Cells, Separator};
use crate::convert::layout::scalar::Digits;

/// In order of preference.
pub const SEPARATORS: [&str; 6] = ["\t", ";", ",", "|", "  ", " "];

pub struct Row<'t> {
    pub text: &'t str,
    /// Without the empty ones at its end.
    pub cells: Vec<&'t str>,
    /// How many cells it has, empty ones included.
    pub width: usize,
}

impl<'t> Row<'t> {
    pub fn cut(text: &'t str, separator: &Separator) -> Self {
        let mut cells: Vec<_> = Cells::new(text, separator, true).map(|cell| cell.text.trim_ascii()).collect();
        let width = cells.len();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        Self { text, cells, width }
    }
}

pub fn cells<'t>(line: &'t str, separator: &Separator) -> Vec<&'t str> {
    Row::cut(line, separator).cells
}

pub fn is_number(cell: &str) -> bool {
    Digits::of(cell, true).is_some()
}

pub fn hash_comments() -> Vec<String> {
    vec!["#".to_owned()]
}

/// The earliest of the commonest.
pub fn commonest(numbers: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let mut counts = FxHashMap::<usize, usize>::default();
    numbers.clone().for_each(|number| *counts.entry(number).or_default() += 1);
    numbers.min_by_key(|number| std::cmp::Reverse(counts[number]))
}
