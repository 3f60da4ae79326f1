//! Rounds under the clock. Once a round, each unit has what the start and the end of a turn would bring it.

use crate::battle::Battle;
use crate::content::Moment;
use crate::dice::{Dice, Purpose};
use crate::event::Watcher;
use crate::state::UnitId;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn turn_round(&mut self) {
        let is_first = self.world.state.round == 0;
        if !is_first {
            self.for_everyone(Self::leave_round);
            self.direct();
        }
        if self.world.state.outcome.is_none() {
            self.open_round();
        }
        if self.world.state.outcome.is_none() {
            self.for_everyone(Self::enter_round);
            if is_first {
                self.start_director();
            }
            self.direct();
        }
    }

    /// Visits the units that are on the board now, in unit order, for as long as each stays.
    fn for_everyone(&mut self, visit: impl Fn(&mut Self, UnitId)) {
        let mut units = std::mem::take(&mut self.scratch.units);
        units.extend(self.world.everyone().map(|slot| self.world.id(slot)));
        for unit in units.drain(..) {
            if self.world.is_present(unit) && self.world.state.runaway.is_none() {
                self.begin_budget();
                visit(self, unit);
            }
        }
        self.scratch.units = units;
    }

    fn enter_round(&mut self, id: UnitId) {
        let me = id.slot;
        self.world.pulse_mut(me).is_in_round = true;
        let unit = self.world.unit(me);
        if unit.summons[0].get().is_some() || unit.listens.has(Moment::TurnStart) {
            self.roll_for(Purpose::TurnStart, me);
            self.pay_upkeep(me);
            if self.world.is_present(id) {
                self.raise(Moment::TurnStart, me, me);
            }
            self.settle();
        }
    }

    fn leave_round(&mut self, id: UnitId) {
        if self.world.pulse(id.slot).is_in_round {
            self.close_turn(id);
        }
    }
}
