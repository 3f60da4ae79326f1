//! A priority queue of tiles, whose keys never go back.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use crate::grid::Pos;

const DAYS: u64 = 64;

/// The near future has a bucket for each key; a heap holds the rest.
#[derive(Debug)]
pub(super) struct Calendar {
    today: u64,
    buckets: [Vec<Pos>; DAYS as usize],
    filled: u64,
    later: BinaryHeap<Reverse<(u64, Pos)>>,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { today: 0, buckets: std::array::from_fn(|_| Vec::new()), filled: 0, later: BinaryHeap::new() }
    }
}

impl Calendar {
    pub fn clear(&mut self) {
        while self.filled != 0 {
            self.buckets[self.filled.trailing_zeros() as usize].clear();
            self.filled &= self.filled - 1;
        }
        self.later.clear();
        self.today = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, pos: Pos) {
        if key - self.today < DAYS {
            self.buckets[(key % DAYS) as usize].push(pos);
            self.filled |= 1 << (key % DAYS);
        } else {
            self.later.push(Reverse((key, pos)));
        }
    }

    /// Moves every tile with the least key into `batch`, and returns that key.
    pub fn next_day(&mut self, batch: &mut Vec<Pos>) -> Option<u64> {
        let days = self.filled.rotate_right((self.today % DAYS) as u32).trailing_zeros();
        let near = (self.filled != 0).then(|| self.today + u64::from(days));
        self.today = near.into_iter().chain(self.later.peek().map(|next| next.0.0)).min()?;
        self.filled &= !(1 << (self.today % DAYS));
        batch.clear();
        batch.append(&mut self.buckets[(self.today % DAYS) as usize]);
        while let Some(next) = self.later.peek_mut().filter(|next| next.0.0 == self.today) {
            batch.push(PeekMut::pop(next).0.1);
        }
        Some(self.today)
    }
}
