//! Packs in which cases come up again, and their comparison with a battle that remembers nothing.

use serde_json::{Value, json};
use tiltyard_sim::{Battle, Event, Outcome, Pack, Paths, Playbooks, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, GRIDS, compile};

pub const RUNS: u64 = 25;

/// A battle that has been restored remembers neither decisions nor values.
pub fn assert_plays_as_afresh(pack: &Pack, shelf: &mut Playbooks) {
    let mut learned = Battle::unstarted(pack, FIGHT, SeededDice::from(0), (), Paths::default());
    let mut fresh = Battle::unstarted(pack, FIGHT, SeededDice::from(0), (), Paths::default());
    learned.borrow_playbook(shelf, u64::MAX);
    for run in 0..RUNS {
        fresh.restart(SeededDice::new(0, run));
        fresh.restore(&fresh.state().clone());
        learned.restart(SeededDice::new(0, run));
        // Some battles begin without the book, as those of a game do.
        for _ in 0..if run % 8 == 7 { run / 2 } else { 0 } {
            _ = learned.advance();
            learned.act();
        }
        assert_eq!(learned.play(), fresh.play(), "run {run}");
        if fresh.fault().is_none() {
            assert_eq!(learned.state(), fresh.state(), "run {run}");
        }
    }
    learned.return_playbook(shelf);
}

/// Its outcome, unless a formula failed, and all that happened.
pub fn first_run(pack: &Value) -> (Option<Outcome>, Vec<Event>) {
    let pack = compile(pack.clone());
    let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), Vec::new());
    (battle.play().ok(), battle.watcher)
}

/// Few units on little ground, so that positions come up again.
pub fn cramped(generator: &mut Generator) -> Value {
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

pub fn beyond_the_core(generator: &mut Generator) -> Value {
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

/// The hunter goes for whichever of two has the higher `def`.
pub fn hunt(left: i64, right: i64) -> Value {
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

pub fn merge(into: &mut Value, patch: Value) {
    match patch {
        Value::Object(members) => members.into_iter().for_each(|(key, value)| merge(&mut into[key], value)),
        value => *into = value,
    }
}
