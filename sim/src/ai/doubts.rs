//! The parts of a decision that can go another way when the units stand just as they did before.

use super::aiming::rank_target;
use super::{Mind, passes};
use crate::battle::Command;
use crate::battle::legal::{self, Means};
use crate::content::Targets;
use crate::dice::Dice;
use crate::formula::{Contest, Scope, Scores};
use crate::ids::{AbilityId, ActionId, AiId, ItemId, Slot};
use crate::pack::{Ability, Action, Reliance, Verb};
use crate::state::{Ranked, SlotSet, World};

/// A question whose answer is a small number, with 0 for no or for nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Doubt {
    When(ActionId),
    HasCharge(ItemId),
    CanUse(AbilityId),
    /// Which of them the action would choose.
    Target(ActionId, Rivals),
    /// Which of the enemies' roster an `approach` would choose.
    Quarry(ActionId),
}

/// The targets that an action's formulas are asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rivals {
    asked: SlotSet,
    /// The others are asked about only because that rolls dice.
    in_reach: SlotSet,
    area: i32,
}

/// A doubt, the answer that it had, and how many it could have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fork {
    pub doubt: Doubt,
    pub answer: usize,
    pub answers: usize,
}

/// The course of one decision.
#[derive(Debug, Default)]
pub(crate) struct Trail {
    pub(super) is_kept: bool,
    /// The actions that it came to.
    pub(super) tried: Vec<ActionId>,
    pub forks: Vec<Fork>,
}

impl Doubt {
    /// `None` for one that takes a [`Mind`] to answer.
    #[inline(always)]
    pub fn answer(&self, world: &World<'_>, dice: &mut impl Dice, me: Slot, scores: &mut Scores) -> Option<usize> {
        Some(match *self {
            Self::Target(action, ref rivals) => {
                rivals.answer(rivals.favourite(&world.pack.actions[action], world, dice, me, scores))
            }
            Self::When(action) => passes(&world.pack.actions[action].when, &mut Scope::new(world, dice, me, me)).into(),
            Self::HasCharge(item) => Means::Item(item).at_hand(world, me).is_ok().into(),
            Self::CanUse(ability) => legal::usable(world, me, ability).is_ok().into(),
            Self::Quarry(_) => return None,
        })
    }
}

impl Rivals {
    #[inline(always)]
    fn favourite(
        &self,
        action: &Action,
        world: &World<'_>,
        dice: &mut impl Dice,
        me: Slot,
        scores: &mut Scores,
    ) -> Option<Slot> {
        let Some(yardstick) = &action.yardstick else {
            return self.favourite_by_formulas(action, &mut Scope::new(world, dice, me, me), me);
        };
        let contest = Contest { me, targets: self.asked, area: self.area };
        let best = yardstick.judge(world, &mut dice.lend(), contest, scores)?;
        if self.in_reach.contains(best) { Some(best) } else { scores.best_of(world, self.in_reach) }
    }

    #[inline(never)]
    fn favourite_by_formulas(&self, action: &Action, scope: &mut Scope<'_>, me: Slot) -> Option<Slot> {
        let (from, mut best) = (scope.world.unit(me).at, Ranked::LAST);
        for target in self.asked {
            let rank = rank_target(action, scope, from, target, self.area);
            best = if self.in_reach.contains(target) { best.or_earlier(rank) } else { best };
        }
        best.slot()
    }

    #[inline(always)]
    fn answer(&self, target: Option<Slot>) -> usize {
        target.map_or(0, |target| self.in_reach.offset_of(target) + 1)
    }
}

impl Mind<'_, ()> {
    #[inline(never)]
    pub fn answer(&mut self, doubt: Doubt) -> usize {
        doubt.answer(self.world, &mut self.scope.dice, self.me, &mut self.pad.scores).unwrap_or_else(|| {
            let Doubt::Quarry(id) = doubt else { return 0 };
            let (action, enemies) = (&self.world.pack.actions[id], &self.world.state.rosters[self.mover.camp ^ 1]);
            let Verb::Approach { within } = action.verb else { return 0 };
            let appraisal = self.appraise(action, within);
            let quarry = self.preferred_enemy(appraisal).ok();
            enemies.iter().position(|&enemy| Some(enemy) == quarry).map_or(0, |index| index + 1)
        })
    }

    /// Decides, and keeps the trail.
    pub fn rehearse(&mut self, list: AiId) -> Command {
        self.pad.trail.tried.clear();
        self.pad.trail.is_kept = true;
        self.decide(list);
        self.pad.trail.is_kept = false;
        self.pad.command
    }

    /// Goes over a rehearsal, with the same dice, and adds its forks to the trail. It stops with `None` at an action
    /// that doubts cannot account for.
    pub fn review(&mut self) -> Option<()> {
        let world = self.world;
        self.pad.trail.forks.clear();
        for index in 0..self.pad.trail.tried.len() {
            let id = self.pad.trail.tried[index];
            let action = &world.pack.actions[id];
            let holds = match action.when_relies_on {
                Reliance::Anything => self.fork(Doubt::When(id), 2),
                _ => passes(&action.when, &mut self.scope),
            };
            if !holds {
                continue;
            }
            let is_settled = action.choice_relies_on < Reliance::Anything;
            match action.verb {
                _ if action.points.is_some() || action.stand_relies_on == Reliance::Anything => return None,
                Verb::Item(item) if !self.fork(Doubt::HasCharge(item), 2) => {}
                Verb::Attack | Verb::Use(_) | Verb::Item(_) => self.review_use(id)?,
                Verb::Approach { .. } if !is_settled => {
                    self.fork(Doubt::Quarry(id), world.state.rosters[self.mover.camp ^ 1].len() + 1);
                }
                Verb::Approach { .. } | Verb::List(_) | Verb::Perform(_) | Verb::EndTurn => {}
                Verb::Flee | Verb::KeepDistance(_) | Verb::Go { to: Some(_), .. } if is_settled => {}
                _ => return None,
            }
        }
        Some(())
    }

    /// Whether the answer is more than 0.
    fn fork(&mut self, doubt: Doubt, answers: usize) -> bool {
        let answer = self.answer(doubt);
        self.pad.trail.forks.push(Fork { doubt, answer, answers });
        answer > 0
    }

    fn review_use(&mut self, id: ActionId) -> Option<()> {
        let action = &self.world.pack.actions[id];
        let Ok((_, ability_id)) = self.at_hand(&action.verb) else { return Some(()) };
        let ability = &self.world.pack.abilities[ability_id];
        let is_usable = ability.is_free() || self.fork(Doubt::CanUse(ability_id), 2);
        if is_usable && action.choice_relies_on == Reliance::Anything {
            let rivals = self.rivals(action, ability)?;
            if rivals.asked.count() > usize::from(action.takes_a_lone_target()) {
                self.fork(Doubt::Target(id, rivals), rivals.answer(rivals.in_reach.last()) + 1);
            }
        }
        Some(())
    }

    fn rivals(&mut self, action: &Action, ability: &Ability) -> Option<Rivals> {
        if ability.targets == Targets::Empty || action.reads_spent {
            return None;
        }
        let near = self.few_near(ability)?;
        let mut in_reach = near;
        near.filter(|&target| self.stand(action, ability, target).is_none()).for_each(|target| in_reach.remove(target));
        let asked = if action.rolls_dice && !action.needs_a_stand { near } else { in_reach };
        Some(Rivals { asked, in_reach, area: ability.area })
    }
}
