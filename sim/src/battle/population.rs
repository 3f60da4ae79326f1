//! Units coming onto the board and leaving it.

use super::Battle;
use crate::content::{Moment, Side};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::grid::Pos;
use crate::ids::{Id, MovementId, RoleId, Slot, StatId};
use crate::limits::WHOLE_NUMBER;
use crate::state::{Mark, Presence, Unit, UnitId};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    #[inline]
    pub(super) fn create(&mut self, id: UnitId, role_id: RoleId, side: Side, at: Pos) {
        let (role, row) = (&self.world.pack.roles[role_id], self.world.row(id.slot));
        let listens = role.listens | self.world.encounter.listens;
        *self.world.unit_mut(id.slot) =
            Unit { at, role: role_id, ai: role.ai, side, listens, birth: id.birth, attacker: id, ..Unit::default() };
        self.world.state.stats[row..row + role.stats.len()].copy_from_slice(&role.stats);
        self.world.portray(id.slot);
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
            self.world.set_stat(slot, stat, value);
            self.world.set_stat(slot, pack.rules.max_of(stat), value);
        }
        for &(stat, ref start) in &role.start {
            let most = if stat == StatId::HP { self.world.max_hp(slot) } else { WHOLE_NUMBER };
            let value = start.whole(&mut self.scope(slot, slot)).clamp(least(stat), most);
            self.world.set_stat(slot, stat, value);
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
        self.world.portray_terrain(slot, at);
        let state = &mut self.world.state;
        state.present[side as usize] += 1;
        let (roster, birth_of) = (&mut state.rosters[side.camp()], |slot: &Slot| state.units[slot.index()].birth);
        if roster.last().is_none_or(|last| birth_of(last) < birth) {
            roster.push(slot);
        } else if let Err(index) = roster.binary_search_by_key(&birth, birth_of) {
            roster.insert(index, slot);
        }
        self.scratch.order.clear();
        if self.world.is_clocked() {
            self.join_clock(slot);
        }
        self.tell(Event::Appeared { unit: slot, at });
        self.raise(Moment::Appear, slot, self.world.maker(slot).unwrap_or(slot));
        if self.world.map.is_watched {
            self.enter_regions(slot, None);
        }
    }

    pub(super) fn nearest_free(&self, movement: MovementId, centre: Pos) -> Option<Pos> {
        self.world.grid.outward(centre, i32::MAX).find(|&pos| self.world.is_free(movement, pos))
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

    /// Takes a unit off the board as dead, and queues its burial.
    pub(super) fn remove(&mut self, slot: Slot) {
        debug_assert!(self.world.is_on_board(slot), "only a unit on the board can leave it");
        let Unit { at, side, .. } = *self.world.unit(slot);
        self.world.board.lift(at, slot, side.camp());
        self.world.state.work.graves.push(slot);
        self.pronounce_dead(slot);
    }

    #[inline(always)]
    fn pronounce_dead(&mut self, slot: Slot) {
        let unit = self.world.unit_mut(slot);
        unit.presence = Presence::Dead;
        let side = unit.side;
        self.world.set_stat(slot, StatId::HP, 0);
        self.world.state.present[side as usize] -= 1;
        self.tell(Event::Died { unit: slot });
    }

    /// For a made unit that is counted as present but has no tile. Its death has no effects.
    pub(super) fn discard(&mut self, slot: Slot) {
        self.pronounce_dead(slot);
        self.vacate(slot);
        self.world.state.marks.retain(|owner| owner != slot);
    }

    /// Frees a dead unit's slot. Its marks must go too.
    #[inline(always)]
    fn vacate(&mut self, dead: Slot) {
        self.disown(dead);
        while let Some(orphan) = self.world.unit(dead).summons[0].get() {
            self.disown(orphan);
        }
        self.world.unit_mut(dead).is_gone = true;
        self.world.portray_no_triggers(dead);
        self.world.state.vacant.push(dead);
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
            self.vacate(dead);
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
