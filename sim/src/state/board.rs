//! Who stands where: an index of the state, kept beside it.

use super::Link;
use crate::grid::{Grid, Pos};
use crate::ids::Slot;
use crate::paths::Plane;

#[derive(Debug)]
pub(crate) struct Board {
    grid: Grid,
    occupants: Vec<Link>,
    /// The tiles that each camp holds.
    pub camps: [Plane; 2],
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self { grid, occupants: vec![Link::NONE; grid.cells()], camps: [Plane::new(grid), Plane::new(grid)] }
    }

    #[inline]
    pub fn occupant(&self, pos: Pos) -> Option<Slot> {
        self.occupants[self.grid.cell(pos)].get()
    }

    #[inline]
    pub fn put(&mut self, pos: Pos, slot: Slot, camp: usize) {
        self.occupants[self.grid.cell(pos)] = Link::to(slot);
        self.camps[camp].flip(pos);
    }

    #[inline]
    pub fn lift(&mut self, pos: Pos, camp: usize) {
        self.occupants[self.grid.cell(pos)] = Link::NONE;
        self.camps[camp].flip(pos);
    }
}
