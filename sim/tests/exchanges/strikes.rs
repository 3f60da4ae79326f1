//! The steps of an exchange, with their exact events.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{merge, play};

/// What follows when `fighter` uses these effects on `foe`, who stands beside it.
fn exchange(effects: Value, more: Value, rolls: &[i64]) -> String {
    let mut pack = json!({
        "abilities": {"strike": {"effects": effects}},
        "player": {"fighter": [0, 0]},
        "enemy": {"foe": [1, 0]},
    });
    merge(&mut pack, more);
    play(pack, rolls).trim_start_matches("round 1\nfighter uses strike on foe\n").to_owned()
}

#[test]
fn a_miss_skips_the_whole_strike_but_not_the_counter() {
    let effects = json!([
        {"hit": 50, "strike": [{"damage": 1}, {"damage": 2}]},
        {"counter": [{"hit": 50, "strike": [{"damage": "4 + countering"}]}]},
        {"strike": [{"damage": "3 + countering"}]},
    ]);
    assert_snapshot!(exchange(effects, json!({}), &[0, 1]), @"
    fighter misses foe
    fighter loses 5 hp
    foe loses 3 hp
    ");
}

#[test]
fn a_death_on_either_side_ends_the_exchange() {
    let rounds = |counter: i64| json!([{"repeat": 9, "steps": [{"strike": [{"damage": 4}]}, {"counter": [{"strike": [{"damage": counter}]}]}]}]);
    assert_snapshot!(exchange(rounds(1), json!({}), &[]), @"
    foe loses 4 hp
    fighter loses 1 hp
    foe loses 4 hp
    fighter loses 1 hp
    foe loses 2 hp
    foe dies
    win
    ");
    assert_snapshot!(exchange(rounds(6), json!({}), &[]), @"
    foe loses 4 hp
    fighter loses 6 hp
    foe loses 4 hp
    fighter loses 4 hp
    fighter dies
    loss
    ");
}

#[test]
fn drain_takes_only_what_was_there_and_backfire_hurts_the_striker() {
    let effects = json!([{"repeat": 2, "strike": [
        {"when": "chance(30)", "steps": [{"to": "self", "damage": 9}], "else": [{"damage": 50}, {"to": "self", "heal": "dealt // 2"}]},
    ]}]);
    assert_snapshot!(exchange(effects, json!({}), &[1, 0]), @"
    fighter loses 9 hp
    foe loses 10 hp
    fighter gains 5 hp
    foe dies
    win
    ");
}

#[test]
fn a_local_is_rolled_once_and_a_sequence_can_change_it() {
    let sequences = json!({"sequences": {"halve": [{"let": {"harm": "harm // 2"}}]}});
    let effects = json!([{"let": {"harm": "rand(1, 6)"}}, {"damage": "harm"}, {"run": "halve"}, {"counter": [{"damage": "harm"}]}]);
    assert_snapshot!(exchange(effects, sequences, &[5]), @"
    foe loses 5 hp
    fighter loses 2 hp
    ");
}

#[test]
fn nested_repeats_keep_their_own_counts() {
    let effects =
        json!([{"let": {"n": 0}}, {"repeat": 2, "steps": [{"repeat": 3, "let": {"n": "n + 1"}}]}, {"damage": "n"}]);
    assert_snapshot!(exchange(effects, json!({}), &[]), @"foe loses 6 hp");
}

#[test]
fn each_blow_that_lands_is_a_hit_whose_events_wait_for_the_exchange() {
    let venom = json!({"units": {"fighter": {"events": [{"on": "hit", "effects": [{"damage": 1}]}]}}});
    assert_snapshot!(exchange(json!([{"repeat": 3, "hit": 50, "strike": [{"damage": 2}]}]), venom, &[1, 0, 1]), @"
    foe loses 2 hp
    fighter misses foe
    foe loses 2 hp
    event units.fighter.events.0
    foe loses 1 hp
    event units.fighter.events.0
    foe loses 1 hp
    ");
}

#[test]
fn an_area_can_share_its_damage() {
    let crowd = json!({"abilities": {"strike": {"area": 1}}, "enemy": {"second": [2, 0], "outside": [3, 0]}});
    assert_snapshot!(exchange(json!([{"damage": "8 / targets"}]), crowd, &[]), @"
    foe loses 4 hp
    second loses 4 hp
    ");
}
