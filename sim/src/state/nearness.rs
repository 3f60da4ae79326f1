//! Who is near a tile.

use super::World;
use super::muster::SlotSet;
use crate::grid::{Pos, Range};
use crate::ids::Slot;
use crate::paths::Plane;

impl World<'_> {
    /// The units of a camp within `range` of `centre`, unless the battle has too many for a set.
    #[inline(always)]
    pub(crate) fn few_near(&self, camp: usize, centre: Pos, range: Range) -> Option<SlotSet> {
        self.board.muster.near(self.state.units.len(), self.grid, camp, centre, range)
    }

    /// The units on the board, unless the battle has too many slots for a set.
    #[inline(always)]
    pub(crate) fn few_on_board(&self) -> Option<SlotSet> {
        self.board.muster.all(self.state.units.len())
    }

    /// Visits the units of a camp within `range` of `centre`, in no set order.
    #[inline]
    pub(crate) fn for_each_near(&self, camp: usize, centre: Pos, range: Range, mut visit: impl FnMut(Slot)) {
        match self.few_near(camp, centre, range) {
            Some(few) => few.for_each(visit),
            None => self.for_each_of_many_near(camp, centre, range, &mut visit),
        }
    }

    #[inline]
    pub(crate) fn count_near(&self, camp: usize, centre: Pos, range: Range) -> usize {
        self.few_near(camp, centre, range).map_or_else(
            || {
                let mut count = 0;
                self.for_each_of_many_near(camp, centre, range, &mut |_| count += 1);
                count
            },
            Iterator::count,
        )
    }

    /// How many of a target's camp, itself included, lie within an area around it.
    pub(crate) fn count_caught(&self, target: Slot, area: i32) -> u32 {
        let unit = self.unit(target);
        self.count_near(unit.side.camp(), unit.at, Range::up_to(area)) as u32
    }

    #[inline(never)]
    fn for_each_of_many_near(&self, camp: usize, centre: Pos, range: Range, visit: &mut dyn FnMut(Slot)) {
        let is_near = |pos| range.holds(self.grid.distance(centre, pos));
        // Looking at the board only pays in a crowd.
        if self.state.rosters[camp].len() <= Plane::cost_of_square(range.high).max(24) {
            return self.camp(camp).filter(|&slot| is_near(self.unit(slot).at)).for_each(visit);
        }
        self.board.camps[camp].for_each_in_square(self.grid, centre, range.high, |pos| {
            self.occupant(pos).filter(|_| is_near(pos)).into_iter().for_each(&mut *visit);
        });
    }

    /// The distance from `pos` to the nearest unit of a camp.
    pub(crate) fn distance_to_camp(&self, camp: usize, pos: Pos) -> Option<i32> {
        self.camp(camp).map(|slot| self.grid.distance(pos, self.unit(slot).at)).min()
    }
}
