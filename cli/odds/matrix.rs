//! Every unit against every other.

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tiltyard_sim::content::Targets;
use tiltyard_sim::ids::{EncounterId, Id, RoleId};
use tiltyard_sim::odds::{Effort, OddsError};

use super::setting::{Entrant, Setting, can_stand};
use crate::pack::Loaded;
use crate::table::{Table, percent};

const MAX_UNITS: usize = 500;
/// A matrix shares out the effort of this many single exchanges.
const FULL_EFFORTS: u64 = 16;
/// Even in the largest matrix, a pair gets this much work, which is enough for any ordinary exchange.
const LEAST_WORK: u64 = 4_000_000;
/// Past this many characters, columns are headed by numbers.
const TABLE_WIDTH: usize = 120;

#[derive(Serialize)]
pub struct Matrix {
    /// Those in which the attacker can strike.
    pairs: Vec<Pair>,
}

#[derive(Serialize)]
struct Pair {
    attacker: String,
    defender: String,
    ability: String,
    distance: i32,
    exact: bool,
    /// The mean hp that the defender loses.
    dealt: f64,
    /// The mean hp that the attacker loses.
    taken: f64,
    defender_dies: f64,
    attacker_dies: f64,
}

impl Matrix {
    pub fn new(loaded: &Loaded, setting: &Setting, effort: Effort) -> Result<Self> {
        let encounter = setting.encounter(&loaded.pack)?;
        let entrants = entrants(loaded, encounter);
        ensure!(
            entrants.len() <= MAX_UNITS,
            "a matrix may have {MAX_UNITS} units, not {}; try --encounter",
            entrants.len()
        );
        let pairs = Vec::from_iter(entrants.iter().flat_map(|&a| entrants.iter().map(move |&b| [a, b])));
        let share = effort.work * FULL_EFFORTS / pairs.len().max(1) as u64;
        let effort = Effort { work: share.clamp(LEAST_WORK, effort.work), ..effort };
        // Collecting them all first makes the error that is reported the same at any number of threads.
        let pairs: Vec<_> = pairs.into_par_iter().map(|two| pair(loaded, setting, encounter, two, effort)).collect();
        let pairs: Vec<_> = pairs.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        ensure!(!pairs.is_empty(), "no unit can strike another in this setting");
        Ok(Self { pairs })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "Each row attacks each column once.")?;
        if self.pairs.iter().any(|pair| !pair.exact) {
            writeln!(out, "Figures after ~ are sampled; the rest are exact.")?;
        }
        self.write_table(out, "Mean hp that the defender loses", |pair| format!("{:.1}", pair.dealt))?;
        self.write_table(out, "Chance that the defender dies", |pair| percent(pair.defender_dies))?;
        if self.pairs.iter().any(|pair| pair.taken.abs() > 1e-9) {
            self.write_table(out, "Mean hp that the attacker loses", |pair| format!("{:.1}", pair.taken))?;
            self.write_table(out, "Chance that the attacker dies", |pair| percent(pair.attacker_dies))?;
        }
        Ok(())
    }

    fn write_table(&self, out: &mut impl Write, title: &str, figure: fn(&Pair) -> String) -> io::Result<()> {
        let attackers: IndexSet<&str> = self.pairs.iter().map(|pair| pair.attacker.as_str()).collect();
        let defenders: FxHashSet<&str> = self.pairs.iter().map(|pair| pair.defender.as_str()).collect();
        let all: IndexSet<&str> =
            attackers.iter().copied().chain(self.pairs.iter().map(|pair| &*pair.defender)).collect();
        let columns = Vec::from_iter(all.iter().copied().enumerate().filter(|(_, id)| defenders.contains(id)));
        let is_numbered = columns.iter().map(|(_, id)| id.len().max(6) + 2).sum::<usize>() > TABLE_WIDTH;
        let text = |pair: &Pair| format!("{}{}", if pair.exact { "" } else { "~" }, figure(pair));
        let cells =
            FxHashMap::from_iter(self.pairs.iter().map(|pair| ((&*pair.attacker, &*pair.defender), text(pair))));
        let heading = |&(index, id): &(usize, &str)| if is_numbered { format!("{}", index + 1) } else { id.to_owned() };
        let mut table = Table::new([String::new()].into_iter().chain(columns.iter().map(heading)));
        for (index, &id) in all.iter().enumerate().filter(|(_, id)| is_numbered || attackers.contains(*id)) {
            let name = if is_numbered { format!("{:>3} {id}", index + 1) } else { id.to_owned() };
            let cell = |&(_, column): &(usize, &str)| cells.get(&(id, column)).map_or("-", String::as_str).to_owned();
            table.row([name].into_iter().chain(columns.iter().map(cell)));
        }
        writeln!(out, "\n{title}")?;
        table.write(out)
    }
}

fn entrants(loaded: &Loaded, encounter: Option<EncounterId>) -> Vec<Entrant<'_>> {
    let (pack, units) = (&loaded.pack, &loaded.content.units);
    if let Some(id) = encounter {
        return pack.encounters[id].placements.iter().map(|(slot, _)| Entrant::placed(pack, id, slot)).collect();
    }
    // A unit that others extend, and that no encounter places, is only their pattern.
    let bases = FxHashSet::from_iter(units.values().filter_map(|unit| unit.extends.as_deref()));
    let placed = loaded.content.encounters.values().flat_map(|encounter| &encounter.units);
    let placed = FxHashSet::from_iter(placed.map(|placement| placement.unit.as_str()));
    let kinds = (0..units.len()).map(|index| Entrant::kind(pack, RoleId::new(index)));
    kinds.filter(|kind| placed.contains(kind.id) || !bases.contains(kind.id)).collect()
}

fn pair(
    loaded: &Loaded,
    setting: &Setting,
    encounter: Option<EncounterId>,
    entrants: [Entrant<'_>; 2],
    effort: Effort,
) -> Result<Option<Pair>> {
    let pack = &loaded.pack;
    let Some(ability) = setting.ability(pack, entrants[0])? else { return Ok(None) };
    let sides = entrants.map(|entrant| entrant.placement.map(|(at, slot)| pack.encounters[at].placements[slot].side));
    let is_hostile = pack.abilities[ability].targets == Targets::Enemy;
    if sides[0].zip(sides[1]).is_some_and(|(a, b)| a.is_hostile_to(b) != is_hostile) {
        return Ok(None);
    }
    let duel = setting.duel(loaded, encounter, entrants, ability)?;
    if [&duel.attacker, &duel.defender].iter().any(|fighter| !can_stand(pack, fighter.role, fighter.terrain)) {
        return Ok(None);
    }
    let odds = match duel.odds(pack, effort) {
        Ok(odds) => odds,
        Err(OddsError::Refused(_)) => return Ok(None),
        Err(fault) => bail!(fault),
    };
    // Rounding error must not show as a loss of -0.0.
    let [taken, dealt] =
        [&odds.attacker, &odds.defender].map(|fate| ((fate.hp_before - fate.mean_hp()) * 1e9).round() / 1e9 + 0.0);
    Ok(Some(Pair {
        attacker: entrants[0].id.to_owned(),
        defender: entrants[1].id.to_owned(),
        ability: pack.names.abilities[ability].to_owned(),
        distance: duel.distance,
        exact: odds.samples.is_none(),
        dealt,
        taken,
        defender_dies: odds.defender.death(),
        attacker_dies: odds.attacker.death(),
    }))
}
