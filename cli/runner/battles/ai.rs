//! Why the AI did that: what became of each action, and who got nowhere in the battles that timed out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tiltyard_sim::battle::Refusal;
use tiltyard_sim::fault::Step;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{ActionId, AiId, Id, ScriptId, Slot};
use tiltyard_sim::named::describe;
use tiltyard_sim::pack::{Actions, Verb};
use tiltyard_sim::state::World;
use tiltyard_sim::{Event, Outcome, Pack, Watcher};

use super::{BattleDetail, Recorder};
use crate::tally::{Merge, Seen, Sheet};

/// A unit is judged by this many of its last turns, and only if it used no ability in them.
const TURNS_WATCHED: usize = 8;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Habits {
    /// In the pack's order.
    pub actions: BTreeMap<u32, ActionUse>,
    /// By placement, or by kind for a unit that was made in battle.
    pub stalling: BTreeMap<String, Rut>,
    pub pacing: BTreeMap<String, Rut>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActionUse {
    pub path: String,
    /// What it does, in a word or two.
    #[serde(rename = "do")]
    pub deed: String,
    pub tried: u64,
    pub won: u64,
    pub failed: BTreeMap<Refusal, u64>,
}

impl ActionUse {
    /// Each reason for failing, with its share of the tries, from the commonest down.
    pub fn failure_shares(&self) -> Vec<(Refusal, f64)> {
        let mut failures = Vec::from_iter(&self.failed);
        failures.sort_by_key(|&(_, times)| Reverse(times));
        failures.into_iter().map(|(&why, &times)| (why, times as f64 / self.tried as f64)).collect()
    }
}

/// The timeouts in which a unit got nowhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rut {
    #[serde(flatten)]
    pub seen: Seen,
    /// Where it was in the first of them.
    pub tiles: Vec<(i32, i32)>,
}

impl Merge for Habits {
    fn absorb(&mut self, other: Self) {
        self.actions.absorb(other.actions);
        self.stalling.absorb(other.stalling);
        self.pacing.absorb(other.pacing);
    }
}

impl Merge for ActionUse {
    fn absorb(&mut self, other: Self) {
        self.tried += other.tried;
        self.won += other.won;
        self.failed.absorb(other.failed);
    }
}

impl Merge for Rut {
    fn absorb(&mut self, other: Self) {
        if other.seen.first_run < self.seen.first_run {
            self.tiles = other.tiles;
        }
        self.seen.absorb(other.seen);
    }
}

#[derive(Clone, Copy, Default)]
struct Trail {
    /// Where its last turns ended, in a ring.
    tiles: [Pos; TURNS_WATCHED],
    /// The turns that it has finished since it last used an ability, that turn included.
    idle_turns: usize,
}

/// Follows every unit's decisions.
#[derive(Default)]
pub struct Shadow {
    /// For each action, its wins and then its failures by [`Refusal`].
    results: FxHashMap<ActionId, [u64; Refusal::ALL.len() + 1]>,
    lists: BTreeSet<AiId>,
    scripts: BTreeSet<ScriptId>,
    trails: Vec<Trail>,
    habits: Habits,
}

impl Shadow {
    pub fn into_habits(mut self, pack: &Pack) -> Habits {
        for id in self.repertoire(pack) {
            let (action, results) = (&pack.actions[id], self.results.remove(&id).unwrap_or_default());
            let failures = Refusal::ALL.iter().copied().zip(results[1..].iter().copied());
            let usage = ActionUse {
                path: action.path.to_string(),
                deed: describe(pack, &action.verb),
                tried: results.iter().sum(),
                won: results[0],
                failed: failures.filter(|&(_, times)| times > 0).collect(),
            };
            self.habits.actions.insert(id.0, usage);
        }
        self.habits
    }

    fn trail(&mut self, unit: Slot) -> &mut Trail {
        self.trails.resize(self.trails.len().max(unit.index() + 1), Trail::default());
        &mut self.trails[unit.index()]
    }

    fn note_ruts(&mut self, world: &World<'_>, run: u64) {
        let (mut stalling, mut pacing) = (BTreeMap::new(), BTreeMap::new());
        for unit in world.everyone() {
            let trail = *self.trail(unit);
            let tiles: BTreeSet<_> = trail.tiles.iter().map(|pos| pos.xy()).collect();
            if trail.idle_turns > TURNS_WATCHED && tiles.len() <= TURNS_WATCHED / 2 {
                let kind = &world.pack.names.units[world.role(unit).kind];
                let name = world.placement(unit).map_or(kind, |placement| &placement.id);
                let ruts = if tiles.len() == 1 { &mut stalling } else { &mut pacing };
                ruts.insert(name.to_owned(), Rut { seen: Seen::once(run), tiles: tiles.into_iter().collect() });
            }
        }
        self.habits.absorb(Habits { actions: BTreeMap::new(), stalling, pacing });
    }

    /// Every action that a unit could have come to, tried or not.
    fn repertoire(&self, pack: &Pack) -> BTreeSet<ActionId> {
        let list_of = |&action: &ActionId| match &pack.actions[action].path.0[..] {
            [Step::Key(collection), Step::Key(id), ..] if collection == "ai" => pack.names.ai.find(id),
            _ => None,
        };
        let lists = self.lists.iter().copied().chain(self.results.keys().filter_map(list_of));
        let phases = self.scripts.iter().flat_map(|&script| &pack.scripts[script].phases);
        let mut open: Vec<Actions> = lists.map(|list| pack.ai[list]).chain(phases.map(|phase| phase.moves)).collect();
        let mut found: BTreeSet<_> = BTreeSet::new();
        while let Some(actions) = open.pop() {
            open.extend(actions.ids().filter(|&id| found.insert(id)).filter_map(|id| match pack.actions[id].verb {
                Verb::List(list) => Some(pack.ai[list]),
                Verb::Pick(among) => Some(among),
                _ => None,
            }));
        }
        found.extend(self.results.keys());
        found
    }
}

impl Watcher for Shadow {
    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        match event {
            Event::Tried { action, refusal, .. } => {
                self.results.entry(action).or_default()[refusal.map_or(0, |refusal| refusal as usize + 1)] += 1;
            }
            Event::Appeared { unit, .. } => {
                *self.trail(unit) = Trail::default();
                self.scripts.extend(world.role(unit).script);
                self.lists.insert(world.unit(unit).ai);
            }
            Event::AiChanged { ai, .. } => _ = self.lists.insert(ai),
            Event::Used { unit, .. } => self.trail(unit).idle_turns = 0,
            Event::TurnEnded { unit } => {
                let trail = self.trail(unit);
                trail.tiles[trail.idle_turns % TURNS_WATCHED] = world.unit(unit).at;
                trail.idle_turns += 1;
            }
            _ => {}
        }
    }
}

impl Recorder for Shadow {
    fn record(&mut self, world: &World<'_>, run: u64, _: &mut Sheet<BattleDetail>) {
        if world.state.outcome == Some(Outcome::Timeout) {
            self.note_ruts(world, run);
        }
    }

    fn finish(self, pack: &Pack, sheet: &mut Sheet<BattleDetail>) {
        sheet.detail.ai = Some(self.into_habits(pack));
    }
}
