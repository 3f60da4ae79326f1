//! Compiled maps.

use std::sync::Arc;

use super::Pack;
use crate::grid::{Grid, Polygon, Pos};
use crate::ids::{RegionId, TerrainId};

#[derive(Debug)]
pub struct Terrain {
    pub symbol: char,
    pub opaque: bool,
}

#[derive(Debug, Default)]
pub struct Map {
    pub grid: Grid,
    /// The terrain of each [cell](Grid::cell). The border's is one past the last.
    pub cells: Arc<[u32]>,
    pub regions: Vec<Region>,
    /// The highest region number of each cell. Empty if no region has a number.
    pub(crate) numbers: Vec<i32>,
    /// Whether a move can latch a region or set off an event.
    pub(crate) is_watched: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub id: Option<RegionId>,
    pub number: Option<i32>,
    pub shape: Polygon,
    pub latches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Tile(Pos),
    Region(RegionId),
}

impl Map {
    /// A map of this size whose tiles are the terrain that `terrain` gives, or else barred.
    pub(crate) fn painted(pack: &Pack, width: i32, height: i32, terrain: impl Fn(Pos) -> Option<TerrainId>) -> Self {
        let (grid, wall) = (Grid { kind: pack.rules.grid, width, height }, pack.terrain.len() as u32);
        let mut cells = vec![wall; grid.cells()];
        grid.tiles().for_each(|pos| cells[grid.cell(pos)] = terrain(pos).map_or(wall, |terrain| terrain.0));
        Self { grid, cells: cells.into(), ..Self::default() }
    }

    #[inline]
    pub fn terrain_at(&self, pos: Pos) -> TerrainId {
        TerrainId(self.cells[self.grid.cell(pos)])
    }

    pub fn region(&self, id: RegionId) -> Option<&Region> {
        self.regions.iter().find(|region| region.id == Some(id))
    }

    pub fn in_region(&self, id: RegionId, pos: Pos) -> bool {
        self.region(id).is_some_and(|region| region.shape.contains(pos))
    }

    pub fn is_at(&self, place: Place, pos: Pos) -> bool {
        match place {
            Place::Tile(tile) => tile == pos,
            Place::Region(id) => self.in_region(id, pos),
        }
    }

    /// The tile itself, or the middle of the region's corners. `None` if this map lacks the place.
    pub fn centre_of(&self, place: Place) -> Option<Pos> {
        let centre = match place {
            Place::Tile(tile) => tile,
            Place::Region(id) => {
                let corners = &self.region(id)?.shape.corners;
                let mean =
                    |of: fn(&Pos) -> i16| corners.iter().map(|c| i32::from(of(c))).sum::<i32>() / corners.len() as i32;
                Pos::new(mean(|c| c.x).clamp(0, self.grid.width - 1), mean(|c| c.y).clamp(0, self.grid.height - 1))
            }
        };
        self.grid.contains(centre).then_some(centre)
    }
}
