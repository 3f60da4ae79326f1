//! Where the units of a small battle stand, laid out so that eight can be looked at in one step.

use std::hint::cold_path;

use wide::i16x8;

use crate::grid::{Grid, Pos, Range};
use crate::ids::{Id, Slot};

const SLOTS: usize = u64::BITS as usize;
const LANES: usize = 8;

/// Some of the first 64 slots, which it yields in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotSet(u64);

impl SlotSet {
    #[inline(always)]
    pub fn only_one(mut self) -> Option<Slot> {
        self.next().filter(|_| self.0 == 0)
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

    /// The units of a camp within `range` of `centre`, in a battle that has this many `slots`.
    #[inline(always)]
    pub fn near(&self, slots: usize, grid: Grid, camp: usize, centre: Pos, range: Range) -> Option<SlotSet> {
        if slots > SLOTS {
            cold_path();
            return None;
        }
        let [low, high] = [range.low, range.high].map(|end| i16x8::splat(end.min(i16::MAX.into()) as i16));
        let (mut near, mut group) = (self.camps[camp & 1], 0);
        loop {
            let distances = grid.distances(centre, self.xs[group], self.ys[group]);
            near &= !(u64::from((distances.simd_lt(low) | distances.simd_gt(high)).to_bitmask()) << (group * LANES));
            group += 1;
            if group * LANES >= slots {
                return Some(SlotSet(near));
            }
        }
    }
}
