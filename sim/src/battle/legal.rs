//! The one definition of a legal move, which the AI, the menus and a game's commands all share.

use super::{Aim, Battle, Command, Deed, Refusal, Stop};
use crate::content::Targets;
use crate::dice::Dice;
use crate::event::Watcher;
use crate::grid::{Pos, Range};
use crate::ids::{AbilityId, ItemId, Slot, SummonId};
use crate::pack::{Ability, Cost};
use crate::paths::{Mover, is_halted};
use crate::state::{Mark, World};

/// An ability, as the unit's own or through an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Means {
    Ability(AbilityId),
    Item(ItemId),
}

impl Means {
    /// The ability, if the unit knows it or has a charge of the item.
    #[inline]
    pub fn at_hand(self, world: &World<'_>, me: Slot) -> Result<AbilityId, Refusal> {
        match self {
            Self::Ability(id) if world.role(me).knows(id) || world.lent_abilities().contains(&id) => Ok(id),
            Self::Ability(_) => Err(Refusal::Unknown),
            Self::Item(item) if world.state.marks.get(me, Mark::Charges(item)) > 0 => {
                Ok(world.pack.items[item].ability)
            }
            Self::Item(_) => Err(Refusal::NoCharges),
        }
    }

    #[inline]
    pub fn aimed(self, aim: Aim) -> Deed {
        match self {
            Self::Ability(ability) => Deed::Use(ability, aim),
            Self::Item(item) => Deed::Item(item, aim),
        }
    }
}

#[inline]
pub(crate) fn can_pay(world: &World<'_>, me: Slot, cost: &Cost) -> bool {
    cost.iter().all(|&(stat, amount)| world.stat(me, stat) >= amount)
}

/// How many more of this summon the unit may have.
pub(crate) fn room_for(world: &World<'_>, me: Slot, summon: SummonId) -> usize {
    let summon = &world.pack.summons[summon];
    let kind = world.pack.roles[summon.role].kind;
    let is_one = |slot: &Slot| world.role(*slot).kind == kind;
    summon.limit.map_or(usize::MAX, |limit| {
        let alive = if summon.has_maker {
            world.summons(me).filter(is_one).count()
        } else {
            world.everyone().filter(is_one).count()
        };
        limit.saturating_sub(alive)
    })
}

/// The ability, if the unit could use it now given a target.
pub(crate) fn ready<'p>(world: &World<'p>, me: Slot, means: Means) -> Result<&'p Ability, Refusal> {
    usable(world, me, means.at_hand(world, me)?)
}

/// As `ready`, for an ability that the unit is known to have.
#[inline(always)]
pub(crate) fn usable<'p>(world: &World<'p>, me: Slot, id: AbilityId) -> Result<&'p Ability, Refusal> {
    let ability = &world.pack.abilities[id];
    if world.unit(me).is_afflicted && world.state.marks.statuses(me).any(|status| ability.blocked_by.contains(&status))
    {
        Err(Refusal::Blocked)
    } else if !can_pay(world, me, &ability.cost) {
        Err(Refusal::CannotPay)
    } else if ability.summon.is_some_and(|summon| room_for(world, me, summon) == 0) {
        Err(Refusal::AtLimit)
    } else if world.is_clocked() {
        super::clock::allows(world, me, id).map(|()| ability)
    } else {
        Ok(ability)
    }
}

/// Whether the ability reaches from one tile to the other.
#[inline]
pub(crate) fn covers(world: &World<'_>, ability: &Ability, from: Pos, to: Pos) -> bool {
    ability.range.holds(world.grid.distance(from, to)) && (!ability.needs_sight || world.sees(from, to))
}

/// The camp at which a unit of `camp` aims an ability that is not for an empty tile.
#[inline]
pub(crate) fn camp_aimed_at(camp: usize, ability: &Ability) -> usize {
    camp & 1 ^ usize::from(ability.targets == Targets::Enemy)
}

/// The tiles that the unit could summon on after moving to `from`, in reading order.
pub(crate) fn summoning_tiles(world: &World<'_>, me: Slot, ability: &Ability, from: Pos) -> impl Iterator<Item = Pos> {
    let movement = ability.summon.map(|summon| world.pack.roles[world.pack.summons[summon].role].movement);
    let is_open = move |pos| movement.is_some_and(|movement| world.cost(movement, pos).is_some());
    let is_empty = move |pos| pos != from && world.occupant(pos).is_none_or(|occupant| occupant == me);
    world
        .grid
        .ring(from, ability.range)
        .filter(move |&pos| is_open(pos) && is_empty(pos) && covers(world, ability, from, pos))
}

pub(super) fn check_aim(world: &World<'_>, me: Slot, ability: &Ability, from: Pos, aim: Aim) -> Result<(), Refusal> {
    match aim {
        Aim::Tile(tile) if ability.targets == Targets::Empty => {
            summoning_tiles(world, me, ability, from).any(|pos| pos == tile).then_some(()).ok_or(Refusal::NoFreeTile)
        }
        Aim::Unit(target) if ability.targets != Targets::Empty => {
            if !world.camp(camp_aimed_at(world.unit(me).side.camp(), ability)).any(|slot| slot == target) {
                return Err(Refusal::WrongTarget);
            }
            let at = if target == me { from } else { world.unit(target).at };
            covers(world, ability, from, at).then_some(()).ok_or(Refusal::OutOfRange)
        }
        _ => Err(Refusal::WrongTarget),
    }
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Whether a unit on the board could carry out this command, were it that unit's turn.
    pub fn check(&mut self, unit: Slot, Command { to, deed }: Command) -> Result<(), Refusal> {
        let world = &self.world;
        if world.is_clocked() {
            self.check_step(unit, Command { to, deed })?;
        } else {
            self.paths.forget_reach();
            self.paths.reach(world, &Mover::of(world, unit)).first(|stop| stop == to).ok_or(Refusal::OutOfReach)?;
        }
        let (means, aim) = match deed {
            Deed::Wait => return Ok(()),
            Deed::Use(ability, aim) => (Means::Ability(ability), aim),
            Deed::Item(item, aim) if world.pack.items.get(item).is_some() => (Means::Item(item), aim),
            Deed::Item(..) | Deed::Perform(_) => return Err(Refusal::Unknown),
        };
        check_aim(world, unit, ready(world, unit, means)?, to, aim)
    }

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
}
