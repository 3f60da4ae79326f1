//! Who decides for a unit: a player, or its AI lists in turns or under the clock.

use std::hint::cold_path;

use super::{Battle, Command};
use crate::ai::Mind;
use crate::content::Side;
use crate::dice::{Dice, Purpose};
use crate::event::Watcher;
use crate::formula::Scope;
use crate::ids::{AiId, Slot};
use crate::state::World;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// What the AI would have the active unit do, or `None` if no turn has begun.
    pub fn decide(&mut self) -> Option<Command> {
        self.make_up_mind(self.world.state.active?.slot);
        Some(self.scratch.pad.command)
    }

    /// Leaves the unit's command on the pad.
    #[inline(always)]
    pub(super) fn make_up_mind(&mut self, me: Slot) {
        let is_played = |world: &World<'_>| world.unit(me).side == Side::Player && !world.is_travelling();
        match self.world.player {
            Some(player) if is_played(&self.world) => self.scratch.pad.command = self.decide_as(player, me),
            _ => _ = self.follow_list(me, self.world.unit(me).ai),
        }
    }

    /// The command is left on the pad too.
    #[inline(always)]
    pub(super) fn follow_list(&mut self, me: Slot, list: AiId) -> Command {
        if self.world.is_clocked() {
            cold_path();
            self.scratch.pad.command = self.follow_list_on_the_clock(me, list);
        } else {
            self.roll_for(Purpose::Decision, me);
            self.mind(me).decide(list);
        }
        self.scratch.pad.command
    }

    #[inline(always)]
    pub(super) fn mind(&mut self, me: Slot) -> Mind<'_, W> {
        let scope = Scope::new(&self.world, &mut self.dice, me, me);
        Mind::new(scope, me, &mut self.paths, &mut self.watcher, &mut self.scratch.pad)
    }

    /// Decides in earnest: the command is on the pad, and the unit remembers what it has noted.
    #[inline(always)]
    pub(super) fn think(&mut self, me: Slot) {
        self.make_up_mind(me);
        self.remember(me);
    }

    /// Has a unit remember what it noted while it decided.
    #[inline(always)]
    pub(super) fn remember(&mut self, me: Slot) {
        for &(mark, value) in &self.scratch.pad.notes {
            cold_path();
            self.world.state.marks.set(me, mark, value);
        }
    }
}
