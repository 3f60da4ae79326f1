//! Checks every language, each file on its own thread, and adds the results up.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::book::Book;
use super::coverage::{Counts, FileCoverage, Report, percentage};
use super::discover::Member;
use super::fonts::Fonts;
use super::formats::{Format, State};
use super::game::Game;
use super::judge::judge;
use super::language;
use super::pairing::Pairing;
use crate::diagnostics::{self, Diagnostic, Severity, Source};

impl Game {
    /// Checks the languages that `wanted` names, or all if it is empty.
    pub fn survey(&self, wanted: &[String]) -> Result<Report> {
        let fonts = Fonts::load(&self.settings)?;
        for (name, minimum) in &self.settings.min_coverage {
            ensure!((0.0..=100.0).contains(minimum), "the minimum coverage of `{name}` is not between 0 and 100");
        }
        let picked = wanted.iter().map(|name| self.pick(name)).collect::<Result<Vec<_>>>()?.concat();
        let files = self.books.iter().flat_map(|book| book.catalog.members.iter().map(move |member| (book, member)));
        let files: Vec<_> =
            files.filter(|(_, member)| picked.is_empty() || picked.contains(&member.language.as_str())).collect();
        let results: Vec<_> = files
            .par_iter()
            .with_max_len(1)
            .map(|(book, member)| self.survey_file(book, member, &fonts))
            .collect::<Result<_>>()?;

        let mut report = Report { diagnostics: self.faults.clone(), notes: self.notes.clone(), ..Report::default() };
        for ((_, member), (file, faults)) in files.into_iter().zip(results) {
            report.diagnostics.extend(faults);
            let language = report.languages.entry(member.language.clone()).or_default();
            language.counts += file.counts;
            language.files.push(file);
        }
        if wanted.is_empty() {
            report.diagnostics.extend(
                self.books.iter().flat_map(|book| self.set_source(book, &fonts)).chain(self.absent_languages()),
            );
        }
        for (name, language) in &mut report.languages {
            (language.coverage, language.minimum) = (language.counts.coverage(), self.settings.minimum(name));
            if let Some(minimum) = language.minimum.filter(|&minimum| language.coverage < minimum - 1e-9) {
                let message = format!(
                    "{name} is {} translated, below its minimum of {}",
                    percentage(language.coverage),
                    percentage(minimum)
                );
                let at = Source::new(&language.files[0].file, String::new()).at(0..0);
                report.diagnostics.push(Diagnostic::error("low-coverage", at, message));
            }
        }
        diagnostics::sort(&mut report.diagnostics);
        Ok(report)
    }

    fn survey_file(&self, book: &Book, member: &Member, fonts: &Fonts) -> Result<(FileCoverage, Vec<Diagnostic>)> {
        let gaps = if self.settings.minimum(&member.language).is_some() { Severity::Warning } else { Severity::Error };
        let judged = self.pair(book, member, |pairing, _| {
            let (counts, mut faults) = judge(pairing, gaps);
            faults.extend(set_translation(pairing, fonts));
            // An empty namespace is common in JSON. Elsewhere it is an export that failed.
            let may_be_empty = match book.catalog.format {
                Format::Json => true,
                Format::Po => book.has_source,
                Format::Csv => false,
            };
            if counts.total + counts.unused == 0 && !may_be_empty {
                let message = format!("{} has no lines in this file", member.language);
                faults.push(Diagnostic::error("missing-line", member.start(), message));
            }
            Ok((counts, faults))
        })?;
        let file = |readable, counts| FileCoverage { file: member.start().source.name(), readable, counts };
        Ok(match judged {
            Ok((counts, faults)) => (file(true, counts), faults),
            Err(faults) => {
                let total = book.lines.by_key.len();
                let words_left = book.lines.by_key.values().map(|line| book.lines.rules.words(&line.text)).sum();
                // A file that cannot be read is never complete, even if nothing else says how many lines it has.
                let needed = total.max(1);
                (file(false, Counts { total, missing: total, needed, words_left, ..Counts::default() }), faults)
            }
        })
    }

    /// The source lines are drawn in the fonts too.
    fn set_source(&self, book: &Book, fonts: &Fonts) -> Vec<Diagnostic> {
        let Some(mut typesetter) = fonts.typesetter(self.settings.source().0, &book.lines.rules) else {
            return Vec::new();
        };
        for (key, line) in book.lines.by_key.iter().filter(|(_, line)| line.has_text) {
            [&line.text].into_iter().chain(&line.plural).for_each(|text| typesetter.set(key, text, || line.at.clone()));
        }
        typesetter.faults
    }

    /// A minimum for a language that has no file would otherwise pass.
    fn absent_languages(&self) -> impl Iterator<Item = Diagnostic> {
        let languages = self.languages();
        let is_absent = move |name: &str| name != "*" && language::pick(name, languages.iter().copied()).is_empty();
        let minimums = self.settings.min_coverage.iter();
        minimums.filter(move |&(name, &minimum)| minimum > 0.0 && is_absent(name)).map(|(name, _)| {
            let at = Source::new(&self.path, String::new()).at(0..0);
            Diagnostic::error("low-coverage", at, format!("{name} has a minimum coverage but no translation"))
        })
    }
}

fn set_translation(pairing: &Pairing, fonts: &Fonts) -> Vec<Diagnostic> {
    let Some(mut typesetter) = fonts.typesetter(pairing.language, &pairing.lines.rules) else { return Vec::new() };
    for entry in pairing.slots.iter().filter_map(|slot| slot.entry).filter(|entry| entry.state == State::Live) {
        entry.texts().for_each(|(text, span)| typesetter.set(&entry.key, text, || pairing.table.at(span)));
    }
    typesetter.faults
}
