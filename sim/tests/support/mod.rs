//! Tiny packs, scripted dice, and events as lines of text, for tests that assert exactly what happens.
#![allow(dead_code, reason = "each test target uses its own share of these")]

use std::collections::VecDeque;

use serde_json::{Map, Value, json};
use tiltyard_sim::battle::Aim;
use tiltyard_sim::content::Content;
use tiltyard_sim::dice::Dice;
use tiltyard_sim::ids::EncounterId;
use tiltyard_sim::state::{Runaway, World};
use tiltyard_sim::{Battle, Event, Pack, Watcher};

/// The encounter that [`document`] builds.
pub const ENCOUNTER: EncounterId = EncounterId(0);

fn defaults() -> Value {
    json!({
        "format": 1,
        "rules": {"stats": ["mp", "atk", "agi"], "turn_order": {"kind": "initiative", "by": "self.agi"}},
        "terrain": {
            "grass": {"symbol": ".", "cost": {"foot": 1}},
            "wood": {"symbol": "f", "cost": {"foot": 2}},
            "wall": {"symbol": "#", "cost": {}, "opaque": true},
        },
        "maps": {"board": {"rows": ["........"]}},
        "abilities": {"strike": {"target": "enemy", "range": [1, 1], "effects": [{"damage": "self.atk"}]}},
        "ai": {"idle": [{"do": "end_turn"}], "fight": [{"do": "attack"}, {"do": "approach"}]},
        "units": {"dummy": {}, "fighter": {"ai": "fight"}},
        "encounters": {"test": {"map": "board", "max_rounds": 1, "units": []}},
    })
}

/// Objects merge key by key, `null` removes a key, and any other value replaces.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                match value {
                    Value::Null => drop(base.shift_remove(&key)),
                    value => merge(base.entry(key).or_insert(Value::Null), value),
                }
            }
        }
        (base, over) => *base = over,
    }
}

pub fn merged(mut base: Value, over: Value) -> Value {
    merge(&mut base, over);
    base
}

/// A whole pack: `fragment` over the [`defaults`]. These keys of it are short for parts of the one encounter:
///
/// - `rows` and `regions` of its map, `rounds` (1) for its `max_rounds`, and `encounter` for any of its keys;
/// - `player`, `enemy` and `ally`, each from id to a tile or a placement, in unit order. A placement's `unit` is by
///   default the one called as it is, or else `dummy`.
///
/// A unit that extends none has 10 hp, 3 move, 3 atk, the attack `strike` and the AI `idle`, unless it says otherwise.
pub fn document(fragment: Value) -> Value {
    let (mut pack, mut placements) = (defaults(), Vec::new());
    let members = |value: Value| serde_json::from_value::<Map<String, Value>>(value).expect("an object");
    for (key, value) in members(fragment) {
        match key.as_str() {
            "rows" | "regions" => pack["maps"]["board"][key] = value,
            "rounds" => pack["encounters"]["test"]["max_rounds"] = value,
            "encounter" => merge(&mut pack["encounters"]["test"], value),
            "player" | "enemy" | "ally" => placements.extend(members(value).into_iter().map(|(id, placed)| {
                merged(json!({"id": id, "side": key}), if placed.is_array() { json!({"at": placed}) } else { placed })
            })),
            _ => merge(&mut pack, json!({key: value})),
        }
    }
    for unit in pack["units"].as_object_mut().unwrap().values_mut().filter(|unit| unit.get("extends").is_none()) {
        let plain =
            json!({"movement": "foot", "ai": "idle", "attack": "strike", "stats": {"hp": 10, "move": 3, "atk": 3}});
        *unit = merged(plain, unit.take());
    }
    for placed in placements.iter_mut().filter(|placed| placed.get("unit").is_none()) {
        let id = placed["id"].as_str().unwrap();
        placed["unit"] = json!(if pack["units"].get(id).is_some() { id } else { "dummy" });
    }
    match placements.is_empty() {
        true => drop(pack["encounters"].as_object_mut().unwrap().shift_remove("test")),
        false => pack["encounters"]["test"]["units"] = placements.into(),
    }
    pack
}

#[track_caller]
pub fn load(fragment: Value) -> (Content, Pack) {
    match tiltyard_sim::load::load(&[("tiltyard.json", &format!("{:#}", document(fragment)))]) {
        Ok(loaded) => loaded,
        Err(errors) => panic!("{errors}"),
    }
}

#[track_caller]
pub fn pack(fragment: Value) -> Pack {
    load(fragment).1
}

/// Dice that give these rolls in order, with 1 or 0 for a `chance`. Too few or too many fail the test.
#[derive(Debug, Default)]
pub struct Rolls(VecDeque<i64>);

impl Rolls {
    pub fn new(rolls: &[i64]) -> Self {
        Self(rolls.iter().copied().collect())
    }
}

impl Dice for Rolls {
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        let roll = self.0.pop_front().unwrap_or_else(|| panic!("no roll is left for {low} to {high}"));
        assert!((low..=high).contains(&roll), "{roll} is not from {low} to {high}");
        roll
    }

    fn chance(&mut self, percent: f64) -> bool {
        if percent <= 0.0 || percent >= 100.0 { percent > 0.0 } else { self.rand(0, 1) == 1 }
    }
}

impl Drop for Rolls {
    fn drop(&mut self) {
        assert!(self.0.is_empty() || std::thread::panicking(), "rolls are left over: {:?}", self.0);
    }
}

/// Writes a line for each event. It leaves out the first placing of units, the bounds of turns and timeouts.
#[derive(Debug, Default)]
pub struct Log {
    pub lines: Vec<String>,
    /// Whether to write why each AI action failed.
    pub shows_refusals: bool,
}

impl Log {
    /// The lines so far, which it then forgets.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join("\n")
    }
}

impl Watcher for Log {
    fn see(&mut self, world: &World<'_>, event: Event) {
        let (pack, names, who) = (world.pack, &world.pack.names, |slot| world.label(slot));
        self.lines.push(match event {
            Event::RoundBegan { round } => format!("round {round}"),
            Event::TurnSkipped { unit, status } => format!("{} loses a turn to {}", who(unit), &names.statuses[status]),
            Event::Tried { unit, action, refusal: Some(why) } if self.shows_refusals => {
                format!("{} fails {}: {why}", who(unit), pack.actions[action].path)
            }
            Event::Appeared { unit, .. } if world.state.round == 0 && world.placement(unit).is_some() => return,
            Event::Appeared { unit, at } => format!("{} appears at {at}", who(unit)),
            Event::Moved { unit, to, forced: false, .. } => format!("{} moves to {to}", who(unit)),
            Event::Moved { unit, to, .. } => format!("{} is put on {to}", who(unit)),
            Event::Used { unit, ability, item, aim } => {
                let means = item.map_or(&names.abilities[ability], |item| &names.items[item]);
                match aim {
                    Aim::Unit(target) => format!("{} uses {means} on {}", who(unit), who(target)),
                    Aim::Tile(tile) => format!("{} uses {means} on {tile}", who(unit)),
                }
            }
            Event::Missed { unit, target } => format!("{} misses {}", who(unit), who(target)),
            Event::Damaged { unit, amount, .. } => format!("{} loses {amount} hp", who(unit)),
            Event::Healed { unit, amount, .. } => format!("{} gains {amount} hp", who(unit)),
            Event::StatChanged { unit, stat, by } => format!("{} {} {by:+}", who(unit), &names.stats[stat]),
            Event::StatusApplied { unit, status } => format!("{} gets {}", who(unit), &names.statuses[status]),
            Event::StatusEnded { unit, status } => format!("{} is rid of {}", who(unit), &names.statuses[status]),
            Event::ItemGiven { unit, item } => format!("{} is given {}", who(unit), &names.items[item]),
            Event::AiChanged { unit, ai } => format!("{} takes the AI {}", who(unit), &names.ai[ai]),
            Event::TriggerChanged { unit, trigger, set } => {
                format!("{} {} = {}", unit.map_or("battle".to_owned(), who), &names.triggers[trigger], u8::from(set))
            }
            Event::Reacted { handler, .. } => format!("event {}", pack.handlers[handler].path),
            Event::PhaseEntered { unit, phase } => format!("{} enters phase {phase}", who(unit)),
            Event::Died { unit } => format!("{} dies", who(unit)),
            Event::Ended { outcome } => match &world.state.runaway {
                Some(Runaway::Generations(summon)) => format!("runaway through {}", pack.summons[*summon].path),
                Some(Runaway::Crowd(summon)) => format!("crowded out by {}", pack.summons[*summon].path),
                Some(Runaway::Loop(events)) => {
                    let paths = Vec::from_iter(events.iter().map(|&event| pack.handlers[event].path.to_string()));
                    format!("runaway through {}", paths.join(", "))
                }
                None if outcome == tiltyard_sim::Outcome::Timeout => return,
                None => format!("{outcome:?}").to_lowercase(),
            },
            Event::TurnBegan { .. } | Event::TurnEnded { .. } | Event::Tried { .. } => return,
            other => format!("{other:?}"),
        });
    }
}

/// The encounter, ready for its first round.
pub fn battle<'p>(pack: &'p Pack, rolls: &[i64]) -> Battle<'p, Rolls, Log> {
    Battle::new(pack, ENCOUNTER, Rolls::new(rolls), Log::default())
}

fn transcript(pack: &Pack, rolls: &[i64], shows_refusals: bool) -> String {
    let mut battle = battle(pack, rolls);
    battle.watcher.shows_refusals = shows_refusals;
    battle.play().unwrap();
    battle.watcher.take()
}

/// What happens when the AI plays the encounter to its end with these rolls.
#[track_caller]
pub fn play(fragment: Value, rolls: &[i64]) -> String {
    transcript(&pack(fragment), rolls, false)
}

/// As [`play`], with why each action failed.
#[track_caller]
pub fn play_with_refusals(fragment: Value, rolls: &[i64]) -> String {
    transcript(&pack(fragment), rolls, true)
}
