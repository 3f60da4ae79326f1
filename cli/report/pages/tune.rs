//! The page of `tune`: the values, the goals before and after, and how the answer plays.

use indexmap::IndexSet;

use super::{Illustrated, Sitting, goals};
use crate::experiment::design::bare;
use crate::experiment::tune::Report;
use crate::pack::Assignment;
use crate::report::limits::SECTIONS;
use crate::report::page::{Body, Card, Figure, Page, Section, Table, Tone};
use crate::runner::{Case, Game};
use crate::table::counted;

pub fn page<R: Illustrated>(runner: &R, game: &dyn Game<R::Version>, report: &Report) -> Page {
    let values = report.values.iter().map(|(path, value)| match &report.today[path] {
        Some(today) if today == value => Figure::new(path, bare(value), "as it is today"),
        Some(today) => Figure::new(path, format!("{} → {}", bare(today), bare(value)), ""),
        None => Figure::new(path, bare(value), "not given today"),
    });
    let rows = report.goals.iter().enumerate().map(|(index, goal)| goals::row(report.goals_today.get(index), goal));
    let today = (!report.goals_today.is_empty()).then_some("Today");
    let heading = ["Of", "Figure", "Wanted"].into_iter().chain(today).chain(["Tuned", "Verdict"]);
    let mut cards = vec![
        Card::new("Values", Body::Figures(values.collect(), Vec::new())),
        Card::new("Goals", Body::Table(Table::new(heading, rows)))
            .note("The shaded stretch of each track is the goal."),
    ];
    cards.extend(report.warning().map(|warning| {
        let rows = report.elsewhere.iter().map(|effect| goals::row(Some(&effect.today), &effect.tuned));
        let table = Table::new(["Of", "Figure", "Wanted", "Today", "Tuned", "Verdict"], rows);
        Card::new("Elsewhere", Body::Table(table)).note(warning)
    }));
    let mut sections = vec![Section::new("", cards)];

    let bouts = IndexSet::<_>::from_iter(report.goals.iter().map(|goal| (&goal.goal.bout.id, &goal.goal.bout.player)));
    if let Ok(version) = &game.vary(&report.changes()) {
        sections.extend(bouts.iter().take(SECTIONS).filter_map(|(id, player)| {
            let case = Case { version, id, player, seed: report.seed };
            let sitting = Sitting { case, document: None, sections: bouts.len().min(SECTIONS), featured: Vec::new() };
            let section = sitting.glimpse(runner)?;
            Some(Section { title: format!("{}, tuned", section.title), ..section })
        }));
    }
    let verdict = match (report.partial, report.met) {
        (true, _) => (Tone::Doubtful, "Partial"),
        (_, true) => (Tone::Good, "Met"),
        (_, false) => (Tone::Bad, "Not met"),
    };
    let (candidates, runs) = (counted(report.candidates as u64, "candidate"), counted(report.runs, "run"));
    let dice = if report.partial { "on the dice" } else { "confirmed on the fresh dice" };
    let basis = format!("{candidates} in {runs}, {dice} of seed {}. Intervals are 95%.", report.seed);
    let spell = |Assignment { path, value }| format!("`{path}` to {}", bare(&value));
    let changes = Vec::from_iter(report.changes().into_iter().map(spell));
    let (answer, basis) = match report.met && !report.partial && (1..=2).contains(&changes.len()) {
        true => (format!("Set {}", changes.join(" and ")), format!("{} {basis}", report.answer())),
        false => (report.answer().trim_end_matches('.').to_owned(), basis),
    };
    Page { command: "tune", answer: answer.into(), verdict: Some(verdict), basis: basis.into(), sections }
}
