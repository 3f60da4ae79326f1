//! The API that a game holds.

mod commands;
mod forgeries;
#[path = "../core/generator.rs"]
#[allow(dead_code, reason = "the core tests use the rest")]
mod generator;
mod real_time;
mod saves;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use tiltyard_sim::embed::{Game, Match, Setup};

#[track_caller]
fn load(pack: &Value) -> Game {
    Game::load(&[("tiltyard.json", &pack.to_string())]).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Starts the one encounter of a [`support::document`], and skips its opening events.
#[track_caller]
fn start(fragment: Value) -> Match {
    let mut fight = load(&support::document(fragment)).start_encounter("test", Setup::default()).unwrap();
    fight.events();
    fight
}

/// The events since the last call, without those that only frame a turn.
fn told(fight: &mut Match) -> String {
    let events = fight.events().into_iter().filter(|event| !event.event.starts_with("turn_"));
    Vec::from_iter(events.map(|event| event.text)).join("\n")
}

fn brawl() -> Value {
    json!({"rounds": 9, "player": {"hero": {"unit": "fighter", "at": [0, 0]}}, "enemy": {"fighter": [4, 0]}})
}
