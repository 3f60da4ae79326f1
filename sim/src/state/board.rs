//! Who stands where: an index of the state, kept beside it.

use super::Link;
use crate::grid::{Grid, Pos};
use crate::ids::Slot;
use crate::paths::Plane;

const RECENT: usize = 128;

#[derive(Debug)]
pub(crate) struct Board {
    grid: Grid,
    occupants: Vec<Link>,
    /// The tiles that each camp holds.
    pub camps: [Plane; 2],
    /// The last units to be put on a tile, in a ring, and how many there have been.
    arrivals: [Slot; RECENT],
    arrived: usize,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        let (occupants, camps) = (vec![Link::NONE; grid.cells()], [Plane::new(grid), Plane::new(grid)]);
        Self { grid, occupants, camps, arrivals: [Slot(0); RECENT], arrived: 0 }
    }

    #[inline]
    pub fn occupant(&self, pos: Pos) -> Option<Slot> {
        self.occupant_of(self.grid.cell(pos))
    }

    #[inline]
    pub fn occupant_of(&self, cell: usize) -> Option<Slot> {
        self.occupants[cell].get()
    }

    /// The units put on a tile since the count was `seen`, unless that is too long ago. It brings `seen` up to date.
    pub fn arrivals_since(&self, seen: &mut usize) -> Option<impl Iterator<Item = Slot> + use<'_>> {
        let first = std::mem::replace(seen, self.arrived);
        (self.arrived.wrapping_sub(first) <= RECENT)
            .then(|| (first..self.arrived).map(|count| self.arrivals[count % RECENT]))
    }

    #[inline]
    pub fn put(&mut self, pos: Pos, slot: Slot, camp: usize) {
        self.occupants[self.grid.cell(pos)] = Link::to(slot);
        self.arrivals[self.arrived % RECENT] = slot;
        self.arrived = self.arrived.wrapping_add(1);
        self.camps[camp & 1].flip(pos);
    }

    #[inline]
    pub fn lift(&mut self, pos: Pos, camp: usize) {
        self.occupants[self.grid.cell(pos)] = Link::NONE;
        self.camps[camp & 1].flip(pos);
    }
}
