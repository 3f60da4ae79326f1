//! Everything that is known of a game's text before its languages are read.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tiltyard_sim::fault::did_you_mean;

use super::book::Book;
use super::discover::{Catalog, Found, Member};
use super::formats::{Document, Format};
use super::job::Job;
use super::language;
use super::lines::{Lines, shown};
use super::pairing::{Copies, Pairing};
use super::settings::Settings;
use super::syntax::listed;
use super::uses::Uses;
use crate::diagnostics::{Diagnostic, Severity};

/// How many unknown ids get a search for what was meant, since each search reads every key.
const SUGGESTIONS: usize = 100;

pub struct Game {
    pub books: Vec<Book>,
    pub settings: Settings,
    pub uses: Uses,
    /// The faults that belong to no one language.
    pub faults: Vec<Diagnostic>,
    pub notes: Vec<String>,
    pub path: PathBuf,
    /// The settings' `keep`, for looking up.
    keep: FxHashSet<String>,
}

impl Game {
    pub fn open(job: Job) -> Result<Self> {
        let (found, uses) = rayon::join(|| job.discover(), || Uses::gather(&job));
        let (Found { mut catalogs, mut faults, mut notes }, mut uses) = (found?, uses?);
        if catalogs.is_empty() && faults.is_empty() {
            let hint = "they are JSON, PO or CSV, with the language in the name of a file, a folder or a column";
            let has_lines = job.project.is_some() || job.may_start && !uses.by_key.is_empty();
            ensure!(has_lines, "{} holds no translations: {hint}", job.path.display());
            catalogs.push(Catalog::first(&job.path));
        }
        faults.append(&mut uses.faults);
        notes.append(&mut uses.notes);
        let needs_all = job.may_start || !uses.by_key.is_empty();
        let opened = catalogs.into_par_iter().map(|catalog| {
            let mut faults = Vec::new();
            Ok((Book::open(catalog, needs_all, &mut faults)?, faults))
        });
        let (books, source_faults): (Vec<_>, Vec<_>) = opened.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        faults.extend(source_faults.into_iter().flatten());
        let keep = job.settings.keep.iter().cloned().collect();
        let mut game = Self { books, settings: job.settings, uses, faults, notes, path: job.path, keep };
        game.drop_strangers()?;
        game.add_uses();
        game.books.par_iter_mut().for_each(|book| book.lines.settle(game.settings.placeholders.as_deref()));
        game.check_source()?;
        game.read_older_source()?;
        Ok(game)
    }

    /// Keeps a file that is not named after a language only if most of its keys are the source's.
    fn drop_strangers(&mut self) -> Result<()> {
        for index in 0..self.books.len() {
            let (book, mut strangers) = (&self.books[index], Vec::new());
            for member in book.catalog.members.iter().filter(|member| member.is_doubtful) {
                let fits =
                    self.pair(book, member, |pairing, _| Ok(pairing.orphans.len() * 2 < pairing.table.entries.len()))?;
                if !fits.unwrap_or(false) {
                    let name = member.start().source.name();
                    self.notes.push(format!(
                        "{name} has neither a language's name nor the source's keys, so it is not checked"
                    ));
                    strangers.push(member.path.clone());
                }
            }
            self.books[index].catalog.members.retain(|member| !strangers.contains(&member.path));
        }
        Ok(())
    }

    /// Makes the lines that the game asks for part of the source.
    fn add_uses(&mut self) {
        let Self { books, uses, .. } = self;
        if uses.by_key.is_empty() {
            return;
        }
        let mut is_known = vec![false; uses.by_key.len()];
        books.iter_mut().for_each(|book| book.match_uses(uses, &mut is_known));
        let Some(main) = books.iter_mut().rev().max_by_key(|book| book.lines.by_key.len()) else { return };
        let takes_lines = !main.has_source || main.lines.are_keyed_by_text();
        let unknown = uses.by_key.iter().zip(is_known).filter(|(_, is_known)| !is_known);
        for (count, ((key, asked), _)) in unknown.enumerate() {
            if let Some(source) = main.catalog.source.as_ref().filter(|_| main.has_source && asked.text.is_none()) {
                let keys = main.lines.by_key.keys().map(|key| &**key);
                let help = (count < SUGGESTIONS && !takes_lines).then(|| did_you_mean(key, keys)).flatten();
                let name = if source.is_template() { "the template" } else { &source.language };
                let message = format!("{name} lacks {}", shown(key));
                self.faults.push(Diagnostic::error("missing-line", asked.places[0].clone(), message).help(help));
            }
            if takes_lines || asked.text.is_some() {
                main.lines.by_key.insert(key.clone().into(), asked.line(key));
            }
        }
    }

    /// Ids are no source text, so without a source file there is little to check them against.
    fn check_source(&mut self) -> Result<()> {
        let is_idle = |book: &&Book| book.catalog.source.is_none() && !book.lines.are_keyed_by_text();
        let source = self.settings.source().0;
        if self.settings.source.is_some() && self.books.iter().all(|book| book.catalog.source.is_none()) {
            let is_fine = language::code(source).is_some() && !self.books.iter().any(|book| is_idle(&book));
            ensure!(is_fine, "there is no source language `{source}` among {}", listed(self.languages()));
        }
        self.notes.extend(self.books.iter().filter(is_idle).map(|book| {
            format!(
                "{} has no `{source}`, so its placeholders are not checked; name its source with --source",
                book.catalog.name()
            )
        }));
        Ok(())
    }

    fn read_older_source(&mut self) -> Result<()> {
        let Some(since) = &self.settings.since else { return Ok(()) };
        let is_namesake = |book: &Book| {
            book.catalog.source.as_ref().is_some_and(|source| source.path.file_name() == since.file_name())
        };
        let has_namesake = self.books.iter().any(is_namesake);
        let mut is_used = false;
        for book in &mut self.books {
            let Some(source) = &book.catalog.source else { continue };
            let fits = since.is_file()
                && (is_namesake(book) || !has_namesake)
                && Format::of(since).is_none_or(|format| format == book.catalog.format);
            let path = if fits { since.clone() } else { book.catalog.path_in(since, source) };
            if path.is_file() {
                is_used = true;
                self.faults.extend(book.compare_with(&path)?.err().into_iter().flatten());
            }
        }
        ensure!(is_used, "{} is no older copy of a source file, or of {}", since.display(), self.path.display());
        Ok(())
    }

    /// The faults of source files, if any leaves the lines in doubt.
    pub fn readable(&self) -> Result<(), Vec<Diagnostic>> {
        let errors =
            self.faults.iter().filter(|fault| fault.severity == Severity::Error && fault.code != "missing-line");
        Some(errors.cloned().collect::<Vec<_>>()).filter(|errors| !errors.is_empty()).map_or(Ok(()), Err)
    }

    /// The names of the translations, in order.
    pub fn languages(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.books.iter().flat_map(|book| &book.catalog.members).map(|member| member.language.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The language of each file, the source's included.
    fn all_names(&self) -> impl Iterator<Item = &str> {
        self.books.iter().flat_map(|book| book.catalog.all_members()).map(|member| member.language.as_str())
    }

    /// The languages that the user's `wanted` stands for.
    pub fn pick(&self, wanted: &str) -> Result<Vec<&str>> {
        let languages = self.languages();
        let picked = language::pick(wanted, languages.iter().copied());
        ensure!(!picked.is_empty(), "there is no translation into `{wanted}`; there are {}", listed(&languages));
        Ok(picked)
    }

    /// The one language that `wanted` stands for, which may be new.
    pub fn pick_one(&self, wanted: Option<&str>) -> Result<String> {
        let (wanted, languages) = (wanted.map(str::trim), self.languages());
        let picked = wanted.map_or(languages.clone(), |wanted| language::pick(wanted, languages.iter().copied()));
        let is_source = |name| {
            self.books
                .iter()
                .flat_map(|book| &book.catalog.source)
                .any(|source| language::stands_for(name, &source.language))
        };
        match (&picked[..], wanted) {
            (_, Some(name)) if is_source(name) || language::same_name(name, self.settings.source().0) => {
                bail!("`{name}` is the source language")
            }
            ([only], _) => Ok((*only).to_owned()),
            ([], Some(new)) if language::code(new).is_none() => {
                bail!("`{new}` is no language; use a tag such as `de` or `pt-BR`")
            }
            // A file's name is exact on Linux, so `DE` is `de` unless the game's other languages have capitals too.
            ([], Some(new)) if self.all_names().any(|name| name.starts_with(char::is_uppercase)) => Ok(new.to_owned()),
            ([], Some(new)) => Ok(language::with_small_code(new)),
            ([], None) => bail!("name a language with --lang"),
            _ => bail!("name one of {} with --lang", listed(picked)),
        }
    }

    /// Whether `name` clearly stands for another language than this one.
    pub fn differs(&self, name: &str, language: &str) -> bool {
        let is_other = |picked: String| picked != language && language::tag_for(&picked) != Some(language);
        self.pick_one(Some(name)).is_ok_and(is_other)
    }

    /// As [`Self::pick_one`], for a name that the user typed. A new language's files take that name, and a game looks
    /// for `fr.json` and not `French.json`, unless its other languages are named so too.
    pub fn pick_or_start(&self, wanted: Option<&str>) -> Result<String> {
        let name = self.pick_one(wanted)?;
        match language::tag_for(&name) {
            Some(tag) if self.all_names().all(|other| language::tag_for(other).is_none()) => {
                bail!("a new language needs its code, not `{name}`; did you mean --lang {tag}?")
            }
            _ => Ok(name),
        }
    }

    /// Reads one language's file and lays it beside its source, for what `read` makes of the two.
    /// The inner error is the file's faults, if it cannot be read.
    pub fn pair<T>(
        &self,
        book: &Book,
        member: &Member,
        read: impl FnOnce(&Pairing, &Document) -> Result<T>,
    ) -> Result<Result<T, Vec<Diagnostic>>> {
        let document = match book.catalog.open(member)? {
            Ok(document) => document,
            Err(fault) => return Ok(Err(vec![fault])),
        };
        let paired = document.parse().map(|ref table| {
            let own = book.is_self_described(table).then(|| {
                let mut own = Lines::of_keys(table);
                let asked = book.lines.by_key.iter().filter(|(key, _)| self.uses.by_key.contains_key(&***key));
                asked.for_each(|(key, line)| _ = own.by_key.entry(key.clone()).or_insert_with(|| line.clone()));
                own.settle(self.settings.placeholders.as_deref());
                own
            });
            let mut pairing = Pairing::new(&member.language, own.as_ref().unwrap_or(&book.lines), table);
            let source = book.catalog.source.as_ref().and_then(|source| language::code(&source.language));
            let is_variant = language::code(&member.language)
                .is_some_and(|code| Some(code) == source.or(language::code(self.settings.source().0)));
            if !is_variant {
                pairing.copies = Copies::Only { named: &self.keep, kept: book.kept.of(&member.language) };
            }
            if let Some(since) = self.settings.since.as_ref().filter(|_| !book.changed.is_empty()) {
                book.mark_stale(since, member, &mut pairing)?;
            }
            read(&pairing, &document)
        });
        paired.map_or_else(|faults| Ok(Err(faults)), |read| read.map(Ok))
    }
}
