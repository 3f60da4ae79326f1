//! Who acts next: rounds, and the turns that are left of one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Battle;
use crate::content::Moment;
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::{Event, Watcher};
use crate::state::{Outcome, UnitId};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Begins the next turn or, if all have acted, the next round. It returns the unit whose turn has begun, if that
    /// is all that has happened.
    #[inline(always)]
    pub(super) fn call_next(&mut self) -> Option<UnitId> {
        match self.world.state.waiting.pop() {
            Some(unit) if self.world.is_present(unit) => return self.begin_turn(unit),
            Some(_) => {}
            None if self.world.is_clocked() => self.run_clock(),
            None => self.begin_round(),
        }
        None
    }

    /// Between turns, does the one next thing: begins a round or a turn, or lets one thing happen under the clock.
    pub(crate) fn take_one_step(&mut self) {
        self.call_next();
    }

    /// Under `phases`, lets a player choose who acts next: it moves a unit that has yet to act to the head of its
    /// own side's phase. Call it between turns. False if that unit cannot act now.
    pub fn call(&mut self, unit: UnitId) -> bool {
        let is_due = self.due().any(|due| due == unit);
        let waiting = &mut self.world.state.waiting;
        let index = waiting.iter().rposition(|&id| id == unit).filter(|_| is_due);
        index.inspect(|&index| waiting[index..].rotate_left(1)).is_some()
    }

    /// Those that [`call`](Self::call) accepts, in the order in which they would act.
    pub(crate) fn callable(&self) -> Vec<UnitId> {
        Vec::from_iter(self.due().collect::<IndexSet<_, FxBuildHasher>>())
    }

    /// Between turns under `phases`, whose is each turn that is left of this phase.
    fn due(&self) -> impl Iterator<Item = UnitId> {
        let world = &self.world;
        let is_open = world.pack.rules.turn_order.has_phases() && world.state.active.is_none();
        let waiting = world.state.waiting.iter().rev().copied().filter(|&id| world.is_present(id));
        let current = waiting.clone().next().filter(|_| is_open).map(|id| world.phase(id));
        waiting.take_while(move |&id| Some(world.phase(id)) == current)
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
        self.scratch.lull.begin_round(&self.world);
        if self.open_round() {
            self.order_turns();
        }
    }

    /// Starts the next round and runs its events. False if time has run out instead.
    #[inline(always)]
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
            self.run_round_events();
        }
        true
    }

    #[inline(never)]
    fn run_round_events(&mut self) {
        self.dice.begin(Occasion { purpose: Purpose::Round, unit: 0, count: self.world.state.round });
        self.begin_budget();
        self.raise_round();
        self.settle();
        self.judge();
    }
}
