//! All that a unit could do, listed for a game to show or for a player to choose from.

use super::legal::{Means, camp_aimed_at, covers, ready, summoning_tiles};
use super::{Aim, Battle, Command, Deed, Refusal, Stop};
use crate::content::Targets;
use crate::dice::Dice;
use crate::event::Watcher;
use crate::grid::{Pos, Range};
use crate::ids::{AbilityId, Slot};
use crate::paths::{Mover, is_halted};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Visits each tile that a unit on the board can stop on, with its cost: the cheapest first, then in reading order.
    pub fn for_each_stop(&mut self, unit: Slot, mut visit: impl FnMut(Pos, u64)) {
        if self.world.is_clocked() {
            return self.stops_on_the_clock(unit).into_iter().for_each(|(at, cost)| visit(at, cost));
        }
        self.paths.forget_reach();
        self.paths.reach(&self.world, &Mover::of(&self.world, unit)).for_each(visit);
    }

    /// Every tile that a unit on the board can enter, those of its allies too, in the same order.
    pub fn reach(&mut self, unit: Slot) -> Vec<Stop> {
        if self.world.is_clocked() {
            let stops = self.stops_on_the_clock(unit).into_iter();
            return stops.map(|(at, cost)| Stop { at, cost, left: 0, can_stop: true }).collect();
        }
        let (world, mover, mut stops) = (&self.world, Mover::of(&self.world, unit), Vec::new());
        self.paths.explore(world, &mover, |at, cost| {
            let left = if is_halted(world, &mover, at) { 0 } else { mover.points - cost };
            stops.push(Stop { at, cost, left, can_stop: world.occupant(at).is_none_or(|occupant| occupant == unit) });
        });
        stops.sort_unstable_by_key(|stop| (stop.cost, stop.at));
        stops
    }

    /// A cheapest path from a unit's tile to `to`, both included, if it can enter that tile in one move.
    pub fn path(&mut self, unit: Slot, to: Pos) -> Option<Vec<Pos>> {
        if self.world.is_clocked() {
            let at = self.world.unit(unit).at;
            let path = if to == at { vec![at] } else { vec![at, to] };
            return self.check_step(unit, Command { to, deed: Deed::Wait }).ok().map(|()| path);
        }
        self.paths.path(&self.world, &Mover::of(&self.world, unit), to)
    }

    /// Every tile that an ability of a unit on the board reaches from some tile that it can stop on, in reading order.
    pub fn threat(&mut self, unit: Slot, ability: AbilityId) -> Result<Vec<Pos>, Refusal> {
        let (ability, grid) = (ready(&self.world, unit, Means::Ability(ability))?, self.world.grid);
        let (at, mut stops, mut is_stop) = (self.world.unit(unit).at, Vec::new(), vec![false; grid.cells()]);
        if self.world.is_clocked() {
            // It takes a step or acts, never both.
            stops.push(at);
        } else {
            self.for_each_stop(unit, |stop, _| stops.push(stop));
        }
        stops.iter().for_each(|&stop| is_stop[grid.cell(stop)] = true);
        let stride = stops.iter().map(|&stop| grid.distance(at, stop)).max().unwrap_or(0);
        let is_covered = |&tile: &Pos| {
            let reaches = |from| covers(&self.world, ability, from, tile);
            // Whichever is fewer: the stops, or the tiles in range.
            if stops.len() < (ability.range.high as usize).pow(2) {
                stops.iter().copied().any(reaches)
            } else {
                grid.ring(tile, ability.range).any(|from| is_stop[grid.cell(from)] && reaches(from))
            }
        };
        Ok(grid.ring(at, Range::up_to(stride + ability.range.high)).filter(is_covered).collect())
    }

    /// Every deed open to a unit after it moves to `from`: its attack, its abilities and its items, each with every
    /// aim, and last [`Deed::Wait`].
    pub fn menu(&self, unit: Slot, from: Pos) -> Vec<Deed> {
        let (world, role, mut deeds) = (&self.world, self.world.role(unit), Vec::new());
        if world.is_clocked() && from != world.unit(unit).at {
            return vec![Deed::Wait];
        }
        let lent = world.lent_abilities().iter().filter(|&&ability| !role.knows(ability));
        let abilities = role.attack.iter().chain(&role.abilities).chain(lent).map(|&ability| Means::Ability(ability));
        for means in abilities.chain(world.state.marks.items(unit).map(Means::Item)) {
            let Ok(ability) = ready(world, unit, means) else { continue };
            let tiles = summoning_tiles(world, unit, ability, from).map(Aim::Tile);
            let position = |target: Slot| if target == unit { from } else { world.unit(target).at };
            let units = world
                .camp(camp_aimed_at(world.unit(unit).side.camp(), ability))
                .filter(|&t| covers(world, ability, from, position(t)));
            match ability.targets {
                Targets::Empty => deeds.extend(tiles.map(|aim| means.aimed(aim))),
                _ => deeds.extend(units.map(|target| means.aimed(Aim::Unit(target)))),
            }
        }
        deeds.push(Deed::Wait);
        deeds
    }

    /// Every legal command of a unit on the board: by tile, the cheapest first, and then as in its menu.
    pub fn commands(&mut self, unit: Slot) -> Vec<Command> {
        let mut stops = Vec::new();
        self.for_each_stop(unit, |to, _| stops.push(to));
        let at = |to| self.menu(unit, to).into_iter().map(move |deed: Deed| Command { to, deed });
        stops.into_iter().flat_map(at).collect()
    }
}
