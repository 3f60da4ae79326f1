//! Directions and straight distances, as they would look on screen.

use serde::{Deserialize, Serialize};

use super::{Grid, Pos};
use crate::content::GridKind;

/// How far apart the rows or columns of hexes are, where neighbours are 1 apart.
const HEX_PITCH: f64 = 0.866_025_403_784_438_6;

/// A direction, in whole degrees clockwise from the right: 90 is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bearing(u16);

impl Bearing {
    pub const RIGHT: Self = Self(0);
    pub const LEFT: Self = Self(180);

    pub fn new(degrees: i64) -> Self {
        Self(degrees.rem_euclid(360) as u16)
    }

    pub fn degrees(self) -> i64 {
        self.0.into()
    }

    pub fn turned(self, degrees: i64) -> Self {
        Self::new(self.degrees() + degrees)
    }

    /// The degrees between two directions, from 0 to 180.
    pub fn gap(self, other: Self) -> i64 {
        let turn = (self.degrees() - other.degrees()).abs();
        turn.min(360 - turn)
    }

    /// 1 for the same direction, 0 at a right angle and -1 for the opposite one.
    pub fn alignment(self, other: Self) -> f64 {
        // As a sine it is exact at all three.
        libm::sin(((90 - self.gap(other)) as f64).to_radians())
    }

    /// The direction as a step one tile long.
    pub fn vector(self) -> [f64; 2] {
        [self.alignment(Self::RIGHT), self.alignment(Self(90))]
    }
}

impl Grid {
    /// The middle of a tile on a drawing in which neighbours side by side are 1 apart.
    #[inline]
    pub fn centre(self, pos: Pos) -> [f64; 2] {
        let (x, y, shift) = (f64::from(pos.x), f64::from(pos.y), self.stagger(pos) as f64 / 2.0);
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => [x, y],
            GridKind::Hex => [x * HEX_PITCH, y + shift],
            GridKind::HexRows => [x + shift, y * HEX_PITCH],
        }
    }

    #[inline]
    fn between(self, from: Pos, to: Pos) -> [f64; 2] {
        let ([ax, ay], [bx, by]) = (self.centre(from), self.centre(to));
        [bx - ax, by - ay]
    }

    /// Whether two tiles are at most `range` apart as the crow flies.
    #[inline]
    pub fn is_within(self, a: Pos, b: Pos, range: f64) -> bool {
        let [dx, dy] = self.between(a, b);
        // The slack absorbs the rounding of a hex's pitch.
        range >= 0.0 && dx * dx + dy * dy <= range * range + 1e-6
    }

    /// The direction from one tile to another. `None` from a tile to itself.
    #[inline]
    pub fn bearing(self, from: Pos, to: Pos) -> Option<Bearing> {
        let [dx, dy] = self.between(from, to);
        (from != to).then(|| match (dx, dy) {
            (_, 0.0) => Bearing(if dx > 0.0 { 0 } else { 180 }),
            (0.0, _) => Bearing(if dy > 0.0 { 90 } else { 270 }),
            _ => Bearing::new((libm::atan2(dy, dx).to_degrees() + 360.5) as i64),
        })
    }

    /// The tile, perhaps off the map, that lies `length` from `from` in the direction of a [`Bearing::vector`].
    pub(crate) fn along(self, from: Pos, [dx, dy]: [f64; 2], length: i32) -> Pos {
        let [x, y] = self.centre(from);
        let (x, y) = (x + dx * f64::from(length), y + dy * f64::from(length));
        let round = |value: f64| crate::formula::whole(value + 0.5) as i32;
        let unshifted = |value: f64, line: i32| round(value - f64::from(line & 1) / 2.0);
        match self.kind {
            GridKind::FourWay | GridKind::EightWay => Pos::new(round(x), round(y)),
            GridKind::Hex => Pos::new(round(x / HEX_PITCH), unshifted(y, round(x / HEX_PITCH))),
            GridKind::HexRows => Pos::new(unshifted(x, round(y / HEX_PITCH)), round(y / HEX_PITCH)),
        }
    }
}
