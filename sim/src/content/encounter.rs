//! Battles: who stands where, and what counts as winning.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Duel, Effect, Expectation, Place, Reaction, Tile, Unit};

/// One battle.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The map.
    pub map: String,
    /// After this many rounds the battle is a timeout. 100 by default.
    #[schemars(range(min = 1))]
    pub max_rounds: Option<i64>,
    /// Who takes part, in unit order.
    pub units: Vec<Placement>,
    /// What wins and loses it.
    #[serde(default)]
    pub objectives: Objectives,
    /// Events for the whole battle, or for any of its units.
    #[serde(default)]
    pub events: Vec<Reaction>,
    /// What many runs of it should come to.
    #[serde(default)]
    pub expect: Vec<Expectation>,
    /// Makes attacks open side-view duels.
    pub duel: Option<Duel>,
    /// The squad that its enemies belong to.
    pub squad: Option<String>,
}

/// One unit in an encounter.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Its name in reports, formulas and effects.
    pub id: String,
    /// Its kind.
    pub unit: String,
    /// Whose it is.
    pub side: Side,
    /// Where it starts. Required, unless it has a `zone`.
    pub at: Option<Tile>,
    /// A region. It starts on one of its free tiles, drawn for each run.
    pub zone: Option<String>,
    /// Under `clock`, the way that it faces at first, in degrees clockwise from the right. 0 by default.
    pub facing: Option<i64>,
    /// Added to its kind's tags.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Whether its side loses when it dies.
    #[serde(default)]
    pub vital: bool,
    /// Whether it starts off the board, until revealed.
    #[serde(default)]
    pub hidden: bool,
    /// Replaces its kind's AI list.
    pub ai: Option<String>,
    /// What happens when it dies, after its kind's `on_death`.
    #[serde(default)]
    pub on_death: Vec<Effect>,
    /// Added to its kind's events.
    #[serde(default)]
    pub events: Vec<Reaction>,
    /// What else differs from its kind.
    pub with: Option<Box<Unit>>,
}

/// Whose a unit is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The party.
    #[default]
    Player,
    /// Hostile to the party and to its allies.
    Enemy,
    /// Fights for the party, but is not part of it.
    Ally,
}

/// Any one way to win is enough. The player also loses with no unit on the board, or a `vital` one dead.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Objectives {
    /// Whether leaving no enemy on the board wins. True by default.
    pub rout: Option<bool>,
    /// Whether a rout also needs every hidden enemy to be revealed and beaten.
    #[serde(default)]
    pub wait_for_hidden: bool,
    /// A tag or id. The player wins once all such placed units are dead.
    pub kill: Option<String>,
    /// The player wins at the end of this round.
    #[schemars(range(min = 1))]
    pub survive: Option<i64>,
    /// The player wins by getting somewhere.
    pub reach: Option<Arrival>,
    /// A tag or id. The player loses once any such placed unit is dead.
    pub protect: Option<String>,
}

/// A place to get to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arrival {
    /// Where.
    pub to: Place,
    /// The tag or id of the units that count. Any player unit by default.
    pub by: Option<String>,
}
