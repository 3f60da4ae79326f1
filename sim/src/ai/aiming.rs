//! Actions that use an ability: choosing its target, and a tile to use it from.

use std::hint::cold_path;

use super::{Decision, Mind, passes, rank};
use crate::battle::legal::{self, Means};
use crate::battle::{Aim, Refusal};
use crate::content::Targets;
use crate::event::Watcher;
use crate::formula::{Contest, Given, Scope};
use crate::grid::{Pos, Range};
use crate::ids::Slot;
use crate::pack::{Ability, Action};
use crate::state::{Ranked, SlotSet};

/// A target's rank, for an ability of this `area` that is used by a unit now at `from`.
#[inline(always)]
pub(super) fn rank_target(action: &Action, scope: &mut Scope<'_>, from: Pos, target: Slot, area: i32) -> Ranked {
    let world = scope.world;
    if action.reads_caught {
        scope.give(Given::Caught, world.count_caught(target, area).into());
    }
    rank(action, scope, target, || (-world.grid.distance(from, world.unit(target).at)).into())
}

impl<W: Watcher> Mind<'_, W> {
    /// Formulas are cheaper than reach, so all targets that are near are scored before a way to any is sought.
    #[inline(always)]
    pub(super) fn use_on_best(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        if ability.targets == Targets::Empty {
            cold_path();
            return self.summon_on_best_tile(action, means, ability);
        }
        let Some(mut targets) = self.few_near(ability) else { return self.use_by_formulas(action, means, ability) };
        let (world, contest) = (self.world, Contest { me: self.me, targets, area: ability.area });
        let mut next = match &action.yardstick {
            _ if targets.is_empty() => None,
            _ if targets.only_one().is_some() && action.takes_a_lone_target() => targets.only_one(),
            Some(yardstick) => yardstick.judge(world, &mut self.scope.dice, contest, &mut self.pad.scores),
            None => return self.use_by_formulas(action, means, ability),
        };
        while let Some(target) = next {
            if let Some(to) = self.stand(action, ability, target) {
                return self.choose(to, means.aimed(Aim::Unit(target)));
            }
            targets.remove(target);
            next = self.pad.scores.best_of(world, targets);
        }
        Err(self.why_no_target(action, ability))
    }

    /// For a crowd, and for formulas that make no yardstick.
    #[inline(never)]
    fn use_by_formulas(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        let Some(target) = self.consider_one_by_one(action, ability) else {
            return Err(self.why_no_target(action, ability));
        };
        match self.stand(action, ability, target) {
            Some(to) => self.choose(to, means.aimed(Aim::Unit(target))),
            None => self.use_on_runner_up(action, means, ability),
        }
    }

    /// The targets that might be in reach, unless the battle has too many slots for a set.
    #[inline(always)]
    pub(super) fn few_near(&mut self, ability: &Ability) -> Option<SlotSet> {
        let (camp, near) = (legal::camp_aimed_at(self.mover.camp, ability), self.striking_distance(ability));
        self.world.few_near(camp, self.mover.from, near)
    }

    /// No target beyond this can be reached.
    #[inline(always)]
    fn striking_distance(&mut self, ability: &Ability) -> Range {
        Range::up_to(self.paths.stride(self.world, &self.mover) + ability.range.high)
    }

    /// Ranks the candidates, and returns the best.
    #[inline(always)]
    fn consider_one_by_one(&mut self, action: &Action, ability: &Ability) -> Option<Slot> {
        let (camp, near) = (legal::camp_aimed_at(self.mover.camp, ability), self.striking_distance(ability));
        self.pad.candidates.clear();
        self.world.for_each_near(camp, self.mover.from, near, |target| {
            if !action.needs_a_stand || self.find_stand(action, ability, target).is_some() {
                self.pad.candidates.push(rank_target(action, &mut self.scope, self.mover.from, target, ability.area));
            }
        });
        self.pad.candidates.iter().min()?.slot()
    }

    /// Tries the other candidates, when the best is out of reach.
    #[inline(never)]
    fn use_on_runner_up(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        self.pad.candidates.sort_unstable();
        for index in 1..self.pad.candidates.len() {
            let Some(target) = self.pad.candidates[index].slot() else { break };
            if let Some(to) = self.stand(action, ability, target) {
                return self.choose(to, means.aimed(Aim::Unit(target)));
            }
        }
        Err(self.why_no_target(action, ability))
    }

    /// Finds the way to a target, and gives `spent`. `None` if there is none, so that the formulas must not be tried.
    #[inline(never)]
    fn find_stand(&mut self, action: &Action, ability: &Ability, target: Slot) -> Option<()> {
        let to = self.stand(action, ability, target)?;
        if action.reads_spent {
            self.paths.reach(self.world, &self.mover).for_each(|stop, cost| {
                if stop == to {
                    self.scope.give(Given::Spent, cost as f64);
                }
            });
        }
        Some(())
    }

    #[inline(always)]
    fn why_no_target(&mut self, action: &Action, ability: &Ability) -> Refusal {
        if W::WANTS_REASONS && action.only.is_some() && self.has_any_in_range(ability) {
            Refusal::NonePassed
        } else {
            Refusal::OutOfRange
        }
    }

    /// Only some watchers ask this, so it leaves no trace, even if a zone's formula fails on the way.
    fn has_any_in_range(&mut self, ability: &Ability) -> bool {
        let (world, mover, failure) = (self.world, self.mover, self.world.failure.get());
        let mut targets = world.camp(legal::camp_aimed_at(mover.camp, ability)).map(|target| world.unit(target).at);
        let in_range = |at| self.paths.reach(world, &mover).first(|to| legal::covers(world, ability, to, at)).is_some();
        let found = targets.any(in_range);
        if world.failure.replace(failure).is_some() {
            self.paths.forget_reach();
        }
        found
    }

    /// The first tile in reach from which the ability covers the target.
    #[inline(always)]
    pub(super) fn stand(&mut self, action: &Action, ability: &Ability, target: Slot) -> Option<Pos> {
        let (world, at) = (self.world, self.world.unit(target).at);
        let distance = world.grid.distance(self.mover.from, at);
        if distance != 0 && (ability.needs_sight || action.from.is_some()) {
            cold_path();
            return self.choosy_stand(action, ability, target);
        }
        match distance {
            _ if ability.range.holds(distance) => Some(self.mover.from),
            // A unit that targets itself stays put.
            0 => None,
            _ => self.paths.stop_near(world, &self.mover, at, ability.range_id),
        }
    }

    /// As `stand`, when it takes a line of sight or the action's `from`.
    #[inline(never)]
    fn choosy_stand(&mut self, action: &Action, ability: &Ability, target: Slot) -> Option<Pos> {
        let at = self.world.unit(target).at;
        self.scope.aim_at(target);
        self.paths.reach(self.world, &self.mover).first(|from| {
            self.scope.tile = from;
            legal::covers(self.world, ability, from, at) && passes(&action.from, &mut self.scope)
        })
    }
}
