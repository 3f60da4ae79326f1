//! Side-view duels within a turn-based battle.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Formula;

/// Makes an attack open a duel: the two units fight on a lane in real time, and then return to the map.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Duel {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The lane: a map, usually of a single row.
    pub map: String,
    /// The time limit.
    #[schemars(range(min = 1))]
    pub ticks: i64,
    /// Whether the attack of `self` on `target` opens a duel. Every one does by default.
    pub when: Option<Formula>,
    /// How far apart they start, the attacker on the left. 4 by default.
    #[schemars(range(min = 1))]
    pub gap: Option<i64>,
    /// The AI list that both follow on the lane. By default each follows its own.
    pub ai: Option<String>,
    /// Abilities that every unit has on the lane, such as a block and a jump.
    #[serde(default)]
    pub abilities: Vec<String>,
}
