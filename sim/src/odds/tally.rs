//! From final states to distributions.

use std::collections::BTreeMap;

use crate::ids::{StatId, StatusId};
use crate::state::{UnitId, World};

/// What may come of one exchange.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    /// `None` if the odds are exact.
    pub samples: Option<u64>,
    /// Every pair of hp that can come about, from the highest down.
    pub possibilities: Vec<Possibility>,
    pub attacker: Fate,
    pub defender: Fate,
    /// The chance that it sets off an endless chain.
    pub runaway: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Possibility {
    /// The attacker's and the defender's.
    pub hp: [i64; 2],
    pub chance: f64,
}

/// What may become of one unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    /// A mean, if its hp is rolled.
    pub hp_before: f64,
    /// Each hp that it can be left with, from the highest down, and its chance.
    pub hp: Vec<(i64, f64)>,
    /// The chance of bearing each status afterwards, dead or alive.
    pub statuses: Vec<(StatusId, f64)>,
}

impl Fate {
    pub fn death(&self) -> f64 {
        self.hp.last().filter(|last| last.0 == 0).map_or(0.0, |last| last.1)
    }

    pub fn mean_hp(&self) -> f64 {
        self.hp.iter().map(|&(hp, chance)| hp as f64 * chance).sum()
    }
}

pub(super) struct Tally {
    units: [UnitId; 2],
    hp_before: [f64; 2],
    hp: BTreeMap<[i64; 2], f64>,
    statuses: [BTreeMap<StatusId, f64>; 2],
    runaway: f64,
}

impl Tally {
    pub fn new(units: [UnitId; 2]) -> Self {
        Self { units, hp_before: [0.0; 2], hp: BTreeMap::new(), statuses: Default::default(), runaway: 0.0 }
    }

    fn hp_in(&self, world: &World<'_>) -> [i64; 2] {
        self.units.map(|unit| if world.is_present(unit) { world.stat(unit.slot, StatId::HP) } else { 0 })
    }

    pub fn note_start(&mut self, world: &World<'_>, weight: f64) {
        let hp = self.hp_in(world);
        self.hp_before.iter_mut().zip(hp).for_each(|(sum, hp)| *sum += hp as f64 * weight);
    }

    pub fn note_end(&mut self, world: &World<'_>, weight: f64) {
        *self.hp.entry(self.hp_in(world)).or_default() += weight;
        for (unit, chances) in self.units.iter().zip(&mut self.statuses) {
            for status in world.state.marks.statuses(unit.slot).filter(|_| world.id(unit.slot) == *unit) {
                *chances.entry(status).or_default() += weight;
            }
        }
        self.runaway += if world.state.runaway.is_some() { weight } else { 0.0 };
    }

    pub fn into_odds(self, samples: Option<u64>) -> Odds {
        // Dividing by the total, even where that should be 1, makes a certainty exactly 1.
        let total: f64 = self.hp.values().sum();
        let share = |weight: f64| (weight / total).min(1.0);
        let fate = |side: usize| {
            let mut hp = BTreeMap::<i64, f64>::new();
            self.hp.iter().for_each(|(pair, weight)| *hp.entry(pair[side]).or_default() += weight);
            Fate {
                hp_before: self.hp_before[side] / samples.unwrap_or(1) as f64,
                hp: hp.into_iter().rev().map(|(hp, weight)| (hp, share(weight))).collect(),
                statuses: self.statuses[side].iter().map(|(&status, &weight)| (status, share(weight))).collect(),
            }
        };
        let possibilities = self.hp.iter().rev().map(|(&hp, &weight)| Possibility { hp, chance: share(weight) });
        Odds {
            samples,
            possibilities: possibilities.collect(),
            attacker: fate(0),
            defender: fate(1),
            runaway: share(self.runaway),
        }
    }
}
