//! Ground and boards.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{TerrainValue, Tile};

/// A kind of ground.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The one character that stands for it in a map's rows.
    pub symbol: String,
    /// From movement type to the cost of entering, at least 1. A type that is absent is barred.
    pub cost: IndexMap<String, i64>,
    /// Numbers that formulas read as `self.terrain.NAME`.
    #[serde(default)]
    pub values: IndexMap<String, TerrainValue>,
    /// Whether it blocks sight.
    #[serde(default)]
    pub opaque: bool,
}

/// A board.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Strings of terrain symbols, all of one length, from the top.
    pub rows: Vec<String>,
    /// Parts of the map that formulas, events and actions refer to.
    #[serde(default)]
    pub regions: Vec<Region>,
}

/// A rectangle (`from` and `to`) or a polygon (`corners`) of tiles, edges included.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Its name in formulas (`regions.ID`), events and actions.
    pub id: Option<String>,
    /// The value that it gives `state` while a player unit stands in it.
    pub number: Option<i64>,
    /// The top left tile.
    pub from: Option<Tile>,
    /// The bottom right tile.
    pub to: Option<Tile>,
    /// The corners of a polygon, in order.
    pub corners: Option<Vec<Tile>>,
    /// Whether it counts as occupied for good once a player unit has stopped in it.
    #[serde(default)]
    pub latch: bool,
}
