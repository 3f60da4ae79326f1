//! Turns a map's tile layers into rows of terrain symbols.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tiltyard_sim::fault::did_you_mean;

use super::Layers;
use super::board::{Board, Tile};
use super::mapping::{self, Mapping};
use crate::convert::maps::model::{Content, FieldsExt, Gid, Grid, Layer, Map, Project, Tiles};
use crate::convert::maps::reading::{Read, fault};
use crate::diagnostics::Diagnostic;

/// A layer that holds terrain.
#[derive(Clone, Copy)]
struct Ground<'a> {
    layer: &'a Layer,
    tiles: &'a Tiles,
}

/// Each cell takes the symbol of its topmost tile that is not ignored.
pub fn paint(project: &Project, map: &Map, layers: &Layers<'_>, mapping: &Mapping) -> Read<(Board, Vec<String>)> {
    let grounds = grounds(map, layers, mapping)?;
    let board = board(map, &grounds)?;
    let (mut symbols, mut faults) = (vec![None; (board.size[0] * board.size[1]) as usize], Vec::new());
    for ground in grounds {
        let mut known = FxHashMap::default();
        for (cell, number) in ground.cells() {
            let Some(index) = board.index(board.tile_of(cell)) else { continue };
            let symbol = *known.entry(number).or_insert_with(|| {
                let tile = ground.describe(project, number);
                mapping.symbol(&tile).unwrap_or_else(|| {
                    faults.push(unmapped(ground.layer, &tile, cell));
                    Some('?')
                })
            });
            symbols[index] = symbol.or(symbols[index]);
        }
    }
    if let Some(index) = symbols.iter().position(Option::is_none).filter(|_| mapping.empty.is_none()) {
        let [x, y] = board.cell_of([index as i64 % board.size[0], index as i64 / board.size[0]]);
        let fault = Diagnostic::error("unmapped-tile", map.at.clone(), format!("the cell at {x}, {y} has no terrain"));
        faults.push(fault.help("give such cells a symbol with `empty` in the mapping".to_owned()));
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let row = |row: &[Option<char>]| row.iter().filter_map(|symbol| symbol.or(mapping.empty)).collect();
    let rows = symbols.chunks(board.size[0] as usize).map(row).collect();
    Ok((board, rows))
}

/// The layers that the mapping names. By default, the IntGrids if there are any, and else every tile layer.
fn grounds<'a>(map: &Map, layers: &Layers<'a>, mapping: &Mapping) -> Read<Vec<Ground<'a>>> {
    let is_named = |names: &[&str]| mapping.layers.as_ref().is_none_or(|all| all.iter().any(|n| names.contains(&&**n)));
    let ground = |layer: &'a Layer| match &layer.content {
        Content::Tiles(tiles) => Some(Ground { layer, tiles }),
        _ => None,
    };
    let mut grounds: Vec<_> =
        layers.iter().filter(|(_, leaf)| is_named(&leaf.names)).filter_map(|(layer, _)| ground(layer)).collect();
    if mapping.layers.is_none() && grounds.iter().any(|ground| ground.tiles.values.is_some()) {
        grounds.retain(|ground| ground.tiles.values.is_some());
    }
    // One mapping serves many maps, so a map may lack a layer; but a near miss is a slip.
    let present = || layers.iter().flat_map(|(_, leaf)| leaf.names.iter().copied());
    for name in mapping.layers.iter().flatten().filter(|&name| !present().any(|own| own == name)) {
        let hint = did_you_mean(name, present().filter(|own| !is_named(&[own])));
        if hint.is_some() || grounds.is_empty() {
            return Err(vec![
                Diagnostic::error("bad-map", map.at.clone(), format!("this map has no layer `{name}`")).help(hint),
            ]);
        }
    }
    Ok(grounds)
}

fn board(map: &Map, grounds: &[Ground<'_>]) -> Read<Board> {
    let first = grounds.first().ok_or_else(|| fault(&map.at, "this map has no layer of tiles"))?;
    if let Some(odd) = grounds.iter().find(|ground| ground.grid_size() != first.grid_size()) {
        let [a, b] = [first, odd].map(|ground| format!("`{}`", ground.layer.fields.text("name")));
        let fault =
            Diagnostic::error("bad-map", odd.layer.at.clone(), format!("{a} and {b} have cells of different sizes"));
        return Err(vec![fault.help("name the layers that hold terrain with `layers` in the mapping".to_owned())]);
    }
    let cell = first
        .grid_size()
        .map_or(["tilewidth", "tileheight"].map(|key| map.fields.number(key)), |size| [size as f64; 2]);
    let Some(grid) = first.grids().first().filter(|_| !first.tiles.is_chunked) else {
        let cells = grounds.iter().flat_map(|ground| ground.cells()).map(|(cell, _)| (cell, cell));
        let bounds = cells.reduce(|(low, high), (cell, _)| {
            ([0, 1].map(|axis| low[axis].min(cell[axis])), [0, 1].map(|axis| high[axis].max(cell[axis])))
        });
        let (low, high) = bounds.ok_or_else(|| fault(&map.at, "this map has no cells"))?;
        return Board::new(map, cell, low, high);
    };
    Board::new(map, cell, [0, 0], [grid.width as i64 - 1, grid.height as i64 - 1])
}

impl<'a> Ground<'a> {
    /// The size of an LDtk layer's cells, in pixels.
    fn grid_size(self) -> Option<i64> {
        self.layer.fields.get("gridsize").and_then(Value::as_i64).filter(|&size| size > 0)
    }

    /// An IntGrid's tiles only decorate its values.
    fn grids(self) -> &'a [Grid] {
        self.tiles.values.as_ref().map_or(&self.tiles.grids, |(values, _)| std::slice::from_ref(values))
    }

    /// Each gid or value with its cell, from the bottom up.
    fn cells(self) -> impl Iterator<Item = (Tile, u32)> {
        let (has_values, size) = (self.tiles.values.is_some(), self.grid_size().unwrap_or(1));
        let overlays = (self.tiles.overlays.iter().filter(move |_| !has_values))
            .map(move |overlay| (overlay.pixel.map(|pixel| (pixel + size / 2).div_euclid(size)), overlay.gid.0));
        let cells = self.grids().iter().flat_map(Grid::filled).chain(overlays);
        cells
            .map(move |(cell, bits)| (cell, if has_values { bits } else { Gid(bits).number() }))
            .filter(|cell| cell.1 != 0)
    }

    fn describe(self, project: &'a Project, number: u32) -> mapping::Tile<'a> {
        let layer = self.layer.fields.text("name");
        let bare = mapping::Tile { number, layer, set: layer, id: number, names: Vec::new() };
        if let Some((_, names)) = &self.tiles.values {
            let names = names.iter().filter(|(value, _)| *value == number).map(|(_, name)| name.as_str()).collect();
            return mapping::Tile { names, ..bare };
        }
        let Some((tileset, id)) = project.tile(Gid(number)) else { return bare };
        let is_tagged = |tag: &&Value| tag["tileIds"].as_array().is_some_and(|ids| ids.contains(&id.into()));
        let tags =
            tileset.fields.list("enumTags").iter().filter(is_tagged).filter_map(|tag| tag["enumValueId"].as_str());
        let class = tileset.entry(id).map(|entry| entry.text("class")).filter(|class| !class.is_empty());
        mapping::Tile { set: tileset.fields.text("name"), id, names: class.into_iter().chain(tags).collect(), ..bare }
    }
}

fn unmapped(layer: &Layer, tile: &mapping::Tile<'_>, [x, y]: Tile) -> Diagnostic {
    let name = tile.names.first().map_or_else(|| format!("{}:{}", tile.set, tile.id), |&name| name.to_owned());
    let message = format!("the mapping says nothing of the tile `{name}`, which is first at {x}, {y}");
    Diagnostic::error("unmapped-tile", layer.at.clone(), message)
        .help("list it under `terrain`, or under `ignore` if it only decorates".to_owned())
}
