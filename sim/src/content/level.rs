//! Endless levels: a walk to the right, broken by waves of enemies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Expectation, Formula, Placement, Reaction, Unit};

/// An endless level, under the turn order `clock`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The lane: the map of one screen, usually a single row.
    pub map: String,
    /// The party. Its first `player` unit is the hero, whose death ends the run.
    pub units: Vec<Placement>,
    /// They come in order and then repeat, without the introductory wave at index 0.
    pub waves: Vec<Wave>,
    /// The ticks between one subwave's last death and the next subwave. One round by default.
    #[serde(rename = "break")]
    #[schemars(range(min = 1))]
    pub pause: Option<i64>,
    /// A run has stalled once a subwave, or one step of travel, has taken this many rounds. 100 by default.
    #[schemars(range(min = 1))]
    pub max_rounds: Option<i64>,
    /// Events for the whole run, or for any of its units.
    #[serde(default)]
    pub events: Vec<Reaction>,
    /// What many runs of it should come to.
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

/// A stretch of travel, and the fight at its end.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The tiles that the hero walks before the screen locks.
    #[schemars(range(min = 1))]
    pub distance: i64,
    /// Replaces the level's `break`.
    #[serde(rename = "break")]
    #[schemars(range(min = 1))]
    pub pause: Option<i64>,
    /// Each is a list of the enemies that appear together.
    pub subwaves: Vec<Vec<Entrance>>,
}

/// Enemies of one kind in a subwave.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entrance {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The kind of unit.
    pub unit: String,
    /// What differs from that kind.
    pub with: Option<Box<Unit>>,
    /// How many. 1 by default.
    pub count: Option<Formula>,
    /// Where they come in. `right` by default.
    #[serde(default)]
    pub from: Edge,
}

/// An edge of the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    /// Ahead of the hero.
    #[default]
    Right,
    /// Behind the hero.
    Left,
    /// Half from each. An odd one comes from the right.
    Both,
}
