//! Merges a translator's list into the language's files.

use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::file::Task;
use super::{Piece, Todo, UNSURE, pieces};
use crate::diagnostics::{Diagnostic, Location};
use crate::translations::book::Book;
use crate::translations::edit::{Change, Draft};
use crate::translations::game::Game;
use crate::translations::judge::breakages;
use crate::translations::kept::Kept;
use crate::translations::lines::shown;
use crate::translations::pairing::{Pairing, Slot, Status};

/// A longer copy of the source is more likely a stand-in than a choice, until the translator confirms it.
const WORDS_KEPT_AT_ONCE: usize = 3;

#[derive(Default)]
pub struct Imported {
    pub lines: usize,
    /// How many of them stay as they are in the source, and the files that say so.
    pub kept: usize,
    pub kept_in: Vec<Kept>,
    /// The files that did not exist.
    pub created: Vec<PathBuf>,
    /// Why some were left out.
    pub faults: Vec<Diagnostic>,
    drafts: Vec<Draft>,
}

/// Spreadsheets and editors change the spaces in text that they only pass through.
fn same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

fn refusal(task: &Task, cause: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error("not-imported", task.at.clone()?, format!("{} is not imported: {cause}", shown(&task.id))))
}

/// Why a task's translation cannot take the piece's place.
fn objection(task: &Task, piece: &Piece, pairing: &Pairing, slot: &Slot, status: Status) -> Option<String> {
    let is_free = || {
        piece.current.is_empty() || status == Status::Copied || !breakages(pairing, slot, status, piece.form).is_empty()
    };
    if task.reason == UNSURE {
        Some("it is marked fuzzy".to_owned())
    } else if !same_words(piece.current, &task.current) && piece.current != task.translation && !is_free() {
        Some(format!("it has since been translated as {}", shown(piece.current)))
    } else if !task.source.is_empty() && !same_words(piece.source, &task.source) {
        Some(format!("its source has since become {}", shown(piece.source)))
    } else {
        None
    }
}

/// Whether the task's translation is a copy of the source that its translator means.
fn is_kept(task: &Task, pairing: &Pairing, slot: &Slot, status: Status) -> bool {
    let is_confirmed = status == Status::Copied && same_words(&task.current, &task.translation);
    slot.line.plural.is_none()
        && task.text() == slot.line.text
        && pairing.wants_translating(slot)
        && (is_confirmed || pairing.lines.rules.words(&slot.line.text) <= WORDS_KEPT_AT_ONCE)
}

/// A list on its way into one language.
struct Merge<'a> {
    game: &'a Game,
    /// Those that no line has taken yet, by id.
    tasks: IndexMap<&'a str, &'a Task>,
    /// The kept lines of the book in hand.
    kept: Vec<String>,
    imported: Imported,
}

impl Game {
    /// A task with no translation changes nothing. If a file cannot be read or edited, none is written.
    pub fn import(&self, todo: &Todo, language: &str) -> Result<Imported> {
        let imported = self.merge(todo, language)?;
        imported.drafts.iter().try_for_each(Draft::save)?;
        imported.kept_in.iter().try_for_each(Kept::save)?;
        Ok(imported)
    }

    /// After an import, shows the row of the list that each faulty translation came from.
    pub fn trace_to(&self, todo: &Todo, language: &str, faults: &mut [Diagnostic]) -> Result<()> {
        if faults.is_empty() {
            return Ok(());
        }
        let tasks: FxHashMap<_, _> = todo.lines.iter().rev().map(|task| (task.id.as_str(), task)).collect();
        let start = |at: &Location| (at.source.path.clone(), at.span.start);
        let mut rows = FxHashMap::default();
        for book in &self.books {
            _ = self.pair(book, &book.catalog.member(language), |pairing, _| {
                let written = pairing.slots.iter().flat_map(|slot| self.written(&tasks, book, pairing, slot));
                rows.extend(written.map(|(at, row)| (start(&at), row)));
                Ok(())
            })?;
        }
        for fault in faults {
            let row = rows.get(&start(&fault.at));
            fault.related.extend(row.map(|row| (row.clone(), "mend it here, and import the list again".to_owned())));
        }
        Ok(())
    }

    /// The place of each of a slot's texts that is as its task has it, with the place of that task.
    fn written<'a>(
        &self,
        tasks: &FxHashMap<&str, &Task>,
        book: &Book,
        pairing: &'a Pairing<'a>,
        slot: &'a Slot<'a>,
    ) -> impl Iterator<Item = (Location, Location)> {
        let texts = slot.entry.iter().flat_map(|entry| entry.texts());
        pieces(pairing, slot).zip(texts).filter_map(move |(piece, (text, span))| {
            let task = tasks.get(self.task_id(book, slot, &piece).as_str()).filter(|task| task.text() == text)?;
            Some((pairing.table.at(span), task.at.clone()?))
        })
    }

    /// What an import would do.
    pub(super) fn merge(&self, todo: &Todo, language: &str) -> Result<Imported> {
        let mut merge = Merge::new(self, todo);
        for book in &self.books {
            if let Err(faults) = merge.add(book, language)? {
                return Ok(Imported { faults, ..Imported::default() });
            }
        }
        let unknown = merge.tasks.values().filter(|task| !task.translation.is_empty());
        merge.imported.faults.extend(unknown.filter_map(|task| refusal(task, "the source has no such line")));
        Ok(merge.imported)
    }
}

impl<'a> Merge<'a> {
    fn new(game: &'a Game, todo: &'a Todo) -> Self {
        let mut merge = Self { game, tasks: IndexMap::new(), kept: Vec::new(), imported: Imported::default() };
        for task in todo.lines.iter().filter(|task| !task.translation.is_empty() || task.source.is_empty()) {
            if merge.tasks.entry(&task.id).or_insert(task).translation != task.translation {
                merge.imported.faults.extend(refusal(task, "the list has another translation of it above"));
            }
        }
        merge
    }

    /// Drafts the book's file of this language. The inner error is its faults, if it cannot be read.
    fn add(&mut self, book: &Book, language: &str) -> Result<Result<(), Vec<Diagnostic>>> {
        let draft = self.game.pair(book, &book.catalog.member(language), |pairing, document| {
            let changes: Vec<_> = pairing.slots.iter().filter_map(|slot| self.change(book, pairing, slot)).collect();
            self.imported.lines += changes.len();
            Draft::new(&book.catalog, pairing, document, &changes)
        })?;
        let Imported { kept, kept_in, created, drafts, .. } = &mut self.imported;
        if !self.kept.is_empty() {
            *kept += self.kept.len();
            // The books of one folder share a file.
            let earlier = kept_in.iter().position(|file| file.path == book.kept.path);
            let mut file = earlier.map_or_else(|| book.kept.clone(), |index| kept_in.remove(index));
            file.add(language, std::mem::take(&mut self.kept));
            kept_in.push(file);
        }
        Ok(draft.map(|draft| {
            created.extend(draft.iter().map(|draft| draft.path.clone()).filter(|path| !path.exists()));
            drafts.extend(draft);
        }))
    }

    fn change<'s>(&mut self, book: &Book, pairing: &'s Pairing, slot: &'s Slot<'s>) -> Option<Change<'s>> {
        let (status, mut is_changed, mut texts) = (pairing.status(slot), false, Vec::new());
        for piece in pieces(pairing, slot) {
            let Some(task) = self.accept(book, &piece, pairing, slot, status) else {
                texts.push(piece.current.to_owned());
                continue;
            };
            let is_kept = is_kept(task, pairing, slot, status);
            self.kept.extend(is_kept.then(|| task.text()));
            is_changed |= is_kept || task.text() != piece.current || matches!(status, Status::Fuzzy | Status::Missing);
            texts.push(task.text());
        }
        let beyond_header = slot.entry.into_iter().flat_map(|entry| entry.texts()).skip(texts.len());
        texts.extend(beyond_header.map(|(text, _)| text.to_owned()));
        is_changed.then_some(Change { slot, texts })
    }

    /// The task that translates a piece, unless there is none or it is refused.
    fn accept(
        &mut self,
        book: &Book,
        piece: &Piece,
        pairing: &Pairing,
        slot: &Slot,
        status: Status,
    ) -> Option<&'a Task> {
        let task = self.tasks.swap_remove(self.game.task_id(book, slot, piece).as_str());
        // A line that is empty in the source is translated by being there.
        let task =
            task.filter(|task| !task.translation.is_empty() || piece.source.is_empty() && slot.entry.is_none())?;
        let Some(cause) = objection(task, piece, pairing, slot, status) else { return Some(task) };
        self.imported.faults.extend(refusal(task, &cause));
        None
    }
}
