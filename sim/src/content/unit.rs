//! Units, and what they wear and suffer.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Formula, Reaction};

/// A kind of unit or, under `with`, what differs from one. An object merges with the inherited one key by key; any other value replaces it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The unit that this one starts from.
    pub extends: Option<String>,
    /// Its movement type, as in terrain's `cost`. Required, unless inherited.
    pub movement: Option<String>,
    /// Whole numbers, 0 where absent. `hp` is at least 1.
    #[serde(default)]
    pub stats: IndexMap<String, i64>,
    /// Stats worked out when it appears, with their `max_` values. They may read `maker`.
    #[serde(default)]
    pub roll: IndexMap<String, Formula>,
    /// Stats that start away from their `max_` values, as when it arrives wounded.
    #[serde(default)]
    pub start: IndexMap<String, Formula>,
    /// From trait to one of its words.
    #[serde(default)]
    pub traits: IndexMap<String, String>,
    /// Labels that effects and formulas refer to.
    pub tags: Option<Vec<String>>,
    /// Its AI list. Required, unless inherited.
    pub ai: Option<String>,
    /// Its boss script, which goes before its AI list.
    pub script: Option<String>,
    /// The ability that `attack` uses.
    pub attack: Option<String>,
    /// The other abilities that it knows.
    pub abilities: Option<Vec<String>>,
    /// The items that it carries. Repeat an id for more than one.
    pub items: Option<Vec<String>>,
    /// What it wears and wields.
    pub equipment: Option<Vec<String>>,
    /// The statuses that it appears with.
    pub statuses: Option<Vec<String>>,
    /// What happens when it dies: short for an event on `death`.
    pub on_death: Option<Vec<Effect>>,
    /// Its events.
    pub events: Option<Vec<Reaction>>,
}

/// Something that a unit wears or wields.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Equipment {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Added to the unit's stats.
    #[serde(default)]
    pub stats: IndexMap<String, i64>,
    /// Replace the unit's traits.
    #[serde(default)]
    pub traits: IndexMap<String, String>,
    /// Added to the unit's tags.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Replaces the unit's attack.
    pub attack: Option<String>,
    /// Added to the unit's abilities.
    #[serde(default)]
    pub abilities: Vec<String>,
    /// Added to the unit's events.
    #[serde(default)]
    pub events: Vec<Reaction>,
}

/// A condition that stays on a unit. It ticks after each of its bearer's turns. Its formulas read the bearer as `self`, and `stacks` and `elapsed` (ticks so far).
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Added to the bearer's stats, or to their `max_` values, while it lasts. Worked out afresh at each tick.
    #[serde(default)]
    pub stats: IndexMap<String, Formula>,
    /// The hp lost at each tick.
    pub damage: Option<Formula>,
    /// Whether the bearer loses its turns.
    #[serde(default)]
    pub skips_turn: bool,
    /// The bearer cannot use abilities with these tags.
    #[serde(default)]
    pub blocks: Vec<String>,
    /// The AI list that takes the bearer over, even from a player.
    pub ai: Option<String>,
    /// How many ticks it lasts. For good by default.
    pub turns: Option<Formula>,
    /// In real time, it ends exactly this many ticks of the clock after it is put on.
    pub ticks: Option<Formula>,
    /// The percent chance that it ends at each tick.
    pub ends: Option<Formula>,
    /// What applying it again does.
    #[serde(default)]
    pub stacking: Stacking,
    /// With `stack`, the most stacks.
    #[schemars(range(min = 1))]
    pub max_stacks: Option<i64>,
    /// The bearer's events while it lasts.
    #[serde(default)]
    pub events: Vec<Reaction>,
}

/// What applying a status again does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stacking {
    /// It starts over.
    #[default]
    Refresh,
    /// The new `turns` add to those that are left.
    Extend,
    /// It starts over, with one more of `stacks`.
    Stack,
    /// Nothing.
    Ignore,
}
