//! Edits of sheets. A new language is a new last column, and a new line a new last row.

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::{Change, Splice};
use crate::translations::discover::Catalog;
use crate::translations::formats::csv::{Row, Sheet};
use crate::translations::pairing::Pairing;

fn cell(text: &str, delimiter: char, is_always_quoted: bool) -> String {
    if is_always_quoted || text.contains([delimiter, '"', '\n', '\r']) || text.trim() != text {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

pub fn splices(
    sheet: &Sheet,
    column: Option<usize>,
    catalog: &Catalog,
    pairing: &Pairing,
    changes: &[Change],
) -> Result<Vec<Splice>> {
    if let Some(fault) = sheet.faults.first() {
        bail!("{}: {}; mend it first", fault.at, fault.message);
    }
    let delimiter = char::from(sheet.delimiter);
    let is_always_quoted = sheet.source.text[sheet.header.span()].starts_with('"');
    let cell = |text: &str| cell(text, delimiter, is_always_quoted);
    let (is_new, column) = (column.is_none(), column.unwrap_or(sheet.titles.len()));
    let set = |row: &Row, text: &str| match row.cells.get(column) {
        Some(span) => (span.clone(), cell(text)),
        None => {
            (row.span().end..row.span().end, delimiter.to_string().repeat(column + 1 - row.cells.len()) + &cell(text))
        }
    };
    let mut texts: FxHashMap<&str, &str> =
        changes.iter().map(|change| (&*change.slot.key, change.texts[0].as_str())).collect();
    // Of two rows with one key, the last counts.
    let keyed: Vec<_> = sheet.keyed_rows().collect();
    let by_row: FxHashMap<_, _> =
        keyed.iter().rev().filter_map(|(key, row)| Some((row.span().start, texts.remove(&**key)?))).collect();
    let mut splices: Vec<_> = is_new.then(|| set(&sheet.header, pairing.language)).into_iter().collect();
    splices.extend(
        sheet
            .rows
            .iter()
            .filter_map(|row| Some(set(row, by_row.get(&row.span().start).copied().or(is_new.then_some(""))?))),
    );

    let source_column = catalog.source.as_ref().and_then(|source| sheet.column(&source.language));
    let end = sheet.rows.last().unwrap_or(&sheet.header).span().end;
    for Change { slot, texts } in changes.iter().filter(|change| texts.contains_key(&*change.slot.key)) {
        let cells = (0..sheet.header.cells.len().max(column + 1)).map(|index| match index {
            _ if index == column => cell(&texts[0]),
            _ if index == sheet.key_column => cell(&slot.key),
            _ if Some(index) == source_column => cell(&slot.line.text),
            _ => cell(""),
        });
        splices.push((end..end, format!("\n{}", cells.collect::<Vec<_>>().join(&delimiter.to_string()))));
    }
    Ok(splices)
}

/// The file of a new language, where each has its own.
pub fn new_file(pairing: &Pairing, changes: &[Change]) -> Vec<Splice> {
    let rows = changes.iter().map(|change| [&*change.slot.key, &change.texts[0]]);
    let rows = [["keys", pairing.language]].into_iter().chain(rows);
    vec![(0..0, rows.map(|row| row.map(|text| cell(text, ',', false)).join(",") + "\n").collect())]
}
