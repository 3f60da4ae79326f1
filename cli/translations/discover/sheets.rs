//! Tells sheets of translations from a game's other CSV files, by their header.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::patterns::{self, Pattern};
use super::{Catalog, Found};
use crate::diagnostics::{Diagnostic, Source};
use crate::translations::formats::csv::Sheet;
use crate::translations::formats::{Document, Format, SheetEncoding};
use crate::translations::language::{self, SourceLanguage};

/// The language that a title names. Unity writes `French(fr)`.
fn language_of<'a>(title: &'a str, source: SourceLanguage) -> Option<&'a str> {
    let tag = title.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map(|(_, tag)| tag);
    tag.into_iter().chain([title]).find(|name| !name.starts_with(['_', '?']) && source.recognises(name))
}

/// The columns that hold languages.
fn languages<'a>(titles: &'a [String], source: SourceLanguage) -> Vec<(usize, &'a str)> {
    let named = titles.iter().enumerate().filter_map(|(column, title)| Some((column, language_of(title, source)?)));
    // Before the languages, these are row numbers, not Indonesian and Norwegian.
    let key_columns = if titles.len() > 2 && titles[1] == "Id" { 2 } else { 1 };
    let first = titles.iter().position(|title| !title.is_empty()).unwrap_or(0);
    let is_number = |name: &str| ["id", "no"].contains(&name.to_lowercase().as_str());
    named
        .filter(|&(column, name)| !(is_number(name) && (column < key_columns || column == first && titles.len() > 2)))
        .collect()
}

fn is_remark(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = ["comment", "note", "context", "desc", "type", "key", "id", "max", "char", "speaker", "status"];
    title.is_empty() || title.starts_with(['_', '?', '#']) || words.iter().any(|word| title.contains(word))
}

/// How many languages a row names, if it looks like the header of translations.
fn score(titles: &[String], source: SourceLanguage) -> usize {
    let languages = languages(titles, source);
    let strangers =
        titles.iter().skip(1).filter(|title| language_of(title, source).is_none() && !is_remark(title)).count();
    let has_source = source.find(languages.iter().map(|&(_, name)| name)).is_some();
    let is_header = match languages.len() {
        _ if titles.len() < 2 => false,
        1 if !has_source => strangers == 0 && is_remark(&titles[0]),
        count => count >= strangers || has_source && count > 1,
    };
    if is_header { languages.len() } else { 0 }
}

/// The header of a file that holds one language, which its name gives: `key,text`.
fn is_pair(titles: &[String]) -> bool {
    let texts = ["text", "value", "translation", "string"];
    matches!(titles, [key, text, ..] if is_remark(key) && texts.contains(&text.to_lowercase().as_str()))
}

fn open(file: &Arc<Source>, source: SourceLanguage, may_be_pair: bool) -> Option<Sheet> {
    Sheet::open(file, |titles| score(titles, source).max((may_be_pair && is_pair(titles)).into()))
}

pub fn column(sheet: &Sheet, language: &str) -> Option<usize> {
    let mut languages = languages(&sheet.titles, SourceLanguage(language)).into_iter();
    languages.find(|(_, name)| language::same_name(name, language)).map(|(column, _)| column)
}

/// One language's column. In a file that `is_for_one` language, that is the one after the keys.
pub fn document(file: &Arc<Source>, language: &str, is_for_one: bool) -> Result<Document, Diagnostic> {
    let refusal = || Diagnostic::error("csv-syntax", file.at(0..0), "no row names the keys and the languages");
    let sheet = open(file, SourceLanguage(language), is_for_one).ok_or_else(refusal)?;
    let column = column(&sheet, language).or(is_for_one.then_some(sheet.key_column + 1));
    Ok(Document::Column(Arc::new(sheet), column))
}

/// Adds the file's catalog if it is a sheet of languages. Returns whether it is instead one language's own file.
pub fn add(
    root: &Path,
    name: &str,
    path: &Path,
    source: SourceLanguage,
    encoding: SheetEncoding,
    found: &mut Found,
) -> Result<bool> {
    let names_language = !patterns::readings(name, source).is_empty();
    let file = match Format::Csv.read(path, encoding)? {
        Ok(file) => file,
        Err(fault) => {
            // A header is ASCII, so it can be judged even if the rest cannot be decoded.
            let legible = Source::new(path, fault.at.source.text.replace('\0', ""));
            let matters = fault.code != "bad-encoding" || open(&legible, source, names_language).is_some();
            found.faults.extend(matters.then_some(fault));
            return Ok(false);
        }
    };
    let Some(sheet) = open(&file, source, names_language) else {
        if ["lang", "local", "i18n", "transl"].iter().any(|hint| name.to_lowercase().contains(hint)) {
            found.notes.push(format!("{name} has no header that names languages, so it is not checked"));
        }
        return Ok(false);
    };
    found.faults.extend(sheet.faults.iter().cloned().chain(sheet.keyless_rows()));
    let languages = languages(&sheet.titles, source);
    if names_language && languages.len() <= 1 {
        return Ok(true);
    }
    let mut catalog = Catalog::new(root, Format::Csv, Pattern { before: name.to_owned(), after: String::new() });
    for &(column, language) in &languages {
        if catalog.members.iter().any(|member| language::same_name(&member.language, language)) {
            let at = file.at(sheet.header.cells[column].clone());
            found.faults.push(Diagnostic::error("csv-syntax", at, format!("two columns are called `{language}`")));
        } else {
            catalog.add(language, path, false);
        }
    }
    let strangers = sheet.titles.iter().skip(1);
    for title in strangers.filter(|title| language_of(title, source).is_none() && !is_remark(title)) {
        found.notes.push(format!("{name}: the column `{title}` names no language, so it is not checked"));
    }
    catalog.choose_source(source);
    catalog.sheet = Some(Arc::new(sheet));
    found.catalogs.push(catalog);
    Ok(false)
}
