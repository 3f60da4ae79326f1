//! Squads of bots that hunt a hero.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Formula, Tile};

/// How the enemies of an encounter work together, under the turn order `clock`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Squad {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// What happens once the hero is seen.
    pub system: System,
    /// The AI list of an alarmed bot. The squad moves the bot's `post`, so `hold` takes it where it is wanted.
    pub ai: String,
    /// How far the alarm carries from a bot that sees the hero or is attacked. To every bot by default.
    #[schemars(range(min = 0))]
    pub alarm: Option<i64>,
    /// How far an alarmed bot will go from where the alarm found it. Any distance by default.
    #[schemars(range(min = 0))]
    pub leash: Option<i64>,
    /// The ticks for which combat goes on after the hero was last seen. Two rounds by default.
    #[schemars(range(min = 0))]
    pub memory: Option<i64>,
    /// The ticks for which it then searches, before it gives up. Ten rounds by default.
    #[schemars(range(min = 0))]
    pub search: Option<i64>,
    /// How far from the last known position it searches. 4 by default.
    #[schemars(range(min = 0))]
    pub search_radius: Option<i64>,
    /// With `perimeter`: the slots.
    pub perimeter: Option<Perimeter>,
    /// With `roles`: how they are handed out and played.
    pub roles: Option<Roles>,
}

/// A squad's combat system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum System {
    /// Being seen is death.
    #[default]
    Discovery,
    /// Bots give chase, and being seen from the next tile is death.
    Punishing,
    /// Bots take slots around the hero, and attack one at a time.
    Perimeter,
    /// Bots share the roles `control`, `attack` and `position`.
    Roles,
}

/// A ring of slots around the hero.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Perimeter {
    /// How many, an even number. 8 by default.
    #[schemars(range(min = 2))]
    pub slots: Option<i64>,
    /// How far they are from the hero. 3 by default.
    #[schemars(range(min = 1))]
    pub radius: Option<i64>,
    /// How many tiles a slot may move inward, rather than be lost to cover. 0 by default.
    #[schemars(range(min = 0))]
    pub slide: Option<i64>,
    /// The ticks between the end of one attack and the start of the next. 0 by default.
    #[schemars(range(min = 0))]
    pub pause: Option<i64>,
}

/// How roles are handed out and played. In these formulas `target` is the hero's last known position.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Roles {
    /// The order in which they are filled. Any further bots get the last. By default control, attack, position.
    pub priority: Option<Vec<SquadRole>>,
    /// How well `self` suits each role. By default the nearest suits `attack`, and one at `distance` suits `control`.
    #[serde(default)]
    pub suits: IndexMap<SquadRole, Formula>,
    /// Two bots swap once that would raise the sum of their `suits` by more than this. 0 by default.
    #[schemars(range(min = 0))]
    pub swap_margin: Option<f64>,
    /// The ticks for which a bot keeps a role before it will swap. 0 by default.
    #[schemars(range(min = 0))]
    pub swap_cooldown: Option<i64>,
    /// The distance to which `control` closes. 5 by default.
    #[schemars(range(min = 1))]
    pub distance: Option<i64>,
    /// The places that `position` chooses from.
    pub points: Vec<Point>,
    /// What the point `tile` is worth to `self`. `facing` is 1 if the point faces the hero, down to -1 if it faces away.
    pub score: Formula,
}

/// A part in a squad's fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SquadRole {
    /// Closes to a set distance with a line of sight, and fires.
    Control,
    /// Rushes the hero and, for as long as the squad's `memory` lasts, tells the others where the hero is.
    Attack,
    /// Holds the best of the placed points.
    Position,
}

/// A place to hold.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// Its tile.
    pub at: Tile,
    /// The way that it faces, in degrees clockwise from the right.
    pub facing: i64,
}
