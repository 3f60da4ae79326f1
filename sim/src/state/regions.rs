//! Which regions the party stands in, or has latched.

use super::{Mark, Presence, World};
use crate::content::Side;
use crate::grid::Pos;
use crate::ids::{RegionId, Slot};

impl World<'_> {
    #[inline]
    fn party(&self) -> impl Iterator<Item = Pos> {
        let units = self.state.rosters[Side::Player.camp()].iter().map(|&slot| self.unit(slot));
        units.filter(|unit| unit.side == Side::Player && unit.presence == Presence::OnBoard).map(|unit| unit.at)
    }

    fn is_latched(&self, index: usize) -> bool {
        self.state.marks.get(Slot::BATTLE, Mark::Latched(index as u32)) != 0
    }

    /// The formulas' `state`.
    pub fn region_number(&self) -> i32 {
        if self.map.numbers.is_empty() {
            return 1;
        }
        let occupied = self.party().map(|pos| self.map.numbers[self.grid.cell(pos)]).max().unwrap_or(1);
        if !self.map.is_watched {
            return occupied;
        }
        let latched = self.map.regions.iter().enumerate().filter(|&(index, _)| self.is_latched(index));
        latched.filter_map(|(_, region)| region.number).fold(occupied, i32::max)
    }

    pub fn is_occupied(&self, id: RegionId) -> bool {
        self.map.regions.iter().position(|region| region.id == Some(id)).is_some_and(|index| {
            let region = &self.map.regions[index];
            if region.latches { self.is_latched(index) } else { self.party().any(|pos| region.shape.contains(pos)) }
        })
    }
}
