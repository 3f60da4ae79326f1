//! Dice that, run again and again over the same steps, give every possible series of rolls once.

use super::limits::FACES;
use crate::dice::{Dice, SeededDice};

#[derive(Debug)]
pub(super) enum Rolls {
    Every(Forks),
    Sampled(SeededDice),
}

/// One path through the tree of rolls.
#[derive(Debug, Default)]
pub(super) struct Forks {
    /// At each roll, the way taken and the last way.
    path: Vec<(u64, u64)>,
    depth: usize,
    /// The chance of the rolls so far.
    weight: f64,
    is_too_wide: bool,
}

impl Default for Rolls {
    fn default() -> Self {
        Self::Every(Forks { weight: 1.0, ..Forks::default() })
    }
}

impl Forks {
    fn take(&mut self, last: u64) -> u64 {
        if self.depth == self.path.len() {
            self.path.push((0, last));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }
}

impl Rolls {
    /// The chance of the rolls made since the last [`next_path`](Self::next_path).
    pub fn weight(&self) -> f64 {
        if let Self::Every(forks) = self { forks.weight } else { 1.0 }
    }

    /// Whether a roll had too many faces to try.
    pub fn is_too_wide(&self) -> bool {
        matches!(self, Self::Every(forks) if forks.is_too_wide)
    }

    /// Rewinds to another path. After the last it returns false, ready for a new tree.
    pub fn next_path(&mut self) -> bool {
        let Self::Every(forks) = self else { return false };
        (forks.depth, forks.weight) = (0, 1.0);
        while forks.path.pop_if(|(taken, last)| taken == last).is_some() {}
        forks.path.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }
}

impl Dice for Rolls {
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        match self {
            Self::Sampled(dice) => dice.rand(low, high),
            Self::Every(forks) => {
                let last = high.abs_diff(low);
                forks.is_too_wide |= last >= FACES;
                forks.weight /= last as f64 + 1.0;
                low.wrapping_add_unsigned(forks.take(last))
            }
        }
    }

    fn chance(&mut self, percent: f64) -> bool {
        match self {
            Self::Sampled(dice) => dice.chance(percent),
            Self::Every(forks) if 0.0 < percent && percent < 100.0 => {
                let happens = forks.take(1) == 0;
                forks.weight *= (if happens { percent } else { 100.0 - percent }) / 100.0;
                happens
            }
            Self::Every(_) => percent >= 100.0,
        }
    }
}
