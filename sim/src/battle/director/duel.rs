//! Duels: in the middle of a turn, two units leave the map for a lane, where the clock runs.

use crate::battle::{Aim, Battle, Command, Deed};
use crate::content::Targets;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::grid::{Bearing, Pos};
use crate::ids::{Id, Slot};
use crate::pack::Duel;
use crate::state::{Bout, Presence, State, UnitId, World};

/// Where the attacker and the defender start, if the lane has ground for both.
fn marks(world: &World<'_>, duel: &Duel, fighters: [Slot; 2]) -> Option<[Pos; 2]> {
    let lane = &world.pack.maps[duel.map];
    let (width, y) = (lane.grid.width, lane.grid.height / 2);
    let gap = duel.gap.min(width - 1);
    let nearest = |fighter: Slot, x, taken: Option<Pos>| {
        let costs = &world.pack.costs[world.role(fighter).movement];
        let is_free = |&tile: &Pos| Some(tile) != taken && costs[lane.terrain_at(tile).index()] != 0;
        lane.grid.outward(Pos::new(x, y), i32::MAX).find(is_free)
    };
    let left = nearest(fighters[0], (width - 1 - gap) / 2, None)?;
    Some([left, nearest(fighters[1], (width - 1 + gap) / 2, Some(left))?])
}

fn call_roll(state: &mut State) {
    state.rosters.iter_mut().for_each(Vec::clear);
    for (index, unit) in state.units.iter().enumerate().filter(|(_, unit)| unit.presence == Presence::OnBoard) {
        state.rosters[unit.side.camp()].push(Slot::new(index));
    }
    for roster in &mut state.rosters {
        roster.sort_unstable_by_key(|slot| state.units[slot.index()].birth);
    }
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Opens a duel in place of a deed, if that is an attack which calls for one. The turn ends when the duel does.
    #[inline(never)]
    pub(in crate::battle) fn open_duel(&mut self, duel: &Duel, me: Slot, Command { to, deed }: Command) -> bool {
        let Deed::Use(ability, Aim::Unit(target)) = deed else { return false };
        let world = &self.world;
        if world.role(me).attack != Some(ability) || world.pack.abilities[ability].targets != Targets::Enemy {
            return false;
        }
        let (fighters, Some(marks)) = ([me, target].map(|slot| world.id(slot)), marks(world, duel, [me, target]))
        else {
            return false;
        };
        self.begin_command(me, Command { to, deed: Deed::Wait });
        if duel.when.as_ref().is_some_and(|when| !when.holds(&mut self.scope(me, target))) {
            return false;
        }
        // What the move set off happens on the map, and may leave nobody to fight.
        self.settle();
        if fighters.iter().all(|&fighter| self.world.is_present(fighter)) {
            self.enter_lane(duel, fighters, marks);
        } else {
            self.end_turn(fighters[0]);
        }
        true
    }

    fn enter_lane(&mut self, duel: &Duel, fighters: [UnitId; 2], marks: [Pos; 2]) {
        let places = fighters.map(|fighter| self.world.unit(fighter.slot)).map(|unit| (unit.at, unit.post));
        self.change_view(|state| {
            for unit in state.units.iter_mut().filter(|unit| unit.presence == Presence::OnBoard) {
                unit.presence = Presence::Aside;
            }
            for (fighter, mark) in fighters.into_iter().zip(marks) {
                let unit = &mut state.units[fighter.slot.index()];
                (unit.at, unit.post, unit.presence) = (mark, mark, Presence::OnBoard);
            }
            state.bout = Some(Bout { fighters, places, waiting: std::mem::take(&mut state.waiting) });
            (state.active, state.clock.now, state.clock.cue) = (None, 0, Some(duel.ticks));
        });
        // The attacker has the first move, whichever comes first in unit order.
        self.start_pulse(fighters[0].slot, 0, Bearing::RIGHT);
        self.start_pulse(fighters[1].slot, 1, Bearing::LEFT);
        self.tell(Event::DuelBegan { unit: fighters[0].slot, target: fighters[1].slot });
    }

    fn change_view(&mut self, change: impl FnOnce(&mut State)) {
        let failure = self.world.failure.get();
        self.world.rewrite(|state| {
            change(state);
            call_roll(state);
        });
        self.world.failure.set(failure);
        if self.world.values.has_table() {
            self.start_remembering();
        }
        self.match_paths();
    }

    /// The lane has routes of its own, so that neither view makes the other start cold.
    pub(in crate::battle) fn match_paths(&mut self) {
        let (is_on_lane, is_new) = (self.world.state.bout.is_some(), self.other_paths.is_none());
        if is_on_lane != self.other_paths.as_ref().is_some_and(|other| other.1) {
            let other = self.other_paths.get_or_insert_default();
            other.1 = is_on_lane;
            std::mem::swap(&mut self.paths, &mut other.0);
            if is_new {
                self.paths.adapt_to(&self.world);
            }
            self.paths.forget_battle();
        }
    }

    fn is_a_fighter_down(&self) -> bool {
        let stands = |&fighter: &UnitId| self.world.is_present(fighter) && self.world.is_standing(fighter.slot);
        self.world.state.bout.as_ref().is_some_and(|bout| !bout.fighters.iter().all(stands))
    }

    /// As `settle`, but a fighter that falls is left to die on the map, where its death has its effects.
    pub(super) fn settle_on_the_lane(&mut self) {
        self.settle_sparing_the_wounded();
        while !self.is_a_fighter_down() && self.step() {
            self.settle_sparing_the_wounded();
        }
    }

    /// Ends the duel if it is over.
    pub(super) fn referee(&mut self) {
        let state = &self.world.state;
        let goes_on = state.clock.cue.is_some() && state.ending.is_none() && state.runaway.is_none();
        let Some(bout) = state.bout.as_ref().filter(|_| !goes_on || self.is_a_fighter_down()) else { return };
        let fighters = bout.fighters;
        while !self.world.state.clock.timers.is_empty() {
            self.expire(0);
        }
        self.leave_lane(fighters);
        self.settle();
        self.end_turn(fighters[0]);
    }

    fn leave_lane(&mut self, fighters: [UnitId; 2]) {
        let mut newcomers = std::mem::take(&mut self.scratch.units);
        newcomers.extend(self.world.everyone().map(|slot| self.world.id(slot)).filter(|id| !fighters.contains(id)));
        self.change_view(|state| {
            let Some(bout) = state.bout.take() else { return };
            for unit in state.units.iter_mut().filter(|unit| unit.presence == Presence::Aside) {
                unit.presence = Presence::OnBoard;
            }
            newcomers.iter().for_each(|newcomer| state.units[newcomer.slot.index()].presence = Presence::Hidden);
            for (fighter, place) in fighters.into_iter().zip(bout.places) {
                let unit = &mut state.units[fighter.slot.index()];
                (unit.at, unit.post) = if unit.birth == fighter.birth { place } else { (unit.at, unit.post) };
            }
            state.clock.pulses.iter_mut().for_each(|pulse| pulse.wind_up = None);
            (state.waiting, state.active, state.clock.cue) = (bout.waiting, Some(fighters[0]), None);
        });
        self.tell(Event::DuelEnded { unit: fighters[0].slot, target: fighters[1].slot });
        newcomers.drain(..).for_each(|newcomer| self.bring_back(newcomer.slot, fighters[0].slot));
        self.scratch.units = newcomers;
    }

    /// Puts a unit that appeared on the lane onto the map: by its placement, or else by its maker.
    fn bring_back(&mut self, slot: Slot, attacker: Slot) {
        let (world, from, side) = (&self.world, self.world.unit(slot).at, self.world.unit(slot).side);
        let is_placed = world.placement(slot).is_some();
        let maker = world.maker(slot).filter(|&maker| world.is_on_board(maker)).unwrap_or(attacker);
        let centre = world.placement(slot).map_or(world.unit(maker).at, |placement| placement.at);
        let Some(to) = self.nearest_free(world.role(slot).movement, centre) else {
            // A placed unit stays hidden, as when it is revealed with no room.
            return if is_placed { self.world.state.present[side as usize] -= 1 } else { self.discard(slot) };
        };
        self.change_view(|state| {
            let unit = &mut state.units[slot.index()];
            (unit.at, unit.post, unit.presence) = (to, to, Presence::OnBoard);
        });
        self.tell(Event::Moved { unit: slot, from, to, forced: true });
    }
}
