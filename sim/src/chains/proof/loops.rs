//! Plays events against each other until one turn is back in a state that it has been in.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arena::{Arena, next_turn};
use super::luck::{LoadedDice, Luck};
use crate::battle::Battle;
use crate::event::{Event, Watcher};
use crate::ids::{HandlerId, Id, RegionId, RoleId, Slot, StatId, StatusId};
use crate::pack::{Pack, Stage};
use crate::paths::Paths;
use crate::state::{Runaway, World};

/// How many turns are played after a provocation.
const TURNS: usize = 30;

/// Where a loop is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Two enemies side by side in an arena, each perhaps under a status.
    Pair([(RoleId, Option<StatusId>); 2]),
    Stage(Stage),
}

/// What is done to a unit to set its events off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provocation {
    Nothing,
    /// An enemy takes 1 hp from it.
    Scratch(Slot),
    /// An enemy takes all of its hp but 1.
    Maul(Slot),
    Kill(Slot),
    Put(Slot, RegionId),
}

/// A way to play some events, which may show a loop.
#[derive(Clone, Debug)]
pub struct Loop {
    pub ground: Ground,
    pub provocation: Provocation,
    pub has_bad_luck: bool,
    /// The columns that any event reads.
    pub stats: Arc<FixedBitSet>,
    /// Whether an event reads `turns`, which a respawn adds to.
    pub reads_turns: bool,
    pub steps: u64,
}

/// Collects whatever is hashed into it, to compare states exactly.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

struct Listener<'a> {
    setup: &'a Loop,
    /// The events of this turn, and the state in which each began.
    events: Vec<HandlerId>,
    states: FxHashMap<Vec<u8>, usize>,
    cycle: Option<Vec<HandlerId>>,
}

impl Watcher for Listener<'_> {
    const WANTS_REASONS: bool = false;

    fn see(&mut self, world: &World<'_>, event: Event) {
        match event {
            Event::TurnBegan { .. } | Event::RoundBegan { .. } => self.states.clear(),
            Event::Reacted { handler, .. } if self.cycle.is_none() => {
                if let Some(first) = self.states.insert(self.setup.signature(world, handler), self.events.len()) {
                    self.cycle = Some(self.events[first..].to_vec());
                }
                self.events.push(handler);
            }
            _ => {}
        }
    }
}

impl Loop {
    /// All that the rest of the turn depends on, given dice that always fall the same way.
    fn signature(&self, world: &World<'_>, handler: HandlerId) -> Vec<u8> {
        let (state, work, mut bytes) = (&world.state, &world.state.work, Bytes::default());
        let graves = &work.graves[(work.burial_steps / 2).min(work.graves.len())..];
        (handler, &work.frames, &work.reactions, &work.locals, graves, work.burial_steps % 2, &state.marks)
            .hash(&mut bytes);
        // The fallen are listed each time that they fall, and looked at once.
        let mut wounded = work.wounded.clone();
        wounded.sort_unstable();
        wounded.dedup();
        wounded.hash(&mut bytes);
        for (index, unit) in state.units.iter().enumerate() {
            (unit.at, unit.presence, unit.ai, unit.attacker, self.reads_turns.then_some(unit.turns)).hash(&mut bytes);
            self.stats.ones().for_each(|column| world.stat(Slot::new(index), StatId::new(column)).hash(&mut bytes));
        }
        bytes.0
    }

    /// The events of the loop that this shows, in order, if it shows one.
    pub fn play(&self, pack: &Pack) -> Option<Vec<HandlerId>> {
        let arena;
        let (encounter, map) = match self.ground {
            Ground::Stage(stage) => (pack.stage(stage), &pack.maps[pack.stage(stage).map]),
            Ground::Pair(pair) => {
                arena = Arena::for_pair(pack, pair.map(|(role, _)| role));
                (&arena.encounter, &arena.map)
            }
        };
        let listener = Listener { setup: self, events: Vec::new(), states: FxHashMap::default(), cycle: None };
        let mut battle = Battle::staged(pack, encounter, map, LoadedDice::default(), listener, Paths::default());
        battle.allow(pack.rules.max_generation, self.steps);
        let luck = || LoadedDice::new(Luck { rolls: Vec::new(), is_bad: self.has_bad_luck }, None);
        battle.restart(luck());
        if let Ground::Pair(pair) = self.ground {
            (0..2).for_each(|index| battle.condition(Slot::new(index), None, pair[index].1.as_slice()));
        }
        if battle.state().outcome.is_none() {
            (battle.dice, battle.watcher.states) = (luck(), FxHashMap::default());
            self.provoke(&mut battle)?;
        }
        for _ in 0..if self.provocation == Provocation::Nothing { TURNS * encounter.placements.len() } else { 0 } {
            let Some(_) = next_turn(&mut battle) else { break };
            battle.act();
        }
        let is_cut_off = matches!(battle.state().runaway, Some(Runaway::Loop(_))) && battle.fault().is_none();
        let mut cycle =
            Vec::from_iter(IndexSet::<_, FxBuildHasher>::from_iter(battle.watcher.cycle.filter(|_| is_cut_off)?));
        let first = (0..cycle.len()).min_by_key(|&index| cycle[index])?;
        cycle.rotate_left(first);
        Some(cycle)
    }

    fn provoke(&self, battle: &mut Battle<'_, LoadedDice, Listener<'_>>) -> Option<()> {
        let world = battle.world();
        let (unit, amount) = match self.provocation {
            Provocation::Nothing => return Some(()),
            Provocation::Put(unit, region) => return world.is_on_board(unit).then(|| battle.put(unit, region)),
            Provocation::Scratch(unit) => (unit, 1),
            Provocation::Maul(unit) => (unit, world.stat(unit, StatId::HP) - 1),
            Provocation::Kill(unit) => (unit, i64::MAX),
        };
        // An enemy with events of its own is the likeliest partner.
        let enemy = world.camp(world.unit(unit).side.hostile_camp()).min_by_key(|&enemy| {
            world.role(enemy).handlers.is_empty()
                && world.placement(enemy).is_none_or(|placed| placed.handlers.is_empty())
        })?;
        battle.smite(&[unit], enemy, amount);
        Some(())
    }
}
