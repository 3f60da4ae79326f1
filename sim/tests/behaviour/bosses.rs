use insta::assert_snapshot;
use serde_json::json;

use crate::support::play;

#[test]
fn a_sequence_runs_once_and_then_the_ai_list_takes_over() {
    let pack = json!({
        "scripts": {"boss": {"phases": [{"moves": [{"do": "perform", "effects": [{"change": {"mp": 1}}]}, {"do": "attack"}, {"do": "flee"}]}]}},
        "units": {"boss": {"script": "boss", "ai": "fight"}},
        "player": {"hero": [0, 0]}, "enemy": {"boss": [5, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    boss enters phase 0
    boss mp +1
    round 2
    boss moves to [7, 0]
    round 3
    boss moves to [4, 0]
    ");
}

#[test]
fn phases_follow_round_hp_and_trigger_and_never_go_back() {
    let pack = json!({
        "scripts": {"boss": {"phases": [
            {"loop": true, "moves": [
                {"do": "perform", "effects": [{"change": {"mp": 1}}]},
                {"do": "perform", "effects": [{"change": {"mp": 2}}]},
            ]},
            {"when": "round >= 4", "moves": [{"do": "perform", "effects": [{"change": {"mp": 3}}]}]},
            {"when": "self.hp < 6", "effects": [{"heal": 9}], "moves": [{"do": "attack"}], "loop": true},
            {"when": "triggers.last_stand", "moves": [{"do": "flee"}]},
        ]}},
        "units": {"boss": {"script": "boss"}},
        "player": {"hero": [0, 0]}, "enemy": {"boss": [1, 0]}, "rounds": 7,
        "encounter": {"events": [
            {"on": "round", "when": "round == 5", "effects": [{"damage": 5, "to": "boss"}]},
            {"on": "round", "when": "round == 7", "effects": [{"trigger": {"set": "last_stand"}}]},
        ]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    boss enters phase 0
    boss mp +1
    round 2
    boss mp +2
    round 3
    boss mp +1
    round 4
    boss enters phase 1
    boss mp +3
    round 5
    event encounters.test.events.0
    boss loses 5 hp
    boss enters phase 2
    boss gains 5 hp
    boss uses strike on hero
    hero loses 3 hp
    round 6
    boss uses strike on hero
    hero loses 3 hp
    round 7
    event encounters.test.events.1
    battle last_stand = 1
    boss enters phase 3
    boss moves to [4, 0]
    ");
}
