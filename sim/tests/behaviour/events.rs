use insta::assert_snapshot;
use serde_json::json;

use crate::support::play;

#[test]
fn troops_flee_and_a_second_wave_comes_when_the_leader_falls() {
    let pack = json!({
        "ai": {"troop": [{"do": "flee", "when": "self.triggers.afraid"}]},
        "units": {"chief": {"stats": {"hp": 3}}},
        "player": {"fighter": [1, 0]},
        "enemy": {
            "chief": {"at": [2, 0], "on_death": [{"trigger": {"set": "afraid", "on": "troop"}}, {"reveal": "wave"}]},
            "troop": {"at": [3, 0], "ai": "troop"},
            "rider": {"at": [1, 0], "tags": ["wave"], "hidden": true},
        },
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on chief
    chief loses 3 hp
    chief dies
    event encounters.test.units.1.on_death
    troop afraid = 1
    rider appears at [0, 0]
    troop moves to [6, 0]
    ");
}

#[test]
fn hit_damaged_and_hp_below_follow_a_blow_in_that_order() {
    let pack = json!({
        "units": {
            "fighter": {"events": [{"on": "hit", "effects": [{"change": {"mp": 1}, "to": "self"}]}]},
            "thorn": {"events": [
                {"on": "damaged", "effects": [{"damage": "dealt - 1"}]},
                {"on": "hp_below", "share": 0.5, "effects": [{"change": {"atk": 5}, "to": "self"}]},
            ]},
        },
        "player": {"fighter": [0, 0]}, "enemy": {"thorn": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on thorn
    thorn loses 3 hp
    event units.fighter.events.0
    fighter mp +1
    event units.thorn.events.0
    fighter loses 2 hp
    round 2
    fighter uses strike on thorn
    thorn loses 3 hp
    event units.fighter.events.0
    fighter mp +1
    event units.thorn.events.0
    fighter loses 2 hp
    event units.thorn.events.1
    thorn atk +5
    round 3
    fighter uses strike on thorn
    thorn loses 3 hp
    event units.fighter.events.0
    fighter mp +1
    event units.thorn.events.0
    fighter loses 2 hp
    ");
}

#[test]
fn a_miss_raises_no_event() {
    let pack = json!({
        "abilities": {"strike": {"hit": 50}},
        "units": {"fighter": {"events": [{"on": "hit", "effects": [{"damage": 1}]}]}},
        "player": {"fighter": [0, 0]}, "enemy": {"foe": [1, 0]}, "rounds": 2,
    });
    assert_snapshot!(play(pack, &[0, 1]), @"
    round 1
    fighter uses strike on foe
    fighter misses foe
    round 2
    fighter uses strike on foe
    foe loses 3 hp
    event units.fighter.events.0
    foe loses 1 hp
    ");
}

#[test]
fn units_placements_statuses_and_encounters_share_one_mechanism() {
    let pack = json!({
        "statuses": {"blessed": {"events": [{"on": "turn_start", "effects": [{"change": {"mp": 3}}]}]}},
        "units": {"hero": {"statuses": ["blessed"], "events": [{"on": "turn_start", "effects": [{"change": {"mp": 1}}]}]}},
        "player": {"hero": {"at": [0, 0], "events": [{"on": "turn_start", "effects": [{"change": {"mp": 2}}]}]}},
        "enemy": {"foe": [7, 0]},
        "encounter": {"events": [
            {"on": "turn_start", "of": "player", "effects": [{"change": {"mp": 4}}]},
            {"on": "turn_end", "of": "foe", "effects": [{"change": {"mp": 5}}]},
        ]},
    });
    assert_snapshot!(play(pack, &[]), @"
    hero gets blessed
    round 1
    event units.hero.events.0
    hero mp +1
    event encounters.test.units.0.events.0
    hero mp +2
    event statuses.blessed.events.0
    hero mp +3
    event encounters.test.events.0
    hero mp +4
    event encounters.test.events.1
    foe mp +5
    ");
}

#[test]
fn round_events_set_and_clear_triggers_and_change_the_ai() {
    let pack = json!({
        "player": {"hero": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 3,
        "encounter": {"events": [
            {"on": "round", "when": "triggers.alarm", "effects": [{"ai": "fight", "to": "foe"}, {"trigger": {"clear": "alarm"}}]},
            {"on": "round", "once": true, "effects": [{"trigger": {"set": "alarm"}}]},
        ]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    event encounters.test.events.1
    battle alarm = 1
    round 2
    event encounters.test.events.0
    foe takes the AI fight
    battle alarm = 0
    foe moves to [4, 0]
    round 3
    foe moves to [1, 0]
    foe uses strike on hero
    hero loses 3 hp
    ");
}

#[test]
fn entering_a_region_springs_a_trap_once() {
    let pack = json!({
        "regions": [{"id": "pit", "from": [3, 0], "to": [4, 0]}],
        "player": {"fighter": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 2,
        "encounter": {"events": [
            {"on": "enter", "region": "pit", "of": "player", "once": true, "effects": [{"damage": 4}, {"move": [1, 0]}]},
        ]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter moves to [3, 0]
    event encounters.test.events.0
    fighter loses 4 hp
    fighter is put on [1, 0]
    round 2
    fighter moves to [4, 0]
    ");
}

#[test]
fn a_push_or_a_pull_stops_at_what_is_in_the_way() {
    let pack = json!({
        "rows": [".....#.."],
        "abilities": {"strike": {"range": [1, 4], "effects": [{"push": "if(round == 1, 9, -9)"}]}},
        "player": {"fighter": [0, 0]}, "enemy": {"foe": [2, 0]}, "rounds": 2,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on foe
    foe is put on [4, 0]
    round 2
    fighter uses strike on foe
    foe is put on [1, 0]
    ");
}

#[test]
fn a_respawned_unit_is_as_new_but_its_one_chance_stays_spent() {
    let pack = json!({
        "units": {"ghost": {"stats": {"hp": 3, "agi": 1}, "ai": "fight"}},
        "player": {"fighter": [0, 0]},
        "enemy": {"ghost": {"at": [3, 0], "events": [{"on": "death", "once": true, "effects": [{"respawn": "ghost"}]}]}},
        "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    ghost moves to [1, 0]
    ghost uses strike on fighter
    fighter loses 3 hp
    fighter uses strike on ghost
    ghost loses 3 hp
    ghost dies
    event encounters.test.units.1.events.0
    ghost appears at [3, 0]
    round 2
    ghost moves to [1, 0]
    ghost uses strike on fighter
    fighter loses 3 hp
    fighter uses strike on ghost
    ghost loses 3 hp
    ghost dies
    win
    ");
}

#[test]
fn an_event_can_end_the_battle() {
    let pack = json!({
        "units": {"duellist": {"events": [{"on": "hp_below", "share": 0.8, "effects": [{"end": "win"}]}]}},
        "player": {"fighter": [0, 0]}, "enemy": {"duellist": [1, 0]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on duellist
    duellist loses 3 hp
    event units.duellist.events.0
    win
    ");
}

#[test]
fn an_on_death_effect_that_hurts_its_owner_kills_it_once() {
    let pack = json!({
        "units": {"bomb": {"stats": {"hp": 3}, "on_death": [{"damage": 5, "to": "self"}, {"damage": 2, "to": "everyone"}]}},
        "player": {"fighter": [0, 0]}, "enemy": {"bomb": [2, 0]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter moves to [1, 0]
    fighter uses strike on bomb
    bomb loses 3 hp
    bomb dies
    event units.bomb.on_death
    fighter loses 2 hp
    win
    ");
}

#[test]
fn two_units_reflect_damage_until_one_dies() {
    let pack = json!({
        "units": {"mirror": {"ai": "fight", "stats": {"hp": 7}, "events": [{"on": "damaged", "effects": [{"damage": "dealt"}]}]}},
        "player": {"left": {"unit": "mirror", "at": [0, 0]}}, "enemy": {"right": {"unit": "mirror", "at": [1, 0]}},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    left uses strike on right
    right loses 3 hp
    event units.mirror.events.0
    left loses 3 hp
    event units.mirror.events.0
    right loses 3 hp
    event units.mirror.events.0
    left loses 3 hp
    event units.mirror.events.0
    right loses 1 hp
    right dies
    win
    ");
}

#[test]
fn an_event_loop_inside_one_turn_is_a_runaway_that_names_its_cycle() {
    let echo = json!([{"on": "damaged", "effects": [{"heal": "dealt", "to": "self"}, {"damage": "dealt"}]}]);
    let pack = json!({
        "rules": {"max_steps": 1000},
        "units": {"left": {"events": echo}, "right": {"events": echo}},
        "player": {"left": {"at": [0, 0], "ai": "fight"}}, "enemy": {"right": [1, 0]},
    });
    assert_snapshot!(play(pack, &[]).lines().last().unwrap(), @"runaway through units.left.events.0, units.right.events.0");
}

#[test]
fn a_turn_that_opens_with_a_loop_goes_no_further() {
    let pack = json!({
        "rules": {"max_steps": 1000},
        "units": {"fighter": {"events": [
            {"on": "turn_start", "effects": [{"damage": 1}]},
            {"on": "damaged", "effects": [{"heal": 1}, {"damage": 1}]},
        ]}},
        "player": {"fighter": [0, 0]}, "enemy": {"foe": [2, 0]},
    });
    let events = play(pack, &[]);
    assert!(!events.contains("uses strike") && events.ends_with("runaway through units.fighter.events.1"));
}
