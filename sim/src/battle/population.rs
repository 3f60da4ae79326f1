//! Units coming onto the board and leaving it.

use super::{Battle, legal};
use crate::content::{Moment, Side};
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::{Event, Watcher};
use crate::grid::{Pos, Range};
use crate::ids::{Id, MovementId, RoleId, Slot, StatId, SummonId, TagId};
use crate::limits::WHOLE_NUMBER;
use crate::pack::{Placement, Siting};
use crate::state::{Link, Mark, Presence, Runaway, Unit, UnitId};

/// In a chain of events, looking at this many tiles for a free one counts as a step.
const TILES_PER_STEP: u64 = 8;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn set_up(&mut self) {
        let Some(opening) = &self.opening else { return self.place_units() };
        self.world.rewrite(|state| state.clone_from(opening));
        self.match_paths();
        self.paths.forget_battle();
        for (unit, placement) in self.world.encounter.placements.iter().filter(|(_, placement)| !placement.hidden) {
            self.tell(Event::Appeared { unit, at: placement.at });
        }
    }

    /// Whether every run starts alike, with nothing happening but that its units appear.
    fn has_fixed_opening(&self) -> bool {
        let (world, pack) = (&self.world, self.world.pack);
        let is_fixed = |placed: &Placement| placed.zone.is_empty() && !pack.roles[placed.role].needs_outfitting;
        let has_events = pack.moments.has(Moment::Appear) || pack.moments.has(Moment::Enter);
        !world.is_clocked() && !has_events && world.encounter.placements.values().all(is_fixed)
    }

    fn place_units(&mut self) {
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
        self.opening = self.has_fixed_opening().then(|| self.world.state.clone());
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

    #[inline]
    fn create(&mut self, id: UnitId, role_id: RoleId, side: Side, at: Pos) {
        let (role, row) = (&self.world.pack.roles[role_id], self.world.row(id.slot));
        let listens = role.listens | self.world.encounter.listens;
        *self.world.unit_mut(id.slot) =
            Unit { at, role: role_id, ai: role.ai, side, listens, birth: id.birth, attacker: id, ..Unit::default() };
        self.world.state.stats[row..row + role.stats.len()].copy_from_slice(&role.stats);
    }

    /// Rolls a new unit's stats, and hands it its items and statuses.
    #[inline]
    pub(super) fn outfit(&mut self, slot: Slot) {
        let (pack, role) = (self.world.pack, self.world.role(slot));
        if !role.needs_outfitting {
            return;
        }
        let least = |stat| if stat == StatId::HP { 1 } else { -WHOLE_NUMBER };
        for &(stat, ref roll, bonus) in &role.rolls {
            let value = (roll.whole(&mut self.scope(slot, slot)) + bonus).clamp(least(stat), WHOLE_NUMBER);
            *self.world.stat_mut(slot, stat) = value;
            *self.world.stat_mut(slot, pack.rules.max_of(stat)) = value;
        }
        for &(stat, ref start) in &role.start {
            let most = if stat == StatId::HP { self.world.max_hp(slot) } else { WHOLE_NUMBER };
            *self.world.stat_mut(slot, stat) = start.whole(&mut self.scope(slot, slot)).clamp(least(stat), most);
        }
        for &item in &role.items {
            self.world.state.marks.add(slot, Mark::Charges(item), pack.items[item].charges);
        }
        role.statuses.iter().for_each(|&status| self.apply_status(slot, status));
    }

    #[inline]
    pub(super) fn enter(&mut self, slot: Slot, at: Pos) {
        let unit = self.world.unit_mut(slot);
        (unit.at, unit.post, unit.presence) = (at, at, Presence::OnBoard);
        let (side, birth) = (unit.side, unit.birth);
        self.world.board.put(at, slot, side.camp());
        let state = &mut self.world.state;
        state.present[side as usize] += 1;
        let (roster, birth_of) = (&mut state.rosters[side.camp()], |slot: &Slot| state.units[slot.index()].birth);
        if roster.last().is_none_or(|last| birth_of(last) < birth) {
            roster.push(slot);
        } else if let Err(index) = roster.binary_search_by_key(&birth, birth_of) {
            roster.insert(index, slot);
        }
        if self.world.is_clocked() {
            self.join_clock(slot);
        }
        self.tell(Event::Appeared { unit: slot, at });
        self.raise(Moment::Appear, slot, self.world.maker(slot).unwrap_or(slot));
        if self.world.map.is_watched {
            self.enter_regions(slot, None);
        }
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

    pub(super) fn nearest_free(&self, movement: MovementId, centre: Pos) -> Option<Pos> {
        self.world.grid.outward(centre, i32::MAX).find(|&pos| self.world.is_free(movement, pos))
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

    /// Finds a slot for a new unit, and creates it there off the board.
    pub(super) fn allot(&mut self, role: RoleId, side: Side, at: Pos) -> Slot {
        let (state, columns) = (&mut self.world.state, self.world.pack.names.stats.len());
        let slot = state.vacant.pop().unwrap_or_else(|| {
            state.units.push(Unit::default());
            state.stats.resize(state.units.len() * columns, 0);
            Slot::new(state.units.len() - 1)
        });
        let birth = state.births;
        state.births = birth.saturating_add(1);
        self.create(UnitId { slot, birth }, role, side, at);
        slot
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

    /// Takes a unit off the board as dead, and queues its burial.
    pub(super) fn remove(&mut self, slot: Slot) {
        let unit = self.world.unit_mut(slot);
        unit.presence = Presence::Dead;
        let (at, side) = (unit.at, unit.side);
        self.world.board.lift(at, side.camp());
        *self.world.stat_mut(slot, StatId::HP) = 0;
        self.world.state.present[side as usize] -= 1;
        self.world.state.work.graves.push(slot);
        self.tell(Event::Died { unit: slot });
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

    /// Once nothing queued refers to the dead, drops them from the rosters and frees their slots, all in one pass.
    pub(super) fn clear_graves(&mut self) {
        self.world.state.work.burial_steps = 0;
        let mut any_gone = false;
        while let Some(dead) = self.world.state.work.graves.pop() {
            if let Some(placement) = self.world.placement(dead) {
                let stays_dead = !self.world.is_on_board(dead);
                self.world.state.broken[placement.side.camp()] |= placement.vital && stays_dead;
                continue;
            }
            self.disown(dead);
            while let Some(orphan) = self.world.unit(dead).summons[0].get() {
                self.disown(orphan);
            }
            self.world.unit_mut(dead).is_gone = true;
            self.world.state.vacant.push(dead);
            any_gone = true;
        }
        let state = &mut self.world.state;
        for roster in &mut state.rosters {
            roster.retain(|slot| state.units[slot.index()].presence == Presence::OnBoard);
        }
        if any_gone {
            state.marks.retain(|owner| state.units.get(owner.index()).is_none_or(|unit| !unit.is_gone));
        }
    }
}
