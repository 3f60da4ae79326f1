//! One exchange's odds, as a chart or as JSON.

use std::io::{self, Write};

use anstyle::AnsiColor;
use indexmap::IndexMap;
use serde::Serialize;
use tiltyard_sim::Pack;
use tiltyard_sim::ids::{AbilityId, TerrainId};
use tiltyard_sim::odds::{Fate, Odds};

use crate::table::{STRONG, count, percent, printable};

/// A chart with more values than this groups them.
const CHART_ROWS: usize = 16;
const BAR_WIDTH: f64 = 40.0;

#[derive(Serialize)]
pub struct Report {
    ability: String,
    distance: i32,
    exact: bool,
    samples: Option<u64>,
    attacker: Unit,
    defender: Unit,
    runaway: f64,
    /// The attacker's hp, the defender's, and the chance of that pair.
    outcomes: Vec<(i64, i64, f64)>,
}

#[derive(Serialize)]
struct Unit {
    id: String,
    terrain: String,
    hp_before: f64,
    dies: f64,
    mean_hp: f64,
    statuses: IndexMap<String, f64>,
    hp: Vec<(i64, f64)>,
}

impl Report {
    /// `ids` and `terrain` are the attacker's and the defender's.
    pub fn new(
        pack: &Pack,
        odds: &Odds,
        ability: AbilityId,
        distance: i32,
        ids: [&str; 2],
        terrain: [TerrainId; 2],
    ) -> Self {
        let unit = |fate: &Fate, side: usize| Unit {
            id: ids[side].to_owned(),
            terrain: pack.names.terrain[terrain[side]].to_owned(),
            hp_before: fate.hp_before,
            dies: fate.death(),
            mean_hp: fate.mean_hp(),
            statuses: fate.statuses.iter().map(|&(id, chance)| (pack.names.statuses[id].to_owned(), chance)).collect(),
            hp: fate.hp.clone(),
        };
        Self {
            ability: pack.names.abilities[ability].to_owned(),
            distance,
            exact: odds.samples.is_none(),
            samples: odds.samples,
            attacker: unit(&odds.attacker, 0),
            defender: unit(&odds.defender, 1),
            runaway: odds.runaway,
            outcomes: odds.possibilities.iter().map(|outcome| (outcome.hp[0], outcome.hp[1], outcome.chance)).collect(),
        }
    }

    /// It has colour codes, so write it through `anstream`.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (attacker, defender) = (printable(&self.attacker.id), printable(&self.defender.id));
        writeln!(out, "{attacker} uses {} on {defender} at distance {}.", printable(&self.ability), self.distance)?;
        if let Some(samples) = self.samples {
            // The widest that a 95% interval gets, which is for a chance of one half.
            let (samples, margin) = (count(samples), percent((0.98 / (samples as f64).sqrt()).min(1.0)));
            writeln!(out, "It is too large to count, so these odds are from {samples} samples, good to {margin}.")?;
        } else {
            writeln!(out, "These odds are exact.")?;
        }
        if self.runaway > 0.0 {
            let share = percent(self.runaway);
            writeln!(out, "It runs away in an endless chain {share} of the time; hp is as that left it.")?;
        }
        self.defender.write(out)?;
        self.attacker.write(out)
    }
}

impl Unit {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let before = (self.hp_before * 10.0).round() / 10.0;
        write!(out, "\n{STRONG}{}{STRONG:#} ({before} hp, on {}): ", printable(&self.id), printable(&self.terrain))?;
        let is_untouched = matches!(self.hp[..], [(hp, _)] if hp as f64 == before);
        if is_untouched {
            write!(out, "unharmed")?;
        } else {
            write!(out, "dies {}, {:.1} hp left on average", percent(self.dies), self.mean_hp)?;
        }
        for (status, &chance) in &self.statuses {
            write!(out, ", {} {}", printable(status), percent(chance))?;
        }
        writeln!(out)?;
        let rows = if is_untouched { Vec::new() } else { rows(&self.hp) };
        let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let tallest = rows.iter().map(|row| row.1).fold(0.0, f64::max);
        for (index, (label, chance)) in rows.iter().enumerate() {
            let is_death = self.dies > 0.0 && index + 1 == rows.len();
            let style = (if is_death { AnsiColor::Red } else { AnsiColor::Blue }).on_default();
            write!(out, "  {label:>width$} {:>7}", percent(*chance))?;
            match (chance / tallest * BAR_WIDTH).round() as usize {
                0 => writeln!(out),
                length => writeln!(out, " {style}{}{style:#}", "█".repeat(length)),
            }?;
        }
        Ok(())
    }
}

/// The rows of a chart, from the highest hp down. Death always has its own.
fn rows(hp: &[(i64, f64)]) -> Vec<(String, f64)> {
    let (alive, dead) = hp.split_at(hp.partition_point(|&(hp, _)| hp > 0));
    let (highest, lowest) = (alive.first().map_or(0, |row| row.0), alive.last().map_or(0, |row| row.0));
    let span = if alive.len() <= CHART_ROWS { 1 } else { (highest - lowest) / CHART_ROWS as i64 + 1 };
    let groups = alive.chunk_by(|a, b| (highest - a.0) / span == (highest - b.0) / span);
    let row = |group: &[(i64, f64)]| {
        let label = match group {
            [(high, _), .., (low, _)] => format!("{low}-{high} hp"),
            _ => format!("{} hp", group[0].0),
        };
        (label, group.iter().map(|row| row.1).sum())
    };
    groups.map(row).chain(dead.iter().map(|row| ("dead".to_owned(), row.1))).collect()
}
