//! What a unit can do to others.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Formula, NumberOrWord};

/// An attack, a spell or a summons.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// What it is aimed at.
    pub target: Targets,
    /// The least and the greatest distance to the target.
    pub range: [i64; 2],
    /// It also catches everyone on the target's side within this distance of the target. 0 by default.
    #[schemars(range(min = 0))]
    pub area: Option<i64>,
    /// From stat to the amount paid.
    #[serde(default)]
    pub cost: IndexMap<String, i64>,
    /// The percent chance that the effects reach each unit caught. 100 by default.
    pub hit: Option<Formula>,
    /// Whether it needs a line of sight.
    #[serde(default)]
    pub sight: bool,
    /// In real time, the ticks from its start until it lands, in which the target can get away. 0 by default.
    pub wind_up: Option<Formula>,
    /// In real time, the ticks for which its user is then busy. One round by default.
    pub recovery: Option<Formula>,
    /// In real time, the ticks from its landing until it can be used again. 0 by default.
    pub cooldown: Option<Formula>,
    /// Labels by which a status can block it, such as `spell`.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Numbers and words that its formulas and sequences read as `ability.NAME`.
    #[serde(default)]
    pub values: IndexMap<String, NumberOrWord>,
    /// What happens to each unit caught, in order.
    pub effects: Vec<Effect>,
}

/// What an ability is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Targets {
    /// A unit of a hostile side.
    #[default]
    Enemy,
    /// A unit of a friendly side, the user included.
    Ally,
    /// A free tile, to summon on.
    Empty,
}

/// Something that a unit carries and uses up.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The ability that using it performs.
    pub ability: String,
    /// How often one can be used. 1 by default.
    #[schemars(range(min = 1))]
    pub charges: Option<i64>,
}
