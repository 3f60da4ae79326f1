//! Who acts next: rounds, and the order within one.

use super::Battle;
use crate::content::Moment;
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::{Event, Watcher};
use crate::formula::Scope;
use crate::ids::Slot;
use crate::state::{Outcome, UnitId};

/// Turns to be sorted.
pub(super) type Order = Vec<Turn>;

/// A phase, a value, a birth number and a slot, packed so that the first to act is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u128);

impl Turn {
    const SLOT_BITS: u32 = 28;

    #[inline(always)]
    fn new(phase: u8, value: f64, UnitId { slot, birth }: UnitId) -> Self {
        let unit = u64::from(birth) << Self::SLOT_BITS | u64::from(slot.0);
        Self(u128::from(phase) << 124 | u128::from(descending(value)) << 60 | u128::from(unit))
    }

    #[inline(always)]
    fn unit(self) -> UnitId {
        UnitId { slot: Slot(self.0 as u32 % (1 << Self::SLOT_BITS)), birth: (self.0 >> Self::SLOT_BITS) as u32 }
    }
}

/// A key that is less for a higher value.
#[inline]
fn descending(value: f64) -> u64 {
    // Adding zero makes a negative zero equal to the positive one.
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits ^ u64::MAX >> 1 } else { bits }
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Begins the next turn or, if all have acted, the next round.
    #[inline(always)]
    pub(super) fn call_next(&mut self) {
        match self.world.state.waiting.pop() {
            Some(unit) if self.world.is_present(unit) => self.begin_turn(unit),
            Some(_) => {}
            None if self.world.is_clocked() => self.run_clock(),
            None => self.begin_round(),
        }
    }

    /// Under `phases`, lets a player choose who acts next: it moves a unit that has yet to act to the head of its
    /// own side's phase. Call it between turns. False if that unit cannot act now.
    pub fn call(&mut self, unit: UnitId) -> bool {
        let (world, phase_of) = (&self.world, self.world.pack.rules.turn_order.phase_of);
        let phase = |id: &UnitId| phase_of[world.unit(id.slot).side as usize];
        let next = world.state.waiting.iter().rfind(|&&next| world.is_present(next));
        let is_due = phase_of != [0; 3] && world.is_present(unit) && next.map(phase) == Some(phase(&unit));
        let index =
            world.state.waiting.iter().rposition(|&id| id == unit).filter(|_| is_due && world.state.active.is_none());
        index.inspect(|&index| self.world.state.waiting[index..].rotate_left(1)).is_some()
    }

    /// Between turns, begins the next round if all have acted, so that [`call`](Self::call) has units to choose from.
    pub fn ensure_round(&mut self) {
        let state = &self.world.state;
        if state.active.is_none()
            && !self.world.is_clocked()
            && state.outcome.is_none()
            && !state.waiting.iter().any(|&id| self.world.is_present(id))
        {
            self.begin_round();
        }
    }

    #[inline(never)]
    fn begin_round(&mut self) {
        if self.open_round() {
            self.order_turns();
        }
    }

    /// Starts the next round and runs its events. False if time has run out instead.
    #[inline]
    pub(super) fn open_round(&mut self) -> bool {
        let (encounter, round) = (self.world.encounter, self.world.state.round + 1);
        if encounter.objectives.survive.is_some_and(|rounds| round > rounds) {
            self.end(Outcome::Win);
            return false;
        }
        if round > encounter.max_rounds {
            self.end(Outcome::Timeout);
            return false;
        }
        self.world.state.round = round;
        self.tell(Event::RoundBegan { round });
        if self.world.pack.moments.has(Moment::Round) {
            self.dice.begin(Occasion { purpose: Purpose::Round, unit: 0, count: round });
            self.begin_budget();
            self.raise_round();
            self.settle();
            self.judge();
        }
        true
    }

    fn order_turns(&mut self) {
        let (world, order) = (&self.world, &mut self.scratch.order);
        let rule = &world.pack.rules.turn_order;
        order.clear();
        let scope = &mut Scope::new(world, &mut self.dice, Slot(0), Slot(0));
        for roster in &world.state.rosters {
            for &slot in roster {
                let (id, phase) = (world.id(slot), rule.phase_of[world.unit(slot).side as usize]);
                scope.dice.begin(Occasion { purpose: Purpose::Initiative, unit: id.birth, count: world.state.round });
                scope.speak_of(slot);
                order.push(Turn::new(phase, rule.by.as_ref().map_or(0.0, |by| by.value(scope)), id));
                for (when, by) in &rule.extra_turns {
                    if when.holds(scope) {
                        order.push(Turn::new(phase, by.value(scope), id));
                    }
                }
            }
        }
        order.sort_unstable();
        self.world.state.waiting.clear();
        self.world.state.waiting.extend(order.iter().rev().map(|turn| turn.unit()));
    }
}
