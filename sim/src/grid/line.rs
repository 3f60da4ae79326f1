//! Straight lines, for sight and for pushes.

use std::ops::RangeInclusive;

use super::{Grid, Pos};
use crate::content::GridKind;

impl Grid {
    /// Whether no tile between `a` and `b` is opaque. A line that runs along an edge may take either side of it,
    /// which makes sight symmetric.
    pub fn sees(self, a: Pos, b: Pos, opaque: impl Fn(Pos) -> bool) -> bool {
        let (a, b) = (a.min(b), a.max(b));
        [-1, 1].into_iter().any(|lean| self.line(a, b, lean, 1..=self.steps(a, b) - 1).all(|pos| !opaque(pos)))
    }

    /// The tiles that lie beyond `through` on the line from `from`, to past the edge of the map.
    pub fn beyond(self, from: Pos, through: Pos) -> impl Iterator<Item = Pos> {
        let mut at = through;
        let steps = self.steps(from, through);
        self.line(from, through, 1, steps + 1..=steps + self.diameter()).flat_map(move |next| {
            // A four-way grid has no diagonal step, so a slanted line turns a corner.
            let corner = (self.distance(at, next) > 1).then_some(Pos { x: next.x, y: at.y });
            at = next;
            corner.into_iter().chain([next])
        })
    }

    /// The place, perhaps off the map, that lies opposite `pos` as seen from `centre`.
    pub fn mirror(self, pos: Pos, centre: Pos) -> Pos {
        let ((q, r), (centre_q, centre_r)) = (self.axial(pos), self.axial(centre));
        self.tile_at_axial(2 * centre_q - q, 2 * centre_r - r)
    }

    fn steps(self, a: Pos, b: Pos) -> i32 {
        let kind = if self.kind == GridKind::FourWay { GridKind::EightWay } else { self.kind };
        Self { kind, ..self }.distance(a, b)
    }

    /// The tiles at these steps along a straight line, in whole-number arithmetic. `lean` breaks ties.
    fn line(self, a: Pos, b: Pos, lean: i64, steps: RangeInclusive<i32>) -> impl Iterator<Item = Pos> {
        let ((aq, ar), (bq, br)) = (self.axial(a), self.axial(b));
        let unit = i64::from(self.steps(a, b).max(1)) * 16;
        steps.map(move |step| {
            let along = |delta: i32| i64::from(delta) * i64::from(step) * 16;
            let (q, r) = (along(bq - aq) + lean, along(br - ar) + 2 * lean);
            let exact = [q, r, -q - r];
            let [mut q, mut r, s] = exact.map(|value| (value + unit / 2).div_euclid(unit));
            if matches!(self.kind, GridKind::Hex | GridKind::HexRows) {
                let [dq, dr, ds] = [exact[0] - q * unit, exact[1] - r * unit, exact[2] - s * unit].map(i64::abs);
                if dq > dr && dq > ds {
                    q = -r - s;
                } else if dr > ds {
                    r = -q - s;
                }
            }
            self.tile_at_axial(aq + q as i32, ar + r as i32)
        })
    }

    fn tile_at_axial(self, q: i32, r: i32) -> Pos {
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => Pos::new(q, r),
            GridKind::Hex => Pos::new(q, r + (q >> 1)),
            GridKind::HexRows => Pos::new(q + (r >> 1), r),
        }
    }
}
