//! Actions that use an ability: choosing its target, and a tile to use it from.

use std::cmp::Reverse;

use super::{Best, Decision, Mind, passes, score};
use crate::battle::legal::{self, Means};
use crate::battle::{Aim, Refusal};
use crate::content::Targets;
use crate::event::Watcher;
use crate::formula::Given;
use crate::grid::{Pos, Range};
use crate::ids::Slot;
use crate::pack::{Ability, Action};
use crate::paths::Mover;

/// Beyond this many, targets are looked for on the board and not in the roster.
const FEW_TARGETS: usize = 64;

impl<W: Watcher> Mind<'_, W> {
    #[inline(always)]
    pub(super) fn use_on_best(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        if ability.targets == Targets::Empty {
            return self.summon_on_best_tile(action, means, ability);
        }
        let (world, grid, from) = (self.world, self.world.grid, self.mover.from);
        let targets = &world.state.rosters[legal::camp_aimed_at(self.mover.camp, ability)];
        let mut ruled_out = None;
        // Formulas are cheaper than reach, and the favourite among the targets nearby is usually within it.
        if action.is_plain && !ability.needs_sight && targets.len() <= FEW_TARGETS {
            let farthest = self.paths.stride(world, &self.mover) + ability.range.high;
            let (mut best, mut candidates) = (Best::none(), 0);
            for &target in targets {
                let distance = grid.distance(from, world.unit(target).at);
                if distance <= farthest
                    && let Some(score) = self.judge(action, ability, target, distance)
                {
                    best.offer((target, distance), score);
                    candidates += 1;
                }
            }
            if let Some((target, distance)) = best.0
                && let Some(to) = self.stand(ability, None, target, distance)
            {
                return self.choose(to, means.aimed(Aim::Unit(target)));
            }
            if candidates <= 1 && !W::WANTS_REASONS {
                return Err(Refusal::OutOfRange);
            }
            ruled_out = best.0.map(|(target, _)| target);
        }
        self.use_on_best_in_reach(action, means, ability, ruled_out)
    }

    #[inline(never)]
    fn use_on_best_in_reach(
        &mut self,
        action: &Action,
        means: Means,
        ability: &Ability,
        ruled_out: Option<Slot>,
    ) -> Decision {
        let (world, mover) = (self.world, self.mover(action));
        let camp = legal::camp_aimed_at(mover.camp, ability);
        let nearby = Range::up_to(self.paths.stride(world, &mover) + ability.range.high);
        let mut best: Option<(f64, Reverse<u32>, Pos, Slot)> = None;
        world.for_each_near(camp, mover.from, nearby, |target| {
            let (at, order) = (world.unit(target).at, Reverse(world.unit(target).birth));
            let distance = world.grid.distance(mover.from, at);
            let stand = |mind: &mut Self| match distance != 0 && (ability.needs_sight || action.from.is_some()) {
                true => mind.choosy_stand(action, ability, &mover, target),
                false => mind.stand(ability, Some(&mover), target, distance),
            };
            if ruled_out != Some(target)
                && (!action.can_fail || stand(self).is_some())
                && (!action.reads_spent || stand(self).inspect(|&to| self.count_spent(&mover, to)).is_some())
                && let Some(score) = self.judge(action, ability, target, distance)
                && best.is_none_or(|best| (score, order) > (best.0, best.1))
                && let Some(to) = stand(self)
            {
                best = Some((score, order, to, target));
            }
        });
        let (.., to, target) = best.ok_or_else(|| self.why_no_target(action, ability, &mover, camp))?;
        self.choose(to, means.aimed(Aim::Unit(target)))
    }

    #[inline(always)]
    fn judge(&mut self, action: &Action, ability: &Ability, target: Slot, distance: i32) -> Option<f64> {
        self.scope.aim_at(target);
        if action.reads_caught {
            self.count_caught(ability, target);
        }
        score(action, &mut self.scope, || -f64::from(distance))
    }

    #[inline(never)]
    fn count_caught(&mut self, ability: &Ability, target: Slot) {
        let (unit, mut caught) = (self.world.unit(target), 0);
        self.world.for_each_near(unit.side.camp(), unit.at, Range::up_to(ability.area), |_| caught += 1);
        self.scope.give(Given::Caught, caught.into());
    }

    fn count_spent(&mut self, mover: &Mover, to: Pos) {
        self.paths.reach(self.world, mover).for_each(|stop, cost| {
            if stop == to {
                self.scope.give(Given::Spent, cost as f64);
            }
        });
    }

    fn why_no_target(&mut self, action: &Action, ability: &Ability, mover: &Mover, camp: usize) -> Refusal {
        let mut targets = self.world.camp(camp).map(|target| self.world.unit(target).at);
        let in_range =
            |at| self.paths.reach(self.world, mover).first(|to| legal::covers(self.world, ability, to, at)).is_some();
        if W::WANTS_REASONS && action.only.is_some() && targets.any(in_range) {
            Refusal::NonePassed
        } else {
            Refusal::OutOfRange
        }
    }

    /// The first tile in reach that has the target in range. `slowed` stands in for the unit if it has less movement.
    #[inline(always)]
    fn stand(&mut self, ability: &Ability, slowed: Option<&Mover>, target: Slot, distance: i32) -> Option<Pos> {
        let mover = slowed.unwrap_or(&self.mover);
        match distance {
            _ if ability.range.holds(distance) => Some(mover.from),
            // A unit that targets itself stays put.
            0 => None,
            _ => self.paths.stop_near(self.world, mover, self.world.unit(target).at, ability.range_id),
        }
    }

    /// As `stand`, when it takes a line of sight or the action's `from`.
    fn choosy_stand(&mut self, action: &Action, ability: &Ability, mover: &Mover, target: Slot) -> Option<Pos> {
        let at = self.world.unit(target).at;
        self.scope.aim_at(target);
        self.paths.reach(self.world, mover).first(|from| {
            self.scope.tile = from;
            legal::covers(self.world, ability, from, at) && passes(&action.from, &mut self.scope)
        })
    }

    #[inline(never)]
    fn summon_on_best_tile(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        let (world, unit) = (self.world, self.world.unit(self.me));
        let (mut best, mut refusal) = (Best::none(), Refusal::NoFreeTile);
        for tile in legal::summoning_tiles(world, self.me, ability, unit.at) {
            (self.scope.tile, refusal) = (tile, Refusal::NonePassed);
            if let Some(summon) = ability.summon.filter(|_| action.reads_caught) {
                let movement = world.pack.roles[world.pack.summons[summon].role].movement;
                let free =
                    world.grid.ring(tile, Range::up_to(ability.area)).filter(|&pos| world.is_free(movement, pos));
                self.scope.give(Given::Caught, free.count() as f64);
            }
            let nearness = || -f64::from(world.distance_to_camp(unit.side.hostile_camp(), tile).unwrap_or(0));
            if let Some(score) = score(action, &mut self.scope, nearness) {
                best.offer(tile, score);
            }
        }
        self.choose(unit.at, means.aimed(Aim::Tile(best.0.ok_or(refusal)?)))
    }
}
