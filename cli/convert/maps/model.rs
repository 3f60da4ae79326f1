//! What both editors' files hold. Only what needs working on has a type; the rest rides along as [`Fields`], under
//! the names that the plain form gives it.

use rustc_hash::FxHashMap;
use serde_json::{Number, Value};

use crate::diagnostics::Location;

pub type Fields = serde_json::Map<String, Value>;

pub struct Project {
    pub fields: Fields,
    pub maps: Vec<Map>,
    /// In the order of their first gids.
    pub tilesets: Vec<Tileset>,
}

pub struct Tileset {
    pub first_gid: u32,
    pub fields: Fields,
    /// Where each tile's id is in the field `tiles`.
    entries: FxHashMap<u64, usize>,
}

pub struct Map {
    pub at: Location,
    pub fields: Fields,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub at: Location,
    pub fields: Fields,
    pub content: Content,
}

pub enum Content {
    Tiles(Tiles),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
    Image,
}

#[derive(Default)]
pub struct Tiles {
    /// One grid, or an infinite map's chunks. Each cell is a [`Gid`]'s bits.
    pub grids: Vec<Grid>,
    pub is_chunked: bool,
    /// An LDtk IntGrid, and the names of its values.
    pub values: Option<(Grid, Vec<(u32, String)>)>,
    /// LDtk tiles that lie on another, off the grid, or half clear.
    pub overlays: Vec<Overlay>,
}

#[derive(Clone, Default)]
pub struct Grid {
    pub x: i64,
    pub y: i64,
    pub width: usize,
    pub height: usize,
    pub cells: Vec<u32>,
}

pub struct Overlay {
    pub pixel: [i64; 2],
    pub gid: Gid,
    pub opacity: f64,
}

/// A map may hold many thousands, so what they all have is not kept as [`Fields`].
pub struct Object {
    pub at: Location,
    pub id: Option<Value>,
    pub name: String,
    pub class: String,
    pub shape: &'static str,
    pub position: [Number; 2],
    pub size: [Number; 2],
    pub rotation: Number,
    pub is_visible: bool,
    pub gid: Option<Gid>,
    pub fields: Fields,
}

/// A tile's number among all the tilesets, with its flips in the top four bits. 0 is no tile.
#[derive(Clone, Copy)]
pub struct Gid(pub u32);

impl Gid {
    pub const HORIZONTAL: u32 = 1 << 31;
    pub const VERTICAL: u32 = 1 << 30;
    pub const DIAGONAL: u32 = 1 << 29;
    pub const ROTATE_120: u32 = 1 << 28;
    pub const MAX_NUMBER: u32 = Self::ROTATE_120 - 1;

    pub fn number(self) -> u32 {
        self.0 & Self::MAX_NUMBER
    }

    pub fn flips(self) -> u32 {
        self.0 & !Self::MAX_NUMBER
    }
}

impl Project {
    /// The tileset that holds a tile, and the tile's id there.
    pub fn tile(&self, gid: Gid) -> Option<(&Tileset, u32)> {
        let tileset = self.tilesets.iter().rfind(|tileset| tileset.first_gid <= gid.number())?;
        Some((tileset, gid.number() - tileset.first_gid))
    }
}

impl Tileset {
    pub fn new(first_gid: u32, fields: Fields) -> Self {
        let tiles = fields.list("tiles").iter().enumerate().rev();
        let entries = tiles.filter_map(|(index, tile)| Some((tile["id"].as_u64()?, index))).collect();
        Self { first_gid, fields, entries }
    }

    /// What the tileset says of one of its tiles.
    pub fn entry(&self, id: u32) -> Option<&Fields> {
        self.fields.list("tiles")[*self.entries.get(&id.into())?].as_object()
    }
}

impl Grid {
    /// Each cell that is not 0, with its column and row on the map.
    pub fn filled(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let place = |index: usize| [self.x + (index % self.width) as i64, self.y + (index / self.width) as i64];
        self.cells.iter().enumerate().filter(|&(_, &cell)| cell != 0).map(move |(index, &cell)| (place(index), cell))
    }
}

/// Reads optional fields, of which an absent one is empty or 0.
pub trait FieldsExt {
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str) -> f64;
    fn list(&self, key: &str) -> &[Value];
}

impl FieldsExt for Fields {
    fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn number(&self, key: &str) -> f64 {
        self.get(key).and_then(Value::as_f64).unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

/// The members of a JSON object that is written in the code.
pub fn fields(object: Value) -> Fields {
    match object {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}
