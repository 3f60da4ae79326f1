//! A catalog with its source lines, wherever they come from.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::discover::{Catalog, Member};
use super::formats::{Document, Format, State, Table, split_context};
use super::kept::Kept;
use super::lines::{Line, Lines};
use super::pairing::Pairing;
use super::uses::Uses;
use crate::diagnostics::Diagnostic;

pub struct Book {
    pub catalog: Catalog,
    pub lines: Lines<'static>,
    /// Whether a readable source file gave the lines.
    pub has_source: bool,
    /// The keys whose source text differs from the older copy's.
    pub changed: FxHashSet<String>,
    pub kept: Kept,
}

impl Book {
    /// `needs_all` asks for the lines even of PO files without a template, which can each be checked alone.
    pub fn open(catalog: Catalog, needs_all: bool, faults: &mut Vec<Diagnostic>) -> Result<Self> {
        let is_gettext = catalog.format == Format::Po;
        let mut lines = None;
        if let Some(source) = &catalog.source {
            let mut found = Vec::new();
            let read = with_table(catalog.open(source)?, |table| {
                found.extend(table.faults.iter().cloned());
                Lines::of_source(table, is_gettext, &mut found)
            });
            faults.extend(found);
            lines = read.map_err(|found| faults.extend(found)).ok();
        }
        let has_source = lines.is_some();
        let mut lines = match lines {
            Some(lines) => lines,
            None if is_gettext && !needs_all => Lines::default(),
            None => union(&catalog)?,
        };
        if catalog.source.is_some() && !has_source && !is_gettext {
            lines.by_key.values_mut().for_each(|line| line.has_text = false);
        }
        Ok(Self { kept: Kept::read(&catalog.folder())?, catalog, lines, has_source, changed: FxHashSet::default() })
    }

    /// Whether a PO file must stand in for its own template. A file of the source language that only respells a few
    /// lines is no template.
    pub fn is_self_described(&self, table: &Table) -> bool {
        let lists_lines = || {
            let is_template = self.catalog.source.as_ref().is_some_and(Member::is_template);
            is_template
                || self.lines.by_key.len() * 2
                    >= table.entries.iter().filter(|entry| entry.state != State::Obsolete).count()
        };
        self.catalog.format == Format::Po && !table.entries.is_empty() && !(self.has_source && lists_lines())
    }

    /// The names by which code may ask for the line at `key`: with no context, no plural suffix, or a namespace.
    pub fn aliases<'k>(&self, key: &'k str) -> Vec<Cow<'k, str>> {
        let key = split_context(key).1;
        let suffixes = ["zero", "one", "two", "few", "many", "other", "plural", "0"];
        let family = key.rsplit_once(['_', '.']).filter(|(_, suffix)| suffixes.contains(suffix));
        let names = [key].into_iter().chain(family.map(|(name, _)| name.trim_end_matches("_ordinal")));
        let in_namespace = |name| self.catalog.namespace().map(|space| format!("{space}:{name}").into());
        names.flat_map(|name| [Cow::Borrowed(name)].into_iter().chain(in_namespace(name))).collect()
    }

    /// Marks the uses that ask for one of these lines. With no source file, the uses also say which keys are lines.
    pub fn match_uses(&mut self, uses: &Uses, is_known: &mut [bool]) {
        let mut lines = std::mem::take(&mut self.lines.by_key);
        lines.retain(|key, line| {
            let asked: Vec<_> = self.aliases(key).iter().filter_map(|name| uses.by_key.get_index_of(&**name)).collect();
            asked.iter().for_each(|&index| is_known[index] = true);
            if self.catalog.source.is_some() {
                return true;
            }
            line.is_certain = !asked.is_empty();
            let by_name = uses.by_key.get(&**key).filter(|asked| asked.text.is_some() || line.comments.is_empty());
            if let Some(asked) = by_name {
                *line = Line { plural: line.plural.take(), ..asked.line(key) };
            }
            // The other keys are lines only if the game may ask for more than is known.
            line.is_certain || !uses.is_complete || self.catalog.format == Format::Po
        });
        self.lines.by_key = lines;
    }

    /// Notes which lines differ in the older source file at `path`.
    pub fn compare_with(&mut self, path: &Path) -> Result<Result<(), Vec<Diagnostic>>> {
        let Some(source) = &self.catalog.source else { return Ok(Ok(())) };
        let changed = with_table(self.catalog.open_at(path, &source.language)?, |table| {
            let old = Lines::of_source(table, self.catalog.format == Format::Po, &mut Vec::new());
            let differs = |(key, then): &(Cow<str>, Line)| {
                self.lines.by_key.get(&**key).is_some_and(|now| (&now.text, &now.plural) != (&then.text, &then.plural))
            };
            old.by_key.into_iter().filter(differs).map(|(key, _)| key.into_owned()).collect()
        });
        Ok(changed.map(|changed| self.changed = changed))
    }

    /// Marks the translations of changed lines, except those that the older copy at `since` shows to be newer.
    pub fn mark_stale(&self, since: &Path, member: &Member, pairing: &mut Pairing) -> Result<()> {
        let path = if self.catalog.sheet().is_some() && since.is_file() {
            since.to_owned()
        } else {
            self.catalog.path_in(since, member)
        };
        let texts = |table: &Table| -> FxHashMap<String, String> {
            table.entries.iter().map(|entry| (entry.key.to_string(), entry.text.to_string())).collect()
        };
        let old = path.is_file().then(|| self.catalog.open_at(&path, &member.language)).transpose()?;
        let old = old.and_then(|document| with_table(document, texts).ok());
        for slot in &mut pairing.slots {
            let source_key = slot
                .form
                .filter(|_| !slot.is_in_source)
                .and_then(|(family, _)| self.lines.by_key.get_index(family.other));
            let is_as_before = |old: &FxHashMap<String, String>| {
                old.get(&*slot.key).map(String::as_str) == slot.entry.map(|entry| &*entry.text)
            };
            slot.is_stale = self.changed.contains(source_key.map_or(&*slot.key, |(key, _)| key))
                && old.as_ref().is_none_or(is_as_before);
        }
        Ok(())
    }
}

/// What `read` makes of a document's table, or why there is none.
pub fn with_table<T>(
    document: Result<Document, Diagnostic>,
    read: impl FnOnce(&Table) -> T,
) -> Result<T, Vec<Diagnostic>> {
    Ok(read(&document.map_err(|fault| vec![fault])?.parse()?))
}

/// Every key that any language has. A broken file's fault is reported when that language is checked.
fn union(catalog: &Catalog) -> Result<Lines<'static>> {
    let members: Vec<_> = catalog.members.iter().filter(|member| !member.is_doubtful).collect();
    let (mut lines, mut holders, mut files) = (Lines::default(), Vec::new(), 0);
    // A few files at a time, so that memory does not grow with the number of languages.
    for members in members.chunks(rayon::current_num_threads()) {
        let documents: Vec<_> = members.par_iter().map(|member| catalog.open(member)).collect::<Result<_>>()?;
        let tables: Vec<_> = documents.par_iter().flatten().filter_map(|document| document.parse().ok()).collect();
        for table in &tables {
            files += 1;
            for entry in table.entries.iter().filter(|entry| entry.state != State::Obsolete) {
                let index = lines.by_key.get_index_of(&*entry.key).unwrap_or_else(|| {
                    holders.push(0);
                    lines.by_key.insert_full(entry.key.to_string().into(), Line::behind(entry, table).into_owned()).0
                });
                holders[index] += 1;
            }
        }
    }
    lines.by_key.values_mut().zip(holders).for_each(|(line, holders)| line.is_certain = holders >= files);
    Ok(lines)
}
