//! Putting statuses on, ticking them and taking them off.

use super::Battle;
use crate::content::Stacking;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::formula::{Formula, Given, whole};
use crate::ids::{Slot, StatusId};
use crate::state::Mark;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    fn status_value(&mut self, formula: &Formula, unit: Slot, id: StatusId) -> f64 {
        let marks = &self.world.state.marks;
        let (stacks, elapsed) = (marks.get(unit, Mark::Stacks(id)), marks.get(unit, Mark::Elapsed(id)));
        let mut scope = self.scope(unit, unit);
        scope.give(Given::Stacks, stacks as f64);
        scope.give(Given::Elapsed, elapsed as f64);
        formula.value(&mut scope)
    }

    fn status_whole(&mut self, formula: &Formula, unit: Slot, id: StatusId) -> i64 {
        whole(self.status_value(formula, unit, id))
    }

    pub(super) fn apply_status(&mut self, unit: Slot, id: StatusId) {
        let (status, marks) = (&self.world.pack.statuses[id], &mut self.world.state.marks);
        let stacks = marks.get(unit, Mark::Stacks(id));
        if stacks > 0 && status.stacking == Stacking::Ignore {
            return;
        }
        marks.set(unit, Mark::Stacks(id), (stacks + 1).min(status.max_stacks));
        if status.stacking != Stacking::Extend {
            marks.set(unit, Mark::Elapsed(id), 0);
            marks.set(unit, Mark::TicksLeft(id), 0);
        }
        if let Some(turns) = &status.turns {
            let turns = self.status_whole(turns, unit, id).max(1);
            self.world.state.marks.add(unit, Mark::TicksLeft(id), turns);
        }
        if let Some(ticks) = &status.ticks {
            let ticks = self.status_whole(ticks, unit, id);
            self.time_status(unit, id, ticks, stacks > 0 && status.stacking == Stacking::Extend);
        }
        self.refresh_listening(unit);
        self.tell(Event::StatusApplied { unit, status: id });
        self.set_bonuses(unit, id);
    }

    pub(super) fn end_status(&mut self, unit: Slot, id: StatusId) {
        if self.world.state.marks.get(unit, Mark::Stacks(id)) == 0 {
            return;
        }
        for mark in [Mark::Stacks(id), Mark::TicksLeft(id), Mark::Elapsed(id)] {
            self.world.state.marks.set(unit, mark, 0);
        }
        self.refresh_listening(unit);
        self.tell(Event::StatusEnded { unit, status: id });
        self.set_bonuses(unit, id);
    }

    pub(super) fn tick_statuses(&mut self, unit: Slot) {
        let mut first = StatusId(0);
        while let Some(id) = { self.world.state.marks.statuses_from(unit, first).next() } {
            first = StatusId(id.0 + 1);
            self.tick(unit, id);
        }
    }

    fn tick(&mut self, unit: Slot, id: StatusId) {
        let status = &self.world.pack.statuses[id];
        self.world.state.marks.add(unit, Mark::Elapsed(id), 1);
        if let Some(damage) = &status.damage {
            let amount = self.status_whole(damage, unit, id).max(0);
            self.damage(unit, None, amount);
        }
        let left = self.world.state.marks.get(unit, Mark::TicksLeft(id));
        self.world.state.marks.set(unit, Mark::TicksLeft(id), (left - 1).max(0));
        let percent = status.ends.as_ref().map(|ends| self.status_value(ends, unit, id));
        if left == 1 || percent.is_some_and(|percent| self.dice.chance(percent)) {
            self.end_status(unit, id);
        } else {
            self.set_bonuses(unit, id);
        }
    }

    /// Brings the status's stat changes up to date, which takes them away if it has ended.
    fn set_bonuses(&mut self, unit: Slot, id: StatusId) {
        let status = &self.world.pack.statuses[id];
        let lasts = self.world.state.marks.get(unit, Mark::Stacks(id)) > 0;
        for (&(stat, ref by), bonus) in status.stats.iter().zip(status.first_bonus..) {
            let old = self.world.state.marks.get(unit, Mark::Bonus(bonus));
            // The formula sees the stat without this bonus, so that it does not feed on itself.
            let boosted = self.world.stat(unit, stat);
            self.world.set_stat(unit, stat, boosted - old);
            let new = if lasts { self.status_whole(by, unit, id) } else { 0 };
            self.world.set_stat(unit, stat, boosted);
            let change = self.change_stat(unit, stat, new - old);
            self.world.state.marks.set(unit, Mark::Bonus(bonus), if lasts { old + change } else { 0 });
        }
    }

    fn refresh_listening(&mut self, slot: Slot) {
        let world = &self.world;
        let own =
            world.role(slot).listens | world.placement(slot).map(|placement| placement.listens).unwrap_or_default();
        let statuses = world.state.marks.statuses(slot).map(|status| world.pack.statuses[status].listens);
        let listens = statuses.fold(own | world.encounter.listens, |all, more| all | more);
        let is_afflicted = world.state.marks.statuses(slot).next().is_some();
        let unit = self.world.unit_mut(slot);
        (unit.listens, unit.is_afflicted) = (listens, is_afflicted);
    }
}
