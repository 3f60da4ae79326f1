//! The outlines of regions.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Grid, Pos};

/// A polygon of tiles, edges included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Polygon {
    pub corners: Vec<Pos>,
    #[serde(skip)]
    bounds: (Pos, Pos),
}

impl Polygon {
    pub fn new(corners: Vec<Pos>) -> Self {
        let bound = |pick: fn(i16, i16) -> i16| {
            corners.iter().copied().reduce(|a, b| Pos { x: pick(a.x, b.x), y: pick(a.y, b.y) }).unwrap_or_default()
        };
        Self { bounds: (bound(i16::min), bound(i16::max)), corners }
    }

    pub fn rectangle(from: Pos, to: Pos) -> Self {
        Self::new(vec![from, Pos { x: to.x, y: from.y }, to, Pos { x: from.x, y: to.y }])
    }

    pub fn contains(&self, pos: Pos) -> bool {
        let (from, to) = self.bounds;
        if !(from.x..=to.x).contains(&pos.x) || !(from.y..=to.y).contains(&pos.y) {
            return false;
        }
        let relative = |corner: &Pos| (i64::from(corner.x) - i64::from(pos.x), i64::from(corner.y) - i64::from(pos.y));
        let mut inside = false;
        for (a, b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let ((ax, ay), (bx, by)) = (relative(a), relative(b));
            let turn = ax * by - ay * bx;
            if turn == 0 && ax * bx + ay * by <= 0 {
                return true;
            }
            inside ^= (ay > 0) != (by > 0) && (turn > 0) == (by > ay);
        }
        inside
    }

    /// How many tests of a tile against a side [`Self::tiles`] makes.
    pub fn work(&self, grid: Grid) -> usize {
        let (columns, rows) = self.extent(grid);
        (columns.count() * rows.count()).saturating_mul(self.corners.len())
    }

    /// The columns and rows of `grid` that it spans.
    fn extent(&self, grid: Grid) -> (RangeInclusive<i32>, RangeInclusive<i32>) {
        let ((left, top), (right, bottom)) = (self.bounds.0.xy(), self.bounds.1.xy());
        (left.max(0)..=right.min(grid.width - 1), top.max(0)..=bottom.min(grid.height - 1))
    }

    /// Its tiles on `grid`, in reading order.
    pub fn tiles(&self, grid: Grid) -> impl Iterator<Item = Pos> {
        let (columns, rows) = self.extent(grid);
        rows.flat_map(move |y| columns.clone().map(move |x| Pos::new(x, y))).filter(|&pos| self.contains(pos))
    }
}
