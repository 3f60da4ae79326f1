//! The page of `translations`: each language's coverage, and its faults.

use super::{faults, label};
use crate::report::chart::Percent;
use crate::report::limits::OVERVIEW_ROWS;
use crate::report::page::{Body, Card, Cell, Page, Section, Table, Tone};
use crate::table::{count, counted};
use crate::translations::{COLUMNS, Report, percentage};
use crate::{Verdict, diagnostics};

pub fn page(report: &Report) -> Page {
    let languages = &report.languages;
    let unfinished = Vec::from_iter(languages.iter().filter(|(_, language)| language.coverage < 1.0));
    let all = counted(languages.len() as u64, "language");
    let answer = match unfinished[..] {
        _ if languages.is_empty() => "There are no translations yet".to_owned(),
        [] => format!("Every line is translated, in {all}"),
        [(name, language)] => format!("{name} is {} translated", percentage(language.coverage)),
        _ => format!("{} of {all} have lines left to translate", unfinished.len()),
    };
    let words = counted(languages.values().map(|language| language.counts.words_left as u64).sum(), "word");
    let mut basis = format!("Found {} in {all}, with {words} left to do.", diagnostics::summary(&report.diagnostics));
    basis.extend(report.notes.iter().take(10).map(|note| format!(" Note: {note}.")));
    let verdict = match diagnostics::verdict(&report.diagnostics) {
        Verdict::Sound => (Tone::Good, "Passed"),
        Verdict::Faulty => (Tone::Bad, "Failed"),
    };
    let sections = [section(report), faults::section(&report.diagnostics)].into_iter().flatten().collect();
    Page { command: "translations", answer: answer.into(), verdict: Some(verdict), basis: basis.into(), sections }
}

pub(super) fn section(Report { languages, .. }: &Report) -> Option<Section> {
    let columns = COLUMNS.iter().filter(|(_, is_always_shown, number)| {
        *is_always_shown || languages.values().any(|language| number(&language.counts) > 0)
    });
    let rows = languages.iter().map(|(name, language)| {
        let (tone, standing) = match language.minimum {
            _ if language.files.iter().any(|file| !file.readable) => (Tone::Bad, "unreadable".to_owned()),
            Some(minimum) if language.coverage < minimum => (Tone::Bad, format!("below {}", percentage(minimum))),
            _ if language.coverage >= 1.0 => (Tone::Good, "complete".to_owned()),
            Some(minimum) => (Tone::Good, format!("reaches {}", percentage(minimum))),
            None => (Tone::Doubtful, "unfinished".to_owned()),
        };
        let bar = Cell::Bar(percentage(language.coverage), tone, Percent::of(language.coverage));
        let numbers = columns.clone().map(|(.., number)| Cell::Number(count(number(&language.counts) as u64)));
        [Cell::Name(name.clone(), None), bar, Cell::Badge(tone, standing)].into_iter().chain(numbers).collect()
    });
    let heading = ["language", "coverage", ""].into_iter().chain(columns.clone().map(|column| column.0)).map(label);
    let card = Card::new("", Body::Table(Table::within(OVERVIEW_ROWS, heading, rows)));
    (!languages.is_empty()).then(|| Section::new("Translations", vec![card]))
}
