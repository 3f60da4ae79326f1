//! Merges a translator's list into the language's files.

use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexMap;

use super::file::Task;
use super::{Piece, Todo, UNSURE, pieces};
use crate::diagnostics::Diagnostic;
use crate::translations::edit::{Change, Draft};
use crate::translations::game::Game;
use crate::translations::judge::breakages;
use crate::translations::lines::shown;
use crate::translations::pairing::{Pairing, Slot, Status};

#[derive(Default)]
pub struct Imported {
    pub lines: usize,
    /// The files that did not exist.
    pub created: Vec<PathBuf>,
    /// Why some were left out.
    pub faults: Vec<Diagnostic>,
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

impl Game {
    /// A task with no translation changes nothing. If a file cannot be read or edited, none is written.
    pub fn import(&self, todo: &Todo, language: &str) -> Result<Imported> {
        let (mut imported, drafts) = self.merge(todo, language)?;
        imported.created = drafts.iter().map(|draft| draft.path.clone()).filter(|path| !path.exists()).collect();
        drafts.iter().try_for_each(Draft::save).map(|()| imported)
    }

    pub(super) fn merge(&self, todo: &Todo, language: &str) -> Result<(Imported, Vec<Draft>)> {
        let mut imported = Imported::default();
        let mut tasks: IndexMap<&str, &Task> = IndexMap::new();
        for task in todo.lines.iter().filter(|task| !task.translation.is_empty() || task.source.is_empty()) {
            if tasks.entry(&task.id).or_insert(task).translation != task.translation {
                imported.faults.extend(refusal(task, "the list has another translation of it above"));
            }
        }
        let mut drafts = Vec::new();
        for book in &self.books {
            let draft = self.pair(book, &book.catalog.member(language), |pairing, document| {
                let mut changes = Vec::new();
                for slot in &pairing.slots {
                    let (status, mut is_changed) = (pairing.status(slot), false);
                    let text = |piece: Piece| {
                        let task = tasks.swap_remove(self.task_id(book, slot, &piece).as_str());
                        // A line that is empty in the source is translated by being there.
                        let task = task.filter(|task| {
                            !task.translation.is_empty() || piece.source.is_empty() && slot.entry.is_none()
                        });
                        match task.map(|task| (task, objection(task, &piece, pairing, slot, status))) {
                            Some((task, None)) => {
                                is_changed |= task.translation != piece.current
                                    || matches!(status, Status::Fuzzy | Status::Missing);
                                return task.translation.replace("\r\n", "\n");
                            }
                            Some((task, Some(cause))) => imported.faults.extend(refusal(task, &cause)),
                            None => {}
                        }
                        piece.current.to_owned()
                    };
                    let mut texts: Vec<_> = pieces(pairing, slot).map(text).collect();
                    let beyond_header = slot.entry.into_iter().flat_map(|entry| entry.texts()).skip(texts.len());
                    texts.extend(beyond_header.map(|(text, _)| text.to_owned()));
                    changes.extend(is_changed.then_some(Change { slot, texts }));
                }
                imported.lines += changes.len();
                Draft::new(&book.catalog, pairing, document, &changes)
            })?;
            match draft {
                Ok(draft) => drafts.extend(draft),
                Err(faults) => return Ok((Imported { faults, ..Imported::default() }, Vec::new())),
            }
        }
        let unknown = tasks.values().filter(|task| !task.translation.is_empty());
        imported.faults.extend(unknown.filter_map(|task| refusal(task, "the source has no such line")));
        Ok((imported, drafts))
    }
}
