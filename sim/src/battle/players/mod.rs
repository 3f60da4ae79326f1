//! How people of different skill play the player's side.

mod expert;
mod novice;

use super::{Battle, Command};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::ids::{PlayerId, Slot};
use crate::pack::Player;

impl<'p, D: Dice, W: Watcher> Battle<'p, D, W> {
    /// Sets how the AI plays the player's side from now on.
    pub fn set_player(&mut self, player: PlayerId) {
        self.world.player = self.world.pack.players[player].unless_plain();
    }

    /// What the player does with one of its units.
    #[cold]
    pub(super) fn decide_as(&mut self, player: &'p Player, me: Slot) -> Command {
        let listed = self.follow_list(me, player.list_for(self.world.unit(me).ai));
        if self.world.imposed_ai(me).is_some() {
            return listed;
        }
        let by_mistake = player.mistakes > 0.0 && self.dice.chance(player.mistakes);
        let chosen = match (by_mistake, player.look_ahead) {
            (true, _) => self.blunder(me, listed),
            (false, 0) => listed,
            (false, _) => self.look_ahead(player, me, listed),
        };
        if chosen != listed {
            self.scratch.pad.notes.clear();
            self.tell(Event::Overruled { unit: me, by_mistake });
        }
        chosen
    }
}
