//! A map as the page's script draws it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tiltyard_sim::Pack;
use tiltyard_sim::content::GridKind;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{Id, TerrainId};
use tiltyard_sim::pack::{Encounter, Map, Place};

use super::limits::{AREA_STRETCHES, SCENE_SIDE};

#[derive(Serialize)]
pub struct Scene {
    grid: GridKind,
    /// Whether it is seen from the side.
    lane: bool,
    #[serde(flatten)]
    pub window: Window,
    /// The whole map's width and height.
    size: [i32; 2],
    rows: Vec<String>,
    terrain: BTreeMap<char, Ground>,
    /// Where the player must get to.
    exit: Area,
    /// A squad's placed points.
    points: Vec<Pos>,
}

/// The part of a map that is drawn.
#[derive(Clone, Copy, Serialize)]
pub struct Window {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Serialize)]
struct Ground {
    name: String,
    /// For each movement type that can enter it.
    costs: BTreeMap<String, u32>,
    opaque: bool,
}

/// Tiles as stretches along rows: an x, a y and a length for each.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Area(Vec<i16>);

impl FromIterator<Pos> for Area {
    fn from_iter<T: IntoIterator<Item = Pos>>(tiles: T) -> Self {
        let tiles = Vec::from_iter(BTreeSet::from_iter(tiles));
        let stretches = tiles.chunk_by(|a, b| a.offset(1, 0) == *b).map(|row| [row[0].x, row[0].y, row.len() as i16]);
        let stretches = Vec::from_iter(stretches.take(AREA_STRETCHES + 1));
        Self(if stretches.len() > AREA_STRETCHES { Vec::new() } else { stretches.concat() })
    }
}

impl Scene {
    /// The encounter's own map, in about `bytes` or fewer.
    pub fn of(pack: &Pack, encounter: &Encounter, bytes: usize) -> Self {
        let map = &pack.maps[encounter.map];
        let exit = encounter.objectives.reach.iter().flat_map(|arrival| match arrival.to {
            Place::Tile(tile) => vec![tile],
            Place::Region(id) => map.region(id).into_iter().flat_map(|region| region.shape.tiles(map.grid)).collect(),
        });
        let points = encounter.squad.iter().flat_map(|squad| &squad.roles).flat_map(|roles| &roles.points);
        let starts = Vec::from_iter(encounter.placements.values().map(|placement| placement.at));
        Self {
            lane: encounter.level.is_some(),
            exit: exit.collect(),
            points: points.map(|&(at, _)| at).take(AREA_STRETCHES).collect(),
            ..Self::around(pack, map, &starts, bytes)
        }
    }

    /// The lane on which the encounter's duels are fought, if it has any.
    pub fn of_duels(pack: &Pack, encounter: &Encounter, bytes: usize) -> Option<Self> {
        let map = &pack.maps[encounter.duel.as_ref()?.map];
        let middle = Pos::new(map.grid.width / 2, map.grid.height / 2);
        Some(Self { lane: true, ..Self::around(pack, map, &[middle], bytes) })
    }

    /// A map that is too large is cropped to hold all the `starts` or, if they are too far apart, the first.
    fn around(pack: &Pack, map: &Map, starts: &[Pos], bytes: usize) -> Self {
        let (grid, side) = (map.grid, (bytes.isqrt() as i32).min(SCENE_SIDE));
        let along = |length: i32, of: fn(&Pos) -> i16| {
            let places = || starts.iter().map(|start| i32::from(of(start)));
            let (low, high, shown) = (places().min().unwrap_or(0), places().max().unwrap_or(0), length.min(side));
            let middle = if high - low < shown { (low + high + 1) / 2 } else { places().next().unwrap_or(0) };
            ((middle - shown / 2).clamp(0, length - shown), shown)
        };
        let ((left, width), (top, height)) = (along(grid.width, |at| at.x), along(grid.height, |at| at.y));
        let mut terrain = BTreeMap::new();
        let mut symbol = |x, y| {
            let id = map.terrain_at(Pos::new(x, y));
            terrain.entry(pack.terrain[id].symbol).or_insert_with(|| Ground::of(pack, id));
            pack.terrain[id].symbol
        };
        let rows = (top..top + height).map(|y| (left..left + width).map(|x| symbol(x, y)).collect()).collect();
        let (window, size) = (Window { left, top, width, height }, [grid.width, grid.height]);
        Self { grid: grid.kind, lane: false, window, size, rows, terrain, exit: Area::default(), points: Vec::new() }
    }
}

impl Ground {
    fn of(pack: &Pack, id: TerrainId) -> Self {
        let costs =
            pack.costs.iter().map(|(movement, costs)| (pack.names.movements[movement].to_owned(), costs[id.index()]));
        let costs = costs.filter(|&(_, cost)| cost > 0).collect();
        Self { name: pack.names.terrain[id].to_owned(), costs, opaque: pack.terrain[id].opaque }
    }
}
