//! Changes to one unit's numbers and position.

use std::hint::cold_path;

use super::Battle;
use crate::content::{Moment, Side};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::grid::Pos;
use crate::ids::{Slot, StatId};
use crate::limits::WHOLE_NUMBER;
use crate::pack::{Cost, Place};
use crate::state::{Mark, Presence};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Returns the hp really lost.
    #[inline(always)]
    pub(super) fn damage(&mut self, unit: Slot, source: Option<Slot>, amount: i64) -> i64 {
        let (attacker, victim) = (self.world.id(source.unwrap_or(unit)), self.world.unit(unit));
        if victim.presence != Presence::OnBoard {
            cold_path();
            return 0;
        }
        let listens = victim.listens.has(Moment::Damaged) | victim.listens.has(Moment::HpBelow);
        let hp = self.world.stat(unit, StatId::HP);
        let (is_fatal, amount) = (amount >= hp, amount.min(hp));
        self.world.set_stat(unit, StatId::HP, hp - amount);
        if amount > 0 {
            self.world.unit_mut(unit).attacker = attacker;
        }
        self.tell(Event::Damaged { unit, source, amount });
        if amount > 0 && is_fatal {
            self.world.state.work.wounded.push(unit);
        } else if amount > 0 && listens {
            cold_path();
            self.raise_damage(unit, attacker.slot, amount);
        }
        amount
    }

    #[inline(never)]
    fn raise_damage(&mut self, unit: Slot, source: Slot, amount: i64) {
        self.raise_if(Moment::Damaged, unit, source, amount, |_| true);
        let share = |lost: i64| (self.world.stat(unit, StatId::HP) + lost) as f64 / self.world.max_hp(unit) as f64;
        let (before, after) = (share(amount), share(0));
        self.raise_if(Moment::HpBelow, unit, source, amount, |event| after < event.share && event.share <= before);
    }

    pub(super) fn heal(&mut self, unit: Slot, source: Slot, amount: i64) {
        let hp = self.world.stat(unit, StatId::HP);
        let amount = amount.min(self.world.max_hp(unit) - hp);
        self.world.set_stat(unit, StatId::HP, hp + amount);
        self.tell(Event::Healed { unit, source, amount });
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, unit: Slot, cost: &Cost) {
        for &(stat, amount) in cost {
            self.change_stat(unit, stat, -amount);
        }
    }

    /// Adds to a stat, keeping hp between 0 and a maximum of at least 1. Returns the change really made.
    #[inline(always)]
    pub(super) fn change_stat(&mut self, unit: Slot, stat: StatId, by: i64) -> i64 {
        let (max_hp, before) = (self.world.pack.rules.max_of(StatId::HP), self.world.stat(unit, stat));
        let after = match stat {
            StatId::HP => (before + by).clamp(0, self.world.max_hp(unit)),
            _ => (before + by).clamp(if stat == max_hp { 1 } else { -WHOLE_NUMBER }, WHOLE_NUMBER),
        };
        if after != before {
            self.world.set_stat(unit, stat, after);
            self.tell(Event::StatChanged { unit, stat, by: after - before });
            if stat == max_hp {
                self.fit_hp(unit);
            } else if stat == StatId::HP && after == 0 {
                self.world.state.work.wounded.push(unit);
            }
        }
        after - before
    }

    #[cold]
    fn fit_hp(&mut self, unit: Slot) {
        self.change_stat(unit, StatId::HP, 0);
    }

    /// Moves a unit on the board to a free tile.
    #[inline(always)]
    pub(super) fn relocate(&mut self, unit: Slot, to: Pos, forced: bool) {
        let mover = self.world.unit_mut(unit);
        let (from, camp) = (std::mem::replace(&mut mover.at, to), mover.side.camp());
        self.world.board.shift(from, to, unit, camp);
        self.world.portray_terrain(unit, to);
        self.tell(Event::Moved { unit, from, to, forced });
        if self.world.map.is_watched {
            cold_path();
            self.enter_regions(unit, Some(from));
        }
    }

    pub(super) fn enter_regions(&mut self, unit: Slot, from: Option<Pos>) {
        let (at, side) = (self.world.unit(unit).at, self.world.unit(unit).side);
        for (index, region) in self.world.map.regions.iter().enumerate() {
            if region.shape.contains(at) && !from.is_some_and(|from| region.shape.contains(from)) {
                if region.latches && side == Side::Player {
                    self.world.state.marks.set(Slot::BATTLE, Mark::Latched(index as u32), 1);
                }
                self.raise_if(Moment::Enter, unit, unit, 0, |event| event.region == region.id);
            }
        }
    }

    pub(super) fn teleport(&mut self, unit: Slot, place: Place) {
        let (world, movement) = (&self.world, self.world.role(unit).movement);
        let Some(centre) = world.map.centre_of(place) else { return };
        let from = world.unit(unit).at;
        let to = world.grid.outward(centre, i32::MAX).find(|&pos| pos == from || world.is_free(movement, pos));
        if let Some(to) = to.filter(|&to| to != from) {
            self.relocate(unit, to, true);
        }
    }

    /// Pushes a unit along the line from `by`, or pulls it if `tiles` is negative, until a tile is not free.
    /// In real time, a unit that pushes itself goes the way that it faces.
    pub(super) fn push(&mut self, unit: Slot, by: Slot, tiles: i64) {
        let (world, movement) = (&self.world, self.world.role(unit).movement);
        let at = world.unit(unit).at;
        let behind = || world.grid.along(at, world.pulse(unit).facing.vector(), -1);
        let pusher = if unit == by && world.is_clocked() { behind() } else { world.unit(by).at };
        let origin = if tiles < 0 { world.grid.mirror(pusher, at) } else { pusher };
        let line = world.grid.beyond(origin, at).take(tiles.unsigned_abs().try_into().unwrap_or(usize::MAX));
        if let Some(to) = line.take_while(|&pos| world.grid.contains(pos) && world.is_free(movement, pos)).last() {
            self.relocate(unit, to, true);
        }
    }
}
