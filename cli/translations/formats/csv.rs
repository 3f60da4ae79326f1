//! Sheets with a row for each line and a column for each language, as Godot has them.
//!
//! Cells are split here because edits and messages need their spans, and because an unclosed quote must be a fault.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{CONTEXT, Entry, State, Table};
use crate::diagnostics::{Diagnostic, Source};
use crate::translations::limits::MAX_TITLE_ROWS;

const DELIMITERS: [u8; 3] = *b",;\t";

pub struct Sheet {
    pub source: Arc<Source>,
    pub delimiter: u8,
    /// A space follows each delimiter, and is no part of the cell.
    is_spaced: bool,
    pub header: Row,
    /// The header's cells, trimmed. Those past the last named one are left out.
    pub titles: Vec<String>,
    pub key_column: usize,
    pub rows: Vec<Row>,
    pub faults: Vec<Diagnostic>,
}

pub struct Row {
    /// Each with its quotes. There is at least one.
    pub cells: Vec<Range<usize>>,
    pub is_garbled: bool,
}

impl Row {
    pub fn span(&self) -> Range<usize> {
        self.cells[0].start..self.cells[self.cells.len() - 1].end
    }
}

impl Sheet {
    /// Finds the header and the delimiter: the first row to get the best `score`, if any scores at all.
    pub fn open(source: &Arc<Source>, score: impl Fn(&[String]) -> usize) -> Option<Self> {
        let text = &source.text;
        let first_scoring = |delimiter| {
            let rows = Rows { text, at: 0, delimiter }.take(MAX_TITLE_ROWS + 1).enumerate();
            rows.map(|(index, row)| (index, titles(text, &row), row))
                .map(|(index, titles, row)| (index, score(&titles), delimiter, titles, row))
                .find(|&(_, score, ..)| score > 0)
        };
        let found = DELIMITERS.into_iter().filter_map(first_scoring);
        let (_, _, delimiter, titles, header) = found.min_by_key(|&(index, score, ..)| (usize::MAX - score, index))?;
        let rows = Rows { text, at: header.cells[0].start, delimiter }.skip(1).collect();
        let is_spaced = header.cells[1..].iter().all(|cell| text[cell.clone()].starts_with(' '));
        let mut sheet = Self {
            source: Arc::clone(source),
            delimiter,
            is_spaced,
            header,
            titles,
            key_column: 0,
            rows,
            faults: Vec::new(),
        };
        let mut rows = std::mem::take(&mut sheet.rows);
        rows.retain(|row| !sheet.is_filler(row));
        // A table may start a few columns in.
        let is_margin = |column| rows.iter().chain([&sheet.header]).all(|row| sheet.cell(row, column).is_empty());
        let first = (0..sheet.titles.len()).find(|&column| !is_margin(column));
        sheet.key_column = sheet.column("keys").or(sheet.column("key")).or(first).unwrap_or(0);
        sheet.admit(rows);
        Some(sheet)
    }

    /// An empty row, a comment, or the header again.
    fn is_filler(&self, row: &Row) -> bool {
        let is_blank = |from| (from..row.cells.len()).all(|column| self.cell(row, column).trim().is_empty());
        let first = self.cell(row, 0);
        let repeats_header = self.source.text[row.span()] == self.source.text[self.header.span()];
        repeats_header || (first.trim().is_empty() || first.starts_with('#')) && is_blank(1)
    }

    fn admit(&mut self, mut rows: Vec<Row>) {
        // Some programs end every row with a delimiter.
        let padded = rows.iter().filter(|row| row.cells.len() > self.header.cells.len()).count();
        let are_padded = padded > 1 && padded * 2 > rows.len();
        for row in &mut rows {
            let spills = (self.titles.len()..row.cells.len()).any(|column| !self.cell(row, column).trim().is_empty());
            let (span, message, help) = if row.is_garbled {
                let cell = row.cells.iter().find(|&cell| is_misquoted(&self.source.text[cell.clone()]));
                let help = "a cell in quotes ends with one, and a quote inside it is doubled";
                (cell.map_or(row.span(), Range::clone), "this cell's quotes do not pair up".to_owned(), help)
            } else if spills || row.cells.len() > self.header.cells.len() && !are_padded {
                let message =
                    format!("this row has {} cells, but the header names {}", row.cells.len(), self.titles.len());
                (row.span(), message, "put quotes around a cell that holds a comma, semicolon or tab")
            } else {
                continue;
            };
            row.is_garbled = true;
            self.faults.push(Diagnostic::error("csv-syntax", self.source.at(span), message).help(help.to_owned()));
        }
        self.rows = rows;
    }

    /// The text of a cell; empty if the row is too short to have it.
    pub fn cell(&self, row: &Row, column: usize) -> Cow<'_, str> {
        let cell = row.cells.get(column).map_or("", |span| &self.source.text[span.clone()]);
        unquote(cell.strip_prefix(' ').filter(|_| self.is_spaced && column > 0).unwrap_or(cell))
    }

    pub fn column(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|known| known.eq_ignore_ascii_case(title))
    }

    /// Each row that has a key, with it. In Godot, a row without one holds a further plural form of the row above.
    pub fn keyed_rows(&self) -> impl Iterator<Item = (Cow<'_, str>, &Row)> {
        let context = self.column("?context");
        let keyed = self.rows.iter().map(move |row| {
            let key = self.cell(row, self.key_column);
            match context.map(|column| self.cell(row, column)).filter(|context| !context.is_empty()) {
                Some(context) => (format!("{context}{CONTEXT}{key}").into(), row),
                None => (key, row),
            }
        });
        keyed.filter(|(key, _)| !key.is_empty() && key != "?pluralrule")
    }

    pub fn table(&self, column: Option<usize>) -> Table<'_> {
        let entries = self.keyed_rows().filter_map(|(key, row)| {
            let text_span = row.cells.get(column?).or(row.is_garbled.then(|| &row.cells[0]))?.clone();
            let key_span = row.cells.get(self.key_column)?.clone();
            let state = if row.is_garbled { State::Garbled } else { State::Live };
            Some(Entry { key, text: self.cell(row, column?), key_span, text_span, state, ..Entry::default() })
        });
        Table::new(&self.source, entries.collect())
    }

    /// Rows that hold text which no key leads to.
    pub fn keyless_rows(&self) -> impl Iterator<Item = Diagnostic> {
        let has_plurals = self.column("?plural").is_some();
        let rows = self.rows.iter().filter(move |row| !has_plurals && self.cell(row, self.key_column).is_empty());
        rows.map(|row| Diagnostic::warning("csv-syntax", self.source.at(row.span()), "this row has text but no key"))
    }
}

fn titles(text: &str, row: &Row) -> Vec<String> {
    let mut titles: Vec<_> = row.cells.iter().map(|cell| unquote(&text[cell.clone()]).trim().to_owned()).collect();
    titles.truncate(titles.iter().rposition(|title| !title.is_empty()).map_or(0, |last| last + 1));
    titles
}

/// What stands between a cell's quotes, if it has them.
fn quoted(cell: &str) -> Option<&str> {
    cell.trim_matches(' ').strip_prefix('"')?.strip_suffix('"')
}

fn is_misquoted(cell: &str) -> bool {
    cell.starts_with('"')
        && quoted(cell).is_none_or(|inner| inner.contains('"') && inner.replace("\"\"", "").contains('"'))
}

fn unquote(cell: &str) -> Cow<'_, str> {
    match quoted(cell) {
        Some(inner) if inner.contains(['"', '\r']) => inner.replace("\"\"", "\"").replace("\r\n", "\n").into(),
        inner => inner.unwrap_or(cell).into(),
    }
}

struct Rows<'a> {
    text: &'a str,
    at: usize,
    delimiter: u8,
}

impl Rows<'_> {
    /// Just past the closing quote of the cell that opens at `open`, if the cell ends there.
    fn closing_quote(&self, open: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let mut at = open + 1;
        loop {
            at += memchr::memchr(b'"', &bytes[at..])? + 1;
            if bytes.get(at) != Some(&b'"') {
                let next = bytes[at..].iter().find(|&&byte| byte != b' ');
                return next.is_none_or(|byte| [self.delimiter, b'\r', b'\n'].contains(byte)).then_some(at);
            }
            at += 1;
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let bytes = self.text.as_bytes();
        bytes.get(self.at)?;
        let mut row = Row { cells: Vec::new(), is_garbled: false };
        loop {
            let start = self.at;
            let first = start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
            if bytes.get(first) == Some(&b'"') {
                match self.closing_quote(first) {
                    Some(end) => self.at = end,
                    None => row.is_garbled |= first == start,
                }
            }
            let rest = &bytes[self.at..];
            self.at += memchr::memchr3(self.delimiter, b'\n', b'\r', rest).unwrap_or(rest.len());
            row.cells.push(start..self.at);
            let ending = &bytes[self.at..];
            self.at += if ending.starts_with(b"\r\n") { 2 } else { ending.len().min(1) };
            if ending.first() != Some(&self.delimiter) {
                return Some(row);
            }
        }
    }
}
