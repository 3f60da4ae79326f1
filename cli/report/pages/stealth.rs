//! An encounter with a squad: its figures, its known failures, and the three principles.

use super::label;
use crate::report::page::{Body, Card, Cell, Figure, Table, Tone};
use crate::runner::battles::BattleReport;
use crate::runner::battles::principles::Principle;
use crate::runner::battles::stealth::StealthReport;
use crate::table;

pub fn figures(report: &StealthReport) -> Card {
    let figures = report.figures().into_iter().filter_map(|(name, kind, estimate)| {
        Some(Figure::new(label(name), table::number(kind, estimate?.value), table::interval(kind, estimate?)))
    });
    let advice = report.failures.iter().map(|failure| format!("Beware: {}.", failure.advice()));
    Card::new("Stealth", Body::Figures(figures.collect(), Vec::new())).note(Vec::from_iter(advice).join(" "))
}

pub fn principles(id: &str, players: &[(&str, &BattleReport)]) -> Option<Card> {
    let rows = Principle::all(players)?.map(|principle| {
        let tone = principle.holds.map_or(Tone::Doubtful, |holds| if holds { Tone::Good } else { Tone::Bad });
        vec![Cell::text(label(&principle.claim)), Cell::Badge(tone, principle.verdict().to_owned())]
    });
    Some(Card::new(id, Body::Table(Table::new(["Principle", "Verdict"], rows))).half())
}
