//! The mistakes that a beginner makes: the wrong target, a forgotten or wasted spell, a careless step.

use crate::battle::{Battle, Command, Deed};
use crate::dice::Dice;
use crate::event::Watcher;
use crate::ids::Slot;

/// A careless move ends this near to where it should have.
const SLIP: i32 = 2;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// A legal command that looks reasonable, in place of the one that the lists chose.
    pub(super) fn blunder(&mut self, me: Slot, right: Command) -> Command {
        let mut options = self.commands(me);
        let grid = self.world.grid;
        let is_plausible = |option: &Command| match (right.deed, option.deed) {
            (_, Deed::Wait) => grid.distance(option.to, right.to) <= SLIP,
            (Deed::Wait, _) => false,
            _ => option.deed != right.deed,
        };
        options.retain(|option| *option != right && is_plausible(option));
        // Each deed is as likely as any other, however many tiles it can be done from.
        let mut deeds = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        deeds.extend(options.iter().map(|option| option.deed));
        let Some(&deed) = self.draw(deeds.len()).map(|index| &deeds[index]) else { return right };
        options.retain(|option| option.deed == deed);
        self.draw(options.len()).map_or(right, |index| options[index])
    }

    fn draw(&mut self, among: usize) -> Option<usize> {
        among.checked_sub(1).map(|last| self.dice.rand(0, last as i64) as usize)
    }
}
