//! Where a unit can go in one turn, and what it can strike from there.

use tiltyard_sim::battle::Stop;
use tiltyard_sim::dice::Dice;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{AbilityId, Slot};
use tiltyard_sim::{Battle, Watcher};

#[derive(serde::Serialize)]
pub struct Ranges {
    /// Every tile that it can enter, the cheapest first.
    pub tiles: Vec<Stop>,
    /// Every tile that the ability reaches from a tile that it can stop on, in reading order.
    pub threat: Vec<Pos>,
}

impl Ranges {
    /// The ranges of a unit on the board. With no ability, or one that it cannot use now, it threatens nothing.
    pub fn of<D: Dice, W: Watcher>(battle: &mut Battle<'_, D, W>, unit: Slot, ability: Option<AbilityId>) -> Self {
        let threat = ability.and_then(|ability| battle.threat(unit, ability).ok()).unwrap_or_default();
        Self { tiles: battle.reach(unit), threat }
    }
}
