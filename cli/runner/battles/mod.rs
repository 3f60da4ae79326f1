//! Encounters, played by the engine.

pub mod ai;
pub mod principles;
mod report;
pub(super) mod score;
pub mod stealth;
mod text;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tiltyard_sim::content::Side;
use tiltyard_sim::ids::{EncounterId, PlayerId};
use tiltyard_sim::state::World;
use tiltyard_sim::{Battle, Pack, Playbooks, SeededDice, Watcher};

use self::ai::{Habits, Shadow};
pub use self::report::BattleReport;
use self::score::Scorer;
use self::stealth::Stakeout;
use super::routes::Routes;
use super::{Case, Halt, Runner};
use crate::tally::{Merge, Sheet};

const REAL_TIME_EFFORT: f64 = 12.0;

#[derive(Clone, Copy, Default)]
pub struct Battles {
    /// Whether to count what the AI tries.
    pub ai: bool,
}

/// What one job keeps warm.
#[derive(Default)]
pub struct Caches {
    routes: Routes,
    playbooks: Playbooks,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BattleDetail {
    /// The placed units, in unit order.
    units: Vec<(String, Side)>,
    ai: Option<Habits>,
}

impl Merge for BattleDetail {
    fn absorb(&mut self, other: Self) {
        if self.units.is_empty() {
            self.units = other.units;
        }
        if let Some(habits) = other.ai {
            self.ai.get_or_insert_default().absorb(habits);
        }
    }
}

/// A watcher that writes down each battle once it is over, and starts afresh.
trait Recorder: Watcher {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>);

    /// Called after the sheet's last run.
    fn finish(self, _pack: &Pack, _sheet: &mut Sheet<BattleDetail>)
    where
        Self: Sized,
    {
    }
}

impl<A: Recorder, B: Recorder> Recorder for (A, B) {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>) {
        self.0.record(world, run, sheet);
        self.1.record(world, run, sheet);
    }

    fn finish(self, pack: &Pack, sheet: &mut Sheet<BattleDetail>) {
        self.0.finish(pack, sheet);
        self.1.finish(pack, sheet);
    }
}

impl<R: Recorder> Recorder for Option<R> {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>) {
        self.iter_mut().for_each(|recorder| recorder.record(world, run, sheet));
    }

    fn finish(self, pack: &Pack, sheet: &mut Sheet<BattleDetail>) {
        self.into_iter().for_each(|recorder| recorder.finish(pack, sheet));
    }
}

impl Runner for Battles {
    type Version = Pack;
    type Worker = Caches;
    type Detail = BattleDetail;

    fn play(&self, caches: &mut Caches, case: &Case<Pack>, sheet: &mut Sheet<BattleDetail>) -> Result<(), Halt> {
        let ids @ (encounter, _) = find(case).map_err(Halt::Error)?;
        let scorer = Scorer::new(&case.version.encounters[encounter], sheet);
        let stakeout = case.version.encounters[encounter].squad.as_ref().map(|_| Stakeout::new(sheet));
        if self.ai || stakeout.is_some() {
            play_with((scorer, (self.ai.then(Shadow::default), stakeout)), caches, case, ids, sheet)
        } else {
            play_with(scorer, caches, case, ids, sheet)
        }
    }

    fn effort(&self, case: &Case<Pack>) -> f64 {
        let Ok((encounter, player)) = find(case) else { return 0.0 };
        let (pack, encounter) = (case.version, &case.version.encounters[encounter]);
        let (units, grid) = (encounter.placements.len() as f64, pack.maps[encounter.map].grid);
        let battle = (units + units * units / 20.0) * f64::from(grid.width + grid.height).max(24.0) / 24.0;
        // In real time each step is a turn of its own.
        let turns = if pack.rules.pace.is_clock || encounter.duel.is_some() { REAL_TIME_EFFORT } else { 1.0 };
        battle * turns * (1.0 + 15.0 * f64::from(pack.players[player].look_ahead))
    }

    fn options(&self) -> String {
        if self.ai { "--ai".to_owned() } else { String::new() }
    }
}

fn find(case @ Case { version: pack, id, .. }: &Case<Pack>) -> anyhow::Result<(EncounterId, PlayerId)> {
    let encounter = pack.names.encounters.find(id).with_context(|| format!("a variant has no encounter `{id}`"))?;
    Ok((encounter, case.find_player()?))
}

fn play_with<W: Recorder>(
    recorder: W,
    Caches { routes, playbooks }: &mut Caches,
    case: &Case<Pack>,
    (encounter, player): (EncounterId, PlayerId),
    sheet: &mut Sheet<BattleDetail>,
) -> Result<(), Halt> {
    let paths = routes.suited_to(case.id, case.version, case.version.encounters[encounter].map);
    let mut battle = Battle::unstarted(case.version, encounter, SeededDice::from(0), recorder, std::mem::take(paths));
    battle.set_player(player);
    battle.borrow_playbook(playbooks, sheet.runs_to_come);
    for run in sheet.runs() {
        battle.restart(SeededDice::new(case.seed, run));
        battle.play().map_err(|fault| case.halt(run, &fault))?;
        let (world, recorder) = battle.watched();
        recorder.record(world, run, sheet);
    }
    battle.return_playbook(playbooks);
    let recorder;
    (recorder, *paths) = battle.into_parts();
    recorder.finish(case.version, sheet);
    Ok(())
}
