//! Ways of playing the player's side.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// A way of playing the player's side. `scripted`, `novice` and `expert` are built in, unless the pack has its own.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// From an AI list of the player's units to the list that this player follows instead.
    #[serde(default)]
    pub ai: IndexMap<String, String>,
    /// Under `clock`, the ticks that it takes to react. 0 by default.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub reaction: Option<u32>,
    /// The percent of turns on which it makes a plausible mistake. 0 by default.
    #[schemars(range(min = 0, max = 100))]
    pub mistakes: Option<f64>,
    /// About how many battles it plays out in its head before each move. 0 by default, which follows the lists.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub look_ahead: Option<u32>,
}
