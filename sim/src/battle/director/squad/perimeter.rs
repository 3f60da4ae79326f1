//! The perimeter: slots around the hero, from which one bot at a time steps in to attack.

use super::{bots, duty};
use crate::battle::Battle;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::grid::Pos;
use crate::ids::{Id, Slot};
use crate::pack::{Perimeter, Squad};
use crate::state::{Duty, World};

/// A bot that has not begun its attack after this many rounds gives way to another.
const ROUNDS_TO_STRIKE: u64 = 3;

/// The tile of a slot, unless cover has taken it.
fn tile_of(world: &World<'_>, perimeter: &Perimeter, bot: Slot, place: u8) -> Option<Pos> {
    let (centre, movement) = (world.state.hunt.last_seen, world.role(bot).movement);
    let radii = (perimeter.radius - perimeter.slide).max(1)..=perimeter.radius;
    let mut tiles = radii.rev().map(|radius| world.grid.along(centre, perimeter.slots[usize::from(place)], radius));
    tiles.find(|&tile| world.grid.contains(tile) && world.cost(movement, tile).is_some() && world.sees(centre, tile))
}

/// Whether it is this bot's turn to attack.
fn is_next(world: &World<'_>, perimeter: &Perimeter, me: Slot) -> bool {
    let hunt = &world.state.hunt;
    // The slack allows for a hero who keeps moving.
    let is_close = |bot| world.grid.is_within(world.unit(bot).at, hunt.last_seen, f64::from(perimeter.radius) + 1.5);
    let is_ready = |bot| duty(world, bot) == Duty::Surround && is_close(bot);
    let is_attacking = |bot| duty(world, bot) == Duty::Strike || world.pulse(bot).wind_up.is_some();
    hunt.is_in_sight
        && is_ready(me)
        && !bots(world).any(is_attacking)
        && hunt.last_strike.is_none_or(|(last, next)| {
            next <= world.now() && (last != world.id(me) || !bots(world).any(|bot| bot != me && is_ready(bot)))
        })
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn post_in_perimeter(&mut self, squad: &Squad, perimeter: &Perimeter, me: Slot) -> Pos {
        let (world, bot) = (&self.world, self.world.state.hunt.bots[me.index()]);
        if bot.duty == Duty::Strike && world.now() - bot.since >= ROUNDS_TO_STRIKE * world.pack.rules.pace.round {
            self.stand_down(squad, me);
        } else if bot.place.is_some() && is_next(world, perimeter, me) {
            self.assign(me, Duty::Strike);
        }
        if duty(&self.world, me) == Duty::Strike {
            return self.world.state.hunt.last_seen;
        }
        if let Some(place) = self.bot_mut(me).place {
            if let Some(tile) = tile_of(&self.world, perimeter, me, place) {
                return tile;
            }
            self.bot_mut(me).place = None;
            self.tell(Event::SlotLost { unit: me, place });
        }
        self.take_slot(perimeter, me).unwrap_or_else(|| {
            // With no slot to be had, as in a tunnel, the hero must still not be safe.
            if is_next(&self.world, perimeter, me) {
                self.assign(me, Duty::Strike);
            }
            self.world.state.hunt.last_seen
        })
    }

    /// Ends a bot's attack. On its next turn it picks a slot again.
    pub(super) fn stand_down(&mut self, squad: &Squad, me: Slot) {
        let pause = squad.perimeter.as_ref().map_or(0, |perimeter| perimeter.pause);
        self.world.state.hunt.last_strike = Some((self.world.id(me), self.world.now() + pause));
        self.assign(me, Duty::Surround);
    }

    /// Takes the nearest free slot that is opposite a taken one or, with none such, the nearest free slot.
    fn take_slot(&mut self, perimeter: &Perimeter, me: Slot) -> Option<Pos> {
        let (world, count) = (&self.world, perimeter.slots.len() as u8);
        let places = bots(world).filter_map(|bot| world.state.hunt.bots[bot.index()].place);
        let taken = places.fold(0u64, |taken, place| taken | 1 << place);
        let free = (0..count).filter(|place| taken >> place & 1 == 0);
        let mut opposite = free.clone().filter(|place| taken >> ((place + count / 2) % count) & 1 != 0);
        let nearest = |places: &mut dyn Iterator<Item = u8>| {
            let open = places.filter_map(|place| Some((place, tile_of(world, perimeter, me, place)?)));
            open.min_by_key(|&(_, tile)| world.grid.distance(world.unit(me).at, tile))
        };
        let ((place, at), lost) = match nearest(&mut opposite.clone()) {
            Some(slot) => (slot, None),
            None => (nearest(&mut free.clone())?, opposite.next()),
        };
        lost.into_iter().for_each(|place| self.tell(Event::SlotLost { unit: me, place }));
        self.bot_mut(me).place = Some(place);
        self.tell(Event::SlotTaken { unit: me, place, at });
        Some(at)
    }
}
