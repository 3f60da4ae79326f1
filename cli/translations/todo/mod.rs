//! Hands a language's remaining work to a translator, and merges it back.

mod file;
mod import;

use std::path::Path;

use anyhow::{Result, bail};

use self::file::Task;
pub use self::file::{PO_MARK, Todo};
use super::book::Book;
use super::formats::CONTEXT;
use super::game::Game;
use super::judge::breakages;
use super::near::Orphans;
use super::pairing::{Pairing, Slot, Status};
use super::plural::Reach;
use crate::diagnostics::{Diagnostic, Location};

/// How many of the places that use a line are listed.
const PLACES: usize = 5;

/// The reason of a task that its translator marked as unfinished.
const UNSURE: &str = "unsure";

/// One text that a translator can write: a line, or one form of a PO plural.
pub struct Piece<'a> {
    pub form: usize,
    pub source: &'a str,
    pub current: &'a str,
}

pub fn pieces<'a>(pairing: &'a Pairing, slot: &'a Slot) -> impl Iterator<Item = Piece<'a>> {
    let count = if slot.line.plural.is_some() { pairing.gettext_forms.len().max(1) } else { 1 };
    (0..count).map(move |form| {
        let is_singular = pairing
            .gettext_forms
            .get(form)
            .is_some_and(|form| form.reach == Reach::Singular && form.examples.contains(&1));
        let source = slot.line.plural.as_ref().filter(|_| !is_singular).unwrap_or(&slot.line.text);
        let current = slot.entry.and_then(|entry| entry.texts().nth(form)).map_or("", |(text, _)| text);
        Piece { form, source, current }
    })
}

impl Game {
    /// What names a piece in a list: its key, after its catalog if there are several.
    fn task_id(&self, book: &Book, slot: &Slot, piece: &Piece) -> String {
        let catalog = if self.books.len() > 1 { format!("{}:", book.catalog.name()) } else { String::new() };
        let form = if slot.line.plural.is_some() { format!("[{}]", piece.form) } else { String::new() };
        [catalog, slot.key.replace(CONTEXT, "|"), form].concat()
    }

    /// The list of what `language` has yet to translate. The inner error is the faults of a file that cannot be read.
    pub fn todo(&self, language: &str) -> Result<Result<Todo, Vec<Diagnostic>>> {
        let mut tasks = Vec::new();
        for book in &self.books {
            let listed = self.pair(book, &book.catalog.member(language), |pairing, _| {
                let orphans = Orphans::of(pairing);
                let mut slots: Vec<_> = pairing.slots.iter().enumerate().collect();
                // A language's own plural forms stand with their family.
                slots.sort_by_key(|&(index, slot)| {
                    slot.form.map_or((index, None), |(family, form)| (family.other, Some(form)))
                });
                tasks.extend(slots.into_iter().flat_map(|(_, slot)| self.tasks(book, pairing, slot, &orphans)));
                Ok(())
            })?;
            if let Err(faults) = listed {
                return Ok(Err(faults));
            }
        }
        Ok(Ok(Todo::new(language.to_owned(), tasks)))
    }

    /// Saves a list, unless that would replace another kind of file, or work that has not been imported.
    pub fn save_todo(&self, todo: &Todo, path: &Path) -> Result<()> {
        file::format_of(path)?;
        let is_spent = |old: &Todo| {
            let merged = self.pick_one(Some(&old.language)).and_then(|language| self.merge(old, &language));
            old.lines.iter().all(|task| task.translation.is_empty()) && !old.language.is_empty()
                || merged.is_ok_and(|imported| imported.lines == 0 && imported.faults.is_empty())
        };
        if path.metadata().is_ok_and(|about| about.len() > 0)
            && !matches!(Todo::read(path, self.settings.encoding()?), Ok(Ok(old)) if is_spent(&old))
        {
            bail!("{} exists and may hold work; import it, remove it or name another file", path.display());
        }
        todo.save(path)
    }

    fn tasks(&self, book: &Book, pairing: &Pairing, slot: &Slot, orphans: &Orphans) -> Vec<Task> {
        let status = pairing.status(slot);
        let is_open = pairing.is_open(slot, status);
        let task = |piece: Piece| {
            let broken = breakages(pairing, slot, status, piece.form);
            let is_empty_form = slot.line.plural.is_some() && piece.current.is_empty();
            (is_open || is_empty_form || !broken.is_empty()).then(|| Task {
                id: self.task_id(book, slot, &piece),
                source: piece.source.to_owned(),
                current: piece.current.to_owned(),
                reason: if broken.is_empty() { reason(status) } else { "broken" }.to_owned(),
                hint: hint(pairing, slot, &piece, orphans, &broken),
                used: self.places(book, slot),
                ..Task::default()
            })
        };
        pieces(pairing, slot).filter_map(task).collect()
    }

    /// Where the game uses a line, or else where the source has it.
    fn places(&self, book: &Book, slot: &Slot) -> Vec<String> {
        let place = |at: &Location| format!("{}:{}", at.source.name(), at.line_and_column().0);
        let uses = book.aliases(&slot.key).into_iter().filter_map(|alias| self.uses.by_key.get(&*alias));
        let references = comments(slot, "#:").flat_map(str::split_whitespace).map(str::to_owned);
        let used: Vec<_> = uses.flat_map(|asked| &asked.places).map(place).chain(references).take(PLACES).collect();
        if used.is_empty() { vec![place(&slot.line.at)] } else { used }
    }
}

fn reason(status: Status) -> &'static str {
    match status {
        Status::Missing | Status::Done => "missing",
        Status::Empty => "empty",
        Status::Fuzzy => "fuzzy",
        Status::Copied => "copied",
        Status::Stale => "stale",
    }
}

fn hint(pairing: &Pairing, slot: &Slot, piece: &Piece, orphans: &Orphans, broken: &[String]) -> String {
    let form = if slot.line.plural.is_some() { pairing.gettext_forms.get(piece.form) } else { pairing.form(slot) };
    let near = piece.current.is_empty().then(|| orphans.nearest(&slot.key)).flatten();
    let mut hints = Vec::from_iter(form.map(|form| format!("for {}", form.counts())));
    hints.extend(near.map(|near| near.help()));
    hints.extend(broken.iter().map(|complaint| format!("the current translation {complaint}")));
    if pairing.status(slot) == Status::Copied {
        hints.push("if this is right as it is, copy it as the translation".to_owned());
    }
    hints.extend(comments(slot, "#.").map(|note| note.trim().to_owned()));
    hints.join("; ")
}

/// The PO comments of one kind above a slot's source line.
fn comments<'a>(slot: &'a Slot, mark: &'a str) -> impl Iterator<Item = &'a str> {
    slot.line.at.source.text[slot.line.comments.clone()].lines().filter_map(move |line| line.strip_prefix(mark))
}
