//! An encounter with a squad: its figures, its known failures, and the three principles.

use super::label;
use crate::report::page::{Body, Card, Cell, Figure, Table, Tone};
use crate::runner::battles::BattleReport;
use crate::runner::battles::stealth::{Principles, StealthReport};
use crate::table;

pub fn figures(report: &StealthReport) -> Card {
    let figures = report.figures().into_iter().filter_map(|(name, kind, estimate)| {
        Some(Figure::new(label(name), table::number(kind, estimate?.value), table::interval(kind, estimate?)))
    });
    let advice = report.failures.iter().map(|failure| format!("Beware: {}.", failure.advice()));
    Card::new("Stealth", Body::Figures(figures.collect(), Vec::new())).note(Vec::from_iter(advice).join(" "))
}

pub fn principles(id: &str, players: &[(&str, &BattleReport)]) -> Option<Card> {
    let principles = Principles::of(players)?;
    let rows = [
        (principles.discovered_can_survive, "A discovered player can survive"),
        (principles.hiding_beats_fighting, "Hiding pays better than fighting"),
        (principles.fight_is_hard_but_possible, "An open fight is hard but possible"),
    ];
    let rows = rows.map(|(holds, principle)| {
        let (tone, verdict) = if holds { (Tone::Good, "holds") } else { (Tone::Bad, "fails") };
        vec![Cell::text(principle), Cell::Badge(tone, verdict.to_owned())]
    });
    Some(Card::new(id, Body::Table(Table::new(["Principle", "Verdict"], rows))).half())
}
