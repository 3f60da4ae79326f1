//! Where chance comes from.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// A source of rolls. `chance` is apart from `rand` so that exact odds can treat it as two outcomes.
pub trait Dice {
    /// A whole number from `low` to `high`, both included. `low` is never above `high`.
    fn rand(&mut self, low: i64, high: i64) -> i64;

    /// True `percent` times in 100.
    fn chance(&mut self, percent: f64) -> bool;

    /// Says what the coming rolls are for.
    fn begin(&mut self, _occasion: Occasion) {}

    #[doc(hidden)]
    fn lend(&mut self) -> AnyDice<'_>
    where
        Self: Sized,
    {
        AnyDice::Other(self)
    }
}

/// Dice as formulas borrow them. Formulas are compiled once for all dice, yet roll the usual ones without a call.
#[doc(hidden)]
pub enum AnyDice<'a> {
    Seeded(&'a mut SeededDice),
    Other(&'a mut dyn Dice),
}

/// Expands `$roll` for either kind.
macro_rules! with_either {
    ($any:expr, $dice:ident => $roll:expr) => {
        match $any {
            AnyDice::Seeded($dice) => $roll,
            AnyDice::Other($dice) => {
                std::hint::cold_path();
                $roll
            }
        }
    };
}

impl Dice for AnyDice<'_> {
    #[inline(always)]
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        with_either!(self, dice => dice.rand(low, high))
    }

    #[inline(always)]
    fn chance(&mut self, percent: f64) -> bool {
        with_either!(self, dice => dice.chance(percent))
    }

    #[inline(always)]
    fn begin(&mut self, occasion: Occasion) {
        with_either!(self, dice => dice.begin(occasion));
    }

    #[inline(always)]
    fn lend(&mut self) -> AnyDice<'_> {
        match self {
            Self::Seeded(dice) => AnyDice::Seeded(dice),
            Self::Other(dice) => AnyDice::Other(*dice),
        }
    }
}

/// What a run of rolls decides. Each occasion has a stream of its own, so that a change to one unit leaves the
/// dice of all others as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occasion {
    pub purpose: Purpose,
    /// The birth number of the unit concerned.
    pub unit: u32,
    /// How many such occasions the unit has had: its turns, or the round.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Round,
    Initiative,
    TurnStart,
    Decision,
    Action,
    TurnEnd,
}

/// The dice of one run of one seed, the same on every platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct SeededDice {
    key: u64,
    stream: SplitMix64,
}

impl SeededDice {
    pub fn new(seed: u64, run: u64) -> Self {
        let mixed = |value: u64| SplitMix64::seed_from_u64(value).next_u64();
        Self::from(mixed(mixed(seed) ^ run))
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, outcomes: u64) -> u64 {
        ((u128::from(self.stream.next_u64()) * u128::from(outcomes)) >> 64) as u64
    }

    /// Goes on from where a copy of these dice has got to.
    #[inline(always)]
    pub(crate) fn catch_up_with(&mut self, copy: Self) {
        self.stream = copy.stream;
    }
}

/// Every occasion starts its stream afresh, so the key is all that a saved battle needs.
impl From<u64> for SeededDice {
    fn from(key: u64) -> Self {
        Self { key, stream: SplitMix64::seed_from_u64(key) }
    }
}

impl From<SeededDice> for u64 {
    fn from(dice: SeededDice) -> Self {
        dice.key
    }
}

impl Dice for SeededDice {
    #[inline]
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        low.wrapping_add(self.below((high.wrapping_sub(low) as u64).saturating_add(1)) as i64)
    }

    #[inline]
    fn chance(&mut self, percent: f64) -> bool {
        const PERCENT_PER_STEP: f64 = 100.0 / (1u64 << 52) as f64;
        (self.stream.next_u64() >> 12) as i64 as f64 * PERCENT_PER_STEP < percent
    }

    #[inline]
    fn begin(&mut self, Occasion { purpose, unit, count }: Occasion) {
        let place = u64::from(unit) << 35 ^ u64::from(count) << 3 ^ purpose as u64;
        self.stream = SplitMix64::seed_from_u64(self.key.wrapping_add(place.wrapping_mul(0xd6e8_feb8_6659_fd93)));
    }

    #[inline]
    fn lend(&mut self) -> AnyDice<'_> {
        AnyDice::Seeded(self)
    }
}
