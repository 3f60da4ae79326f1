//! Setting up a position that no encounter starts from, as odds and chains need.

use super::{Battle, Command, RunFault};
use crate::dice::Dice;
use crate::event::Watcher;
use crate::ids::{Slot, StatId, StatusId};
use crate::pack::{Encounter, Map, Pack};
use crate::paths::Paths;
use crate::state::World;

impl<'p, D: Dice, W: Watcher> Battle<'p, D, W> {
    /// An unstarted battle whose encounter and map need not be the pack's.
    pub(crate) fn staged(
        pack: &'p Pack,
        encounter: &'p Encounter,
        map: &'p Map,
        dice: D,
        watcher: W,
        paths: Paths,
    ) -> Self {
        Self::within(World::on(map, pack, encounter), dice, watcher, paths)
    }

    /// The formula that has failed, if one has. [`advance`](Self::advance) reports it too.
    pub fn fault(&self) -> Option<Box<RunFault>> {
        self.world.failure.get().map(|failure| failure.describe(&self.world))
    }

    /// Sets the number of the round, and does nothing else.
    pub fn skip_to_round(&mut self, round: u32) {
        self.world.state.round = round;
    }

    /// Begins a legal command outside any turn, with a turn's budget of steps.
    pub(crate) fn begin_exchange(&mut self, unit: Slot, command: Command) {
        self.begin_budget();
        self.begin_command(unit, command);
    }

    /// Wounds and afflicts a unit on the board, without setting off its events.
    pub(crate) fn condition(&mut self, unit: Slot, hp: Option<i64>, statuses: &[StatusId]) {
        statuses.iter().for_each(|&status| self.apply_status(unit, status));
        if let Some(hp) = hp {
            self.world.set_stat(unit, StatId::HP, hp.clamp(1, self.world.max_hp(unit)));
        }
    }
}
