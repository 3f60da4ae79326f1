//! `approach`: choosing an enemy with as little searching as its formulas allow.

use super::{Decision, Mind, rank};
use crate::battle::Refusal;
use crate::dice::{Dice, SeededDice};
use crate::event::Watcher;
use crate::formula::{Given, Scope, Trend};
use crate::grid::Pos;
use crate::ids::Slot;
use crate::pack::Action;
use crate::paths::{Errand, Goal, Journey, Quarry, is_small};
use crate::state::Ranked;

/// No walk is longer.
const LONGEST_WALK: u64 = i64::MAX as u64;

/// One `approach`'s opinion of the enemies. For an enemy and a walk it is the same however often it is asked.
#[derive(Clone, Copy)]
pub(super) struct Appraisal<'a> {
    action: &'a Action,
    within: u64,
    /// The seed of each enemy's dice.
    luck: u64,
    /// If so, the formulas may be asked only about enemies that there is a way to, and with their true walks.
    may_fail: bool,
}

impl Appraisal<'_> {
    /// An enemy's rank, were it this far to walk. It is the last if the enemy fails `where`.
    #[inline(always)]
    fn rank(self, scope: &mut Scope<'_>, enemy: Slot, walk: u64) -> Ranked {
        if self.action.rolls_dice { self.rank_with_luck(scope, enemy, walk) } else { self.rank_in(scope, enemy, walk) }
    }

    #[inline(never)]
    fn rank_with_luck(self, scope: &Scope<'_>, enemy: Slot, walk: u64) -> Ranked {
        let mut dice = SeededDice::new(self.luck, scope.world.unit(enemy).birth.into());
        self.rank_in(&mut Scope::new(scope.world, &mut dice, scope.me(), enemy), enemy, walk)
    }

    #[inline(always)]
    fn rank_in(self, scope: &mut Scope<'_>, enemy: Slot, walk: u64) -> Ranked {
        // The signed cast is the quicker one.
        let walk = walk as i64 as f64;
        scope.give(Given::Walk, walk);
        rank(self.action, scope, enemy, || -walk)
    }
}

impl<W: Watcher> Mind<'_, W> {
    #[inline(never)]
    pub(super) fn approach(&mut self, action: &Action, within: u64) -> Decision {
        let enemy = if action.only.is_none() && action.prefer.is_none() {
            self.paths.nearest_enemy(self.world, &self.mover, self.role.attack_range, within).ok_or(Refusal::NoWay)?
        } else {
            let appraisal = self.appraise(action, within);
            let is_blind_to_walks = within == u64::MAX && action.with_walk == Trend::Flat && !appraisal.may_fail;
            if is_blind_to_walks && let Some(to) = self.stop_toward_favourite(appraisal) {
                return self.move_to(to);
            }
            self.preferred_enemy(appraisal)?
        };
        let to = self.stop_toward(action, enemy).ok_or(Refusal::NoWay)?;
        self.move_to(to)
    }

    #[inline(always)]
    pub(super) fn appraise<'a>(&mut self, action: &'a Action, within: u64) -> Appraisal<'a> {
        let luck = if action.rolls_dice { self.scope.dice.rand(0, i64::MAX) as u64 } else { 0 };
        let appraisal = Appraisal { action, within, luck, may_fail: action.can_fail };
        Appraisal { may_fail: action.can_fail && !self.is_shown_safe(appraisal), ..appraisal }
    }

    /// Whether the formulas fail for no enemy at any walk. It finds out only where that is cheaper than a search.
    #[inline(never)]
    fn is_shown_safe(&mut self, appraisal: Appraisal<'_>) -> bool {
        let (world, camp) = (self.world, self.mover.camp ^ 1);
        // Each part that reads the walk goes one way with it, so it is largest at one end or the other.
        let walks: &[u64] = match appraisal.action.with_walk {
            _ if is_small(world) || appraisal.within.saturating_pow(2) < world.state.rosters[camp].len() as u64 => {
                return false;
            }
            Trend::Flat => &[0],
            Trend::Falls => &[0, LONGEST_WALK],
            Trend::Rises | Trend::Unknown => return false,
        };
        let earlier_failure = world.failure.take();
        for enemy in world.camp(camp) {
            walks.iter().for_each(|&walk| _ = appraisal.rank(&mut self.scope, enemy, walk));
        }
        world.failure.replace(earlier_failure).is_none()
    }

    #[inline(always)]
    fn stop_toward(&mut self, action: &Action, enemy: Slot) -> Option<Pos> {
        let goal = Goal::Near(self.world.unit(enemy).at, self.role.attack_range);
        let journey = Journey { goal, errand: Errand::Enemy(enemy), detour: action.detour };
        self.paths.head_for(self.world, &self.mover, journey)
    }

    /// Where walks have no say in the choice, only the way to the favourite need be found, if there is one.
    #[inline(never)]
    fn stop_toward_favourite(&mut self, appraisal: Appraisal<'_>) -> Option<Pos> {
        let ranks = self.world.camp(self.mover.camp ^ 1).map(|enemy| appraisal.rank(&mut self.scope, enemy, 0));
        let favourite = ranks.min()?.slot()?;
        self.stop_toward(appraisal.action, favourite)
    }

    #[inline(never)]
    pub(super) fn preferred_enemy(&mut self, appraisal: Appraisal<'_>) -> Result<Slot, Refusal> {
        let Appraisal { action, within, may_fail, .. } = appraisal;
        let all = Quarry { range: self.role.attack_range, within, nearest_only: false };
        let nearest = Quarry { nearest_only: true, ..all };
        let (best, _) = match action.with_walk {
            _ if may_fail => return self.best_in_unit_order(appraisal, all),
            _ if action.prefer.is_none() => self.best_of(appraisal, nearest)?,
            Trend::Falls if !is_small(self.world) => {
                let (rival, walk) = self.best_of(appraisal, nearest)?;
                let within = self.longest_winning_walk(appraisal, rival, walk).min(within);
                self.best_of(appraisal, Quarry { within, ..all })?
            }
            _ => self.best_of(appraisal, all)?,
        };
        Ok(best.unit().slot)
    }

    /// The best of the enemies that a search finds, with its walk.
    fn best_of(&mut self, appraisal: Appraisal<'_>, quarry: Quarry) -> Result<(Ranked, u64), Refusal> {
        let (mut best, mut refusal) = ((Ranked::LAST, 0), Refusal::NoWay);
        self.paths.walks_to_enemies(self.world, &self.mover, quarry, |enemy, walk| {
            let rank = appraisal.rank(&mut self.scope, enemy, walk);
            (best, refusal) = (best.min((rank, walk)), Refusal::NonePassed);
            rank != Ranked::LAST
        });
        best.0.slot().and(Some(best)).ok_or(refusal)
    }

    /// The order in which a search finds enemies depends on the caches, and which fault comes first must not.
    fn best_in_unit_order(&mut self, appraisal: Appraisal<'_>, quarry: Quarry) -> Result<Slot, Refusal> {
        let (world, walks) = (self.world, &mut self.pad.walks);
        walks.clear();
        self.paths.walks_to_enemies(world, &self.mover, quarry, |enemy, walk| {
            walks.push((enemy, walk));
            true
        });
        walks.sort_unstable_by_key(|&(enemy, _)| world.unit(enemy).birth);
        let ranks = walks.iter().map(|&(enemy, walk)| appraisal.rank(&mut self.scope, enemy, walk));
        ranks.min().ok_or(Refusal::NoWay)?.slot().ok_or(Refusal::NonePassed)
    }

    /// A walk past which no enemy beats a rival that is `least` away, given that scores fall as walks grow.
    fn longest_winning_walk(&mut self, appraisal: Appraisal<'_>, rival: Ranked, least: u64) -> u64 {
        let (world, mut slack) = (self.world, 0);
        let range = world.pack.ranges[self.role.attack_range];
        for enemy in world.camp(self.mover.camp ^ 1) {
            let straight = range.miss(world.grid.distance(self.mover.from, world.unit(enemy).at)) as u64;
            while appraisal.rank(&mut self.scope, enemy, straight.max(least + slack + 1)) < rival {
                slack += 1 + slack / 4;
                if slack > u32::MAX.into() {
                    return u64::MAX;
                }
            }
        }
        least + slack
    }
}
