//! What a battle remembers of earlier runs changes nothing.

use proptest::prelude::*;
use serde_json::{Value, json};
use tiltyard_sim::ids::{Slot, StatId};
use tiltyard_sim::{Battle, Event, Outcome, Pack, Paths, Playbooks, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, GRIDS, compile, seeded};

const RUNS: u64 = 25;

/// A battle that has been restored remembers neither decisions nor values.
fn assert_plays_as_afresh(pack: &Pack, shelf: &mut Playbooks) {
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

/// Its outcome, unless a formula failed, and all that happened.
fn first_run(pack: &Value) -> (Option<Outcome>, Vec<Event>) {
    let pack = compile(pack.clone());
    let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), Vec::new());
    (battle.play().ok(), battle.watcher)
}

fn sum(generator: &mut Generator) -> String {
    let parts = ["target.hp", "target.def", "target.max_hp", "self.atk", "self.hp", "distance", "caught", "3"];
    let terms =
        (0..generator.between(1, 4)).map(|_| format!("{} * {}", generator.between(-2, 2), generator.pick(&parts)));
    Vec::from_iter(terms).join(" + ")
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn under_the_core_rules(seed: u64) {
        assert_plays_as_afresh(&compile(cramped(&mut Generator::new(seed, true))), &mut Playbooks::default());
    }

    /// A term that is always 0 hides from the engine that the order of turns stays the same.
    #[test]
    fn the_order_of_turns_is_as_if_worked_out_each_round(seed: u64) {
        let mut pack = beyond_the_core(&mut Generator::new(seed, true));
        let [kept, afresh] = ["self.max_mp", "self.max_mp + (self.hp < 0)"].map(|by| {
            pack["rules"]["turn_order"]["by"] = by.into();
            first_run(&pack)
        });
        prop_assert_eq!(kept, afresh);
    }

    /// A `min` that never bites hides from the engine that a formula is a plain sum, or one to remember.
    #[test]
    fn plain_sums_choose_as_other_formulas_do(seed: u64) {
        let generator = &mut Generator::new(seed, true);
        let mut pack = cramped(generator);
        let (left, right, prefer) = (sum(generator), sum(generator), sum(generator));
        let (test, has_where) = (generator.pick(&["<", "<=", ">", ">="]), generator.pick(&[true, false]));
        pack["abilities"]["ability0"]["range"] = json!([1, 2]);
        let [plain, hidden] = [("", ""), ("min(9999 + self.x, ", ")")].map(|(open, close)| {
            let mut attack = json!({"do": "attack", "prefer": format!("{open}{prefer}{close}")});
            if has_where {
                attack["where"] = format!("{open}{left}{close} {test} {right}").into();
            }
            for list in pack["ai"].as_object_mut().unwrap().values_mut() {
                *list = json!([attack, {"do": "approach"}]);
            }
            first_run(&pack)
        });
        prop_assert_eq!(plain, hidden);
    }

    /// No score can be remembered if it reads `self.x`, so the engine asks the formulas about each target.
    #[test]
    fn remembered_scores_choose_as_the_formulas_do(seed: u64) {
        let generator = &mut Generator::new(seed, true);
        let mut pack = beyond_the_core(generator);
        let wishes = ["-abs(distance - 2)", "-target.hp / target.max_hp", "min(target.hp, self.atk)", "target.def // 3"];
        let wish = generator.pick(&wishes);
        let (test, luck) = generator.pick(&[
            (None, "0"),
            (None, "rand(0, 2)"),
            (None, "chance(50)"),
            (Some("target.hp > 3 or distance < 2"), "0"),
            (Some("chance(70)"), "0"),
            (Some("target.hp > 3 or distance < 2"), "rand(0, 2)"),
            (Some("chance(70)"), "rand(0, 2)"),
        ]);
        pack["abilities"]["ability0"]["range"] = json!([2, 3]);
        let summon = json!({"summon": {"unit": "kind1", "turns": 1, "limit": 2}});
        pack["encounters"]["fight"]["events"] = json!([{"on": "turn_end", "when": "chance(30)", "effects": [summon]}]);
        let [remembered, asked] = ["0", "(self.x < 0)"].map(|nothing| {
            let mut attack = json!({"do": "attack", "prefer": format!("{wish} + {luck} + {nothing}")});
            test.inspect(|&test| attack["where"] = test.into());
            for list in pack["ai"].as_object_mut().unwrap().values_mut() {
                *list = json!([attack, {"do": "approach"}]);
            }
            first_run(&pack)
        });
        prop_assert_eq!(remembered, asked);
    }

    #[test]
    fn with_every_kind_of_action_and_change(seed: u64) {
        assert_plays_as_afresh(&compile(beyond_the_core(&mut Generator::new(seed, true))), &mut Playbooks::default());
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
        // A crowd comes and goes, which leaves its slots behind. The lone enemy is near but out of range.
        json!({
            "maps": {"road": {"rows": vec![".........."; 9]}},
            "abilities": {"bite": {"range": [3, 3]}},
            "units": {
                "left": sometimes(json!([{"summon": {"unit": "right", "turns": 1, "count": 70}}])),
                "right": {"events": [{"on": "appear", "effects": [{"damage": 9, "to": "self"}]}]},
            },
            "ai": {"hunt": [
                {"do": "attack", "prefer": "rand(1, 9)"},
                {"do": "perform", "when": "chance(50)", "effects": [{"change": {"max_hp": 1}}]},
            ]},
            "encounters": {"fight": {"max_rounds": 5}},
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
        assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
    }
}

#[test]
fn a_formula_gives_the_same_from_memory() {
    let formulas = [
        "rand(1, 9) + target.def",
        "rand(-3, 4) * if(chance(40), 3, 1)",
        "if(chance(40), 3, 1) * rand(1, 4)",
        "rand(0, 3) - rand(0, 2)",
        "if(target.def > 1, rand(1, 5), 1) + chance(50)",
        "chance(50) and chance(50)",
        "rand(0, 300) // 30",
        "rand(1, self.def + 2)",
        "6 / rand(0, 12)",
        "1 + target.terrain.cover + 2 * self.terrain.cover",
        "1 + target.terrain.cover",
        "1 + target.terrain.mire",
        "1 + 2 * target.tags.marked",
        "1 + distance + target.hp // 100",
        "1 + self.hp - target.hp - (self.hp - target.hp) // 5 * 5",
        "1 + round // 2 + rand(1, 4) - rand(1, 2)",
        "rand(0, 1) + rand(0, 2) + rand(0, 3)",
        "rand(distance, target.hp // 300) + chance(30 * self.def)",
        "rand(0, 200 * distance) // 50",
        "if(chance(50 * distance), 5, 1)",
        "if(chance(100 / 3 + distance / 7), 5, 1)",
        "rand(0, rand(1, 4))",
        "rand(0, 400 * distance) // 90",
        "rand(1, 20) + rand(1, 20) + target.hp - target.hp // 8 * 8",
        "if(chance(5), 6 / (distance - 1), 2)",
        "if(chance(20), 0 / (round - 2), 2)",
        "1 + 3 * target.triggers.hurt + self.triggers.hurt",
        "1 + target.mp - target.mp // 3 * 3 + self.mp // 2 - self.mp // 6 * 3",
    ];
    // A portrait shows an hp only below 1,048,575, and a key holds other stats only below 4,096.
    let sizes = [(900, 90), ((1 << 20) + 9, 4100)];
    for (formula, (hp, mp)) in formulas.into_iter().flat_map(|formula| sizes.map(|size| (formula, size))) {
        let mut pack = hunt(1, 2);
        let stats = json!({"stats": {"hp": hp, "mp": mp, "move": 2}, "ai": "roam"});
        let attack = json!({"do": "attack", "prefer": format!("abs({formula}) // 2 + rand(1, 9)")});
        let hurt = |key: &str| json!({"when": "chance(40)", "steps": [{"trigger": {key: "hurt", "on": "target"}}]});
        let values = json!({"cover": 2, "mire": {"foot": 3, "wing": 0}});
        let effects = json!([{"damage": formula}, {"damage": "rand(0, 1)"}, hurt("set"), hurt("clear")]);
        merge(
            &mut pack,
            json!({
                "rules": {"stats": ["def", "mp"]},
                "terrain": {"wood": {"symbol": "f", "cost": {"foot": 1, "wing": 1}, "values": values}, "grass": {"cost": {"wing": 1}}},
                "maps": {"road": {"rows": ["f..", ".f."]}},
                "abilities": {"bite": {"range": [1, 2], "cost": {"mp": 1}, "effects": effects}},
                "ai": {"roam": [{"do": "flee", "when": "chance(30)"}, attack]},
                "units": {"left": stats, "hunter": stats, "right": stats},
                "encounters": {"fight": {"max_rounds": 8}},
            }),
        );
        pack["units"]["right"]["movement"] = "wing".into();
        let twin = json!({"id": "twin", "unit": "left", "side": "enemy", "at": [1, 1], "tags": ["marked"]});
        pack["encounters"]["fight"]["units"].as_array_mut().unwrap().push(twin);
        assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
    }
}

#[test]
fn a_formula_with_more_cases_than_there_is_room_for_gives_the_same() {
    let stats = json!({"stats": {"hp": 255, "mp": 4000}, "ai": "hunt"});
    let effects = ["round // 599 + self.mp // 3999", "(self.hp + target.hp + round + rand(0, 99)) // 599"]
        .map(|by| json!({"damage": by}));
    let mut pack = hunt(1, 2);
    merge(
        &mut pack,
        json!({
            "rules": {"stats": ["def", "mp"]},
            "abilities": {"bite": {"cost": {"mp": 1}, "effects": effects}},
            "units": {"left": stats, "hunter": stats, "right": stats},
            "encounters": {"fight": {"max_rounds": 600}},
        }),
    );
    assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
}

/// With a `where`, even one that always holds, the tile is worked out each time.
#[test]
fn a_summon_appears_where_it_did_only_if_all_is_as_it_was() {
    let call =
        |unit, range| json!({"target": "empty", "range": range, "effects": [{"summon": {"unit": unit, "turns": 1}}]});
    let [remembered, afresh] = [None, Some("self.x >= 0")].map(|test| {
        let mut list = vec![json!({"do": "flee", "when": "chance(20)"})];
        for ability in ["near", "far", "bird"] {
            list.push(json!({"do": "use", "ability": ability, "when": "chance(40)"}));
            test.inspect(|&test| list.last_mut().unwrap()["where"] = test.into());
        }
        let caller = json!({"stats": {"move": 1}, "abilities": ["near", "far", "bird"], "ai": "call"});
        let mut pack = hunt(1, 2);
        merge(
            &mut pack,
            json!({
                "terrain": {"pond": {"symbol": "~", "cost": {"wing": 1}}},
                "maps": {"road": {"rows": ["....", ".~.."]}},
                "abilities": {"near": call("right", [1, 1]), "far": call("right", [2, 2]), "bird": call("bird", [1, 1])},
                "ai": {"call": list},
                "units": {"left": caller, "hunter": caller, "bird": {"movement": "wing", "stats": {"hp": 1}, "ai": "rest"}},
                "encounters": {"fight": {"max_rounds": 30}},
            }),
        );
        let pack = compile(pack);
        let mut battle = Battle::unstarted(&pack, FIGHT, SeededDice::from(0), Vec::<Event>::new(), Paths::default());
        for run in 0..60 {
            battle.restart(SeededDice::new(0, run));
            battle.play().unwrap();
        }
        battle.watcher.retain(|event| matches!(event, Event::Appeared { .. }));
        battle.watcher
    });
    assert!(remembered.len() > 2000, "a table is made only after 1,024 questions");
    assert!(remembered == afresh);
}

#[test]
fn initiatives_of_any_size_give_the_same_order_from_memory() {
    let initiatives = [
        "rand(1, 3)",
        "rand(1, 6) / 4",
        "-rand(0, 2) - self.def",
        "rand(1022, 1025)",
        "-rand(1022, 1026)",
        "self.hp + rand(0, 1)",
        "6 / rand(0, 99)",
    ];
    // With the three that are placed, the second fills every lane of the sort, and the third is one too many.
    for (by, count) in initiatives.into_iter().flat_map(|by| [2, 13, 14].map(|count| (by, count))) {
        let mut pack = hunt(1, 2);
        let summon = json!({"summon": {"unit": "right", "turns": 1, "count": count}});
        merge(
            &mut pack,
            json!({
                "rules": {"turn_order": {"by": by}},
                "maps": {"road": {"rows": vec!["....."; 5]}},
                "units": {"left": {"events": [{"on": "turn_end", "when": "round == 1 or round == 3", "effects": [summon]}]}},
                "encounters": {"fight": {"max_rounds": 5}},
            }),
        );
        let pack = compile(pack);
        for run in 0..RUNS {
            let [remembered, afresh] = [false, true].map(|is_restored| {
                let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, run), Vec::<Event>::new());
                if is_restored {
                    battle.restore(&battle.state().clone());
                }
                (battle.play(), battle.watcher)
            });
            assert_eq!(remembered, afresh, "{by} with {count} more, run {run}");
        }
    }
}

#[test]
fn an_order_of_turns_that_fails_does_so_in_the_first_round_of_every_run() {
    for order in [json!({"by": "6 / self.def"}), json!({"extra_turns": [{"when": 1, "by": "6 / self.def"}]})] {
        let mut pack = hunt(1, 2);
        merge(&mut pack, json!({"rules": {"turn_order": order}}));
        let pack = compile(pack);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::from(0), ());
        for _ in 0..2 {
            assert_eq!(battle.fault(), None);
            assert!(battle.play().is_err());
            assert_eq!(battle.state().round, 1);
            battle.restart(SeededDice::from(0));
        }
    }
}

#[test]
fn duels_go_the_same_once_slots_have_been_reused() {
    let mut pack = hunt(1, 2);
    let stats = json!({"stats": {"hp": 40}});
    merge(
        &mut pack,
        json!({
            "rules": {"turn_order": {"by": "rand(1, 6)"}},
            "maps": {"road": {"rows": ["...", "..."]}, "lane": {"rows": ["......"]}},
            "units": {"hunter": stats, "right": stats, "left": {
                "events": [{"on": "turn_end", "effects": [{"summon": {"unit": "right", "turns": 1}}]}],
            }},
            "encounters": {"fight": {"max_rounds": 6, "duel": {"map": "lane", "gap": 1, "ticks": 3}}},
        }),
    );
    assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
}

#[test]
fn a_deed_begun_by_hand_rolls_as_the_same_command_would() {
    let mut pack = hunt(0, 0);
    merge(
        &mut pack,
        json!({
            "units": {"hunter": {"stats": {"def": 1}}, "left": {"stats": {"hp": 1000}}},
            "abilities": {"bite": {"effects": [{"damage": "rand(1, 999)"}]}},
        }),
    );
    let pack = compile(pack);
    let [mut by_hand, mut commanded] = [(); 2].map(|()| Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ()));
    assert_eq!(by_hand.advance(), commanded.advance());
    let command = commanded.decide().unwrap();
    commanded.apply(command).unwrap();
    by_hand.begin_deed(Slot(1), command.deed);
    while by_hand.step() {}
    assert_eq!(by_hand.state().stats, commanded.state().stats);
    assert!(by_hand.world().stat(Slot(0), StatId::HP) < 1000);
}

#[test]
fn one_shelf_serves_the_variants_of_a_pack() {
    let (mut shelf, kept) = (Playbooks::default(), compile(hunt(1, 2)));
    for (left, right) in [(2, 1), (1, 2), (2, 1)] {
        assert_plays_as_afresh(&kept, &mut shelf);
        assert_plays_as_afresh(&compile(hunt(left, right)), &mut shelf);
    }
}

#[test]
fn a_restored_state_may_have_other_stats() {
    let mut pack = hunt(1, 2);
    merge(&mut pack, json!({"abilities": {"bite": {"effects": [{"damage": "self.def + 1"}]}}}));
    let (pack, mut shelf) = (compile(pack), Playbooks::default());
    let (row, def) = (pack.names.stats.len(), pack.names.stats.find("def").unwrap().0 as usize);
    for borrows_first in [true, false] {
        assert_plays_as_afresh(&pack, &mut shelf);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::from(0), ());
        let mut state = battle.state().clone();
        (state.stats[def], state.stats[row + def]) = (9, 2);
        if borrows_first {
            battle.borrow_playbook(&mut shelf, u64::MAX);
        }
        battle.restore(&state);
        if !borrows_first {
            battle.borrow_playbook(&mut shelf, u64::MAX);
        }
        battle.play().unwrap();
        let hp = [0, 2].map(|slot| battle.world().stat(Slot(slot), StatId::HP));
        assert_eq!(hp, [0, 0], "one bite of 3 for each");
    }
}
