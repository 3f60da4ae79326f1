//! Stepping a battle for a game, which may stop between any two turns.

use super::Battle;
use crate::dice::Dice;
use crate::event::Watcher;
use crate::state::UnitId;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Between turns, does the one next thing: begins a round or a turn, or lets one thing happen under the clock.
    pub(crate) fn take_one_step(&mut self) {
        self.call_next();
    }

    /// Between turns under `phases`, those that [`call`](Self::call) accepts, in the order in which they would act.
    pub(crate) fn callable(&self) -> Vec<UnitId> {
        let (world, phase_of) = (&self.world, self.world.pack.rules.turn_order.phase_of);
        if phase_of == [0; 3] || world.state.active.is_some() {
            return Vec::new();
        }
        let phase = |id: &UnitId| phase_of[world.unit(id.slot).side as usize];
        let mut waiting = world.state.waiting.iter().rev().copied().filter(|&id| world.is_present(id)).peekable();
        let current = waiting.peek().map(phase);
        let due: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
            waiting.take_while(|id| Some(phase(id)) == current).collect();
        due.into_iter().collect()
    }
}
