//! What happens, and the events that set it off.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Formula, Place, Side, Unit};

/// One step. It has one verb, and may add `to`, `when`, `else` and `repeat`, which apply in that order.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// Runs it once for each of these as `target`: `self`, `target`, `maker`, `summons`, `allies`, `enemies`,
    /// `everyone`, a side, a tag or a placement's id.
    pub to: Option<String>,
    /// Runs it only if this is true.
    pub when: Option<Formula>,
    /// What runs instead if `when` is false.
    #[serde(rename = "else")]
    pub otherwise: Option<Vec<Effect>>,
    /// Runs it this many times, stopping once `self` or `target` has 0 hp.
    pub repeat: Option<Formula>,
    /// Takes hp from the target. Later steps read what it took as `dealt`.
    pub damage: Option<Formula>,
    /// Gives hp to the target, up to its `max_hp`.
    pub heal: Option<Formula>,
    /// Adds to stats of the target, or to their `max_` values.
    pub change: Option<IndexMap<String, Formula>>,
    /// Puts this status on the target.
    pub apply: Option<String>,
    /// Takes this status off the target.
    pub cure: Option<String>,
    /// Gives the target one of this item.
    pub give: Option<String>,
    /// Gives the target this AI list.
    pub ai: Option<String>,
    /// Puts the target on the free tile nearest to this place.
    #[serde(rename = "move")]
    pub relocate: Option<Place>,
    /// Pushes the target this many tiles away from `self`, or pulls it if negative, until blocked.
    pub push: Option<Formula>,
    /// Makes units at the tile aimed at, or else around the target.
    pub summon: Option<Box<Summon>>,
    /// Makes units on the free tiles nearest to `self`.
    pub spawn: Option<Box<Summon>>,
    /// Puts each hidden unit with this tag on the free tile nearest its `at`.
    pub reveal: Option<String>,
    /// Brings each dead placed unit with this tag back, as new, nearest its `at`.
    pub respawn: Option<String>,
    /// Sets or clears a trigger.
    pub trigger: Option<Trigger>,
    /// Tells the game to play this cutscene.
    pub cutscene: Option<String>,
    /// Ends the battle after this turn.
    pub end: Option<Ending>,
    /// Names values, in order, for the rest of this list. A name that exists already takes the new value.
    #[serde(rename = "let")]
    pub locals: Option<IndexMap<String, Formula>>,
    /// Runs these, as one step.
    pub steps: Option<Vec<Effect>>,
    /// Runs this sequence.
    pub run: Option<String>,
    /// One blow: unless `self` or `target` has 0 hp, rolls `hit` and then runs all of these.
    pub strike: Option<Vec<Effect>>,
    /// With `strike`, the percent chance that it lands. 100 by default.
    pub hit: Option<Formula>,
    /// Runs these with `self` and `target` changed round. Inside, formulas read `countering` as 1.
    pub counter: Option<Vec<Effect>>,
}

/// The terms on which units are made.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Summon {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The kind of unit.
    pub unit: String,
    /// What differs from that kind.
    pub with: Option<Unit>,
    /// How many, nearest first. By default one, or one on each free tile of the ability's `area`.
    pub count: Option<Formula>,
    /// The most of this kind that one maker may have alive.
    #[schemars(range(min = 1))]
    pub limit: Option<i64>,
    /// It dies after this many turns of its own.
    #[schemars(range(min = 1))]
    pub turns: Option<i64>,
    /// What its maker pays at the start of each turn. Unpaid, it dies.
    #[serde(default)]
    pub upkeep: IndexMap<String, i64>,
    /// Whether it dies when its maker does.
    #[serde(default)]
    pub bound: bool,
    /// Its side. By default its maker's.
    pub side: Option<Side>,
    /// Where it appears, if not in the usual place.
    pub at: Option<Place>,
    /// Marks an endless chain through this link as meant.
    #[serde(default)]
    pub intended: bool,
}

/// A flag that formulas read. Give `set` or `clear`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The trigger to set to 1.
    pub set: Option<String>,
    /// The trigger to set back to 0.
    pub clear: Option<String>,
    /// The units that get it, named as in `to`, for `self.triggers.NAME`. Without it the trigger belongs to the battle,
    /// as `triggers.NAME`.
    pub on: Option<String>,
}

/// How an effect ends a battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The player wins.
    #[default]
    Win,
    /// The player loses.
    Loss,
}

/// An event: effects that run when something happens to `self`. `target` is the other unit in it, or else `self`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reaction {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// What sets it off.
    pub on: Moment,
    /// In an encounter, the tag, id or side of the units that it concerns. All by default.
    pub of: Option<String>,
    /// With `enter`, the region's id.
    pub region: Option<String>,
    /// With `hp_below`, the share of `max_hp`, such as 0.5.
    pub share: Option<f64>,
    /// It runs only if this is true.
    pub when: Option<Formula>,
    /// Whether it runs only once for each unit or, in an encounter, once in all.
    #[serde(default)]
    pub once: bool,
    /// Marks an endless chain through this event as meant.
    #[serde(default)]
    pub intended: bool,
    /// What happens.
    pub effects: Vec<Effect>,
}

/// What sets an event off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// `self` has died. `target` hurt it last.
    #[default]
    Death,
    /// `self` has come onto the board, also at the start. `target` made it.
    Appear,
    /// `self` has hit `target`, an enemy.
    Hit,
    /// `self` has lost `dealt` hp to `target`, and lives.
    Damaged,
    /// The hp of `self` has fallen below `share` of its maximum through `target`, and it lives.
    HpBelow,
    /// The turn of `self` begins.
    TurnStart,
    /// The turn of `self` ends.
    TurnEnd,
    /// A round begins. In an encounter, without `of`, it runs once and has no `self`.
    Round,
    /// `self` has stopped in `region`, coming from outside.
    Enter,
}
