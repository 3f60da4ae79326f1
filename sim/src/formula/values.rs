//! The values that formulas have had, by their [`Gist`](super::Gist).

use std::cell::{Cell, RefCell};
use std::hint::cold_path;

use rustc_hash::FxHashMap;

use super::throw::{Footing, MOST_FALLS, Throw, Witness};

/// The table grows from 64 KiB to 1 MiB.
const FEWEST_ENTRIES: usize = 1 << 11;
const MOST_ENTRIES: usize = 1 << 15;
/// The bits of a hash from this one up give an index.
pub(super) const INDEX_SHIFT: u32 = u64::BITS - MOST_ENTRIES.ilog2();
/// In a row, a value that has not come up yet.
const UNKNOWN: u64 = u64::MAX;

/// All that goes into a value, other than dice. Its first word is never 0.
#[derive(Clone, Copy)]
pub(super) struct Key {
    words: [u64; 3],
    index: usize,
}

impl Key {
    /// The products do not wait for one another, as the steps of a general hasher would.
    #[inline(always)]
    pub fn new(words: [u64; 3], factors: [u64; 3]) -> Self {
        let hash = (0..3).fold(0u64, |sum, at| sum.wrapping_add(words[at].wrapping_mul(factors[at])));
        Self { words, index: (hash >> INDEX_SHIFT) as usize }
    }
}

/// A key, and its value or, for a formula with dice, its [`Throw`].
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Entry {
    words: [Cell<u64>; 3],
    bits: Cell<u64>,
}

impl Entry {
    #[inline(always)]
    fn has(&self, key: Key) -> bool {
        (0..3).all(|at| self.words[at].get() == key.words[at])
    }

    fn is_free(&self) -> bool {
        self.words[0].get() == 0
    }
}

/// They hold for a world that keeps portraits, in which each unit's unchanging stats are those of its role.
#[derive(Debug, Default)]
pub(crate) struct Values {
    table: Vec<Entry>,
    /// How many keys have been put in it.
    kept: Cell<usize>,
    /// The rows, end to end.
    rows: Vec<Cell<u64>>,
    rows_end: Cell<usize>,
    /// By the formula's name.
    throws: RefCell<FxHashMap<(u64, Footing), Throw>>,
}

impl Values {
    /// There is no table at first, and a crowded one gives way to a larger.
    #[inline]
    pub fn make_room(&mut self) {
        let entries = self.table.len();
        if entries == 0 || (self.kept.get().max(self.rows_end.get()) > entries / 4 && entries < MOST_ENTRIES) {
            let entries = (4 * entries).max(FEWEST_ENTRIES);
            *self = Self {
                table: vec![Entry::default(); entries],
                rows: vec![Cell::new(UNKNOWN); entries],
                ..Self::default()
            };
        }
    }

    pub fn has_table(&self) -> bool {
        !self.table.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let throws = self.throws.borrow().len() * size_of::<((u64, Footing), Throw)>();
        size_of_val(self.table.as_slice()) + size_of_val(self.rows.as_slice()) + throws
    }

    /// A key may be in either of two entries.
    #[inline(always)]
    fn entries(&self, key: Key) -> Option<[&Entry; 2]> {
        let last = self.table.len().checked_sub(1)?;
        Some([&self.table[key.index & last], &self.table[(key.index ^ (FEWEST_ENTRIES / 2)) & last]])
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<u64> {
        let [first, second] = self.entries(key)?;
        if first.has(key) {
            return Some(first.bits.get());
        }
        cold_path();
        second.has(key).then(|| second.bits.get())
    }

    pub(super) fn put(&self, key: Key, bits: u64) {
        let Some([first, second]) = self.entries(key) else { return };
        // Keys that come up often tend to come up early, so the first entry seldom changes hands.
        let takes_first = first.is_free() || (!second.is_free() && self.kept.get().is_multiple_of(4));
        let entry = if takes_first { first } else { second };
        entry.words.iter().zip(key.words).for_each(|(cell, word)| cell.set(word));
        entry.bits.set(bits);
        self.kept.update(|kept| kept + 1);
    }

    #[inline(always)]
    pub(super) fn get_in_row(&self, place: usize) -> Option<u64> {
        self.rows.get(place).map(Cell::get).filter(|&bits| bits != UNKNOWN)
    }

    pub(super) fn put_in_row(&self, place: usize, bits: u64) {
        self.rows.get(place).inspect(|cell| cell.set(bits));
    }

    /// The throw for a footing whose dice `witness` has seen. A new one gets a row, if there is room.
    pub(super) fn row_for(&self, name: u64, footing: Footing, witness: &Witness<'_>) -> Throw {
        let (mut throws, case, row) = (self.throws.borrow_mut(), (name, footing), self.rows_end.get());
        let end = row + 1 + witness.falls().min(MOST_FALLS) as usize;
        match throws.get(&case) {
            Some(&throw) => throw,
            None if witness.falls() > MOST_FALLS || end > self.rows.len() => Throw::LOST,
            None => {
                self.rows_end.set(end);
                self.put_in_row(row, witness.percent.unwrap_or(0.0).to_bits());
                *throws.entry(case).or_insert(witness.throw(row))
            }
        }
    }
}
