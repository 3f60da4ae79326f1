//! The one definition of a legal move, which the AI, the menus and a game's commands all share.

use std::hint::cold_path;

use super::{Aim, Battle, Command, Deed, Refusal};
use crate::content::Targets;
use crate::dice::Dice;
use crate::event::Watcher;
use crate::grid::{Pos, Range};
use crate::ids::{AbilityId, ItemId, MovementId, Slot, SummonId};
use crate::pack::{Ability, Cost, Role};
use crate::paths::Mover;
use crate::state::{Mark, World};

/// An ability, as the unit's own or through an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Means {
    Ability(AbilityId),
    Item(ItemId),
}

impl Means {
    /// The ability, if the unit knows it or has a charge of the item.
    #[inline(always)]
    pub fn at_hand(self, world: &World<'_>, me: Slot) -> Result<AbilityId, Refusal> {
        self.at_hand_for(world, me, world.role(me))
    }

    /// The same, for those who have looked up its role.
    #[inline(always)]
    pub fn at_hand_for(self, world: &World<'_>, me: Slot, role: &Role) -> Result<AbilityId, Refusal> {
        match self {
            Self::Ability(id) if role.knows(id) || world.lent_abilities().contains(&id) => Ok(id),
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
pub(super) fn can_pay(world: &World<'_>, me: Slot, cost: &Cost) -> bool {
    cost.iter().all(|&(stat, amount)| world.stat(me, stat) >= amount)
}

/// How many more of this summon the unit may have.
#[cold]
pub(super) fn room_for(world: &World<'_>, me: Slot, summon: SummonId) -> usize {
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
    if ability.is_free() & !world.is_clocked() {
        Ok(ability)
    } else if !ability.blocked_by.is_empty() && is_blocked(world, me, ability) {
        Err(Refusal::Blocked)
    } else if !can_pay(world, me, &ability.cost) {
        Err(Refusal::CannotPay)
    } else if ability.summon.is_some_and(|summon| room_for(world, me, summon) == 0) {
        Err(Refusal::AtLimit)
    } else if world.is_clocked() {
        cold_path();
        super::clock::allows(world, me, id).map(|()| ability)
    } else {
        Ok(ability)
    }
}

#[cold]
fn is_blocked(world: &World<'_>, me: Slot, ability: &Ability) -> bool {
    world.unit(me).is_afflicted && world.state.marks.statuses(me).any(|status| ability.blocked_by.contains(&status))
}

/// Whether the ability reaches from one tile to the other.
#[inline]
pub(crate) fn covers(world: &World<'_>, ability: &Ability, from: Pos, to: Pos) -> bool {
    ability.range.holds(world.grid.distance(from, to)) && is_in_sight(world, ability, from, to)
}

#[inline(always)]
fn is_in_sight(world: &World<'_>, ability: &Ability, from: Pos, to: Pos) -> bool {
    !ability.needs_sight || world.sees(from, to)
}

/// The camp at which a unit of `camp` aims an ability that is not for an empty tile.
#[inline]
pub(crate) fn camp_aimed_at(camp: usize, ability: &Ability) -> usize {
    camp & 1 ^ usize::from(ability.targets == Targets::Enemy)
}

pub(crate) fn movement_of_summon(world: &World<'_>, ability: &Ability) -> Option<MovementId> {
    ability.summon.map(|summon| world.pack.roles[world.pack.summons[summon].role].movement)
}

/// The tiles that the unit could summon on after moving to `from`, in reading order.
pub(crate) fn summoning_tiles(world: &World<'_>, me: Slot, ability: &Ability, from: Pos) -> impl Iterator<Item = Pos> {
    let movement = movement_of_summon(world, ability);
    let is_open = move |pos| movement.is_some_and(|movement| world.cost(movement, pos).is_some());
    let is_empty = move |pos| world.occupant(pos).is_none_or(|occupant| occupant == me);
    let beside = Range { low: ability.range.low.max(1), ..ability.range };
    world
        .grid
        .ring(from, beside)
        .filter(move |&pos| is_open(pos) && is_empty(pos) && is_in_sight(world, ability, from, pos))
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
}
