//! What a designer expects of many runs.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// Bounds on one figure, which `tiltyard check` holds and `tiltyard tune` aims for. It needs `min`, `max` or both.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// A reported figure, such as `win_rate`, `rounds`, `rounds.p95` or `units.knight.death_rate`.
    pub figure: String,
    /// The least that it may be. Rates are fractions.
    pub min: Option<f64>,
    /// The most that it may be.
    pub max: Option<f64>,
    /// Who plays. `scripted` by default.
    pub player: Option<String>,
    /// Another player. The bounds are then on how far `player`'s figure lies above this one's.
    pub over: Option<String>,
}
