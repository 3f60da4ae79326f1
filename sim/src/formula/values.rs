//! The values that formulas have had, by their [`Gist`](super::Gist).

use std::cell::{Cell, RefCell};
use std::hint::cold_path;

use rustc_hash::FxHashMap;

use super::throw::{Footing, MOST_FALLS, Throw, Witness};

/// The table grows from 32 KiB to 512 KiB, and the cells from 8 KiB to 1 MiB.
const FEWEST_ENTRIES: usize = 1 << 10;
const MOST_ENTRIES: usize = 1 << 14;
const FEWEST_CELLS: usize = 1 << 10;
const MOST_CELLS: usize = 1 << 17;
/// This many hps in a row share an entry and a page of cells, which keeps far more of them in the processor's cache.
pub(super) const PAGE: usize = 32;
/// In a cell, a value that has not come up yet.
const UNKNOWN: u64 = u64::MAX;

/// All that goes into a value, other than dice.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// The first is never 0.
    pub words: [u64; 3],
    pub hash: u64,
    /// Its place in the page that the words lead to, if they lead to one.
    pub line: Option<usize>,
}

/// A key's words, and its value or the start of its page. For a formula with dice, a [`Throw`] stands for the value.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Entry {
    words: [Cell<u64>; 3],
    bits: Cell<u64>,
}

/// They hold for a world that keeps portraits, in which each unit's unchanging stats are those of its role.
#[derive(Debug, Default)]
pub(crate) struct Values {
    /// Its length is a power of two, and at least half of it is free.
    table: Vec<Entry>,
    keys: Cell<usize>,
    /// The pages, and the rows of throws.
    cells: Vec<Cell<u64>>,
    cells_end: Cell<usize>,
    /// How often there has been no room.
    turned_away: Cell<usize>,
    /// By the formula's name.
    throws: RefCell<FxHashMap<(u64, Footing), Throw>>,
}

impl Values {
    /// There is no table at first, and a crowded one gives way to a larger. The largest is emptied now and then, so
    /// that the cases which came first do not keep out those which come often.
    #[inline]
    pub fn make_room(&mut self) {
        let (entries, cells) = (self.table.len(), self.cells.len());
        if self.keys.get() >= entries / 8 && entries < MOST_ENTRIES {
            self.start_afresh((4 * entries).max(FEWEST_ENTRIES));
        } else if self.cells_end.get() > cells / 2 && cells < MOST_CELLS {
            self.cells.resize(2 * cells, Cell::new(UNKNOWN));
        } else if self.turned_away.get() > MOST_CELLS {
            self.start_afresh(entries);
        }
    }

    #[cold]
    fn start_afresh(&mut self, entries: usize) {
        let cells = vec![Cell::new(UNKNOWN); self.cells.len().max(FEWEST_CELLS)];
        *self = Self { table: vec![Entry::default(); entries], cells, ..Self::default() };
    }

    #[inline(always)]
    pub fn has_table(&self) -> bool {
        !self.table.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let throws = self.throws.borrow().len() * size_of::<((u64, Footing), Throw)>();
        size_of_val(self.table.as_slice()) + size_of_val(self.cells.as_slice()) + throws
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<u64> {
        let bits = self.find(key)?.ok()?.bits.get();
        key.line.map_or(Some(bits), |line| self.cell(bits as usize + line))
    }

    /// The key's entry, or else the free one that it would take. `None` until room has been made.
    #[inline(always)]
    fn find(&self, key: Key) -> Option<Result<&Entry, &Entry>> {
        let last = self.table.len().checked_sub(1)?;
        let mut index = (key.hash >> (u64::BITS - MOST_ENTRIES.ilog2())) as usize;
        loop {
            let entry = &self.table[index & last];
            if (0..3).all(|at| entry.words[at].get() == key.words[at]) {
                return Some(Ok(entry));
            }
            cold_path();
            if entry.words[0].get() == 0 {
                return Some(Err(entry));
            }
            index += 1;
        }
    }

    /// The percentage of a throw's `chance`.
    #[inline(always)]
    pub(super) fn percent(&self, throw: Throw) -> Option<f64> {
        Some(f64::from_bits(self.cells.get(throw.row as usize)?.get()))
    }

    #[inline(always)]
    pub(super) fn cell(&self, place: usize) -> Option<u64> {
        match self.cells.get(place)?.get() {
            UNKNOWN => {
                cold_path();
                None
            }
            bits => Some(bits),
        }
    }

    /// Keeps a value, if there is room.
    pub(super) fn put(&self, key: Key, bits: u64) -> Option<()> {
        let entry = self.find(key)?.map_or_else(|free| self.claim(free, key), Some)?;
        key.line.map_or(&entry.bits, |line| &self.cells[entry.bits.get() as usize + line]).set(bits);
        Some(())
    }

    fn claim<'e>(&self, free: &'e Entry, key: Key) -> Option<&'e Entry> {
        self.admit(self.keys.get() < self.table.len() / 2)?;
        if key.line.is_some() {
            free.bits.set(self.allot(PAGE)? as u64);
        }
        free.words.iter().zip(key.words).for_each(|(cell, word)| cell.set(word));
        self.keys.update(|keys| keys + 1);
        Some(free)
    }

    /// The start of so many cells.
    fn allot(&self, cells: usize) -> Option<usize> {
        self.admit(self.cells_end.get() + cells <= self.cells.len())?;
        Some(self.cells_end.replace(self.cells_end.get() + cells))
    }

    fn admit(&self, has_room: bool) -> Option<()> {
        self.turned_away.update(|count| count + usize::from(!has_room));
        has_room.then_some(())
    }

    pub(super) fn put_in_cell(&self, place: usize, bits: u64) {
        self.cells.get(place).inspect(|cell| cell.set(bits));
    }

    /// The throw for a footing whose dice `witness` has seen. A new one gets a row. `None` if there is no room.
    pub(super) fn row_for(&self, name: u64, footing: Footing, witness: &Witness<'_>) -> Option<Throw> {
        let (mut throws, case) = (self.throws.borrow_mut(), (name, footing));
        match throws.get(&case) {
            Some(&throw) => Some(throw),
            None if witness.falls() > MOST_FALLS => Some(Throw::LOST),
            None => {
                let row = self.allot(1 + witness.falls() as usize)?;
                self.put_in_cell(row, witness.percent.unwrap_or(0.0).to_bits());
                Some(*throws.entry(case).or_insert(witness.throw(row)))
            }
        }
    }
}
