use insta::assert_snapshot;
use serde_json::json;

use crate::support::play;

#[test]
fn a_rout_does_not_wait_for_the_hidden_by_default() {
    let pack = json!({
        "units": {"weak": {"stats": {"hp": 3}}},
        "player": {"fighter": [0, 0]}, "enemy": {"weak": [1, 0], "late": {"at": [2, 0], "hidden": true}}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on weak
    weak loses 3 hp
    weak dies
    win
    ");
}

#[test]
fn a_rout_can_wait_for_hidden_reinforcements() {
    let pack = json!({
        "units": {"weak": {"stats": {"hp": 3}}},
        "player": {"fighter": [0, 0]}, "enemy": {"weak": [1, 0], "late": {"unit": "weak", "at": [1, 0], "hidden": true}},
        "encounter": {
            "objectives": {"wait_for_hidden": true},
            "events": [{"on": "round", "when": "round == 3", "effects": [{"reveal": "late"}]}],
        },
        "rounds": 5,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on weak
    weak loses 3 hp
    weak dies
    round 2
    round 3
    event encounters.test.events.0
    late appears at [1, 0]
    fighter uses strike on late
    late loses 3 hp
    late dies
    win
    ");
}

#[test]
fn killing_the_leader_wins() {
    let pack = json!({
        "units": {"chief": {"stats": {"hp": 3}}},
        "player": {"fighter": [0, 0]}, "enemy": {"chief": [1, 0], "troop": [2, 0]},
        "encounter": {"objectives": {"kill": "chief"}},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on chief
    chief loses 3 hp
    chief dies
    win
    ");
}

#[test]
fn surviving_wins_at_the_end_of_the_last_round() {
    let pack = json!({
        "player": {"hero": [0, 0]}, "enemy": {"fighter": [1, 0]},
        "encounter": {"objectives": {"survive": 2}}, "rounds": 2,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on hero
    hero loses 3 hp
    round 2
    fighter uses strike on hero
    hero loses 3 hp
    win
    ");
}

#[test]
fn only_the_named_unit_wins_by_reaching_the_place() {
    let pack = json!({
        "regions": [{"id": "gate", "from": [4, 0], "to": [6, 0]}], "ai": {"run": [{"do": "go", "to": "gate"}]},
        "player": {"page": {"at": [1, 0], "ai": "run"}, "heir": {"at": [0, 0], "ai": "run"}}, "enemy": {"foe": [7, 0]},
        "encounter": {"objectives": {"reach": {"to": "gate", "by": "heir"}}}, "rounds": 5,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    page moves to [4, 0]
    heir moves to [3, 0]
    round 2
    heir moves to [5, 0]
    win
    ");
}

#[test]
fn losing_the_protected_ally_loses() {
    let pack = json!({
        "units": {"envoy": {"stats": {"hp": 3}}},
        "player": {"hero": [0, 0]}, "ally": {"envoy": [5, 0]}, "enemy": {"fighter": [6, 0]},
        "encounter": {"objectives": {"protect": "envoy"}},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on envoy
    envoy loses 3 hp
    envoy dies
    loss
    ");
}

#[test]
fn allies_fight_for_the_party_but_cannot_stand_in_for_it() {
    let pack = json!({
        "units": {"hero": {"stats": {"hp": 3}}},
        "player": {"hero": [1, 0]}, "ally": {"guard": {"unit": "fighter", "at": [0, 0]}}, "enemy": {"fighter": [2, 0]},
        "rows": ["...", "..."],
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    guard moves to [2, 1]
    guard uses strike on fighter
    fighter loses 3 hp
    fighter uses strike on hero
    hero loses 3 hp
    hero dies
    loss
    ");
}
