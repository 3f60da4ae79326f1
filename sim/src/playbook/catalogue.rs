//! Numbers for the values that many nodes share, so that nodes are small enough to stay in the processor's cache.

use std::hash::Hash;
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Debug)]
pub(crate) struct Catalogue<T>(IndexSet<T, FxBuildHasher>);

impl<T> Default for Catalogue<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Catalogue<T> {
    /// `None` for a new value once the numbers have run out.
    #[inline]
    pub(super) fn number(&mut self, value: T) -> Option<u16> {
        let is_full = self.0.len() > usize::from(u16::MAX);
        let index = if is_full { self.0.get_index_of(&value)? } else { self.0.insert_full(value).0 };
        Some(index as u16)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.len() * size_of::<T>()
    }
}

impl<T> Index<u16> for Catalogue<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, number: u16) -> &T {
        &self.0[usize::from(number)]
    }
}
