//! The order of turns in a round.

use wide::bytemuck::cast;
use wide::i16x8;

use super::Battle;
use crate::dice::{AnyDice, Dice, Occasion, Purpose, SeededDice};
use crate::event::Watcher;
use crate::formula::{Formula, Gist, Scope, Shape, for_shape};
use crate::ids::Slot;
use crate::pack::Reliance;
use crate::state::{Ranked, UnitId, World};

/// A lane holds a place in this many bits, below an initiative.
const PLACE_BITS: u32 = 4;
const LANES: usize = 1 << PLACE_BITS;
/// Added to an initiative, it makes a lane positive.
const BIAS: i64 = 1 << (14 - PLACE_BITS);
/// For an initiative that fits none.
const NO_LANE: i64 = 0;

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
    pub(super) fn rank_units(&mut self) {
        let (world, order) = (&self.world, &mut self.scratch.order);
        let rule = &world.pack.rules.turn_order;
        order.clear();
        for roster in &world.state.rosters {
            for id in roster.iter().map(|&slot| world.id(slot)) {
                self.dice.begin(world.initiative_of(id));
                let initiative = |by: &Formula| by.value(&mut Scope::new(world, &mut self.dice, id.slot, id.slot));
                order.push(Ranked::new(rule.by.as_ref().map_or(0.0, initiative), id));
                for (when, by) in &rule.extra_turns {
                    let scope = &mut Scope::new(world, &mut self.dice, id.slot, id.slot);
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

    /// `None` if the units or their initiatives do not fit the lanes of a vector. It may give up halfway, so it rolls
    /// a copy of the dice.
    #[inline(always)]
    fn order_a_few(&mut self) -> Option<()> {
        let (world, AnyDice::Seeded(dice)) = (&self.world, self.dice.lend()) else { return None };
        let rule = &world.pack.rules.turn_order;
        let by = rule.by.as_ref().filter(|_| rule.is_plain && world.keeps_portraits())?;
        let gist = by.gist.as_deref()?;
        let mut waiting = std::mem::take(&mut self.world.state.waiting);
        let is_done = for_shape!(gist.shape, stack_from_memory)(&self.world, dice, gist, &mut waiting)
            .or_else(|| stack_everyone(&self.world, dice, by, &mut waiting));
        self.world.state.waiting = waiting;
        is_done
    }
}

/// `None` if an initiative is new, or if so many have been born that a birth number cannot serve as a place.
fn stack_from_memory<const SHAPE: Shape>(
    world: &World<'_>,
    dice: &SeededDice,
    gist: &Gist,
    waiting: &mut Vec<UnitId>,
) -> Option<()> {
    let slots = world.few_on_board().filter(|_| world.state.births as usize <= LANES)?;
    let lane_of = |dice: &mut _, slot| Some(gist.look_up::<SHAPE>(world, dice, slot, slot)? as i64);
    stack(world, dice, lane_of, slots.map(|slot| (world.unit(slot).birth, world.id(slot))), waiting)
}

#[inline(never)]
fn stack_everyone(world: &World<'_>, dice: &SeededDice, by: &Formula, waiting: &mut Vec<UnitId>) -> Option<()> {
    let (mut units, count) = ([UnitId::default(); LANES], world.state.rosters.iter().map(Vec::len).sum::<usize>());
    let listed = units.get_mut(..count)?;
    listed.iter_mut().zip(world.state.rosters.iter().flatten()).for_each(|(unit, &slot)| *unit = world.id(slot));
    listed.sort_unstable_by_key(|unit| unit.birth);
    let lane_of = |dice: &mut _, slot| Some(by.recall(world, dice, [slot; 2], lane_for));
    stack(world, dice, lane_of, (0..).zip(listed.iter().copied()), waiting)
}

/// Each unit comes with its place, which rises with unit order.
#[inline(always)]
fn stack(
    world: &World<'_>,
    dice: &SeededDice,
    lane_of: impl Fn(&mut SeededDice, Slot) -> Option<i64>,
    units: impl Iterator<Item = (u32, UnitId)>,
    waiting: &mut Vec<UnitId>,
) -> Option<()> {
    let (mut lanes, mut by_place) = (Lanes::EMPTY, [UnitId::default(); LANES]);
    let mut dice = dice.clone();
    for (place, unit) in units {
        by_place[place as usize % LANES] = unit;
        dice.begin(world.initiative_of(unit));
        match lane_of(&mut dice, unit.slot)? {
            NO_LANE => return None,
            lane => lanes.insert(lane as i16 - place as i16),
        }
    }
    let sorted: [i16; LANES] = cast(lanes.sorted);
    waiting.clear();
    for &lane in &sorted[..lanes.count] {
        waiting.push(by_place[!lane as usize % LANES]);
    }
    Some(())
}

/// Turns from the last to the first. Each is an initiative and, below that, a number that falls with the unit's place.
struct Lanes {
    sorted: [i16x8; 2],
    count: usize,
}

impl Lanes {
    const EMPTY: Self = Self { sorted: [i16x8::MAX; 2], count: 0 };

    #[inline(always)]
    fn insert(&mut self, lane: i16) {
        let shifted = |first: i16, lanes: i16x8| {
            let [a, b, c, d, e, f, g, _] = lanes.to_array();
            i16x8::from_array([first, a, b, c, d, e, f, g])
        };
        let ([low, high], lane) = (self.sorted, i16x8::splat(lane));
        self.sorted = [low.min(lane).max(shifted(0, low)), high.min(lane).max(shifted(low.to_array()[7], high))];
        self.count += 1;
    }
}

/// The lane for an initiative in the first place, if it is a small whole number.
fn lane_for(initiative: f64) -> i64 {
    let whole = initiative as i64;
    let fits = whole as f64 == initiative && (-BIAS..BIAS).contains(&whole);
    if fits { (whole + BIAS) << PLACE_BITS | (LANES - 1) as i64 } else { NO_LANE }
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
