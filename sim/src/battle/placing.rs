//! An encounter's own units: at the start, revealed and respawned.

use super::Battle;
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::Watcher;
use crate::ids::{Slot, TagId};
use crate::pack::Placement;
use crate::state::{Presence, Unit, UnitId};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn place_units(&mut self) {
        let (pack, encounter) = (self.world.pack, self.world.encounter);
        self.world.rewrite(|state| state.clear(pack.rules.locals));
        self.match_paths();
        self.paths.forget_battle();
        self.begin_budget();
        self.world.state.units.resize(encounter.placements.len(), Unit::default());
        self.world.state.stats.resize(encounter.placements.len() * pack.names.stats.len(), 0);
        self.world.state.births = encounter.placements.len() as u32;
        for (slot, placement) in encounter.placements.iter() {
            self.renew(slot, placement);
        }
        let visible = || encounter.placements.iter().filter(|(_, placement)| !placement.hidden);
        for (slot, placement) in visible().filter(|(_, placement)| placement.zone.is_empty()) {
            self.dress_placed(slot);
            self.enter(slot, placement.at);
        }
        for (slot, _) in visible().filter(|(_, placement)| !placement.zone.is_empty()) {
            self.dress_placed(slot);
            self.enter_as_placed(slot);
        }
        for (slot, _) in encounter.placements.iter().filter(|(_, placement)| placement.hidden) {
            self.dress_placed(slot);
        }
        if self.has_effects_in_hand() {
            self.dice.begin(Occasion { purpose: Purpose::Round, unit: 0, count: 0 });
            self.settle();
            self.judge();
        }
    }

    #[inline]
    fn dress_placed(&mut self, slot: Slot) {
        self.dice.begin(Occasion { purpose: Purpose::Initiative, unit: slot.0, count: 0 });
        self.outfit(slot);
    }

    /// Makes a placed unit as new, off the board.
    #[inline]
    fn renew(&mut self, slot: Slot, placement: &Placement) {
        self.create(UnitId { slot, birth: slot.0 }, placement.role, placement.side, placement.at);
        let unit = self.world.unit_mut(slot);
        (unit.ai, unit.listens) = (placement.ai.unwrap_or(unit.ai), unit.listens | placement.listens);
    }

    /// Puts a placed unit on a free tile of its zone, or else on the one nearest its `at`. With none, it stays off.
    fn enter_as_placed(&mut self, slot: Slot) {
        let (placement, movement) = (&self.world.encounter.placements[slot], self.world.role(slot).movement);
        let mut free = placement.zone.iter().copied().filter(|&pos| self.world.is_free(movement, pos));
        let choices = free.clone().count() as i64;
        let drawn = if choices > 0 { free.nth(self.dice.rand(0, choices - 1) as usize) } else { None };
        if let Some(at) = drawn.or_else(|| self.nearest_free(movement, placement.at)) {
            self.enter(slot, at);
        }
    }

    pub(super) fn reveal(&mut self, tag: TagId) {
        for &slot in self.world.encounter.placed_with(tag) {
            if self.world.unit(slot).presence == Presence::Hidden {
                self.enter_as_placed(slot);
            }
        }
    }

    pub(super) fn respawn(&mut self, tag: TagId) {
        for &slot in self.world.encounter.placed_with(tag) {
            let (placement, old) = (&self.world.encounter.placements[slot], *self.world.unit(slot));
            if old.presence == Presence::Dead
                && self.nearest_free(self.world.role(slot).movement, placement.at).is_some()
            {
                self.world.state.marks.forget_all_but_spent(slot);
                self.world.state.waiting.retain(|waiting| waiting.slot != slot);
                self.renew(slot, placement);
                let unit = self.world.unit_mut(slot);
                (unit.summons, unit.turns) = (old.summons, old.turns + 1);
                self.outfit(slot);
                self.enter_as_placed(slot);
            }
        }
    }
}
