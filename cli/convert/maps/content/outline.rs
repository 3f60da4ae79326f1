//! Turns a shape in pixels into a region that holds exactly the tiles whose centres the shape covers.

use serde_json::json;

use super::board::{Board, Point, Tile};
use crate::convert::maps::limits::MAX_REGION_WORK;
use crate::convert::maps::model::{Fields, fields};
use crate::convert::maps::reading::{Read, fault};
use crate::diagnostics::{Diagnostic, Location};

/// The eight neighbours, clockwise from the east.
const AROUND: [Tile; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// `from` and `to` if the tiles make a rectangle, and else `corners`. A shape too small to cover a centre takes the
/// tile that it is in.
pub fn of_shape(board: &Board, shape: &[Point], at: &Location, work: &mut usize) -> Read<Fields> {
    let off_map = || fault(at, "this region is off the map");
    let (low, high) = bounds(shape.iter().copied()).ok_or_else(off_map)?;
    let from = board.tile_at(low).map(|along| (along - 1).max(0));
    let to = [0, 1].map(|axis| (board.tile_at(high)[axis] + 1).min(board.size[axis] - 1));
    let mut patch = Patch { from, size: [0, 1].map(|axis| (to[axis] - from[axis] + 1).max(0)), has: Vec::new() };
    *work += (patch.size[0] * patch.size[1]) as usize * shape.len();
    if *work > MAX_REGION_WORK {
        return Err(vec![Diagnostic::error("too-large", at.clone(), "the map's regions are too many or too large")]);
    }
    patch.has = patch.places().map(|tile| covers(shape, board.centre(tile))).collect();

    let Some((from, to)) = bounds(patch.tiles()) else {
        let tile = board.tile_at([0, 1].map(|axis| low[axis].midpoint(high[axis])));
        return board.index(tile).map(|_| fields(json!({"from": tile, "to": tile}))).ok_or_else(off_map);
    };
    if patch.tiles().count() as i64 == (to[0] - from[0] + 1) * (to[1] - from[1] + 1) {
        return Ok(fields(json!({"from": from, "to": to})));
    }
    let corners = patch.trace();
    if !patch.hangs_together() {
        return Err(fault(at, "this region is so thin that its tiles fall into separate pieces"));
    }
    Ok(fields(json!({"corners": corners})))
}

fn bounds<T: Copy + PartialOrd>(points: impl Iterator<Item = [T; 2]>) -> Option<([T; 2], [T; 2])> {
    points.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
        let low = [0, 1].map(|axis| if point[axis] < low[axis] { point[axis] } else { low[axis] });
        (low, [0, 1].map(|axis| if point[axis] > high[axis] { point[axis] } else { high[axis] }))
    })
}

/// Whether a ray from the point crosses an odd number of sides.
fn covers(shape: &[Point], [x, y]: Point) -> bool {
    let sides = shape.iter().zip(shape.iter().cycle().skip(1));
    let crossed =
        sides.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]));
    crossed.count() % 2 == 1
}

/// A set of tiles within a rectangle.
struct Patch {
    from: Tile,
    size: Tile,
    has: Vec<bool>,
}

impl Patch {
    fn places(&self) -> impl Iterator<Item = Tile> {
        (0..self.size[1]).flat_map(move |y| (0..self.size[0]).map(move |x| [self.from[0] + x, self.from[1] + y]))
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.places().zip(&self.has).filter_map(|(tile, &has)| has.then_some(tile))
    }

    /// The index of a tile that is in the set.
    fn find(&self, tile: Tile) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| tile[axis] - self.from[axis]);
        let is_within = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y);
        is_within.then(|| (y * self.size[0] + x) as usize).filter(|&index| self.has[index])
    }

    /// Walks clockwise round the edge tiles, and returns those at which it turns.
    fn trace(&self) -> Vec<Tile> {
        let step = |tile: Tile, heading: usize| {
            let next = |way: usize| [tile[0] + AROUND[way][0], tile[1] + AROUND[way][1]];
            let way = (heading + 6..heading + 14).map(|way| way % 8).find(|&way| self.find(next(way)).is_some())?;
            Some((next(way), way))
        };
        let start = self.tiles().next().unwrap_or(self.from);
        let (mut corners, first) = (vec![start], step(start, 0));
        let mut current = first;
        while let Some((tile, heading)) = current {
            current = step(tile, heading).filter(|&next| Some(next) != first);
            corners.extend(current.filter(|&(_, way)| way != heading).map(|_| tile));
        }
        // A diagonal line has only two.
        corners.extend((corners.len() < 3).then_some(start));
        corners
    }

    fn hangs_together(mut self) -> bool {
        let mut pending = Vec::from_iter(self.tiles().next());
        while let Some(tile) = pending.pop() {
            if let Some(index) = self.find(tile) {
                self.has[index] = false;
                pending.extend(AROUND.map(|[dx, dy]| [tile[0] + dx, tile[1] + dy]));
            }
        }
        !self.has.contains(&true)
    }
}
