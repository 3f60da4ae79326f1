//! What stands over a battle in real time: a level's waves, a duel or a squad. A battle has at most one.

mod duel;
mod squad;
mod waves;

pub(super) use squad::may_attack;
pub(super) use waves::onward;

use super::Battle;
use crate::dice::Dice;
use crate::event::Watcher;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn start_director(&mut self) {
        if let Some(level) = &self.world.encounter.level {
            self.world.state.march.cycle = 1;
            self.set_out(level);
        }
    }

    /// Does what the director had put off until now.
    pub(super) fn take_cue(&mut self) {
        let encounter = self.world.encounter;
        if let Some(level) = &encounter.level {
            self.cue_waves(level);
        } else if let Some(squad) = &encounter.squad {
            self.lower_alert(squad);
        }
    }

    #[inline]
    pub(super) fn settle_on_the_clock(&mut self) {
        if self.world.state.bout.is_some() { self.settle_on_the_lane() } else { self.settle() }
    }

    /// After anything has happened: lets its effects run out, lets the director answer, and judges the battle.
    pub(super) fn direct(&mut self) {
        let encounter = self.world.encounter;
        self.settle_on_the_clock();
        if self.world.state.bout.is_some() {
            return self.referee();
        }
        if let Some(squad) = &encounter.squad {
            self.look_out(squad);
        }
        if self.world.state.outcome.is_none() {
            self.judge();
        }
        if let Some(level) = encounter.level.as_ref().filter(|_| self.world.state.outcome.is_none()) {
            self.direct_waves(level);
        }
    }
}
