//! Units that others make, and their ties to their makers.

use super::{Battle, legal};
use crate::content::Moment;
use crate::dice::Dice;
use crate::event::Watcher;
use crate::grid::{Pos, Range};
use crate::ids::{Slot, SummonId};
use crate::pack::Siting;
use crate::state::{Link, Runaway};

/// In a chain of events, looking at this many tiles for a free one counts as a step.
const TILES_PER_STEP: u64 = 8;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn summon(&mut self, id: SummonId, me: Slot, target: Slot) {
        // The battle is a runaway already, and a line that dies as it is born would never stop.
        if self.world.unit(me).generation > self.world.max_generation {
            return;
        }
        let (summon, grid) = (&self.world.pack.summons[id], self.world.grid);
        let count = summon.count.as_ref().map(|count| count.amount(&mut self.scope(me, target)));
        let (centre, area) = match summon.siting {
            Siting::Aimed { area } => (self.world.state.work.aim, area),
            Siting::NearMe => (self.world.unit(me).at, 0),
            Siting::NearTarget => (self.world.unit(target).at, 0),
            Siting::Near(place) => match self.world.map.centre_of(place) {
                Some(centre) => (centre, 0),
                None => return,
            },
        };
        let room = legal::room_for(&self.world, me, id);
        match count {
            None if area > 0 => self.fill(id, me, grid.ring(centre, Range::up_to(area)), room),
            _ => {
                let count = usize::try_from(count.unwrap_or(1)).unwrap_or(usize::MAX);
                self.fill(id, me, grid.outward(centre, if area > 0 { area } else { i32::MAX }), count.min(room));
            }
        }
    }

    /// Makes a unit on each free one of `tiles`, up to `count`.
    fn fill(&mut self, id: SummonId, maker: Slot, mut tiles: impl Iterator<Item = Pos>, mut count: usize) {
        let movement = self.world.pack.roles[self.world.pack.summons[id].role].movement;
        let mut looks = 0;
        while count > 0
            && let Some(at) = tiles.next()
        {
            looks += 1;
            if self.world.is_free(movement, at) {
                if self.made_units() >= self.world.max_units {
                    self.world.state.runaway.get_or_insert(Runaway::Crowd(id));
                    break;
                }
                self.make(id, maker, at);
                count -= 1;
            }
        }
        self.scratch.steps += if self.scratch.is_chained { looks / TILES_PER_STEP } else { 0 };
    }

    /// How many units there are beside the placed ones.
    fn made_units(&self) -> usize {
        let state = &self.world.state;
        (state.units.len() - state.vacant.len()).saturating_sub(self.world.encounter.placements.len())
    }

    fn make(&mut self, id: SummonId, maker: Slot, at: Pos) {
        let (pack, summon) = (self.world.pack, &self.world.pack.summons[id]);
        let slot = self.allot(summon.role, summon.side.unwrap_or(self.world.unit(maker).side), at);
        let generation = if summon.has_maker { self.world.unit(maker).generation + 1 } else { 0 };
        let unit = self.world.unit_mut(slot);
        (unit.generation, unit.terms) = (generation, Some(id));
        if generation > self.world.max_generation {
            self.world.state.runaway.get_or_insert(Runaway::Generations(id));
        }
        if summon.has_maker {
            self.adopt(maker, slot);
        }
        self.outfit(slot);
        self.enter(slot, at);
        if self.world.state.runaway.is_some() {
            // The battle is decided, and events that breed would only fill the board.
            self.world.state.work.reactions.retain(|reaction| pack.handlers[reaction.handler].on == Moment::Death);
        }
    }

    fn adopt(&mut self, maker: Slot, made: Slot) {
        let last = std::mem::replace(&mut self.world.unit_mut(maker).summons[1], Link::to(made));
        match last.get() {
            Some(sibling) => self.world.unit_mut(sibling).siblings[1] = Link::to(made),
            None => self.world.unit_mut(maker).summons[0] = Link::to(made),
        }
        let unit = self.world.unit_mut(made);
        (unit.maker, unit.siblings[0]) = (Link::to(maker), last);
    }

    pub(super) fn disown(&mut self, made: Slot) {
        let unit = self.world.unit_mut(made);
        let (maker, links) = (std::mem::take(&mut unit.maker), std::mem::take(&mut unit.siblings));
        let Some(maker) = maker.get() else { return };
        for (end, other_end) in [(0, 1), (1, 0)] {
            match links[end].get() {
                Some(sibling) => self.world.unit_mut(sibling).siblings[other_end] = links[other_end],
                None => self.world.unit_mut(maker).summons[end] = links[other_end],
            }
        }
    }

    pub(super) fn remove_bound_summons(&mut self, dead: Slot) {
        let mut next = self.world.unit(dead).summons[0].get();
        while let Some(made) = next {
            let unit = self.world.unit(made);
            next = unit.siblings[1].get();
            if self.world.is_on_board(made) && unit.terms.is_some_and(|terms| self.world.pack.summons[terms].bound) {
                self.remove(made);
            }
        }
    }

    pub(super) fn pay_upkeep(&mut self, me: Slot) {
        let mut next = self.world.unit(me).summons[0].get();
        let pack = self.world.pack;
        while let Some(made) = next {
            let unit = self.world.unit(made);
            next = unit.siblings[1].get();
            if let Some(upkeep) = unit.terms.map(|terms| &pack.summons[terms].upkeep)
                && self.world.is_on_board(made)
            {
                if legal::can_pay(&self.world, me, upkeep) { self.pay(me, upkeep) } else { self.remove(made) }
            }
        }
        if !self.world.state.work.graves.is_empty() {
            self.settle_sparing_the_wounded();
        }
    }
}
