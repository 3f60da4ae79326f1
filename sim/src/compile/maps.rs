//! Terrain, maps, regions and places.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::names::use_or;
use crate::content::{self, TerrainValue, Tile};
use crate::fault::{ContentPath, Fault, Part};
use crate::grid::{Grid, Polygon, Pos};
use crate::ids::{Id, MovementId};
use crate::limits::{MAP_SIDE, MAP_TILES, REGION_CORNERS, REGIONS_IN_A_MAP, TERRAIN_COST};
use crate::pack::{Map, Place, Region, Terrain};

/// Stands for the symbol of a terrain whose own is at fault.
const NO_SYMBOL: char = '\0';

impl Compiler<'_> {
    pub(super) fn terrain(&mut self) {
        let kinds = &self.content.terrain;
        self.pack.names.movements = kinds.values().flat_map(|terrain| terrain.cost.keys()).collect();
        let movements = self.pack.names.movements.len().max(1);
        let tables = 1 + FxHashSet::from_iter(kinds.values().flat_map(|terrain| terrain.values.keys())).len();
        let entries = tables.saturating_mul(kinds.len()).saturating_mul(movements);
        // A table is copied once, when it is shared.
        if !self.afford(entries.saturating_mul(2 * size_of::<f64>()), &ContentPath::default().key("terrain")) {
            return;
        }
        self.pack.costs = (0..movements).map(|_| vec![0; kinds.len() + 1]).collect();
        let mut owners = FxHashMap::default();
        let mut values: FxHashMap<&str, Vec<f64>> = FxHashMap::default();
        for (index, (id, terrain)) in kinds.iter().enumerate() {
            let path = ContentPath::of("terrain", id);
            let symbol = self.symbol(&terrain.symbol, &path.key("symbol"), &mut owners);
            self.pack.terrain.push(Terrain { symbol, opaque: terrain.opaque });
            for (movement, &cost) in &terrain.cost {
                let cost = self.number(cost, 1..=TERRAIN_COST, || path.key("cost").key(movement));
                let movement = self.pack.names.movements.intern(movement);
                self.pack.costs[movement][index] = cost as u32;
            }
            for (name, value) in &terrain.values {
                let table = values.entry(name).or_insert_with(|| vec![0.0; kinds.len() * movements]);
                self.terrain_value(
                    name,
                    value,
                    &path.key("values").key(name),
                    &mut table[index * movements..][..movements],
                );
            }
        }
        self.terrain_values = values.into_iter().map(|(name, table)| (name, table.into())).collect();
    }

    fn symbol(&mut self, text: &str, path: &ContentPath, owners: &mut FxHashMap<char, ContentPath>) -> char {
        let Ok(symbol) = text.parse::<char>() else {
            let message = format!("a symbol is one character, but `{text}` is {}", text.chars().count());
            self.error("bad-symbol", path, message);
            return NO_SYMBOL;
        };
        if let Some(first) = owners.insert(symbol, path.clone()) {
            let message = format!("two kinds of terrain have the symbol `{symbol}`");
            self.report(Fault::error("bad-symbol", path, message).related(&first, "the other is here"));
            return NO_SYMBOL;
        }
        symbol
    }

    fn terrain_value(&mut self, name: &str, value: &TerrainValue, path: &ContentPath, by_movement: &mut [f64]) {
        self.check_name(name, Part::Key, || path.clone());
        match value {
            TerrainValue::ForAll(value) => by_movement.fill(*value),
            TerrainValue::ByMovement(values) => {
                for (name, &value) in values {
                    if let Some(movement) = self.movement(name, &path.key(name), Part::Key) {
                        by_movement[movement.index()] = value;
                    }
                }
            }
        }
    }

    pub(super) fn movement(&mut self, name: &str, path: &ContentPath, part: Part) -> Option<MovementId> {
        let found = self.pack.names.movements.find(name);
        if found.is_none() {
            let known = || self.pack.names.movements.iter();
            let help =
                self.suggest(name, known()).unwrap_or_else(|| use_or(known(), "give it a `cost` in some terrain"));
            self.unknown("movement type", name, path, part, Some(help));
        }
        found
    }

    pub(super) fn maps(&mut self) {
        let symbols = FxHashMap::from_iter(self.pack.terrain.iter().map(|(id, terrain)| (terrain.symbol, id.0)));
        for (id, map) in &self.content.maps {
            let path = ContentPath::of("maps", id);
            let tiles = self.tiles(&map.rows, &path.key("rows"), &symbols);
            self.broken_maps.push(tiles.is_none());
            let mut compiled = tiles.unwrap_or_default();
            self.regions(&map.regions, &path.key("regions"), &mut compiled);
            self.pack.maps.push(compiled);
        }
    }

    /// The map of the encounter being compiled, unless it is at fault.
    pub(super) fn sound_map(&self) -> Option<&Map> {
        Some(&self.pack.maps[self.encounter?.1?])
    }

    fn tiles(&mut self, rows: &[String], path: &ContentPath, symbols: &FxHashMap<char, u32>) -> Option<Map> {
        let widths = Vec::from_iter(rows.iter().map(|row| row.chars().count()));
        let width = commonest(&widths);
        if width == 0 {
            self.error("ragged-map", path, "a map needs at least one tile");
            return None;
        }
        if width.max(rows.len()) > MAP_SIDE || width * rows.len() > MAP_TILES {
            let message = format!(
                "a map may have {MAP_TILES} tiles and a side of {MAP_SIDE}, but this is {width} x {}",
                rows.len()
            );
            self.report(Fault::error("too-large", path, message).part(Part::Key));
            return None;
        }
        let grid = Grid { kind: self.content.rules.grid, width: width as i32, height: rows.len() as i32 };
        if !self.afford(grid.cells() * (size_of::<u32>() + size_of::<i32>()), path) {
            return None;
        }
        let mut cells = vec![self.pack.terrain.len() as u32; grid.cells()];
        let (mut is_sound, mut unknown) = (true, FxHashSet::default());
        for (y, row) in rows.iter().enumerate() {
            if widths[y] != width {
                is_sound = false;
                let message = format!("this row has {} tiles, but the map is {width} wide", widths[y]);
                self.error("ragged-map", &path.index(y), message);
            }
            for (x, (offset, symbol)) in row.char_indices().take(width).enumerate() {
                match symbols.get(&symbol) {
                    Some(&terrain) => cells[grid.cell(Pos::new(x as i32, y as i32))] = terrain,
                    // The symbol may be the one that a faulty terrain was meant to have.
                    None if unknown.insert(symbol) && !symbols.contains_key(&NO_SYMBOL) => {
                        let message = format!("no terrain has the symbol `{symbol}`");
                        let known = self.content.terrain.values().map(|terrain| terrain.symbol.as_str());
                        let help = use_or(known, "add it under `terrain`");
                        let fault = Fault::error("unknown-symbol", &path.index(y), message).help(help);
                        self.report(fault.part(Part::Inside(offset..offset + symbol.len_utf8())));
                    }
                    None => {}
                }
            }
        }
        (is_sound && unknown.is_empty()).then(|| Map { grid, cells: cells.into(), ..Map::default() })
    }

    fn regions(&mut self, regions: &[content::Region], path: &ContentPath, map: &mut Map) {
        if regions.len() > REGIONS_IN_A_MAP {
            return self.error("too-large", path, format!("a map may have {REGIONS_IN_A_MAP} regions"));
        }
        for (index, region) in regions.iter().enumerate() {
            let at = path.index(index);
            if let Some(id) = &region.id {
                self.check_id(id, Part::Value, || at.key("id"));
                if let Some(first) = regions[..index].iter().position(|other| other.id == region.id) {
                    let fault =
                        Fault::error("duplicate-id", &at.key("id"), format!("this map has two regions called `{id}`"));
                    self.report(fault.related(&path.index(first).key("id"), "the other is here"));
                }
            } else if region.number.is_none() {
                self.missing(&at, "a region needs a `number` or an `id`");
            }
            map.regions.push(Region {
                id: region.id.as_ref().and_then(|id| self.pack.names.regions.find(id)),
                number: region
                    .number
                    .map(|n| self.number(n, i32::MIN.into()..=i32::MAX.into(), || at.key("number")) as i32),
                shape: self.shape(region, &at, map.grid).unwrap_or_else(|| Polygon::new(vec![Pos::default()])),
                latches: region.latch,
            });
        }
        let mut shapes = map.regions.iter().map(|region| &region.shape).enumerate();
        if !shapes.all(|(index, shape)| self.afford_tiles(shape, map.grid, &path.index(index))) {
            return;
        }
        map.is_watched = map.regions.iter().any(|region| region.latches);
        let mut numbered =
            Vec::from_iter(map.regions.iter().filter_map(|region| Some((region.number?, &region.shape))));
        numbered.sort_by_key(|&(number, _)| number);
        map.numbers = vec![1; if numbered.is_empty() { 0 } else { map.grid.cells() }];
        for (number, shape) in numbered {
            shape.tiles(map.grid).for_each(|pos| map.numbers[map.grid.cell(pos)] = number);
        }
    }

    fn shape(&mut self, region: &content::Region, path: &ContentPath, grid: Grid) -> Option<Polygon> {
        let mut corner = |tile: Tile, path: ContentPath| {
            let pos = self.position(tile, &path)?;
            if grid.width > 0 && !grid.contains(pos) {
                self.report(Fault::warning("off-map", &path, off_map(tile, grid)));
            }
            Some(pos)
        };
        match (region.from, region.to, &region.corners) {
            (Some(from), Some(to), None) => match (corner(from, path.key("from")), corner(to, path.key("to"))) {
                (Some(from), Some(to)) if from.x <= to.x && from.y <= to.y => {
                    return Some(Polygon::rectangle(from, to));
                }
                (Some(_), Some(_)) => {
                    self.error("bad-region", &path.key("to"), "`to` lies above or to the left of `from`")
                }
                _ => {}
            },
            (None, None, Some(corners)) if (3..=REGION_CORNERS).contains(&corners.len()) => {
                let corners =
                    corners.iter().enumerate().map(|(index, &tile)| corner(tile, path.key("corners").index(index)));
                return corners.collect::<Option<_>>().map(Polygon::new);
            }
            (None, None, Some(_)) => {
                let message = format!("a polygon has from 3 to {REGION_CORNERS} corners");
                self.error("bad-region", &path.key("corners"), message);
            }
            (.., Some(_)) => self.misplaced(path, "corners", "beside `from` and `to`"),
            _ => self.missing(path, "a region needs `from` and `to`, or else `corners`"),
        }
        None
    }

    fn position(&mut self, tile: Tile, path: &ContentPath) -> Option<Pos> {
        let is_possible = tile.iter().all(|coordinate| (0..=MAP_SIDE as i64).contains(coordinate));
        if !is_possible {
            self.error("off-map", path, format!("{tile:?} is on no map: tiles count from [0, 0]"));
        }
        is_possible.then(|| Pos::new(tile[0] as i32, tile[1] as i32))
    }

    /// A tile, which inside an encounter must be on that encounter's map.
    pub(super) fn tile(&mut self, tile: Tile, path: &ContentPath) -> Option<Pos> {
        let is_inside =
            |grid: Grid| (0..grid.width.into()).contains(&tile[0]) && (0..grid.height.into()).contains(&tile[1]);
        if let Some(grid) = self.sound_map().map(|map| map.grid).filter(|&grid| !is_inside(grid)) {
            self.error("off-map", path, off_map(tile, grid));
            return None;
        }
        self.position(tile, path)
    }

    pub(super) fn place(&mut self, place: &content::Place, path: &ContentPath) -> Place {
        let place = match place {
            content::Place::Tile(tile) => self.tile(*tile, path).map(Place::Tile),
            content::Place::Region(name) => self.region(name, path, Part::Value).map(Place::Region),
        };
        place.unwrap_or(Place::Tile(Pos::default()))
    }
}

fn off_map(tile: Tile, grid: Grid) -> String {
    format!("{tile:?} is off the map, whose tiles go from [0, 0] to [{}, {}]", grid.width - 1, grid.height - 1)
}

/// The width that most rows have, so that one short row is blamed and not all the others.
fn commonest(widths: &[usize]) -> usize {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    widths.iter().for_each(|&width| *counts.entry(width).or_default() += 1);
    widths.iter().rev().copied().max_by_key(|width| counts[width]).unwrap_or(0)
}
