//! Roles: handing them out, swapping them, and where each wants a bot to be.

use super::{Bots, bots, duty};
use crate::ai::Best;
use crate::battle::Battle;
use crate::content::SquadRole;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::formula::{Given, Scope};
use crate::grid::Pos;
use crate::ids::{Id, Slot};
use crate::pack::Roles;
use crate::state::{Duty, World};

/// Whether a bot is as near to the hero as `control` goes, with a line of sight.
pub(super) fn is_in_control(world: &World<'_>, me: Slot) -> bool {
    let (at, hero) = (world.unit(me).at, world.state.hunt.last_seen);
    let roles = world.encounter.squad.as_ref().and_then(|squad| squad.roles.as_ref());
    roles.is_some_and(|roles| world.grid.distance(at, hero) <= roles.distance && world.sees(at, hero))
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    fn suits(&mut self, roles: &Roles, bot: Slot, role: SquadRole) -> f64 {
        roles.suits[role as usize].value(&mut self.scope(bot, bot))
    }

    /// Hands the roles out afresh if a bot has joined or died and left them other than the priority says.
    pub(super) fn fill_roles(&mut self, roles: &Roles) {
        let wanted = |rank: usize| roles.priority[rank.min(roles.priority.len() - 1)];
        let mut unassigned = Bots::from_iter(bots(&self.world).filter(|&bot| duty(&self.world, bot) != Duty::Patrol));
        let mut shortfall = [0; 3];
        for (rank, &bot) in unassigned.iter().enumerate() {
            shortfall[wanted(rank) as usize] += 1;
            duty(&self.world, bot).role().into_iter().for_each(|role| shortfall[role as usize] -= 1);
        }
        if shortfall == [0; 3] {
            return;
        }
        for role in (0..unassigned.len()).map(wanted) {
            let mut best = Best::none();
            unassigned.iter().enumerate().for_each(|(index, &bot)| best.offer(index, self.suits(roles, bot, role)));
            self.assign(unassigned.remove(best.0.unwrap_or(0)), role.into());
        }
    }

    /// A bot in the role `attack` keeps track of a hero whom nobody sees.
    pub(super) fn report_on_the_quarry(&mut self) {
        let (world, quarry) = (&self.world, self.world.state.hunt.quarry);
        if world.is_present(quarry) && bots(world).any(|bot| duty(world, bot) == Duty::Attack) {
            self.world.state.hunt.last_seen = world.unit(quarry.slot).at;
        }
    }

    pub(super) fn post_for_role(&mut self, roles: &Roles, me: Slot) -> Pos {
        self.ask_to_swap(roles, me);
        let (at, hero) = (self.world.unit(me).at, self.world.state.hunt.last_seen);
        match duty(&self.world, me) {
            Duty::Control if is_in_control(&self.world, me) => at,
            Duty::Position => self.best_point(roles, me).unwrap_or(at),
            _ => hero,
        }
    }

    fn ask_to_swap(&mut self, roles: &Roles, me: Slot) {
        let world = &self.world;
        let role_to_give = |bot: Slot| {
            let own = &world.state.hunt.bots[bot.index()];
            own.duty.role().filter(|_| world.now() - own.since >= roles.swap_cooldown)
        };
        let Some(mine) = role_to_give(me) else { return };
        let mut suits =
            |bot, role: SquadRole| roles.suits[role as usize].value(&mut Scope::new(world, &mut self.dice, bot, bot));
        let (mut best, staying) = (Best::none(), suits(me, mine));
        for (other, theirs) in
            bots(world).filter_map(|bot| Some((bot, role_to_give(bot).filter(|&role| role != mine)?)))
        {
            let gain = (suits(me, theirs) + suits(other, mine)) - (staying + suits(other, theirs));
            if gain > roles.swap_margin {
                best.offer((other, theirs), gain);
            }
        }
        if let Some((other, theirs)) = best.0 {
            self.tell(Event::Swapped { unit: me, with: other });
            self.assign(me, theirs.into());
            self.assign(other, mine.into());
        }
    }

    /// The point with the highest score, of those that no other bot is holding. The first of equals wins.
    fn best_point(&mut self, roles: &Roles, me: Slot) -> Option<Pos> {
        let world = &self.world;
        let holders = Bots::from_iter(bots(world).filter(|&bot| bot != me && duty(world, bot) == Duty::Position));
        let (mut best, scope) = (Best::none(), &mut Scope::new(world, &mut self.dice, me, me));
        for &(tile, facing) in
            roles.points.iter().filter(|point| holders.iter().all(|&bot| world.unit(bot).post != point.0))
        {
            let toward_hero = world.grid.bearing(tile, world.state.hunt.last_seen);
            scope.tile = tile;
            scope.give(Given::Facing, toward_hero.map_or(1.0, |bearing| bearing.alignment(facing)));
            best.offer(tile, roles.score.value(scope));
        }
        best.0
    }
}
