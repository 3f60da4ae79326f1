//! Geometry. Nothing else in the engine knows the shape of a tile.

mod bearing;
mod line;
mod polygon;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::hint::cold_path;

use serde::{Deserialize, Serialize};
use wide::bytemuck::cast;
use wide::i16x8;

pub use bearing::Bearing;
pub use polygon::Polygon;

use crate::content::GridKind;

/// A tile. Tiles sort in reading order.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
#[serde(from = "[i16; 2]", into = "[i16; 2]")]
#[repr(align(4))]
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

    #[inline(always)]
    pub(crate) fn word(self) -> u32 {
        cast([self.x, self.y])
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(i32::from(self.x) + dx, i32::from(self.y) + dy)
    }
}

/// As one word, which saves a branch that is hard to predict.
impl PartialEq for Pos {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.word() == other.word()
    }
}

impl Hash for Pos {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.word());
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
        if self.kind == GridKind::FourWay {
            return dx.abs() + dy.abs();
        }
        cold_path();
        self.diagonal_distance(a, b)
    }

    #[inline]
    fn diagonal_distance(self, a: Pos, b: Pos) -> i32 {
        let ((aq, ar), (bq, br)) = (self.axial(a), self.axial(b));
        let third_axis = if self.kind == GridKind::EightWay { 0 } else { aq - bq + ar - br };
        (aq - bq).abs().max((ar - br).abs()).max(third_axis.abs())
    }

    /// The distance from `a` to each of eight tiles of the map.
    #[inline(always)]
    pub(crate) fn distances(self, a: Pos, xs: i16x8, ys: i16x8) -> i16x8 {
        let (dx, dy) = (xs - i16x8::splat(a.x), ys - i16x8::splat(a.y));
        if self.kind == GridKind::FourWay {
            return dx.abs() + dy.abs();
        }
        cold_path();
        let (dq, dr) = match self.kind {
            GridKind::FourWay | GridKind::EightWay => return dx.abs().max(dy.abs()),
            GridKind::Hex => (dx, dy - (xs >> 1) + i16x8::splat(a.x >> 1)),
            GridKind::HexRows => (dx - (ys >> 1) + i16x8::splat(a.y >> 1), dy),
        };
        dq.abs().max(dr.abs()).max((dq + dr).abs())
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
        self.offsets(pos).iter().map(move |&(dx, dy)| pos.offset(dx, dy))
    }

    /// The offsets of those tiles.
    #[inline]
    pub(crate) fn offsets(self, pos: Pos) -> &'static [(i32, i32)] {
        match (self.kind, self.stagger(pos)) {
            (GridKind::FourWay, _) => &[(0, -1), (-1, 0), (1, 0), (0, 1)],
            (GridKind::EightWay, _) => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
            (GridKind::Hex, 0) => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)],
            (GridKind::Hex, _) => &[(0, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
            (GridKind::HexRows, 0) => &[(-1, -1), (0, -1), (-1, 0), (1, 0), (-1, 1), (0, 1)],
            (GridKind::HexRows, _) => &[(0, -1), (1, -1), (-1, 0), (1, 0), (0, 1), (1, 1)],
        }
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
}
