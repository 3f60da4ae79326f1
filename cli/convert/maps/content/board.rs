//! Where a map's cells lie, in the editor's pixels and in the pack's tiles.

use serde_json::Value;

use crate::convert::maps::model::{FieldsExt, Map};
use crate::convert::maps::reading::{Budget, Read, fault};

pub type Tile = [i64; 2];
pub type Point = [f64; 2];

pub struct Board {
    /// The editor's cell that is the pack's `[0, 0]`.
    origin: Tile,
    pub size: Tile,
    /// One cell's width and height, in the units that objects use.
    pub cell: Point,
    pub is_isometric: bool,
    hexes: Option<Hexes>,
}

struct Hexes {
    /// 0 if every other column is shifted, and 1 if every other row is.
    axis: usize,
    /// The distance between those columns or rows.
    pitch: f64,
    /// Whether the even ones are shifted. In a pack the odd ones always are.
    shifts_even: bool,
}

impl Board {
    /// The board that holds the editor's cells from `low` to `high`.
    pub fn new(map: &Map, mut cell: Point, mut low: Tile, high: Tile) -> Read<Self> {
        let orientation = map.fields.text("orientation");
        let hexes = match orientation {
            "orthogonal" | "isometric" => None,
            "hexagonal" => {
                let axis = usize::from(map.fields.text("staggeraxis") != "x");
                let shifts_even = map.fields.text("staggerindex") == "even";
                low[axis] -= (low[axis] + i64::from(shifts_even)).rem_euclid(2);
                let side = map.fields.number("hexsidelength").max(0.0);
                Some(Hexes { axis, pitch: side + ((cell[axis] - side) / 2.0).floor(), shifts_even })
            }
            other => return Err(fault(&map.at, format!("no grid of a pack has the neighbours of a {other} map"))),
        };
        if orientation == "isometric" {
            cell[0] = cell[1];
        }
        let size = [high[0] - low[0] + 1, high[1] - low[1] + 1];
        if size.iter().any(|&length| length < 1) || cell.iter().any(|&length| length < 1.0) {
            return Err(fault(&map.at, "this map has no cells"));
        }
        Budget::default().spend(&map.at, size[0] as usize, size[1] as usize)?;
        Ok(Self { origin: low, size, cell, is_isometric: orientation == "isometric", hexes })
    }

    /// What a game needs to line the pack's map up with the editor's.
    pub fn notes(&self) -> [(&'static str, Value); 2] {
        let grid = self.hexes.as_ref().map(|hexes| ["hex", "hex_rows"][hexes.axis]);
        [("grid", grid.into()), ("origin", (self.origin != [0, 0]).then_some(self.origin).into())]
    }

    pub fn tile_of(&self, cell: Tile) -> Tile {
        [cell[0] - self.origin[0], cell[1] - self.origin[1]]
    }

    pub fn cell_of(&self, tile: Tile) -> Tile {
        [tile[0] + self.origin[0], tile[1] + self.origin[1]]
    }

    /// A tile's place in reading order, if it is on the board.
    pub fn index(&self, [x, y]: Tile) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)).then(|| (y * self.size[0] + x) as usize)
    }

    pub fn centre(&self, tile: Tile) -> Point {
        let cell = self.cell_of(tile);
        let mut centre = [0, 1].map(|axis| (cell[axis] as f64 + 0.5) * self.cell[axis]);
        if let Some(Hexes { axis, pitch, shifts_even }) = self.hexes {
            centre[axis] = cell[axis] as f64 * pitch + self.cell[axis] / 2.0;
            if (cell[axis] % 2 == 0) == shifts_even {
                centre[1 - axis] += self.cell[1 - axis] / 2.0;
            }
        }
        centre
    }

    /// The tile that holds a point, which may be off the board.
    pub fn tile_at(&self, point: Point) -> Tile {
        let mut pitch = self.cell;
        if let Some(hexes) = &self.hexes {
            pitch[hexes.axis] = hexes.pitch;
        }
        let [x, y] = self.tile_of([0, 1].map(|axis| i64::from((point[axis] / pitch[axis]).floor() as i32)));
        if self.hexes.is_none() {
            return [x, y];
        }
        let distance = |tile: &Tile| {
            let centre = self.centre(*tile);
            (centre[0] - point[0]).hypot(centre[1] - point[1])
        };
        let near = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [x + dx, y + dy]));
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or([x, y])
    }
}
