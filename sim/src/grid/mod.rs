//! Geometry. Nothing else in the engine knows the shape of a tile.

mod bearing;

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use bearing::Bearing;

use crate::content::GridKind;

/// A tile. Tiles sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i16; 2]", into = "[i16; 2]")]
pub struct Pos {
    pub x: i16,
    pub y: i16,
}

impl Pos {
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x: x as i16, y: y as i16 }
    }

    #[inline]
    pub fn xy(self) -> (i32, i32) {
        (self.x.into(), self.y.into())
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(i32::from(self.x) + dx, i32::from(self.y) + dy)
    }
}

impl Ord for Pos {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Pos {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<[i16; 2]> for Pos {
    fn from([x, y]: [i16; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Pos> for [i16; 2] {
    fn from(pos: Pos) -> Self {
        [pos.x, pos.y]
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

/// A least and a greatest distance, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Range {
    pub low: i32,
    pub high: i32,
}

impl Range {
    pub const ADJACENT: Self = Self { low: 1, high: 1 };

    pub const fn up_to(high: i32) -> Self {
        Self { low: 0, high }
    }

    #[inline]
    pub fn holds(self, distance: i32) -> bool {
        (distance - self.low) as u32 <= (self.high - self.low) as u32
    }

    /// How far `distance` lies outside.
    pub fn miss(self, distance: i32) -> i32 {
        (self.low - distance).max(distance - self.high).max(0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub kind: GridKind,
    pub width: i32,
    pub height: i32,
}

impl Grid {
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        (pos.x as u32) < self.width as u32 && (pos.y as u32) < self.height as u32
    }

    /// The length of a table with an entry for each tile, and a border so that a tile's neighbours have one too.
    pub fn cells(self) -> usize {
        self.cell(Pos::new(self.width, self.height)) + 1
    }

    /// The entry of a tile, or of one on the border, in such a table.
    #[inline]
    pub fn cell(self, pos: Pos) -> usize {
        let (x, y) = pos.xy();
        ((y + 1) * (self.width + 1) + x + 1) as usize
    }

    /// Every tile, in reading order.
    pub fn tiles(self) -> impl Iterator<Item = Pos> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Pos::new(x, y)))
    }

    /// No two tiles are farther apart than this.
    pub fn diameter(self) -> i32 {
        self.width + self.height
    }

    #[inline]
    pub fn distance(self, a: Pos, b: Pos) -> i32 {
        let (dx, dy) = (i32::from(a.x) - i32::from(b.x), i32::from(a.y) - i32::from(b.y));
        if self.kind == GridKind::FourWay { dx.abs() + dy.abs() } else { self.diagonal_distance(a, b) }
    }

    #[inline(never)]
    fn diagonal_distance(self, a: Pos, b: Pos) -> i32 {
        let ((aq, ar), (bq, br)) = (self.axial(a), self.axial(b));
        let third_axis = if self.kind == GridKind::EightWay { 0 } else { aq - bq + ar - br };
        (aq - bq).abs().max((ar - br).abs()).max(third_axis.abs())
    }

    /// Coordinates in which every step in one direction is the same offset.
    #[inline]
    fn axial(self, pos: Pos) -> (i32, i32) {
        let (x, y) = pos.xy();
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => (x, y),
            GridKind::Hex => (x, y - (x >> 1)),
            GridKind::HexRows => (x - (y >> 1), y),
        }
    }

    fn tile_at_axial(self, q: i32, r: i32) -> Pos {
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => Pos::new(q, r),
            GridKind::Hex => Pos::new(q, r + (q >> 1)),
            GridKind::HexRows => Pos::new(q + (r >> 1), r),
        }
    }

    /// 1 for a hex in one of the shifted rows or columns, whose surroundings have another outline; otherwise 0.
    #[inline]
    pub fn stagger(self, pos: Pos) -> usize {
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => 0,
            GridKind::Hex => (pos.x & 1) as usize,
            GridKind::HexRows => (pos.y & 1) as usize,
        }
    }

    /// The tiles one step away, in reading order. Those off the map lie on its border.
    #[inline]
    pub fn neighbours(self, pos: Pos) -> impl Iterator<Item = Pos> {
        let offsets: &[(i32, i32)] = match (self.kind, self.stagger(pos)) {
            (GridKind::FourWay, _) => &[(0, -1), (-1, 0), (1, 0), (0, 1)],
            (GridKind::EightWay, _) => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
            (GridKind::Hex, 0) => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)],
            (GridKind::Hex, _) => &[(0, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
            (GridKind::HexRows, 0) => &[(-1, -1), (0, -1), (-1, 0), (1, 0), (-1, 1), (0, 1)],
            (GridKind::HexRows, _) => &[(0, -1), (1, -1), (-1, 0), (1, 0), (0, 1), (1, 1)],
        };
        offsets.iter().map(move |&(dx, dy)| pos.offset(dx, dy))
    }

    /// The first and last column of row `y` within `radius` of `centre`, which must reach that row.
    #[inline]
    fn span(self, centre: Pos, y: i32, radius: i32) -> (i32, i32) {
        let (cx, cy) = centre.xy();
        let spare = radius - (y - cy).abs();
        let half = match self.kind {
            GridKind::FourWay => spare,
            GridKind::EightWay => radius,
            GridKind::Hex => radius.min(2 * spare + i32::from((y < cy) == (cx & 1 == 0))),
            GridKind::HexRows => {
                let doubled = 2 * cx + (cy & 1) - (y & 1);
                return ((doubled - radius - spare) >> 1, (doubled + radius + spare) >> 1);
            }
        };
        (cx - half, cx + half)
    }

    /// The tiles of the map within `range` of `centre`, in reading order.
    pub fn ring(self, centre: Pos, range: Range) -> impl Iterator<Item = Pos> {
        let (high, cy) = (range.high.min(self.diameter()), i32::from(centre.y));
        ((cy - high).max(0)..(cy + high + 1).min(self.height)).flat_map(move |y| {
            let (first, last) = self.span(centre, y, high);
            let hollow = (y - cy).abs() < range.low;
            let (gap_first, gap_last) = if hollow { self.span(centre, y, range.low - 1) } else { (last + 1, last) };
            let clipped = |first: i32, last: i32| first.max(0)..(last + 1).min(self.width);
            clipped(first, last.min(gap_first - 1)).chain(clipped(gap_last + 1, last)).map(move |x| Pos::new(x, y))
        })
    }

    /// The tiles of the map up to `radius` from `centre`: the nearest first, then in reading order.
    pub fn outward(self, centre: Pos, radius: i32) -> impl Iterator<Item = Pos> {
        (0..=radius.min(self.diameter())).flat_map(move |at| self.ring(centre, Range { low: at, high: at }))
    }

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
}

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
