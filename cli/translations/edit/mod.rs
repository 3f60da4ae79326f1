//! Writes translations into a language's files by splicing their text, so that all else stays as it was.

mod csv;
mod json;
pub mod po;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashMap;

use super::book::with_table;
use super::discover::Catalog;
use super::formats::{self, Document, Entry, Format, State};
use super::lines::shown;
use super::pairing::{Pairing, Slot};
use crate::diagnostics::Source;
use crate::files;

/// A new translation: one text, or each form of a PO plural.
pub struct Change<'a> {
    pub slot: &'a Slot<'a>,
    pub texts: Vec<String>,
}

type Splice = (Range<usize>, String);

/// A file's new content. All drafts are made before any is saved, so that a refusal changes nothing.
pub struct Draft {
    pub path: PathBuf,
    bytes: Vec<u8>,
}

impl Draft {
    /// `None` if there is nothing to change.
    pub fn new(catalog: &Catalog, pairing: &Pairing, document: &Document, changes: &[Change]) -> Result<Option<Self>> {
        if changes.is_empty() {
            return Ok(None);
        }
        let old = pairing.table.source;
        let splices = match (catalog.format, document) {
            (Format::Json, _) => json::splices(pairing, changes),
            (Format::Po, _) => po::splices(pairing, changes),
            (Format::Csv, Document::Column(sheet, column)) => csv::splices(sheet, *column, catalog, pairing, changes)?,
            (Format::Csv, _) => csv::new_file(pairing, changes),
        };
        let new = Source::new(&old.path, spliced(&old.text, splices));
        let reread = catalog.document(new.clone(), pairing.language);
        with_table(reread, |table| verify(pairing, changes, &table.entries))
            .unwrap_or_else(|faults| Err(anyhow!("{}", faults[0].message)))
            .with_context(|| format!("{} is left alone, as its layout cannot take the new lines", old.name()))?;
        let bytes = files::encode_like(&old.path, &new.text, encoding_of(&old.path, catalog)?)?;
        Ok(Some(Self { path: old.path.clone(), bytes }))
    }

    pub fn save(&self) -> Result<()> {
        files::write_atomically(&self.path, |out| out.write_all(&self.bytes))
    }
}

fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    let ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n");
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for (span, new) in splices {
        result.extend([&text[at..span.start], &new.replace('\n', ending)]);
        at = span.end;
    }
    result + &text[at..]
}

/// The new file must give every change, and every other translation as it was.
fn verify(pairing: &Pairing, changes: &[Change], new: &[Entry]) -> Result<()> {
    fn texts<'a>(entries: &'a [Entry]) -> FxHashMap<&'a str, Vec<&'a str>> {
        let live = entries.iter().filter(|entry| entry.state != State::Obsolete);
        live.map(|entry| (&*entry.key, entry.texts().map(|(text, _)| text).collect())).collect()
    }
    let (mut wanted, found) = (texts(&pairing.table.entries), texts(new));
    wanted.extend(changes.iter().map(|change| (&*change.slot.key, change.texts.iter().map(String::as_str).collect())));
    match wanted.iter().filter(|&(key, texts)| found.get(key) != Some(texts)).map(|(key, _)| key).min() {
        Some(key) => bail!("{} would not be read back", shown(key)),
        None => Ok(()),
    }
}

/// The encoding that a file has now, unless it has a byte-order mark.
fn encoding_of(path: &Path, catalog: &Catalog) -> Result<&'static Encoding> {
    Ok(match catalog.format {
        Format::Po if path.exists() => formats::po::charset(&formats::po::head(path)?),
        Format::Csv => catalog.encoding.unwrap_or(UTF_8),
        Format::Po | Format::Json => UTF_8,
    })
}
