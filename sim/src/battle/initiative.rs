//! The order of turns in a round.

use wide::bytemuck::cast;
use wide::i16x8;

use super::Battle;
use crate::dice::{AnyDice, Dice, Occasion, Purpose, SeededDice};
use crate::event::Watcher;
use crate::formula::{Formula, Scope};
use crate::pack::Reliance;
use crate::state::{Ranked, UnitId, World};

/// A lane holds a slot in this many bits, below an initiative.
const SLOT_BITS: u32 = 4;
const LANES: usize = 1 << SLOT_BITS;
/// Added to an initiative, it makes a lane positive.
const BIAS: i64 = 1 << (14 - SLOT_BITS);

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    #[inline(always)]
    pub(super) fn order_turns(&mut self) {
        let rule = &self.world.pack.rules.turn_order;
        if rule.relies_on == Reliance::Roles && !self.scratch.order.is_empty() {
            self.scratch.order.retain(|turn| self.world.is_present(turn.unit()));
        } else if rule.relies_on > Reliance::Roles && self.order_a_few().is_some() {
            return;
        } else {
            self.rank_units();
        }
        self.world.state.waiting.clear();
        self.world.state.waiting.extend(self.scratch.order.iter().rev().map(|turn| turn.unit()));
    }

    #[inline(never)]
    fn rank_units(&mut self) {
        let (world, order) = (&self.world, &mut self.scratch.order);
        let rule = &world.pack.rules.turn_order;
        order.clear();
        for roster in &world.state.rosters {
            for id in roster.iter().map(|&slot| world.id(slot)) {
                self.dice.begin(world.initiative_of(id));
                let scope = &mut Scope::new(world, &mut self.dice, id.slot, id.slot);
                order.push(Ranked::new(rule.by.as_ref().map_or(0.0, |by| by.value(scope)), id));
                for (when, by) in &rule.extra_turns {
                    if when.holds(scope) {
                        order.push(Ranked::new(by.value(scope), id));
                    }
                }
            }
        }
        if rule.has_phases() {
            order.sort_unstable_by_key(|&turn| (world.phase(turn.unit()), turn));
        } else {
            order.sort_unstable();
        }
    }

    /// `None` if the units or their initiatives do not fit the lanes of a vector. It may give up halfway, so the dice
    /// must bear rolling again.
    #[inline(always)]
    fn order_a_few(&mut self) -> Option<()> {
        let (world, AnyDice::Seeded(dice)) = (&self.world, self.dice.lend()) else { return None };
        let by = world.pack.rules.turn_order.by.as_ref().filter(|_| world.pack.rules.turn_order.is_plain)?;
        let mut units = [UnitId::default(); LANES];
        let (lanes, count) = if world.state.units.len() <= LANES && world.has_slots_in_unit_order() {
            sort(world, dice, by, world.few_on_board().map(|slot| UnitId { slot, birth: slot.0 }), &mut units)?
        } else {
            sort_reused(world, dice, by, &mut units)?
        };
        let waiting = &mut self.world.state.waiting;
        waiting.clear();
        lanes.iter().take(count).for_each(|&lane| waiting.push(units[!lane as usize % LANES]));
        Some(())
    }
}

#[inline(never)]
fn sort_reused(
    world: &World<'_>,
    dice: &mut SeededDice,
    by: &Formula,
    units: &mut [UnitId; LANES],
) -> Option<([i16; LANES], usize)> {
    let are_few = world.state.rosters.iter().map(Vec::len).sum::<usize>() <= LANES;
    are_few.then(|| sort(world, dice, by, world.everyone().map(|slot| world.id(slot)), units))?
}

/// Lists the units, which come in unit order, and gives their lanes from the last to act.
#[inline(always)]
fn sort(
    world: &World<'_>,
    dice: &mut SeededDice,
    by: &Formula,
    everyone: impl Iterator<Item = UnitId>,
    units: &mut [UnitId; LANES],
) -> Option<([i16; LANES], usize)> {
    let (mut lanes, mut count) = ([i16x8::splat(i16::MAX); 2], 0);
    for unit in everyone {
        dice.begin(world.initiative_of(unit));
        let lane = Some(by.recall(world, dice, [unit.slot; 2], lane_for)).filter(|&lane| lane != 0)?;
        units[count % LANES] = unit;
        (lanes, count) = (with_lane(lanes, lane as i16 - count as i16), count + 1);
    }
    Some((cast(lanes), count))
}

/// The lane for an initiative in slot 0, or else 0.
fn lane_for(initiative: f64) -> i64 {
    let whole = initiative as i64;
    if whole as f64 == initiative && (-BIAS..BIAS).contains(&whole) { ((whole + BIAS + 1) << SLOT_BITS) - 1 } else { 0 }
}

/// Puts a value in its place among rising lanes, the last of which must be spare.
#[inline(always)]
fn with_lane([low, high]: [i16x8; 2], value: i16) -> [i16x8; 2] {
    let shifted = |first: i16, lanes: i16x8| {
        let [a, b, c, d, e, f, g, _] = lanes.to_array();
        i16x8::from_array([first, a, b, c, d, e, f, g])
    };
    let value = i16x8::splat(value);
    [low.min(value).max(shifted(0, low)), high.min(value).max(shifted(low.to_array()[7], high))]
}

impl World<'_> {
    #[inline(always)]
    fn initiative_of(&self, unit: UnitId) -> Occasion {
        Occasion { purpose: Purpose::Initiative, unit: unit.birth, count: self.state.round }
    }

    /// Units with a lower phase act first.
    pub(super) fn phase(&self, unit: UnitId) -> u8 {
        self.pack.rules.turn_order.phase_of[self.unit(unit.slot).side as usize]
    }
}
