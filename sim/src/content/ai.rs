//! How units choose what to do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Formula, Place, Tile};

/// Something that a unit tries on its turn.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Action {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// What it tries.
    #[serde(rename = "do")]
    pub verb: Verb,
    /// It fails if this is false.
    pub when: Option<Formula>,
    /// Which targets count or, in an action that picks a `tile`, which tiles.
    #[serde(rename = "where")]
    pub only: Option<Formula>,
    /// The target or tile with the highest value is taken.
    pub prefer: Option<Formula>,
    /// Spends no more movement than this. 0 stays put.
    #[serde(rename = "move")]
    pub points: Option<Formula>,
    /// With `attack`, `use` and `item`: whether the unit may stand on `tile` to do it.
    pub from: Option<Formula>,
    /// With `use`: the ability.
    pub ability: Option<String>,
    /// With `item`: the item.
    pub item: Option<String>,
    /// With `list`: the AI list.
    pub list: Option<String>,
    /// With `approach`: the longest `walk` to an enemy. With `hold`: how far from the post is near enough.
    #[schemars(range(min = 0))]
    pub within: Option<f64>,
    /// With `approach`, `follow`, `go`, `hold` and `patrol`: takes a route around other units if it costs at most this
    /// much more.
    #[schemars(range(min = 0))]
    pub detour: Option<i64>,
    /// With `follow`: the tag or id of the unit. Any ally by default.
    pub unit: Option<String>,
    /// With `follow` (`[1, 1]` by default) and `keep_distance`: the least and the greatest distance to keep.
    pub range: Option<[i64; 2]>,
    /// With `go`: where. With `hold`: the post, by default where the unit appeared.
    pub to: Option<Place>,
    /// With `patrol`: the tiles to visit, round and round.
    pub route: Option<Vec<Tile>>,
    /// With `pick`: the actions to draw from.
    pub among: Option<Vec<Action>>,
    /// Inside `among`: its share of the draw. 1 by default.
    pub weight: Option<Formula>,
    /// With `perform`: what happens. `target` is the unit itself.
    pub effects: Option<Vec<Effect>>,
}

/// What an action tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Does nothing, and never fails.
    #[default]
    EndTurn,
    /// Moves and uses the unit's `attack` on the best target.
    Attack,
    /// Moves and uses `ability` on the best target, or summons on the best tile.
    Use,
    /// As `use`, spending a charge of `item`.
    Item,
    /// Moves toward the best enemy.
    Approach,
    /// Moves to the tile farthest from its nearest enemy.
    Flee,
    /// Moves toward another unit, until it is within `range`.
    Follow,
    /// Moves toward `to`, until it is there.
    Go,
    /// Moves back toward its post, until it is `within` that distance.
    Hold,
    /// Moves toward the next tile of `route`.
    Patrol,
    /// Moves so that its nearest enemy is within `range`, or as near to that as it can.
    KeepDistance,
    /// Draws from `among` by weight, again and again until one succeeds.
    Pick,
    /// Runs `effects`, and never fails.
    Perform,
    /// Tries another AI list.
    List,
}

/// A boss script. On each turn the unit makes its next move; if it has none that succeeds, it uses its AI list.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// At the start of its turn the unit enters the last phase whose `when` is true. It never goes back.
    pub phases: Vec<Phase>,
}

/// One stage of a boss fight.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Whether the phase is due. Always by default.
    pub when: Option<Formula>,
    /// What happens on entering it.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// One action a turn, in order. One that fails is skipped.
    pub moves: Vec<Action>,
    /// Whether the moves start over after the last.
    #[serde(default, rename = "loop")]
    pub repeats: bool,
}
