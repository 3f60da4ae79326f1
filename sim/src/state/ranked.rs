//! The order of turns and of targets: the highest value first, and ties in unit order.

use std::hint::select_unpredictable;

use super::UnitId;
use crate::ids::Slot;

/// A value and a unit, packed so that whichever comes first is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked(u128);

impl Ranked {
    /// After every unit.
    pub const LAST: Self = Self(u128::MAX);

    #[inline(always)]
    pub fn new(value: f64, unit: UnitId) -> Self {
        Self::by_key(Self::key(value), unit)
    }

    /// A number that falls as the value rises.
    #[inline(always)]
    pub fn key(value: f64) -> u64 {
        // Adding zero makes a negative zero equal to the positive one.
        let bits = (value + 0.0).to_bits();
        if bits >> 63 == 0 { bits ^ u64::MAX >> 1 } else { bits }
    }

    #[inline(always)]
    pub fn by_key(key: u64, UnitId { slot, birth }: UnitId) -> Self {
        Self(u128::from(key) << 64 | u128::from(birth) << 32 | u128::from(slot.0))
    }

    /// As `min`, without a branch that dice would make hard to predict.
    #[inline(always)]
    pub fn or_earlier(self, other: Self) -> Self {
        select_unpredictable(other < self, other, self)
    }

    /// `None` for `LAST`.
    #[inline(always)]
    pub fn slot(self) -> Option<Slot> {
        (self != Self::LAST).then(|| self.unit().slot)
    }

    #[inline(always)]
    pub fn unit(self) -> UnitId {
        UnitId { slot: Slot(self.0 as u32), birth: (self.0 >> 32) as u32 }
    }
}
