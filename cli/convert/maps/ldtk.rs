//! Reads an LDtk project, with the levels that it keeps in files of their own.
//!
//! What Tiled also has takes Tiled's name, and everything else keeps its own.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Number, Value, json};
use tiltyard_sim::load::json::{Kind, Node};

use super::model::{
    Content, Fields, FieldsExt, Gid, Grid, Layer, Map, Object, Overlay, Project, Tiles, Tileset, fields,
};
use super::reading::{self, Budget, Read, expect_cells, fault, start_of};
use crate::diagnostics::{Location, Source};

const CELL_KEYS: [&str; 3] = ["intGridCsv", "gridTiles", "autoLayerTiles"];

pub fn read(source: &Arc<Source>, bounds: Option<&Path>) -> Read<Project> {
    let tree = reading::parse_json(source)?;
    let root = Part { source, node: tree.root() };
    let definitions = root.get("defs")?;
    let mut reader = Reader { bounds, grid_size: root.whole("defaultGridSize").unwrap_or(16), ..Reader::default() };
    reader.count(root)?;
    let tilesets = definitions.list("tilesets").map(|tileset| reader.tileset(tileset)).collect::<Read<_>>()?;
    for layer in definitions.list("layers") {
        let name = |value: Part| Some((value.whole("value").ok()?, value.node.get("identifier")?.as_str()?.into()));
        reader.value_names.insert(layer.whole("uid")?, layer.list("intGridValues").filter_map(name).collect());
    }

    let mut maps = root.list("levels").map(|level| reader.level(level)).collect::<Read<Vec<_>>>()?;
    for world in root.list("worlds") {
        for level in world.list("levels") {
            let mut map = reader.level(level)?;
            map.fields.insert("world".into(), world.value("identifier"));
            maps.push(map);
        }
    }
    let mut fields = root.fields(json!({}), &["levels", "worlds", "defs"]);
    let worlds: Vec<_> = root.list("worlds").map(|world| world.fields(json!({}), &["levels"])).collect();
    fields.insert("worlds".into(), worlds.into());
    fields.insert("defs".into(), definitions.fields(json!({}), &["tilesets"]).into());
    Ok(Project { fields, maps, tilesets })
}

/// An object in one of the project's files.
#[derive(Clone, Copy)]
struct Part<'a> {
    source: &'a Arc<Source>,
    node: Node<'a>,
}

impl<'a> Part<'a> {
    fn at(self) -> Location {
        start_of(self.source, self.node)
    }

    fn get(self, key: &str) -> Read<Self> {
        let node =
            self.node.get(key).ok_or_else(|| fault(&self.at(), format!("this has no `{key}`, which LDtk writes")))?;
        Ok(Self { node, ..self })
    }

    fn value(self, key: &str) -> Value {
        self.node.get(key).map_or(Value::Null, Node::value)
    }

    fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.node.get(key).into_iter().flat_map(Node::items).map(move |node| Self { node, ..self })
    }

    fn whole<T: std::str::FromStr>(self, key: &str) -> Read<T> {
        let node = self.get(key)?.node;
        let whole = node.digits().and_then(|digits| digits.parse().ok());
        whole.ok_or_else(|| fault(&self.source.at(node.span()), format!("`{key}` must be a whole number in range")))
    }

    fn pair(self, key: &str) -> Read<[f64; 2]> {
        let pair = self.get(key)?;
        let mut numbers = pair.node.items().map(|item| item.digits()?.parse().ok());
        let both = numbers.next().flatten().zip(numbers.next().flatten());
        both.map(Into::into).ok_or_else(|| fault(&pair.at(), format!("`{key}` must be two numbers")))
    }

    /// `leading`, and then every member that is not among the `used`.
    fn fields(self, leading: Value, used: &[&str]) -> Fields {
        let mut all = fields(leading);
        let rest = self.node.members().filter(|(key, _)| !used.contains(key));
        all.extend(rest.map(|(key, value)| (key.to_owned(), value.value())));
        all
    }

    /// As [`Self::fields`], with the custom fields as properties.
    fn fields_with_properties(self, leading: Value, used: &[&str]) -> Fields {
        let mut all = self.fields(leading, &[used, &["fieldInstances"]].concat());
        for (key, part) in [("properties", "__value"), ("property_types", "__type")] {
            let name = |field: Self| field.node.get("__identifier").and_then(Node::as_str).unwrap_or_default();
            let each: Fields =
                self.list("fieldInstances").map(|field| (name(field).into(), field.value(part))).collect();
            all.extend((!each.is_empty()).then(|| (key.into(), each.into())));
        }
        all
    }
}

#[derive(Default)]
struct Reader<'a> {
    bounds: Option<&'a Path>,
    grid_size: u32,
    budget: Budget,
    tiles_numbered: u32,
    /// By the uids of the tilesets, and of the layers' definitions.
    first_gids: FxHashMap<i64, u32>,
    value_names: FxHashMap<i64, Vec<(u32, String)>>,
}

impl Reader<'_> {
    fn count(&mut self, file: Part<'_>) -> Read<()> {
        self.budget.spend_values(file.source, reading::count_values(file.node, &CELL_KEYS))
    }

    fn tileset(&mut self, tileset: Part<'_>) -> Read<Tileset> {
        let (columns, rows): (u32, u32) = (tileset.whole("__cWid")?, tileset.whole("__cHei")?);
        let (first_gid, count) = (self.tiles_numbered + 1, columns.saturating_mul(rows));
        self.tiles_numbered = self.tiles_numbered.saturating_add(count);
        if self.tiles_numbered > Gid::MAX_NUMBER {
            return Err(fault(&tileset.at(), format!("the tilesets hold more than {} tiles", Gid::MAX_NUMBER)));
        }
        self.first_gids.insert(tileset.whole("uid")?, first_gid);
        let value = |key| tileset.value(key);
        let leading = json!({
            "name": value("identifier"), "image": value("relPath"), "imagewidth": value("pxWid"),
            "imageheight": value("pxHei"), "tilewidth": value("tileGridSize"), "tileheight": value("tileGridSize"),
            "columns": columns, "tilecount": count, "margin": value("padding"),
        });
        let used = ["identifier", "relPath", "pxWid", "pxHei", "tileGridSize", "__cWid", "__cHei", "padding"];
        Ok(Tileset::new(first_gid, tileset.fields(leading, &used)))
    }

    fn level(&mut self, level: Part<'_>) -> Read<Map> {
        let is_elsewhere = level.node.get("layerInstances").is_none_or(|layers| layers.kind() == Kind::Null);
        let Some(file) = level.node.get("externalRelPath").filter(|file| is_elsewhere && file.as_str().is_some())
        else {
            return self.whole_level(level);
        };
        let source = reading::companion(&level.source.at(file.span()), file.as_str().unwrap_or_default(), self.bounds)?;
        let tree = reading::parse_json(&source)?;
        let level = Part { source: &source, node: tree.root() };
        self.count(level)?;
        self.whole_level(level)
    }

    fn whole_level(&mut self, level: Part<'_>) -> Read<Map> {
        if level.get("layerInstances")?.node.kind() != Kind::List {
            return Err(fault(&level.at(), "this level has neither layers nor a file that holds them"));
        }
        let mut layers = level.list("layerInstances").map(|layer| self.layer(layer)).collect::<Read<Vec<_>>>()?;
        layers.reverse();
        let (width, height, size): (u32, u32, _) =
            (level.whole("pxWid")?, level.whole("pxHei")?, self.grid_size.max(1));
        let leading = json!({
            "name": level.value("identifier"), "orientation": "orthogonal", "width": width.div_ceil(size),
            "height": height.div_ceil(size), "tilewidth": size, "tileheight": size, "infinite": false,
        });
        let used = ["identifier", "layerInstances", "externalRelPath", "__header__"];
        Ok(Map { at: level.at(), fields: level.fields_with_properties(leading, &used), layers })
    }

    fn layer(&mut self, layer: Part<'_>) -> Read<Layer> {
        let value = |key| layer.value(key);
        let leading = json!({
            "name": value("__identifier"), "visible": value("visible"), "opacity": value("__opacity"),
            "offsetx": value("__pxTotalOffsetX"), "offsety": value("__pxTotalOffsetY"), "gridsize": value("__gridSize"),
        });
        let renamed = ["__identifier", "visible", "__opacity", "__pxTotalOffsetX", "__pxTotalOffsetY", "__gridSize"];
        let fields =
            layer.fields(leading, &[&renamed[..], &CELL_KEYS, &["__cWid", "__cHei", "entityInstances"]].concat());
        let content = match fields.text("__type") {
            "Entities" => Content::Objects(layer.list("entityInstances").map(entity).collect::<Read<_>>()?),
            kind => Content::Tiles(self.tiles(layer, kind == "IntGrid")?),
        };
        Ok(Layer { at: layer.at(), fields, content })
    }

    fn tiles(&mut self, layer: Part<'_>, has_values: bool) -> Read<Tiles> {
        let (width, height) = (layer.whole("__cWid")?, layer.whole("__cHei")?);
        let blank = Grid { width, height, ..Grid::default() };
        let mut tiles = Tiles::default();
        if has_values {
            self.budget.spend(&layer.at(), width, height)?;
            let list = layer.get("intGridCsv")?;
            let cells = reading::cells(layer.source, list.node)?;
            expect_cells(&list.at(), cells.len(), width, height)?;
            let names = self.value_names.get(&layer.whole("layerDefUid")?).cloned().unwrap_or_default();
            tiles.values = Some((Grid { cells, ..blank }, names));
        }
        let mut placed = layer.list("autoLayerTiles").chain(layer.list("gridTiles")).peekable();
        if has_values && placed.peek().is_none() {
            return Ok(tiles);
        }
        let count = self.budget.spend(&layer.at(), width, height)?;
        let size = layer.whole::<std::num::NonZeroU32>("__gridSize")?.get().into();
        let first_gid = layer.whole("__tilesetDefUid").ok().and_then(|uid| self.first_gids.get(&uid).copied());
        let (mut cells, mut is_covered) = (vec![0; count], vec![false; count]);
        let index = |x: i64, y: i64| {
            let [x, y] = [x, y].map(|pixel| usize::try_from(pixel.div_euclid(size)).ok());
            x.zip(y).filter(|&(x, y)| x < width && y < height).map(|(x, y)| y * width + x)
        };
        for tile in placed {
            let first_gid = first_gid.ok_or_else(|| fault(&layer.at(), "this layer has tiles, but no tileset"))?;
            let overlay = placed_tile(tile, first_gid)?;
            let [x, y] = overlay.pixel;
            // A tile goes in the grid only if drawing the grid first changes nothing.
            let is_plain = x % size == 0 && y % size == 0 && overlay.opacity == 1.0;
            match index(x, y).filter(|&cell| is_plain && !is_covered[cell]) {
                Some(cell) => cells[cell] = overlay.gid.0,
                None => tiles.overlays.push(overlay),
            }
            let corners = [(0, 0), (size - 1, 0), (0, size - 1), (size - 1, size - 1)];
            corners.into_iter().filter_map(|(dx, dy)| index(x + dx, y + dy)).for_each(|cell| is_covered[cell] = true);
        }
        tiles.grids.push(Grid { cells, ..blank });
        Ok(tiles)
    }
}

fn placed_tile(tile: Part<'_>, first_gid: u32) -> Read<Overlay> {
    let flips: u8 = tile.whole("f")?;
    let bit = |mask: u8, flag: u32| if flips & mask == 0 { 0 } else { flag };
    let number = first_gid.saturating_add(tile.whole("t")?).min(Gid::MAX_NUMBER);
    Ok(Overlay {
        pixel: tile.pair("px")?.map(|pixel| i64::from(pixel as i32)),
        gid: Gid(number | bit(1, Gid::HORIZONTAL) | bit(2, Gid::VERTICAL)),
        opacity: tile.value("a").as_f64().unwrap_or(1.0),
    })
}

/// An entity's `px` is its pivot; an object's `x` and `y` are its top left corner.
fn entity(entity: Part<'_>) -> Read<Object> {
    let ([x, y], pivot) = (entity.pair("px")?, entity.pair("__pivot")?);
    let (width, height): (u32, u32) = (entity.whole("width")?, entity.whole("height")?);
    let plain =
        |number: f64| Number::from_f64(number).filter(|_| number.fract() != 0.0).unwrap_or((number as i64).into());
    let used = ["iid", "__identifier", "__pivot", "width", "height"];
    Ok(Object {
        at: entity.at(),
        id: Some(entity.value("iid")),
        name: String::new(),
        class: entity.node.get("__identifier").and_then(Node::as_str).unwrap_or_default().to_owned(),
        shape: "rectangle",
        position: [x - pivot[0] * f64::from(width), y - pivot[1] * f64::from(height)].map(plain),
        size: [width, height].map(Number::from),
        rotation: 0.into(),
        is_visible: true,
        gid: None,
        fields: entity.fields_with_properties(json!({"pivot": entity.value("__pivot")}), &used),
    })
}
