//! What a unit thinks of each of a few targets.

use std::hint::select_unpredictable;

use crate::ids::{Id, Slot};
use crate::state::{Ranked, SlotSet, World};

/// By slot. The highest wins.
#[derive(Debug)]
pub(crate) struct Scores([i64; SlotSet::SLOTS]);

impl Default for Scores {
    fn default() -> Self {
        Self([Self::UNFIT; SlotSet::SLOTS])
    }
}

impl Scores {
    /// The score of a target that fails `where`.
    pub(super) const UNFIT: i64 = i64::MIN;

    /// A score that rises with a formula's value. Negative infinity is unfit.
    pub(super) fn of(value: f64) -> i64 {
        if value == f64::NEG_INFINITY { Self::UNFIT } else { !Ranked::key(value) as i64 ^ i64::MIN }
    }

    /// Scores the targets in slot order, and returns the best, with ties going by slot.
    #[inline(always)]
    pub(super) fn fill(&mut self, targets: SlotSet, mut score_of: impl FnMut(Slot) -> i64) -> Option<Slot> {
        self.try_fill(targets, |target| Some(score_of(target))).flatten()
    }

    /// The same, or `None` at the first that gets no score.
    #[inline(always)]
    pub(super) fn try_fill(
        &mut self,
        targets: SlotSet,
        mut score_of: impl FnMut(Slot) -> Option<i64>,
    ) -> Option<Option<Slot>> {
        let mut best = (Self::UNFIT, Slot(0));
        for target in targets {
            let score = score_of(target)?;
            self.0[target.index()] = score;
            best = select_unpredictable(score > best.0, (score, target), best);
        }
        Some((best.0 != Self::UNFIT).then_some(best.1))
    }

    /// The best of some that have been scored, with ties going by unit order.
    #[inline(never)]
    pub fn best_of(&self, world: &World<'_>, targets: SlotSet) -> Option<Slot> {
        // A key falls as its score rises.
        let rank = |target: Slot| Ranked::by_key((self.0[target.index()] ^ i64::MAX) as u64, world.id(target));
        let best = targets.map(rank).fold(Ranked::LAST, Ranked::or_earlier).slot()?;
        (self.0[best.index()] != Self::UNFIT).then_some(best)
    }
}
