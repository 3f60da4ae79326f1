//! What holds in every battle of a pack.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Cell, Formula, Side};

/// What holds in every battle.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The names of the stats beside the built-in `hp` and `move`.
    pub stats: Vec<String>,
    /// Who acts when.
    pub turn_order: TurnOrder,
    /// The shape of the tiles.
    #[serde(default)]
    pub grid: GridKind,
    /// Stats whose values are words, each with its words: `"weapon": ["sword", "axe"]`.
    #[serde(default)]
    pub traits: IndexMap<String, Vec<String>>,
    /// Numbers that formulas read by name.
    #[serde(default)]
    pub constants: IndexMap<String, f64>,
    /// Derived stats. `target.NAME` works one out with `self` and `target` changed round.
    #[serde(default)]
    pub formulas: IndexMap<String, Formula>,
    /// Look-up tables by word, read as `triangle[self.weapon, target.weapon]`. An absent entry is 0.
    #[serde(default)]
    pub tables: IndexMap<String, IndexMap<String, Cell>>,
    /// If present, a move ends on entering a tile beside an enemy.
    pub zone_of_control: Option<ZoneOfControl>,
    /// What a unit can see. By default, any distance all around.
    pub sight: Option<Sight>,
    /// A battle is a runaway once a unit's generation passes this. 32 by default.
    #[schemars(range(min = 0))]
    pub max_generation: Option<i64>,
    /// A battle is a runaway once a summon would make more units than this, beside the placed ones. 20,000 by default.
    #[schemars(range(min = 0))]
    pub max_units: Option<i64>,
    /// A battle is a runaway once one turn has run this many effects, plus 100 for each unit. 100,000 by default.
    #[schemars(range(min = 1))]
    pub max_steps: Option<i64>,
}

/// Who acts when.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnOrder {
    /// How turns are handed out.
    pub kind: TurnOrderKind,
    /// Units act from the highest value down, ties in unit order. Under `phases`, within a side, and optional.
    pub by: Option<Formula>,
    /// Under `phases`, the order of the sides. By default player, enemy, ally.
    pub sides: Option<Vec<Side>>,
    /// Further turns that a unit may get in each round.
    #[serde(default)]
    pub extra_turns: Vec<ExtraTurn>,
    /// Under `clock` and in duels, the ticks in a round, which stands for one second. 60 by default.
    #[schemars(range(min = 1))]
    pub ticks: Option<i64>,
    /// Under `clock` and in duels, the ticks that a wait takes. A tenth of a round by default.
    #[schemars(range(min = 1))]
    pub idle: Option<i64>,
}

/// How turns are handed out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurnOrderKind {
    /// Each round, all units act in the order of `by`.
    #[default]
    Initiative,
    /// Each round, one side acts after another.
    Phases,
    /// Real time: a unit acts whenever it is done with its last step, deed or wait.
    Clock,
}

/// A further turn in the same round.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtraTurn {
    /// Whether `self` gets the turn.
    pub when: Formula,
    /// Its place in the order, as in `turn_order.by`.
    pub by: Formula,
}

/// The shape of the tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GridKind {
    /// Squares with four neighbours. Distance is `|dx| + |dy|`.
    #[default]
    FourWay,
    /// Squares with eight neighbours. Distance is the larger of `|dx|` and `|dy|`.
    EightWay,
    /// Flat-topped hexes in columns. Odd columns, counting from 0, sit half a hex lower.
    Hex,
    /// Pointed hexes in rows. Odd rows, counting from 0, sit half a hex to the right.
    HexRows,
}

/// Which units stop a move that passes beside them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ZoneOfControl {
    /// Whether `self` has a zone. All do by default.
    pub exerts: Option<Formula>,
    /// Whether `self` walks through zones. None does by default.
    pub ignores: Option<Formula>,
}

/// The stats that give a unit its cone of sight.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    /// The stat that says how many tiles it sees, as the crow flies.
    pub range: String,
    /// The stat that says how many degrees wide it sees.
    pub cone: String,
}
