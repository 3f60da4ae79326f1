//! The page of `battle` and of `waves`: the answer, any comparison, and then each case.

use super::{Illustrated, Sitting, comparison, label};
use crate::experiment::report::{Entry, Report, by_player};
use crate::report::chart::{Scale, Span};
use crate::report::limits::{OVERVIEW_ROWS, SECTIONS};
use crate::report::page::{Body, Card, Cell, Page, Section, Table, Tone};
use crate::runner::{Case, Detail, Game, title};
use crate::table::{self, count, counted};
use crate::tally::Kind;

pub fn page<R: Illustrated>(runner: &R, game: &dyn Game<R::Version>, report: &Report<R::Detail>) -> Page {
    let entries = Vec::from_iter(report.base.entries());
    // What went wrong must not be among what there is no room for.
    let mut detailed = Vec::from_iter(0..entries.len());
    detailed.sort_by_key(|&index| entries[index].1.incidents.is_empty());
    detailed.truncate(SECTIONS);
    detailed.sort_unstable();

    let (answer, mut sections) = comparison::of(report).unwrap_or_else(|| (answer::<R>(&entries), Vec::new()));
    if entries.len() > 1 {
        let first = sections.len() + 1;
        let section_of = |index| detailed.binary_search(&index).ok().map(|place| first + place);
        let players =
            report.base.0.iter().take(SECTIONS).filter_map(|(id, entries)| R::compare(id, &by_player(entries)));
        sections.push(Section::new("Overview", [overview(&entries, section_of)].into_iter().chain(players).collect()));
    }
    for &(id, entry) in detailed.iter().map(|&index| &entries[index]) {
        let case = Case { version: game.base(), id, player: entry.player, seed: report.seed };
        let document = game.project().map(|project| &project.document);
        let sitting = Sitting { case, document, sections: detailed.len(), featured: Vec::new() };
        let mut section = Section::new(sitting.title(), runner.cards(&sitting, entry.tally));
        if report.design.comparison.is_some() {
            section.note = "The pack as it stands.".into();
        } else if entries.len() == 1 {
            section.title.clear();
        }
        sections.push(section);
    }
    let verdict = if report.partial {
        Some((Tone::Doubtful, "Partial: stopped by Ctrl-C"))
    } else {
        let mut incidents = entries.iter().flat_map(|(_, entry)| entry.tally.incidents.values());
        incidents.any(|incident| !incident.intended).then_some((Tone::Bad, "Some runs went wrong"))
    };
    Page { command: R::Detail::NAME, answer: answer.into(), verdict, basis: basis(report, &entries).into(), sections }
}

fn answer<R: Illustrated>(entries: &[(&str, &Entry<R::Detail>)]) -> String {
    let headline = R::Detail::HEADLINES[0];
    let readings = entries.iter().filter_map(|(id, entry)| Some((title(id, entry.player), entry.figure(headline)?)));
    let mut readings = Vec::from_iter(readings.map(|(title, (kind, estimate))| (estimate.value, kind, title)));
    readings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let spell = |(value, kind, title): &(f64, Kind, String)| format!("{} in {title}", table::number(*kind, *value));
    match &readings[..] {
        [] => "No run has finished".to_owned(),
        [only] => R::answer(entries[0].0, entries[0].1.tally)
            .unwrap_or_else(|| format!("{} is {}", label(headline), spell(only))),
        [least, .., most] => format!("{} ranges from {} to {}", label(headline), spell(least), spell(most)),
    }
}

fn basis<D: Detail>(report: &Report<D>, entries: &[(&str, &Entry<D>)]) -> String {
    let runs = || entries.iter().map(|(_, entry)| entry.runs);
    let (fewest, most) = (runs().min().unwrap_or(0), runs().max().unwrap_or(0));
    let lead = if fewest < most { format!("{} to ", count(fewest)) } else { String::new() };
    let each = if entries.len() > 1 || report.design.comparison.is_some() { " each" } else { "" };
    let (runs, players) = (counted(most, "run"), report.design.players.join(", "));
    format!("{lead}{runs}{each} of seed {}, played as {players}. Intervals are 95%.", report.seed)
}

fn overview<D: Detail>(entries: &[(&str, &Entry<D>)], section_of: impl Fn(usize) -> Option<usize>) -> Card {
    let scale = |name| {
        let figures = Vec::from_iter(entries.iter().filter_map(|(_, entry)| entry.figure(name)));
        Scale::of(figures.first().map_or(Kind::Whole, |figure| figure.0), figures.iter().map(|figure| figure.1))
    };
    let scales = Vec::from_iter(D::HEADLINES.iter().map(|name| scale(name)));
    let rows = entries.iter().enumerate().map(|(index, (id, entry))| {
        let figures = D::HEADLINES.iter().zip(&scales).map(|(name, &scale)| match entry.figure(name) {
            Some((kind, estimate)) => Cell::estimate(kind, estimate, Span::new(Tone::Player, scale, estimate)),
            None => Cell::text(""),
        });
        let troubles =
            entry.tally.incidents.values().filter(|found| !found.intended).map(|found| found.seen.runs).sum();
        let troubles = if troubles > 0 {
            Cell::Badge(Tone::Bad, format!("{} went wrong", count(troubles)))
        } else {
            Cell::text("")
        };
        [Cell::Name(title(id, entry.player), section_of(index))].into_iter().chain(figures).chain([troubles]).collect()
    });
    let heading = [D::NOUN].into_iter().chain(D::HEADLINES.iter().copied()).chain([""]).map(label);
    let card = Card::new("", Body::Table(Table::within(OVERVIEW_ROWS, heading, rows)));
    if entries.len() > SECTIONS { card.note(format!("Only {SECTIONS} have a section below.")) } else { card }
}
