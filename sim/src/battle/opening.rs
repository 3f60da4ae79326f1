//! The start of a run. Where that is always the same, it is worked out once and copied.

use super::Battle;
use crate::content::Moment;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::pack::{Placement, Reliance};
use crate::state::{Portrait, Ranked, State};

#[derive(Debug)]
pub(super) struct Opening {
    state: State,
    portraits: Vec<Portrait>,
    /// The first round's turns, if they rely on roles alone.
    order: Vec<Ranked>,
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn set_up(&mut self) {
        self.is_restored = false;
        let Some(opening) = &self.opening else {
            self.scratch.order.clear();
            self.place_units();
            self.opening = self.has_fixed_opening().then(|| self.note_opening());
            return;
        };
        self.world.rewrite(|state| state.clone_from(&opening.state));
        self.world.resume_portraits(&opening.portraits);
        self.scratch.order.clone_from(&opening.order);
        self.match_paths();
        self.paths.forget_battle();
        for (unit, placement) in self.world.encounter.placements.iter().filter(|(_, placement)| !placement.hidden) {
            self.tell(Event::Appeared { unit, at: placement.at });
        }
        self.playbook.rewind(&self.world);
    }

    /// Whether every run starts alike, with nothing happening but that its units appear.
    fn has_fixed_opening(&self) -> bool {
        let (world, pack) = (&self.world, self.world.pack);
        let is_fixed = |placed: &Placement| placed.zone.is_empty() && !pack.roles[placed.role].needs_outfitting;
        let has_events = pack.moments.has(Moment::Appear) || pack.moments.has(Moment::Enter);
        !world.is_clocked() && !has_events && world.encounter.placements.values().all(is_fixed)
    }

    fn note_opening(&mut self) -> Opening {
        if self.world.pack.rules.turn_order.relies_on == Reliance::Roles {
            self.rank_units();
        }
        let (state, portraits) = (self.world.state.clone(), self.world.fresh_portraits().collect());
        Opening { state, portraits, order: self.scratch.order.clone() }
    }
}
