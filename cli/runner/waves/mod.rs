//! Endless levels, played by the engine.

pub mod report;
mod score;
mod text;

use std::collections::BTreeMap;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tiltyard_sim::ids::{LevelId, PlayerId};
use tiltyard_sim::limits::CYCLES;
use tiltyard_sim::{Battle, Pack, SeededDice};

use self::score::Scorer;
use super::routes::Routes;
use super::{Case, Halt, Runner};
use crate::tally::{Merge, Sheet};

const DEFAULT_CYCLES: u32 = 10;
/// Each cycle up to this one is reported on its own. Later ones go in groups that double in size.
const SINGLE_CYCLES: u32 = 20;

#[derive(Clone, Copy, clap::Args)]
pub struct Waves {
    /// End a level's run as a win once it has cleared this many cycles
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CYCLES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(CYCLES)))]
    pub cycles: u32,
}

/// The first and the last cycle of the group that holds `cycle`, in a run of up to `cycles`.
fn group_of(cycle: u32, cycles: u32) -> (u32, u32) {
    if cycle <= SINGLE_CYCLES {
        return (cycle, cycle);
    }
    let before = SINGLE_CYCLES << ((cycle - 1) / SINGLE_CYCLES).ilog2();
    (before + 1, cycles.min(2 * before))
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WaveDetail {
    cycles: u32,
    ticks_in_a_second: u64,
    /// By the first cycle of a group, and then by the wave's index.
    waves: BTreeMap<u32, BTreeMap<u32, WaveCount>>,
    longest: Option<Longest>,
}

/// One wave in one group of cycles.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct WaveCount {
    /// The runs that began it in the group's first cycle, and those that cleared it in the last.
    reached: u64,
    cleared: u64,
    /// How often it was begun, and how often cleared, in any cycle of the group.
    fights: u64,
    victories: u64,
    /// Of the victories.
    ticks: u64,
    damage: u64,
}

/// The first of the runs that began the most waves.
#[derive(Debug, Serialize, Deserialize)]
struct Longest {
    waves: u64,
    run: u64,
    order: Vec<u32>,
}

impl Merge for WaveCount {
    fn absorb(&mut self, other: Self) {
        self.reached += other.reached;
        self.cleared += other.cleared;
        self.fights += other.fights;
        self.victories += other.victories;
        self.ticks = self.ticks.saturating_add(other.ticks);
        self.damage = self.damage.saturating_add(other.damage);
    }
}

impl Merge for WaveDetail {
    fn absorb(&mut self, other: Self) {
        self.cycles = self.cycles.max(other.cycles);
        self.ticks_in_a_second = self.ticks_in_a_second.max(other.ticks_in_a_second);
        self.waves.absorb(other.waves);
        let runs = [self.longest.take(), other.longest].into_iter().flatten();
        self.longest = runs.max_by_key(|longest| (longest.waves, std::cmp::Reverse(longest.run)));
    }
}

impl Runner for Waves {
    type Version = Pack;
    type Worker = Routes;
    type Detail = WaveDetail;

    fn play(&self, routes: &mut Routes, case: &Case<Pack>, sheet: &mut Sheet<WaveDetail>) -> Result<(), Halt> {
        let (level, player) = find(case).map_err(Halt::Error)?;
        let paths = routes.suited_to(case.id, case.version, case.version.levels[level].map);
        let scorer = Scorer::new(case, level, self.cycles, sheet);
        let mut battle = Battle::unstarted(case.version, level, SeededDice::from(0), scorer, std::mem::take(paths));
        battle.set_player(player);
        battle.set_cycles(self.cycles);
        for run in sheet.runs() {
            battle.restart(SeededDice::new(case.seed, run));
            battle.play().map_err(|fault| case.halt(run, &fault))?;
            let (world, scorer) = battle.watched();
            scorer.record(world, run, sheet);
        }
        let scorer;
        (scorer, *paths) = battle.into_parts();
        scorer.finish(sheet);
        Ok(())
    }

    fn effort(&self, case: &Case<Pack>) -> f64 {
        const MICROSECONDS_FOR_A_SUBWAVE: f64 = 20.0;
        let Ok((level, player)) = find(case) else { return 0.0 };
        let waves = case.version.levels[level].level.iter().flat_map(|level| &level.waves);
        let cycle =
            waves.map(|wave| wave.subwaves.len() as f64 * MICROSECONDS_FOR_A_SUBWAVE + f64::from(wave.distance) / 10.0);
        cycle.sum::<f64>() * f64::from(self.cycles) * (1.0 + 50.0 * f64::from(case.version.players[player].look_ahead))
    }

    fn options(&self) -> String {
        format!("--cycles {}", self.cycles)
    }
}

fn find(case: &Case<Pack>) -> anyhow::Result<(LevelId, PlayerId)> {
    let level =
        case.version.names.levels.find(case.id).with_context(|| format!("a variant has no level `{}`", case.id))?;
    Ok((level, case.find_player()?))
}
