//! `approach`: choosing an enemy with as little searching as its formulas allow.

use super::{Decision, Mind, rank};
use crate::battle::Refusal;
use crate::event::Watcher;
use crate::formula::{Given, Scope, Trend};
use crate::grid::Pos;
use crate::ids::Slot;
use crate::pack::Action;
use crate::paths::{Errand, Goal, Journey, Quarry, is_small};
use crate::state::Ranked;

/// An enemy's rank, were it this far to walk. It is the last if the enemy fails `where`.
#[inline(always)]
fn rank_enemy(action: &Action, scope: &mut Scope<'_>, enemy: Slot, walk: u64) -> Ranked {
    // The signed cast is the quicker one, and no walk is large enough for it to matter.
    let walk = walk as i64 as f64;
    scope.give(Given::Walk, walk);
    rank(action, scope, enemy, || -walk)
}

impl<W: Watcher> Mind<'_, W> {
    #[inline(never)]
    pub(super) fn approach(&mut self, action: &Action, within: u64) -> Decision {
        let enemy = if action.only.is_none() && action.prefer.is_none() {
            self.paths.nearest_enemy(self.world, &self.mover, self.role.attack_range, within).ok_or(Refusal::NoWay)?
        } else if within == u64::MAX
            && action.with_walk == Trend::Flat
            && let Some(to) = self.stop_toward_favourite(action)
        {
            return self.move_to(to);
        } else {
            self.preferred_enemy(action, within)?
        };
        let to = self.stop_toward(action, enemy).ok_or(Refusal::NoWay)?;
        self.move_to(to)
    }

    #[inline(always)]
    fn stop_toward(&mut self, action: &Action, enemy: Slot) -> Option<Pos> {
        let goal = Goal::Near(self.world.unit(enemy).at, self.role.attack_range);
        let journey = Journey { goal, errand: Errand::Enemy(enemy), detour: action.detour };
        self.paths.head_for(self.world, &self.mover, journey)
    }

    /// Where walks have no say in the choice, only the way to the favourite need be found, if there is one.
    #[inline(never)]
    fn stop_toward_favourite(&mut self, action: &Action) -> Option<Pos> {
        let ranks = self.world.camp(self.mover.camp ^ 1).map(|enemy| rank_enemy(action, &mut self.scope, enemy, 0));
        let favourite = ranks.min()?.slot()?;
        self.stop_toward(action, favourite)
    }

    #[inline(never)]
    pub(super) fn preferred_enemy(&mut self, action: &Action, within: u64) -> Result<Slot, Refusal> {
        let all = Quarry { range: self.role.attack_range, within, nearest_only: false };
        let nearest = Quarry { nearest_only: true, ..all };
        let (best, _) = match action.with_walk {
            _ if action.rolls_dice || action.can_fail => return self.best_in_unit_order(action, all),
            _ if action.prefer.is_none() => self.best_of(action, nearest)?,
            Trend::Falls if !is_small(self.world) => {
                let (rival, walk) = self.best_of(action, nearest)?;
                let within = self.longest_winning_walk(action, rival, walk).min(within);
                self.best_of(action, Quarry { within, ..all })?
            }
            _ => self.best_of(action, all)?,
        };
        Ok(best.unit().slot)
    }

    /// The best of the enemies that a search finds, with its walk.
    fn best_of(&mut self, action: &Action, quarry: Quarry) -> Result<(Ranked, u64), Refusal> {
        let (mut best, mut refusal) = ((Ranked::LAST, 0), Refusal::NoWay);
        self.paths.walks_to_enemies(self.world, &self.mover, quarry, |enemy, walk| {
            let rank = rank_enemy(action, &mut self.scope, enemy, walk);
            (best, refusal) = (best.min((rank, walk)), Refusal::NonePassed);
            rank != Ranked::LAST
        });
        best.0.slot().and(Some(best)).ok_or(refusal)
    }

    /// The order in which a search finds enemies depends on the caches, and dice and faults must not.
    fn best_in_unit_order(&mut self, action: &Action, quarry: Quarry) -> Result<Slot, Refusal> {
        let (world, walks) = (self.world, &mut self.pad.walks);
        walks.clear();
        self.paths.walks_to_enemies(world, &self.mover, quarry, |enemy, walk| {
            walks.push((enemy, walk));
            true
        });
        walks.sort_unstable_by_key(|&(enemy, _)| world.unit(enemy).birth);
        let ranks = walks.iter().map(|&(enemy, walk)| rank_enemy(action, &mut self.scope, enemy, walk));
        ranks.min().ok_or(Refusal::NoWay)?.slot().ok_or(Refusal::NonePassed)
    }

    /// A walk past which no enemy beats a rival that is `least` away, given that scores fall as walks grow.
    fn longest_winning_walk(&mut self, action: &Action, rival: Ranked, least: u64) -> u64 {
        let (world, mut slack) = (self.world, 0);
        let range = world.pack.ranges[self.role.attack_range];
        for enemy in world.camp(self.mover.camp ^ 1) {
            let straight = range.miss(world.grid.distance(self.mover.from, world.unit(enemy).at)) as u64;
            while rank_enemy(action, &mut self.scope, enemy, straight.max(least + slack + 1)) < rival {
                slack += 1 + slack / 4;
                if slack > u32::MAX.into() {
                    return u64::MAX;
                }
            }
        }
        least + slack
    }
}
