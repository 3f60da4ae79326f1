//! The outline of a range, drawn once, from which a window can be cut at any offset.

use super::plane::Plane;
use super::window::Window;
use crate::content::GridKind;
use crate::grid::{Grid, Pos, Range};

#[derive(Debug)]
pub(super) struct Ring {
    /// Around a plain tile and around a staggered one, each with its middle.
    drawings: [(Plane, Pos); 2],
    sheet: Grid,
}

impl Ring {
    pub const LONGEST_RANGE: i32 = 32;

    pub fn new(kind: GridKind, range: Range) -> Self {
        let half = (range.high + 17) & !1;
        let sheet = Grid { kind, width: 2 * half + 2, height: 2 * half + 2 };
        let drawing = |middle: Pos| (Plane::of(sheet, sheet.ring(middle, range)), middle);
        Self { drawings: [half, half + 1].map(|at| drawing(Pos::new(at, at))), sheet }
    }

    #[inline(always)]
    pub fn seen_from<const SIZE: usize>(&self, grid: Grid, goal: Pos, viewer: Pos) -> Option<Window<SIZE>> {
        let (plane, middle) = &self.drawings[grid.stagger(goal) & 1];
        let centre = middle.offset(i32::from(viewer.x - goal.x), i32::from(viewer.y - goal.y));
        self.sheet.contains(centre).then(|| plane.window(centre))
    }
}
