//! A pack as its author wrote it. These types are the pack format, and their comments are its reference.

mod ability;
mod ai;
mod duel;
mod effect;
mod encounter;
mod expectation;
mod level;
mod map;
mod player;
mod rules;
mod squad;
mod unit;
mod value;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use ability::{Ability, Item, Targets};
pub use ai::{Action, Phase, Script, Verb};
pub use duel::Duel;
pub use effect::{Effect, Ending, Moment, Reaction, Summon, Trigger};
pub use encounter::{Arrival, Encounter, Objectives, Placement, Side};
pub use expectation::Expectation;
pub use level::{Edge, Entrance, Level, Wave};
pub use map::{Map, Region, Terrain};
pub use player::Player;
pub use rules::{ExtraTurn, GridKind, Rules, Sight, TurnOrder, TurnOrderKind, ZoneOfControl};
pub use squad::{Perimeter, Point, Roles, Squad, SquadRole, System};
pub use unit::{Equipment, Stacking, Status, Unit};
pub use value::{Cell, Formula, NumberOrWord, Place, TerrainValue, Tile};

use crate::cutscene::Cutscene;

/// The version of the pack format that this engine reads.
pub const FORMAT: i64 = 1;

/// Definitions by id, in the order in which they were written.
pub type Collection<T> = IndexMap<String, T>;

/// A Tiltyard pack: `tiltyard.json` and the files under `content/`, taken together.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Content {
    /// The version of the pack format: 1.
    pub format: i64,
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// What holds in every battle.
    pub rules: Rules,
    /// Kinds of ground.
    #[serde(default)]
    pub terrain: Collection<Terrain>,
    /// Boards to fight on.
    #[serde(default)]
    pub maps: Collection<Map>,
    /// Attacks, spells and summons.
    #[serde(default)]
    pub abilities: Collection<Ability>,
    /// Lists of effects that abilities and events share, through `run`.
    #[serde(default)]
    pub sequences: Collection<Vec<Effect>>,
    /// Conditions that stay on a unit for a while.
    #[serde(default)]
    pub statuses: Collection<Status>,
    /// Things that a unit carries and uses up.
    #[serde(default)]
    pub items: Collection<Item>,
    /// Things that a unit wears or wields.
    #[serde(default)]
    pub equipment: Collection<Equipment>,
    /// Lists of actions. A unit tries them from the top, and the first to succeed ends its turn.
    #[serde(default)]
    pub ai: Collection<Vec<Action>>,
    /// Boss scripts.
    #[serde(default)]
    pub scripts: Collection<Script>,
    /// Kinds of unit.
    #[serde(default)]
    pub units: Collection<Unit>,
    /// Battles.
    #[serde(default)]
    pub encounters: Collection<Encounter>,
    /// Endless levels of waves.
    #[serde(default)]
    pub levels: Collection<Level>,
    /// Ways in which an encounter's enemies hunt a hero together.
    #[serde(default)]
    pub squads: Collection<Squad>,
    /// Ways of playing the player's side.
    #[serde(default)]
    pub players: Collection<Player>,
    /// Scenes in which actors walk and talk.
    #[serde(default)]
    pub cutscenes: Collection<Cutscene>,
}
