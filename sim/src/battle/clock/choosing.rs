//! What a unit may do under the clock, and what the AI has it do.

use smallvec::SmallVec;

use crate::battle::director::{may_attack, onward};
use crate::battle::{Battle, Command, Deed, Refusal};
use crate::content::{Side, Targets};
use crate::dice::{Dice, Purpose};
use crate::event::Watcher;
use crate::grid::Pos;
use crate::ids::{AbilityId, AiId, Slot};
use crate::paths::Mover;
use crate::state::{Duty, Mark, World};

/// Whether the clock and the squad let a unit begin an ability.
pub(in crate::battle) fn allows(world: &World<'_>, me: Slot, id: AbilityId) -> Result<(), Refusal> {
    let ability = &world.pack.abilities[id];
    if ability.timing.cooldown.is_some() && world.cooldown(me, id) > 0 {
        Err(Refusal::CoolingDown)
    } else if world.encounter.squad.is_some() && ability.targets == Targets::Enemy && !may_attack(world, me) {
        Err(Refusal::HoldsFire)
    } else {
        Ok(())
    }
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// A unit's own tile and those that it can step onto, each with its cost: the cheapest first, then in reading order.
    pub(in crate::battle) fn stops_on_the_clock(&self, unit: Slot) -> SmallVec<[(Pos, u64); 9]> {
        let mut stops = SmallVec::from_elem((self.world.unit(unit).at, 0), 1);
        match onward(&self.world, unit) {
            Some(step) => stops.extend(step),
            None => stops.extend(self.world.steps(unit)),
        }
        stops.sort_by_key(|&(_, cost)| cost);
        stops
    }

    pub(in crate::battle) fn check_step(&self, unit: Slot, Command { to, deed }: Command) -> Result<(), Refusal> {
        if !self.stops_on_the_clock(unit).iter().any(|stop| stop.0 == to) {
            Err(Refusal::OutOfReach)
        } else if to != self.world.unit(unit).at && deed != Deed::Wait {
            Err(Refusal::StepOrDeed)
        } else {
            Ok(())
        }
    }

    /// The AI plans a move and a deed as ever, and the unit does the first part of that plan.
    #[inline(never)]
    pub(in crate::battle) fn follow_list_on_the_clock(&mut self, me: Slot, list: AiId) -> Command {
        self.roll_on_the_clock(Purpose::Decision, me);
        let (list, points) = (self.directed_list(me).unwrap_or(list), self.world.points_for_a_step(me));
        self.mind(me).moving(points).decide(list);
        let (plan, at) = (self.scratch.pad.command, self.world.unit(me).at);
        if plan.to == at && plan.deed != Deed::Wait {
            return plan;
        }
        if plan.deed != Deed::Wait {
            // A script's move is not made until its deed is.
            self.scratch.pad.notes.retain(|note| note.0 != Mark::NextMove);
        }
        let step = match onward(&self.world, me) {
            Some(step) => step.map(|(to, _)| to),
            None => self.first_step(me, plan.to).filter(|&to| !self.strains_leash(me, to)),
        };
        Command { to: step.unwrap_or(at), deed: Deed::Wait }
    }

    /// The list that a director puts in place of a unit's own.
    fn directed_list(&self, me: Slot) -> Option<AiId> {
        let (world, unit) = (&self.world, self.world.unit(me));
        let list = match (&world.encounter.squad, &world.encounter.duel) {
            (Some(squad), _) => world.bot(me).filter(|bot| bot.duty != Duty::Patrol).map(|_| squad.ai),
            (_, Some(duel)) => duel.ai,
            _ => world.is_travelling().then_some(unit.ai),
        }?;
        Some(world.player.filter(|_| unit.side == Side::Player).map_or(list, |player| player.list_for(list)))
    }

    #[inline]
    fn first_step(&mut self, me: Slot, to: Pos) -> Option<Pos> {
        let (world, at) = (&self.world, self.world.unit(me).at);
        if world.grid.distance(at, to) <= 1 {
            return Some(to);
        }
        // The points for one dear step have paid for several cheap ones.
        let mover = Mover { points: world.points_for_a_step(me), ..Mover::of(world, me) };
        self.paths.path(world, &mover, to)?.get(1).copied().filter(|&step| world.occupant(step).is_none())
    }
}
