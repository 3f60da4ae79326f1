//! When a battle is over.

use super::Battle;
use crate::content::{Ending, Side};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::ids::Slot;
use crate::state::{Outcome, Presence, World};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Ends the battle if it has been decided.
    #[inline(always)]
    pub(super) fn judge(&mut self) {
        if may_be_over(&self.world)
            && let Some(outcome) = verdict(&self.world)
        {
            self.end(outcome);
        }
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.world.state.outcome = Some(outcome);
        self.tell(Event::Ended { outcome });
    }
}

/// A quick test that rules out most turns.
#[inline(always)]
fn may_be_over(world: &World<'_>) -> bool {
    let (state, objectives) = (&world.state, &world.encounter.objectives);
    let is_routed = |side| state.present[side as usize] == 0;
    let is_called = (state.broken != [false; 2]) | state.ending.is_some() | state.runaway.is_some();
    let has_aims = objectives.protect.is_some() | objectives.kill.is_some() | objectives.reach.is_some();
    is_routed(Side::Player) | is_routed(Side::Enemy) | is_called | has_aims
}

#[cold]
fn verdict(world: &World<'_>) -> Option<Outcome> {
    let (state, objectives) = (&world.state, &world.encounter.objectives);
    let is_dead = |&slot: &Slot| world.unit(slot).presence == Presence::Dead;
    let lurks = || state.units.iter().any(|unit| unit.side == Side::Enemy && unit.presence == Presence::Hidden);
    if state.runaway.is_some() {
        Some(Outcome::Runaway)
    } else if state.present[Side::Player as usize] == 0
        || state.broken[Side::Player.camp()]
        || state.ending == Some(Ending::Loss)
        || objectives.protect.is_some_and(|tag| world.encounter.placed_with(tag).iter().any(is_dead))
    {
        Some(Outcome::Loss)
    } else if (state.present[Side::Enemy as usize] == 0 && objectives.rout && !(objectives.wait_for_hidden && lurks()))
        || state.broken[Side::Enemy.camp()]
        || state.ending == Some(Ending::Win)
        || objectives.kill.is_some_and(|tag| world.encounter.placed_with(tag).iter().all(is_dead))
        || objectives.reach.as_ref().is_some_and(|goal| {
            let counts =
                |&slot: &Slot| goal.by.map_or(world.unit(slot).side == Side::Player, |tag| world.has_tag(slot, tag));
            world.everyone().filter(counts).any(|slot| world.map.is_at(goal.to, world.unit(slot).at))
        })
    {
        Some(Outcome::Win)
    } else {
        None
    }
}
