use insta::assert_snapshot;
use serde_json::json;

use crate::support::{play, play_with_refusals};

#[test]
fn a_stat_change_lasts_as_long_as_its_status() {
    let pack = json!({
        "statuses": {"hex": {"stats": {"atk": -2, "max_hp": -4}, "turns": 2}},
        "units": {"fighter": {"statuses": ["hex"]}},
        "player": {"witch": [0, 0]}, "enemy": {"fighter": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    fighter gets hex
    fighter atk -2
    fighter max_hp -4
    fighter hp -4
    round 1
    fighter uses strike on witch
    witch loses 1 hp
    round 2
    fighter uses strike on witch
    witch loses 1 hp
    fighter is rid of hex
    fighter atk +2
    fighter max_hp +4
    round 3
    fighter uses strike on witch
    witch loses 3 hp
    ");
}

#[test]
fn damage_over_time_can_kill() {
    let pack = json!({
        "statuses": {"hex": {"damage": "4 * elapsed"}},
        "units": {"fighter": {"statuses": ["hex"]}},
        "player": {"witch": [0, 0]}, "enemy": {"fighter": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    fighter gets hex
    round 1
    fighter uses strike on witch
    witch loses 3 hp
    fighter loses 4 hp
    round 2
    fighter uses strike on witch
    witch loses 3 hp
    fighter loses 6 hp
    fighter dies
    win
    ");
}

#[test]
fn a_sleeper_loses_turns_until_a_roll_wakes_it() {
    let pack = json!({
        "statuses": {"hex": {"skips_turn": true, "ends": 30}},
        "units": {"fighter": {"statuses": ["hex"]}},
        "player": {"witch": [0, 0]}, "enemy": {"fighter": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[0, 1]), @"
    fighter gets hex
    round 1
    fighter loses a turn to hex
    round 2
    fighter loses a turn to hex
    fighter is rid of hex
    round 3
    fighter uses strike on witch
    witch loses 3 hp
    ");
}

#[test]
fn a_status_can_last_a_rolled_number_of_turns() {
    let pack = json!({
        "statuses": {"hex": {"skips_turn": true, "turns": "rand(1, 4)"}},
        "units": {"fighter": {"statuses": ["hex"]}},
        "player": {"witch": [0, 0]}, "enemy": {"fighter": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[2]), @"
    fighter gets hex
    round 1
    fighter loses a turn to hex
    round 2
    fighter loses a turn to hex
    fighter is rid of hex
    round 3
    fighter uses strike on witch
    witch loses 3 hp
    ");
}

#[test]
fn silence_blocks_spells_but_not_blows() {
    let pack = json!({
        "statuses": {"hush": {"blocks": ["spell"], "turns": 1}},
        "abilities": {"zap": {"target": "enemy", "range": [1, 1], "tags": ["spell"], "effects": [{"damage": 5}]}},
        "ai": {"mage": [{"do": "use", "ability": "zap"}, {"do": "attack"}]},
        "units": {"mage": {"ai": "mage", "abilities": ["zap"], "statuses": ["hush"]}},
        "player": {"mage": [0, 0]}, "enemy": {"foe": [1, 0]}, "rounds": 2,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    mage gets hush
    round 1
    mage fails ai.mage.0: a status blocks the ability
    mage uses strike on foe
    foe loses 3 hp
    mage is rid of hush
    round 2
    mage uses zap on foe
    foe loses 5 hp
    ");
}

#[test]
fn a_status_can_take_over_the_ai_until_it_is_cured() {
    let pack = json!({
        "statuses": {"panic": {"ai": "run"}}, "ai": {"run": [{"do": "flee"}]},
        "units": {"fighter": {"statuses": ["panic"], "events": [{"on": "turn_end", "effects": [{"cure": "panic"}]}]}},
        "player": {"fighter": [1, 0]}, "enemy": {"foe": [0, 0]}, "rounds": 2,
    });
    assert_snapshot!(play(pack, &[]), @"
    fighter gets panic
    round 1
    fighter moves to [4, 0]
    event units.fighter.events.0
    fighter is rid of panic
    round 2
    fighter moves to [1, 0]
    fighter uses strike on foe
    foe loses 3 hp
    event units.fighter.events.0
    ");
}

/// The hp lost to a poison of two ticks that is applied in each of the first three rounds.
fn poisoned(mut poison: serde_json::Value) -> String {
    crate::support::merge(&mut poison, json!({"damage": "stacks", "turns": 2}));
    let pack = json!({
        "statuses": {"poison": poison},
        "player": {"hero": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 7,
        "encounter": {"events": [{"on": "round", "when": "round <= 3", "effects": [{"apply": "poison", "to": "hero"}]}]},
    });
    let events = play(pack, &[]);
    Vec::from_iter(events.lines().filter_map(|line| line.strip_prefix("hero "))).join(", ").replace(" poison", "")
}

#[test]
fn the_stacking_rule_says_what_a_second_dose_does() {
    assert_snapshot!(poisoned(json!({})), @"gets, loses 1 hp, gets, loses 1 hp, gets, loses 1 hp, loses 1 hp, is rid of");
    assert_snapshot!(poisoned(json!({"stacking": "extend"})), @"gets, loses 1 hp, gets, loses 1 hp, gets, loses 1 hp, loses 1 hp, loses 1 hp, loses 1 hp, is rid of");
    assert_snapshot!(poisoned(json!({"stacking": "stack", "max_stacks": 2})), @"gets, loses 1 hp, gets, loses 2 hp, gets, loses 2 hp, loses 2 hp, is rid of");
    assert_snapshot!(poisoned(json!({"stacking": "ignore"})), @"gets, loses 1 hp, loses 1 hp, is rid of, gets, loses 1 hp, loses 1 hp, is rid of");
}
