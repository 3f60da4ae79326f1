//! A battle boiled down to what bears on a cycle. Two moments with one signature have the same futures.

use std::iter::successors;

use super::needs::{Extent, Needs};
use crate::ids::{Id, Slot, StatId};
use crate::state::{Timed, World};

pub type Signature = Vec<i64>;

/// The makers whose death would be the unit's too, the nearest first.
pub fn supports<'w>(world: &'w World<'_>, unit: Slot) -> impl Iterator<Item = Slot> + 'w {
    let support = |&unit: &Slot| {
        let is_bound = world.unit(unit).terms.is_some_and(|terms| world.pack.summons[terms].bound);
        world.maker(unit).filter(|&maker| is_bound && world.is_on_board(maker))
    };
    successors(Some(unit), support).skip(1)
}

pub fn has_upkeep(world: &World<'_>, unit: Slot) -> bool {
    world.unit(unit).terms.is_some_and(|terms| world.pack.summons[terms].has_upkeep())
}

fn has_turns(world: &World<'_>, unit: Slot) -> bool {
    world.unit(unit).terms.is_some_and(|terms| world.pack.summons[terms].turns.is_some())
}

/// Whether time tells on a unit, or on what it has made.
pub fn is_mortal(world: &World<'_>, unit: Slot) -> bool {
    has_turns(world, unit) || world.summons(unit).any(|made| has_upkeep(world, made))
}

impl Needs {
    /// Whether a unit of the line could bring about its own death. The founder only starts the line, so it never counts.
    pub fn is_reckless(&self, world: &World<'_>, unit: Slot) -> bool {
        world.unit(unit).terms.is_some() && self.habits(world.unit(unit).role).harms_itself
    }

    /// All of a unit's own state that bears on the cycle.
    pub fn unit(&self, world: &World<'_>, slot: Slot) -> Signature {
        let (unit, id, state) = (world.unit(slot), world.id(slot), &world.state);
        let turns = if has_turns(world, slot) { unit.turns.into() } else { self.turns.class(unit.turns.into()) };
        let mut signature = vec![
            unit.role.0.into(),
            unit.ai.0.into(),
            unit.side as i64,
            unit.terms.map_or(-1, |terms| terms.0.into()),
            turns as i64,
            self.generation.class(unit.generation.into()) as i64,
            state.waiting.iter().filter(|&&waiting| waiting == id).count() as i64,
            (state.active == Some(id)).into(),
        ];
        signature.extend(self.stats.ones().map(|column| world.stat(slot, StatId::new(column))));
        signature.extend(state.marks.of(slot, self.reads_elapsed).flatten());
        if world.is_clocked() {
            let (pulse, ahead) = (world.pulse(slot), |due: u64| due.saturating_sub(world.now()) as i64);
            signature.extend([-1, ahead(pulse.due), pulse.wind_up.is_some().into(), pulse.is_in_round.into()]);
            signature.extend(state.clock.timers.iter().filter(|timer| timer.unit == id).flat_map(|timer| {
                match timer.ends {
                    Timed::Cooldown(ability) => [0, ability.0.into(), ahead(timer.due)],
                    Timed::Status(status) => [1, status.0.into(), ahead(timer.due)],
                }
            }));
        }
        signature.push(signature.len() as i64);
        signature
    }

    pub fn battle(&self, world: &World<'_>, heir: Slot, foe: Slot) -> Signature {
        let state = &world.state;
        let mut signature = vec![self.round.class(state.round.into()) as i64];
        if world.is_clocked() {
            signature.push((u64::from(state.round) * world.pack.rules.pace.round).saturating_sub(world.now()) as i64);
        }
        signature.extend(state.marks.of(Slot::BATTLE, false).flatten());
        signature.push(signature.len() as i64);
        signature.extend(self.unit(world, heir));
        match self.extent {
            Extent::Heir => self.add_kin(world, heir, &mut signature),
            Extent::Board => self.add_board(world, heir, foe, &mut signature),
        }
        signature
    }

    /// Adds the units whose fate is tied to the heir's. A maker that will stand for ever is as good as none.
    fn add_kin(&self, world: &World<'_>, heir: Slot, signature: &mut Signature) {
        let payer = world.maker(heir).filter(|&maker| world.is_on_board(maker) && has_upkeep(world, heir));
        let mortals = supports(world, heir).filter(|&maker| is_mortal(world, maker));
        for unit in mortals.chain(payer).chain(world.summons(heir)) {
            signature.extend(self.unit(world, unit));
        }
        // Each of these fares alike whatever the others do, so it is enough that no new sort has turned up.
        let reckless = supports(world, heir).filter(|&maker| self.is_reckless(world, maker));
        let mut sorts = Vec::from_iter(reckless.map(|maker| self.unit(world, maker)));
        sorts.sort_unstable();
        sorts.dedup();
        signature.push(-1);
        signature.extend(sorts.concat());
    }

    fn add_board(&self, world: &World<'_>, heir: Slot, foe: Slot, signature: &mut Signature) {
        let everyone = Vec::from_iter(world.everyone());
        let rank =
            |slot: Option<Slot>| everyone.iter().position(|&unit| Some(unit) == slot).map_or(-1, |rank| rank as i64);
        for &slot in &everyone {
            let unit = world.unit(slot);
            signature.extend([unit.at.x, unit.at.y, unit.post.x, unit.post.y].map(i64::from));
            signature.extend([rank(world.maker(slot)), world.placement(slot).is_some().into(), (slot == heir).into()]);
            match slot == foe {
                true => signature.extend(world.state.marks.of(foe, false).flatten()),
                false => signature.extend(self.unit(world, slot)),
            }
        }
        signature.extend(world.state.waiting.iter().filter(|&&id| world.is_present(id)).map(|id| rank(Some(id.slot))));
    }
}
