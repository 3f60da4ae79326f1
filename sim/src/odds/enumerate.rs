//! Follows every series of rolls, and merges those that lead to the same state.
//!
//! States wait in batches by their place in the effects, and the batch farthest behind goes next. So branches meet
//! again where they rejoin, and the work grows with the number of distinct states, not with the number of series.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};

use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;
use rustc_hash::FxBuildHasher;

use super::limits::{HELD_WORDS, NEGLIGIBLE, WORK_OF_A_STEP};
use super::tally::Tally;
use super::{Exchange, OddsError, Rolls, Trial, check, words};
use crate::formula::Formula;
use crate::pack::{Op, Pack};
use crate::state::State;

/// How a state was reached.
#[derive(Clone, Copy, Default)]
struct Route {
    chance: f64,
    /// The most steps on any way there.
    steps: u64,
}

/// The depth of the stack of effects, and the next step of the innermost.
type Progress = (Reverse<usize>, u32);

struct Frontier {
    batches: BTreeMap<Progress, IndexMap<Box<State>, Route, FxBuildHasher>>,
    /// For each step of the pack's code, once looked at, whether states are merged before it.
    merges_before: Vec<Option<bool>>,
    /// States that have been followed, whose buffers can be used again.
    #[expect(clippy::vec_box, reason = "they move in and out of the batches")]
    spare: Vec<Box<State>>,
    tally: Tally,
    work: u64,
    held: u64,
}

/// `None` if it would take more than `allowance`.
pub(super) fn every_roll(
    exchange: &Exchange<'_>,
    battle: &mut Trial<'_>,
    allowance: u64,
) -> Result<Option<Tally>, OddsError> {
    let mut frontier = Frontier {
        batches: BTreeMap::new(),
        merges_before: vec![None; battle.world().pack.code.len()],
        spare: Vec::new(),
        tally: Tally::new(exchange.units),
        work: 0,
        held: 0,
    };
    loop {
        // The start is noted before the command's own rolls, of which it has none until its first step.
        exchange.begin(battle, &mut frontier.tally, Rolls::weight)?;
        frontier.hold(battle.state(), Route { chance: battle.dice.weight(), steps: 0 });
        if frontier.is_too_large(battle, allowance) {
            return Ok(None);
        }
        if !battle.dice.next_path() {
            break;
        }
    }
    while let Some((_, batch)) = frontier.batches.pop_first() {
        for (state, route) in batch {
            let mut has_paths = route.chance >= NEGLIGIBLE;
            while has_paths {
                battle.restore(&state);
                let steps = frontier.follow(battle, route)?;
                // Restoring a state renews the turn's budget, so only a sample can tell what comes of passing it.
                if frontier.is_too_large(battle, allowance) || steps > battle.world().pack.rules.max_steps {
                    return Ok(None);
                }
                has_paths = battle.dice.next_path();
            }
            frontier.held -= words(&state);
            frontier.spare.push(state);
        }
    }
    Ok(Some(frontier.tally))
}

impl Frontier {
    /// Runs on to the next place where states are merged, or to the end. Returns the steps taken from the start.
    fn follow(&mut self, battle: &mut Trial<'_>, from: Route) -> Result<u64, OddsError> {
        let mut steps = from.steps + 1;
        let mut goes_on = battle.step();
        while goes_on && !self.is_meeting_place(battle) {
            (goes_on, steps) = (battle.step(), steps + 1);
        }
        check(battle)?;
        self.work += (steps - from.steps) * WORK_OF_A_STEP + words(battle.state());
        let chance = from.chance * battle.dice.weight();
        if goes_on {
            self.hold(battle.state(), Route { chance, steps });
        } else {
            self.tally.note_end(battle.world(), chance);
        }
        Ok(steps)
    }

    fn is_meeting_place(&mut self, battle: &Trial<'_>) -> bool {
        let work = &battle.state().work;
        let Some(frame) = work.frames.last() else { return !work.reactions.is_empty() };
        let next = frame.program.start;
        *self.merges_before[next as usize].get_or_insert_with(|| branches(battle.world().pack, next))
    }

    fn hold(&mut self, state: &State, route: Route) {
        let frames = &state.work.frames;
        let progress = (Reverse(frames.len()), frames.last().map_or(0, |frame| frame.program.start));
        let batch = self.batches.entry(progress).or_default();
        self.work += words(state);
        let hash = fingerprint(state);
        match batch.raw_entry_mut_v1().from_hash(hash, |known| **known == *state) {
            RawEntryMut::Occupied(mut entry) => {
                let known = entry.get_mut();
                *known = Route { chance: known.chance + route.chance, steps: known.steps.max(route.steps) };
            }
            RawEntryMut::Vacant(entry) => {
                let mut copy = self.spare.pop().unwrap_or_default();
                (*copy).clone_from(state);
                self.held += words(state);
                entry.insert_hashed_nocheck(hash, copy, route);
            }
        }
    }

    fn is_too_large(&self, battle: &Trial<'_>, allowance: u64) -> bool {
        self.work > allowance || self.held > HELD_WORDS || battle.dice.is_too_wide()
    }
}

/// A hash of the parts of a state that effects usually change.
fn fingerprint(state: &State) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    (&state.stats, &state.marks, &state.work).hash(&mut hasher);
    state.units.iter().for_each(|unit| (unit.at, unit.role, unit.ai).hash(&mut hasher));
    hasher.finish()
}

/// Whether a step is likely to roll dice, or turns a loop. A wrong answer would only cost time.
fn branches(pack: &Pack, step: u32) -> bool {
    let rolls = |formula: &Formula| formula.expr.rolls_dice();
    match &pack.code[step as usize] {
        Op::Hit { chance, .. } => chance.is_some(),
        Op::Damage(value) | Op::Heal(value) | Op::Change(_, value) | Op::Push(value) | Op::Let(_, value) => {
            rolls(value)
        }
        Op::Unless { test, .. } => rolls(test),
        Op::Jump(to) => *to <= step,
        Op::Summon(_) | Op::Each { .. } => true,
        _ => false,
    }
}
