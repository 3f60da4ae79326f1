//! Where the units of a small battle stand, laid out so that eight can be looked at in one step.

use wide::i16x8;

use crate::grid::{Grid, Pos, Range};
use crate::ids::{Id, Slot};

const SLOTS: usize = u64::BITS as usize;
const LANES: usize = 8;

/// Some of the first 64 slots, which it yields in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SlotSet(u64);

impl SlotSet {
    pub const SLOTS: usize = SLOTS;

    #[inline(always)]
    pub fn only_one(mut self) -> Option<Slot> {
        self.next().filter(|_| self.0 == 0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn contains(self, slot: Slot) -> bool {
        self.0 >> (slot.index() % SLOTS) & 1 != 0
    }

    /// How many slots after its first one this slot is.
    #[inline(always)]
    pub fn offset_of(self, slot: Slot) -> usize {
        slot.index() - self.0.trailing_zeros() as usize
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) {
        self.0 &= !(1 << (slot.index() % SLOTS));
    }
}

impl Iterator for SlotSet {
    type Item = Slot;

    #[inline(always)]
    fn next(&mut self) -> Option<Slot> {
        let first = (self.0 != 0).then(|| Slot(self.0.trailing_zeros()));
        self.0 &= self.0.wrapping_sub(1);
        first
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// Slots past the first 64 wrap onto the same entries, so it answers nothing while a battle has any.
#[derive(Debug, Default)]
pub(super) struct Muster {
    xs: [i16x8; SLOTS / LANES],
    ys: [i16x8; SLOTS / LANES],
    /// A bit for each slot whose unit is on the board.
    camps: [u64; 2],
}

impl Muster {
    #[inline(always)]
    pub fn put(&mut self, pos: Pos, slot: Slot, camp: usize) {
        let index = slot.index() % SLOTS;
        self.xs[index / LANES].as_mut_array()[index % LANES] = pos.x;
        self.ys[index / LANES].as_mut_array()[index % LANES] = pos.y;
        self.camps[camp & 1] |= 1 << index;
    }

    #[inline(always)]
    pub fn lift(&mut self, slot: Slot, camp: usize) {
        self.camps[camp & 1] &= !(1 << (slot.index() % SLOTS));
    }

    #[inline(always)]
    pub fn all(&self, slots: usize) -> Option<SlotSet> {
        (slots <= SLOTS).then_some(SlotSet(self.camps[0] | self.camps[1]))
    }

    /// The units of a camp within `range` of `centre`, in a battle that has this many `slots`.
    #[inline(always)]
    pub fn near(&self, slots: usize, grid: Grid, camp: usize, centre: Pos, range: Range) -> Option<SlotSet> {
        let first = self.camps[camp & 1] & !self.outside(0, grid, centre, range);
        if slots <= LANES {
            return Some(SlotSet(first));
        }
        let second = first & !(self.outside(1, grid, centre, range) << LANES);
        if slots <= 2 * LANES { Some(SlotSet(second)) } else { self.sift_the_rest(second, slots, grid, centre, range) }
    }

    #[inline(never)]
    fn sift_the_rest(&self, near: u64, slots: usize, grid: Grid, centre: Pos, range: Range) -> Option<SlotSet> {
        let sift = |near, group| near & !(self.outside(group, grid, centre, range) << (group * LANES));
        (slots <= SLOTS).then(|| SlotSet((2..slots.div_ceil(LANES)).fold(near, sift)))
    }

    /// A bit for each of a group of slots that is not within `range` of `centre`.
    #[inline(always)]
    fn outside(&self, group: usize, grid: Grid, centre: Pos, range: Range) -> u64 {
        let [low, high] = [range.low, range.high].map(|end| i16x8::splat(end.min(i16::MAX.into()) as i16));
        let distances = grid.distances(centre, self.xs[group], self.ys[group]);
        (distances.simd_lt(low) | distances.simd_gt(high)).to_bitmask().into()
    }
}
