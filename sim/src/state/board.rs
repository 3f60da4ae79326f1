//! Who stands where: an index of the state, kept beside it.

use super::Link;
use super::muster::Muster;
use crate::grid::{Grid, Pos};
use crate::ids::{Id, Slot};
use crate::paths::Plane;

const RECENT: usize = 128;

/// For each of a few slots, its unit's cell and, in the lowest bit, its camp; or 0 if it has no unit on the board.
pub(crate) type LineUp = [u16; LINE_UP];
const LINE_UP: usize = 8;

#[derive(Debug)]
pub(crate) struct Board {
    grid: Grid,
    occupants: Vec<Link>,
    /// The tiles that each camp holds.
    pub camps: [Plane; 2],
    /// The last units to be put on a tile, in a ring, and how many there have been.
    arrivals: [Slot; RECENT],
    arrived: usize,
    pub(super) muster: Muster,
    /// Later slots wrap onto the same entries, so it means nothing while a battle has any.
    line_up: LineUp,
    fits_line_up: bool,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        let (occupants, camps) = (vec![Link::NONE; grid.cells()], [Plane::new(grid), Plane::new(grid)]);
        let fits_line_up = grid.cells() <= usize::from(u16::MAX >> 1);
        Self {
            grid,
            occupants,
            camps,
            arrivals: [Slot(0); RECENT],
            arrived: 0,
            muster: Muster::default(),
            line_up: [0; LINE_UP],
            fits_line_up,
        }
    }

    #[inline]
    pub fn occupant(&self, pos: Pos) -> Option<Slot> {
        self.occupant_of(self.grid.cell(pos))
    }

    #[inline]
    pub fn occupant_of(&self, cell: usize) -> Option<Slot> {
        self.occupants[cell].get()
    }

    /// Where everyone stands, unless the slots or the cells are too many for a line-up.
    #[inline(always)]
    pub fn line_up(&self, slots: usize) -> Option<LineUp> {
        (self.fits_line_up && slots <= LINE_UP).then_some(self.line_up)
    }

    /// The units put on a tile since the count was `seen`, unless that is too long ago. It brings `seen` up to date.
    pub fn arrivals_since(&self, seen: &mut usize) -> Option<impl Iterator<Item = Slot> + use<'_>> {
        let first = std::mem::replace(seen, self.arrived);
        (self.arrived.wrapping_sub(first) <= RECENT)
            .then(|| (first..self.arrived).map(|count| self.arrivals[count % RECENT]))
    }

    #[inline(always)]
    pub fn put(&mut self, pos: Pos, slot: Slot, camp: usize) {
        self.occupants[self.grid.cell(pos)] = Link::to(slot);
        self.line_up[slot.index() % LINE_UP] = (self.grid.cell(pos) << 1 | camp) as u16;
        self.muster.put(pos, slot, camp);
        self.arrivals[self.arrived % RECENT] = slot;
        self.arrived = self.arrived.wrapping_add(1);
        self.camps[camp & 1].flip(pos);
    }

    #[inline(always)]
    pub fn lift(&mut self, pos: Pos, slot: Slot, camp: usize) {
        self.line_up[slot.index() % LINE_UP] = 0;
        self.muster.lift(slot, camp);
        self.occupants[self.grid.cell(pos)] = Link::NONE;
        self.camps[camp & 1].flip(pos);
    }

    /// On its own, the compiler can see that the board's fields stay as they are between the two steps.
    #[inline(never)]
    pub fn shift(&mut self, from: Pos, to: Pos, slot: Slot, camp: usize) {
        self.lift(from, slot, camp);
        self.put(to, slot, camp);
    }
}
