//! Cutscenes as their author wrote them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::content::{Tile, Trigger};

/// A scene in which actors walk and talk.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cutscene {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// An encounter whose map it plays on, and whose placed units are actors, where they start.
    pub encounter: Option<String>,
    /// The map that it plays on, if it has no `encounter`.
    pub map: Option<String>,
    /// Who takes part, by id. An entry for a placed unit changes only what it gives.
    #[serde(default)]
    pub actors: IndexMap<String, Actor>,
    /// The letters read in a second, for lines that follow their length. 15 by default.
    pub reading_speed: Option<f64>,
    /// What happens, in order.
    pub commands: Vec<Command>,
}

/// Someone in a cutscene.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Actor {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// The kind of unit that it walks like. Without one it goes wherever any unit can.
    pub unit: Option<String>,
    /// Where it starts. Without it the actor is only a voice.
    pub at: Option<Tile>,
    /// The tiles that it walks in a second. 4 by default.
    pub speed: Option<f64>,
}

/// One step of a cutscene. It has one verb, and holds up the next step until it is done, unless it has `move_on`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The name that people see.
    pub name: Option<String>,
    /// Any JSON, kept for the game.
    pub extra: Option<Value>,
    /// This actor walks `to` a tile, by the fewest steps.
    #[serde(rename = "move")]
    pub walk: Option<String>,
    /// This actor says a `line` or a `text`.
    pub speak: Option<String>,
    /// Waits this many seconds, for a `key` press, or for `all` that is still running.
    pub wait: Option<Length>,
    /// Shows this image.
    pub image: Option<String>,
    /// Plays this screen effect, such as `fade_out`. Its meaning is the game's.
    pub effect: Option<String>,
    /// Sets or clears a trigger.
    pub trigger: Option<Trigger>,
    /// Starts this encounter.
    pub battle: Option<String>,
    /// With `move`: the tile.
    pub to: Option<Tile>,
    /// With `speak`: the key of the words in the pack's translations.
    pub line: Option<String>,
    /// With `speak`: the words, where there is no `line` or it has no translation.
    pub text: Option<String>,
    /// Seconds, or until a `key` press, or for a line its `length` in the language shown. By default a line follows its
    /// length, a move its actor's speed, an image waits for a key, and an effect takes a second.
    pub lasts: Option<Length>,
    /// Whether the next step starts at once, and runs beside this one.
    #[serde(default)]
    pub move_on: bool,
}

/// A number of seconds, or what it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Length {
    Seconds(f64),
    Open(Open),
}

/// What ends a step whose time is not set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Open {
    /// The time that it takes to read the line.
    Length,
    /// A key press.
    Key,
    /// The end of every step that is still running.
    All,
}
