//! What a battle remembers of earlier runs changes nothing.

use proptest::prelude::*;
use serde_json::{Value, json};
use tiltyard_sim::ids::StatId;
use tiltyard_sim::{Battle, Event, Pack, Paths, Playbooks, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, GRIDS, compile, seeded};

const RUNS: u64 = 25;

/// A watcher that wants reasons has every decision made afresh.
fn assert_plays_as_if_watched(pack: &Pack, shelf: &mut Playbooks) {
    let mut learned = Battle::unstarted(pack, FIGHT, SeededDice::from(0), (), Paths::default());
    let mut watched = Battle::unstarted(pack, FIGHT, SeededDice::from(0), Vec::<Event>::new(), Paths::default());
    learned.borrow_playbook(shelf);
    for run in 0..RUNS {
        watched.watcher.clear();
        watched.restart(SeededDice::new(0, run));
        learned.restart(SeededDice::new(0, run));
        assert_eq!(learned.play(), watched.play(), "run {run}");
        if watched.fault().is_none() {
            assert_eq!(learned.state(), watched.state(), "run {run}");
        }
    }
    learned.return_playbook(shelf);
}

/// Few units on little ground, so that positions come up again.
fn cramped(generator: &mut Generator) -> Value {
    let (width, height, units) = (generator.between(3, 6), generator.between(2, 3), generator.between(3, 5));
    let mut pack = generator.pack_of(width, height, units);
    pack["rules"]["grid"] = generator.pick(&GRIDS).into();
    pack["abilities"]["ability0"]["hit"] = 60.into();
    pack
}

/// Ways for a unit or the board to change.
fn twists() -> Vec<Value> {
    let mut effects =
        vec![json!({"push": 1}), json!({"move": [0, 0]}), json!({"ai": "list1"}), json!({"give": "flask"})];
    effects.extend(["move", "atk", "max_hp"].map(|stat| json!({"change": {stat: "rand(-2, 2)"}})));
    effects.extend(["slow", "mad", "mute"].map(|status| json!({"apply": status})));
    effects.extend([json!({"respawn": "guards"}), json!({"summon": {"unit": "kind1", "turns": 2, "limit": 1}})]);
    effects
}

fn actions() -> Vec<Value> {
    let judged =
        ["target.def - target.atk", "target.max_hp", "rand(1, 4)", "10 / (target.hp - 1)", "spent - target.hp"];
    let conditions = ["self.atk > 5", "state > 1", "chance(50)", "1 / self.x", "self.statuses.slow", "self.turns > 1"];
    let mut actions = vec![
        json!({"do": "item", "item": "flask"}),
        json!({"do": "attack", "where": "target.hp > 6", "prefer": "caught - target.hp"}),
        json!({"do": "attack", "move": "self.hp // 6"}),
        json!({"do": "attack", "from": "tile.x < self.hp // 4"}),
        json!({"do": "attack", "from": "tile.x > 1", "prefer": "-target.hp"}),
        json!({"do": "approach", "prefer": "rand(1, 9) - walk", "detour": 2}),
        json!({"do": "flee", "prefer": "tile.x * (self.hp - 9)", "when": "chance(30)"}),
        json!({"do": "keep_distance", "range": [2, 3]}),
        json!({"do": "go", "to": [1, 1]}),
        json!({"do": "hold"}),
        json!({"do": "follow"}),
        json!({"do": "patrol", "route": [[0, 0], [2, 1]]}),
        json!({"do": "pick", "among": [{"do": "flee"}, {"do": "attack"}]}),
        json!({"do": "perform", "when": "chance(20)", "effects": [{"heal": 2}]}),
    ];
    actions.extend(judged.map(|prefer| json!({"do": "attack", "prefer": prefer})));
    actions.extend(conditions.map(|when| json!({"do": "flee", "when": when})));
    actions
}

fn beyond_the_core(generator: &mut Generator) -> Value {
    let mut pack = cramped(generator);
    pack["abilities"]["ability0"]["tags"] = json!(["spell"]);
    pack["items"] = json!({"flask": {"ability": "ability1"}});
    pack["statuses"] = json!({
        "slow": {"turns": 2, "stats": {"move": -2, "def": 3}},
        "mad": {"turns": 1, "ai": "list2"},
        "mute": {"turns": 2, "blocks": ["spell"]},
    });
    let twists = [(); 2].map(|()| json!({"when": "chance(30)", "steps": [generator.pick(&twists())]}));
    pack["encounters"]["fight"]["events"] = json!([{"on": "turn_end", "effects": twists}]);
    for list in pack["ai"].as_object_mut().unwrap().values_mut() {
        list.as_array_mut().unwrap().insert(0, generator.pick(&actions()));
    }
    let fighter = pack["encounters"]["fight"]["units"][0]["unit"].as_str().unwrap().to_owned();
    match generator.between(0, 9) {
        0 => pack["rules"]["zone_of_control"] = json!({"exerts": generator.pick(&["self.hp > 8", "self.def > 1"])}),
        1 => pack["units"][fighter]["roll"] = json!({"atk": "rand(1, 9)", "move": "rand(1, 3)"}),
        2 => pack["units"][fighter]["start"] = json!({"def": "rand(0, 9)"}),
        3 => pack["maps"]["field"]["regions"] = json!([{"number": 2, "from": [1, 0], "to": [1, 1], "latch": true}]),
        4 => {
            let moves = json!([{"do": "attack"}, {"do": "flee"}]);
            pack["scripts"] = json!({"dance": {"phases": [{"moves": moves, "loop": true}]}});
            pack["units"][fighter]["script"] = "dance".into();
        }
        _ => {}
    }
    pack
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn under_the_core_rules(seed: u64) {
        assert_plays_as_if_watched(&compile(cramped(&mut Generator::new(seed, true))), &mut Playbooks::eager());
    }

    #[test]
    fn with_every_kind_of_action_and_change(seed: u64) {
        assert_plays_as_if_watched(&compile(beyond_the_core(&mut Generator::new(seed, true))), &mut Playbooks::eager());
    }
}

/// The hunter goes for whichever of two has the higher `def`.
fn hunt(left: i64, right: i64) -> Value {
    let unit = |def, ai| json!({"movement": "foot", "stats": {"hp": 3, "def": def}, "attack": "bite", "ai": ai});
    let place = |id, side, x| json!({"id": id, "unit": id, "side": side, "at": [x, 0]});
    json!({
        "format": 1,
        "rules": {"stats": ["def"], "turn_order": {"kind": "initiative", "by": "self.def"}},
        "terrain": {"grass": {"symbol": ".", "cost": {"foot": 1}}},
        "maps": {"road": {"rows": ["..."]}},
        "abilities": {"bite": {"target": "enemy", "range": [1, 1], "effects": [{"damage": 1}]}},
        "ai": {"hunt": [{"do": "attack", "prefer": "target.def"}], "rest": [{"do": "end_turn"}]},
        "units": {"left": unit(left, "rest"), "hunter": unit(0, "hunt"), "right": unit(right, "rest")},
        "encounters": {"fight": {"map": "road", "max_rounds": 2, "units": [
            place("left", "enemy", 0), place("hunter", "player", 1), place("right", "enemy", 2),
        ]}},
    })
}

fn merge(into: &mut Value, patch: Value) {
    match patch {
        Value::Object(members) => members.into_iter().for_each(|(key, value)| merge(&mut into[key], value)),
        value => *into = value,
    }
}

#[test]
fn whatever_can_differ_in_one_position_is_asked_again() {
    let sometimes = |effects| json!({"events": [{"on": "turn_start", "when": "chance(50)", "effects": effects}]});
    let patches = [
        json!({"units": {"left": {"roll": {"def": "rand(1, 4)"}}}}),
        json!({"units": {"left": {"start": {"def": "rand(1, 4)"}}}}),
        json!({"units": {"left": sometimes(json!([{"change": {"def": 2}}]))}}),
        json!({"units": {"left": sometimes(json!([{"apply": "shield"}]))}, "statuses": {"shield": {"stats": {"def": 2}}}}),
        json!({
            "maps": {"road": {"rows": ["...."], "regions": [{"number": 2, "from": [3, 0], "to": [3, 0], "latch": true}]}},
            "units": {"hunter": sometimes(json!([{"move": [3, 0]}, {"move": [1, 0]}]))},
            "ai": {"hunt": [{"do": "attack", "when": "state > 1"}]},
        }),
        json!({
            "rules": {"zone_of_control": {"exerts": "self.hp > 1"}},
            "maps": {"road": {"rows": [".....", "....."]}},
            "units": {"hunter": {"stats": {"move": 5}}, "right": sometimes(json!([{"damage": 2}]))},
            "ai": {"hunt": [{"do": "go", "to": [4, 1]}]},
            "encounters": {"fight": {"max_rounds": 1}},
        }),
        // Slots are reused in another order than that of births.
        json!({
            "maps": {"road": {"rows": ["...", "...", "..."]}},
            "units": {
                "left": sometimes(json!([{"summon": {"unit": "right", "turns": 1, "count": 2}}])),
                "hunter": {"stats": {"move": 3}},
                "right": {"stats": {"hp": 20}},
            },
            "ai": {"hunt": [{"do": "attack", "prefer": "rand(1, 100)"}]},
            "encounters": {"fight": {"max_rounds": 6}},
        }),
    ];
    for patch in patches {
        let mut pack = hunt(1, 2);
        merge(&mut pack, patch);
        assert_plays_as_if_watched(&compile(pack), &mut Playbooks::eager());
    }
}

#[test]
fn one_shelf_serves_the_variants_of_a_pack() {
    let (mut shelf, kept) = (Playbooks::eager(), compile(hunt(1, 2)));
    for (left, right) in [(2, 1), (1, 2), (2, 1)] {
        assert_plays_as_if_watched(&kept, &mut shelf);
        assert_plays_as_if_watched(&compile(hunt(left, right)), &mut shelf);
    }
}

#[test]
fn a_restored_state_may_have_other_stats() {
    let (pack, mut shelf) = (compile(hunt(1, 2)), Playbooks::eager());
    assert_plays_as_if_watched(&pack, &mut shelf);
    let mut battle = Battle::new(&pack, FIGHT, SeededDice::from(0), ());
    battle.borrow_playbook(&mut shelf);
    let mut state = battle.state().clone();
    state.stats[pack.names.stats.find("def").unwrap().0 as usize] = 9;
    battle.restore(&state);
    battle.play().unwrap();
    assert_eq!(battle.state().stats[StatId::HP.0 as usize], 1, "the left one is bitten twice");
}
