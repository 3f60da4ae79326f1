//! What a unit can see.

use serde::Serialize;

use super::World;
use crate::grid::{Bearing, Pos, Range};
use crate::ids::Slot;

/// The part of the map that a unit is looking at, cover aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Cone {
    pub facing: Bearing,
    /// In tiles, as the crow flies.
    pub range: i64,
    /// In degrees, from one edge to the other.
    pub width: i64,
}

impl World<'_> {
    /// Without `rules.sight`, a unit sees any distance all around.
    #[inline]
    pub fn cone(&self, slot: Slot) -> Cone {
        let (range, width) = match self.pack.rules.sight {
            Some(sight) => (self.stat(slot, sight.range), self.stat(slot, sight.cone)),
            None => (self.grid.diameter().into(), 360),
        };
        Cone { facing: self.pulse(slot).facing, range, width }
    }

    /// Whether a tile is in a unit's cone, with no cover between.
    #[inline]
    pub fn spots(&self, slot: Slot, tile: Pos) -> bool {
        let (from, cone) = (self.unit(slot).at, self.cone(slot));
        self.is_on_board(slot)
            && self.grid.is_within(from, tile, cone.range as f64)
            && self.grid.bearing(from, tile).is_none_or(|bearing| 2 * bearing.gap(cone.facing) <= cone.width)
            && self.sees(from, tile)
    }

    /// Every tile that a unit [`spots`](Self::spots), in reading order.
    pub fn spotted_tiles(&self, slot: Slot) -> impl Iterator<Item = Pos> {
        // No grid counts more than two steps for each tile of straight distance.
        let steps = (2 * self.cone(slot).range).clamp(0, self.grid.diameter().into()) as i32;
        self.grid.ring(self.unit(slot).at, Range::up_to(steps)).filter(move |&tile| self.spots(slot, tile))
    }

    /// 1 if a unit faces straight toward a tile, down to -1 if it faces straight away.
    pub(crate) fn faces(&self, slot: Slot, tile: Pos) -> f64 {
        let bearing = self.grid.bearing(self.unit(slot).at, tile);
        bearing.map_or(1.0, |bearing| bearing.alignment(self.pulse(slot).facing))
    }
}
