//! A `where` and a `prefer` that are no plain sums, scored from memory.

use super::yardstick::Choose;
use super::{Contest, Expr, Formula, Gists, Scores, Shape, for_shape};
use crate::dice::AnyDice;
use crate::ids::Slot;
use crate::state::World;

/// Each of its formulas has a gist.
pub(super) struct Opinion {
    /// `where`, unless the score takes it in. It cannot if the two read too much for one key, or if `prefer` rolls dice,
    /// since only those that pass get a roll.
    test: Option<Formula>,
    score: Formula,
}

impl Opinion {
    /// `None` if they cannot be remembered.
    pub fn new(test: Expr, worth: Expr, gists: &mut Gists<'_>) -> Option<Self> {
        let mut remembered = |expr: Expr| Some(Formula { gist: Some(gists.of(&expr)?), ..Formula::new(expr) });
        match remembered(Expr::choice(test.clone(), worth.clone(), Expr::Number(f64::NEG_INFINITY))) {
            Some(score) => Some(Self { test: None, score }),
            None => Some(Self { test: Some(remembered(test)?), score: remembered(worth)? }),
        }
    }

    pub fn into_chooser(self) -> Box<Choose> {
        match (&self.test, &self.score.gist) {
            (None, Some(gist)) => for_shape!(gist.shape, Self::into_chooser_for)(self),
            _ => Box::new(move |world, dice, contest, scores| self.choose(world, dice, contest, scores)),
        }
    }

    fn into_chooser_for<const SHAPE: Shape>(self) -> Box<Choose> {
        Box::new(move |world, dice, contest, scores| {
            let best = self.look_up::<SHAPE>(world, dice, contest, scores);
            best.unwrap_or_else(|| self.choose(world, dice, contest, scores))
        })
    }

    /// `None` unless every score is remembered. The dice then stay as they were.
    #[inline(always)]
    fn look_up<const SHAPE: Shape>(
        &self,
        world: &World<'_>,
        dice: &mut AnyDice<'_>,
        Contest { me, targets, .. }: Contest,
        scores: &mut Scores,
    ) -> Option<Option<Slot>> {
        let (Some(gist), AnyDice::Seeded(dice)) = (&self.score.gist, dice) else { return None };
        let mut rolled = dice.clone();
        let best =
            scores.try_fill(targets, |target| Some(gist.look_up::<SHAPE>(world, &mut rolled, me, target)? as i64))?;
        dice.catch_up_with(rolled);
        Some(best)
    }

    #[inline(never)]
    fn choose(&self, world: &World<'_>, dice: &mut AnyDice<'_>, contest: Contest, scores: &mut Scores) -> Option<Slot> {
        scores.fill(contest.targets, |target| {
            let (pair, truth) = ([contest.me, target], |value| u64::from(value != 0.0));
            let passes = self.test.as_ref().is_none_or(|test| test.recall(world, dice, pair, truth) != 0);
            if passes { self.score.recall(world, dice, pair, Scores::of) } else { Scores::UNFIT }
        })
    }
}
