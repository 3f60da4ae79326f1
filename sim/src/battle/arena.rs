//! Setting up an arena that is built to show a chain, and what the enemy may do in it.

use super::{Battle, Command, Deed};
use crate::dice::Dice;
use crate::event::Watcher;
use crate::ids::{RegionId, Slot, StatId};
use crate::pack::{Moments, Place};

/// More hp than any one move takes, and few enough that formulas can multiply them.
const FOE_HP: i64 = 1 << 40;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Replaces the pack's `max_generation` and `max_steps`, and lifts its `max_units`.
    pub(crate) fn allow(&mut self, generation: u32, steps: u64) {
        (self.world.max_generation, self.world.max_steps) = (generation, steps);
        self.world.max_units = usize::MAX;
    }

    /// Brings on two hidden units at the end of a round. The foe has no events or statuses of its own.
    pub(crate) fn open_arena(&mut self, round: u32, foe: Slot, founder: Slot) {
        self.skip_to_round(round);
        if self.world.is_clocked() {
            self.world.state.clock.now = u64::from(round) * self.world.pack.rules.pace.round;
        }
        self.world.state.marks.retain(|owner| owner != foe);
        let unit = self.world.unit_mut(foe);
        (unit.listens, unit.is_afflicted) = (Moments::default(), false);
        self.refresh_foe(foe);
        self.enter(foe, self.world.unit(foe).at);
        if self.world.is_clocked() {
            self.world.pulse_mut(foe).due = u64::MAX;
        }
        let at = self.nearest_free(self.world.role(founder).movement, self.world.unit(founder).at);
        at.into_iter().for_each(|at| self.enter(founder, at));
        self.conclude();
    }

    /// Gives a unit its kind's stats again, and hp without end.
    pub(crate) fn refresh_foe(&mut self, foe: Slot) {
        debug_assert!(!self.world.keeps_portraits(), "values are remembered by role, and these are not the role's");
        let (row, stats) = (self.world.row(foe), &self.world.role(foe).stats);
        self.world.state.stats[row..row + stats.len()].copy_from_slice(stats);
        for stat in [StatId::HP, self.world.pack.rules.max_of(StatId::HP)] {
            self.world.set_stat(foe, stat, FOE_HP);
        }
    }

    /// Has the active unit wait.
    pub(crate) fn pass(&mut self) {
        if let Some(active) = self.world.state.active {
            self.execute(active.slot, Command { to: self.world.unit(active.slot).at, deed: Deed::Wait });
        }
    }

    /// Damages these units, as one blow of `source` would.
    pub(crate) fn smite(&mut self, units: &[Slot], source: Slot, amount: i64) {
        self.begin_budget();
        units.iter().for_each(|&unit| _ = self.damage(unit, Some(source), amount));
        self.conclude();
    }

    pub(crate) fn put(&mut self, unit: Slot, region: RegionId) {
        self.begin_budget();
        self.teleport(unit, Place::Region(region));
        self.conclude();
    }

    /// Takes units off the board as if they were out of reach: nothing follows from their going.
    pub(crate) fn leave_behind(&mut self, units: &[Slot]) {
        for &unit in units {
            while let Some(made) = self.world.unit(unit).summons[0].get() {
                self.disown(made);
            }
            self.world.unit_mut(unit).listens = Moments::default();
            self.remove(unit);
        }
        self.conclude();
    }

    /// Runs all that has been set off outside any turn.
    fn conclude(&mut self) {
        self.settle();
        self.world.state.active = self.world.state.active.filter(|&active| self.world.is_present(active));
        if self.world.state.outcome.is_none() {
            self.judge();
        }
    }
}
