//! Actions that use an ability: choosing its target, and a tile to use it from.

use super::{Best, Decision, Mind, passes, score};
use crate::battle::legal::{self, Means};
use crate::battle::{Aim, Command, Refusal};
use crate::content::Targets;
use crate::event::Watcher;
use crate::formula::Given;
use crate::grid::{Pos, Range};
use crate::ids::Slot;
use crate::pack::{Ability, Action};
use crate::paths::Mover;

impl<W: Watcher> Mind<'_, W> {
    #[inline(always)]
    pub(super) fn use_on_best(&mut self, action: &Action, means: Means) -> Decision {
        let ability = legal::ready(self.world, self.me, means)?;
        let (to, aim) = match ability.targets {
            Targets::Empty => self.best_tile(action, ability)?,
            Targets::Enemy | Targets::Ally => self.best_target(action, ability)?,
        };
        Ok(Command { to, deed: means.aimed(aim) })
    }

    #[inline(always)]
    fn best_target(&mut self, action: &Action, ability: &Ability) -> Result<(Pos, Aim), Refusal> {
        let (world, mover) = (self.world, self.mover(action));
        let camp = legal::camp_aimed_at(mover.camp, ability);
        let farthest = self.paths.stride(world, &mover) + ability.range.high;
        let (grid, mut best) = (world.grid, Best::none());
        for &target in &world.state.rosters[camp] {
            let at = world.unit(target).at;
            let distance = grid.distance(mover.from, at);
            if distance > farthest {
                continue;
            }
            self.scope.aim_at(target);
            if (action.reads_caught || action.can_fail) && !self.prepare_to_judge(action, ability, &mover, target) {
                continue;
            }
            // Formulas are cheaper than reach, so they go first.
            if let Some(score) = score(action, &mut self.scope, || -f64::from(distance)).filter(|&score| score > best.1)
                && let Some(to) = self.stand(action, ability, &mover, at, distance)
            {
                best.offer((to, Aim::Unit(target)), score);
            }
        }
        best.0.ok_or_else(|| {
            if W::WANTS_REASONS { self.why_no_target(action, ability, &mover, camp) } else { Refusal::OutOfRange }
        })
    }

    /// Supplies what `where` and `prefer` need, or says that they must not be asked about this target.
    #[inline(never)]
    fn prepare_to_judge(&mut self, action: &Action, ability: &Ability, mover: &Mover, target: Slot) -> bool {
        let (world, unit) = (self.world, self.world.unit(target));
        if action.reads_caught {
            let mut caught = 0;
            world.for_each_near(unit.side.camp(), unit.at, Range::up_to(ability.area), |_| caught += 1);
            self.scope.give(Given::Caught, caught.into());
        }
        !action.can_fail
            || self.stand(action, ability, mover, unit.at, world.grid.distance(mover.from, unit.at)).is_some()
    }

    fn why_no_target(&mut self, action: &Action, ability: &Ability, mover: &Mover, camp: usize) -> Refusal {
        let mut targets = self.world.camp(camp).map(|target| self.world.unit(target).at);
        let in_range =
            |at| self.paths.reach(self.world, mover).first(|to| legal::covers(self.world, ability, to, at)).is_some();
        if action.only.is_some() && targets.any(in_range) { Refusal::NonePassed } else { Refusal::OutOfRange }
    }

    /// The first tile in reach from which the ability can be used on the target in scope, which stands `at`.
    #[inline(always)]
    fn stand(&mut self, action: &Action, ability: &Ability, mover: &Mover, at: Pos, distance: i32) -> Option<Pos> {
        if distance != 0 && (ability.needs_sight || action.from.is_some()) {
            self.choosy_stand(action, ability, mover, at)
        } else if ability.range.holds(distance) {
            Some(mover.from)
        } else if distance == 0 {
            // A unit that targets itself stays put.
            None
        } else {
            self.paths.stop_near(self.world, mover, at, ability.range_id)
        }
    }

    #[inline(never)]
    fn choosy_stand(&mut self, action: &Action, ability: &Ability, mover: &Mover, at: Pos) -> Option<Pos> {
        self.paths.reach(self.world, mover).first(|from| {
            self.scope.tile = from;
            legal::covers(self.world, ability, from, at) && passes(&action.from, &mut self.scope)
        })
    }

    #[inline(never)]
    fn best_tile(&mut self, action: &Action, ability: &Ability) -> Result<(Pos, Aim), Refusal> {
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
                best.offer((unit.at, Aim::Tile(tile)), score);
            }
        }
        best.0.ok_or(refusal)
    }
}
