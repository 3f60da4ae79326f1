use insta::assert_snapshot;
use serde_json::json;

use crate::support::{ENCOUNTER, pack, play, play_with_refusals};

#[test]
fn an_area_fills_every_free_tile_in_reading_order() {
    let pack = json!({
        "abilities": {"call": {
            "target": "empty", "range": [1, 2], "area": 1,
            "effects": [{"summon": {"unit": "wolf"}}],
        }},
        "ai": {"call": [{"do": "use", "ability": "call"}]},
        "units": {"mage": {"ai": "call", "abilities": ["call"], "stats": {"mp": 0}}, "wolf": {}},
        "player": {"mage": [0, 1]}, "enemy": {"foe": [3, 1]}, "rows": ["....", "....", "..#."],
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    mage uses call on [2, 1]
    wolf#2 appears at [2, 0]
    wolf#3 appears at [1, 1]
    wolf#4 appears at [2, 1]
    ");
}

#[test]
fn a_count_fills_the_nearest_tiles() {
    let pack = json!({
        "abilities": {"call": {
            "target": "empty", "range": [1, 2],
            "effects": [{"summon": {"unit": "wolf", "count": "self.mp"}}],
        }},
        "ai": {"call": [{"do": "use", "ability": "call"}]},
        "units": {"mage": {"ai": "call", "abilities": ["call"], "stats": {"mp": 3}}, "wolf": {}},
        "player": {"mage": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 1,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    mage uses call on [2, 0]
    wolf#2 appears at [2, 0]
    wolf#3 appears at [1, 0]
    wolf#4 appears at [3, 0]
    ");
}

#[test]
fn a_limit_caps_how_many_live_at_once() {
    let pack = json!({
        "abilities": {"call": {
            "target": "empty", "range": [1, 2],
            "effects": [{"summon": {"unit": "wolf", "limit": 2, "turns": 2}}],
        }},
        "ai": {"call": [{"do": "use", "ability": "call"}]},
        "units": {"mage": {"ai": "call", "abilities": ["call"], "stats": {"mp": 0}}, "wolf": {}},
        "player": {"mage": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 4,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    mage uses call on [2, 0]
    wolf#2 appears at [2, 0]
    round 2
    mage uses call on [1, 0]
    wolf#3 appears at [1, 0]
    round 3
    mage fails ai.call.0: it has as many summons as it may
    wolf#2 dies
    round 4
    mage uses call on [2, 0]
    wolf#4 appears at [2, 0]
    wolf#3 dies
    ");
}

#[test]
fn where_and_prefer_choose_the_tile() {
    let pack = json!({
        "abilities": {"call": {
            "target": "empty", "range": [1, 2],
            "effects": [{"summon": {"unit": "wolf"}}],
        }},
        "ai": {"call": [{"do": "use", "ability": "call", "where": "tile.y == 1", "prefer": "-tile.x"}]},
        "units": {"mage": {"ai": "call", "abilities": ["call"], "stats": {"mp": 0}}, "wolf": {}},
        "player": {"mage": [0, 0]}, "enemy": {"foe": [7, 0]}, "rows": ["........", "#......."],
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    mage uses call on [1, 1]
    wolf#2 appears at [1, 1]
    ");
}

#[test]
fn an_override_changes_stats_ai_abilities_and_events() {
    let pack = json!({
        "abilities": {"bite": {"target": "enemy", "range": [1, 7], "effects": [{"damage": "self.atk"}]}},
        "ai": {"bite": [{"do": "use", "ability": "bite"}]},
        "units": {
            "wolf": {},
            "dire": {"extends": "wolf", "stats": {"atk": 1}, "ai": "bite", "abilities": ["bite"]},
            "mage": {"events": [{"on": "appear", "effects": [{"spawn": {"unit": "dire", "with": {
                "roll": {"atk": "maker.atk + 1"},
                "events": [{"on": "hit", "effects": [{"heal": 1}]}],
            }}}]}]},
        },
        "player": {"mage": [0, 0], "dire": [2, 0], "alpha": {"unit": "dire", "at": [3, 0], "with": {"stats": {"atk": 2}}}},
        "enemy": {"foe": [7, 0]},
    });
    assert_snapshot!(play(pack, &[]), @"
    event units.mage.events.0
    dire#4 appears at [1, 0]
    round 1
    dire uses bite on foe
    foe loses 1 hp
    alpha uses bite on foe
    foe loses 2 hp
    dire#4 uses bite on foe
    foe loses 4 hp
    event units.mage.events.0.effects.0.spawn.with.events.0
    foe gains 1 hp
    ");
}

#[test]
fn a_placement_starts_wounded_with_rolled_stats_on_a_drawn_tile() {
    let pack = json!({
        "regions": [{"id": "camp", "from": [0, 0], "to": [3, 0]}],
        "ai": {"report": [{"do": "perform", "effects": [{"heal": 99}, {"change": {"agi": "self.x", "atk": "self.max_mp - self.mp"}}]}]},
        "player": {
            "hero": {"zone": "camp", "ai": "report", "with": {"roll": {"mp": "rand(5, 9)"}, "start": {"hp": "rand(1, 9)", "mp": 2}}},
            "tent": [1, 0],
        },
        "enemy": {"foe": [7, 0]},
    });
    assert_snapshot!(play(pack, &[8, 4, 1]), @"
    round 1
    hero gains 6 hp
    hero agi +2
    hero atk +6
    ");
}

#[test]
fn a_slime_splits_into_four() {
    let pack = json!({
        "rows": ["...", "...", "..."],
        "units": {"slime": {"stats": {"hp": 3}, "on_death": [{"spawn": {"unit": "drop", "count": 4}}]}, "drop": {}},
        "player": {"fighter": [0, 1]}, "enemy": {"slime": [1, 1]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter uses strike on slime
    slime loses 3 hp
    slime dies
    event units.slime.on_death
    drop#2 appears at [1, 1]
    drop#3 appears at [1, 0]
    drop#4 appears at [2, 1]
    drop#5 appears at [1, 2]
    ");
}

#[test]
fn a_self_summoner_ends_as_a_runaway() {
    let pack = json!({
        "rules": {"max_generation": 2},
        "units": {"echo": {"events": [{"on": "turn_end", "once": true, "effects": [{"spawn": {"unit": "echo"}}]}]}},
        "player": {"echo": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 9,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    event units.echo.events.0
    echo#2 appears at [1, 0]
    round 2
    event units.echo.events.0
    echo#3 appears at [2, 0]
    round 3
    event units.echo.events.0
    echo#4 appears at [3, 0]
    runaway through units.echo.events.0.effects.0.spawn
    ");
}

#[test]
fn turns_upkeep_and_bound_mix_freely() {
    let fate = |mix: u8, mp: i64, maker_lives: i64| {
        let mut terms = json!({"unit": "wolf", "bound": mix & 4 != 0});
        let (turns, upkeep) = ((mix & 1 != 0).then_some(3), (mix & 2 != 0).then(|| json!({"mp": 1})));
        crate::support::merge(&mut terms, json!({"turns": turns, "upkeep": upkeep}));
        let pack = json!({
            "units": {"wolf": {}, "mage": {"stats": {"mp": mp}, "events": [
                {"on": "appear", "effects": [{"spawn": terms}]},
                {"on": "turn_end", "when": format!("round == {maker_lives}"), "effects": [{"damage": 10}]},
            ]}},
            "player": {"mage": [0, 0], "hero": [5, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 6,
        });
        let events = play(pack, &[]);
        events.split_once("wolf#3 dies").map(|(before, _)| before.matches("round ").count())
    };
    let rounds_of_death = |mp, maker_lives| Vec::from_iter((0..8).map(|mix| fate(mix, mp, maker_lives).unwrap_or(0)));
    assert_eq!(rounds_of_death(1, 5), [0, 3, 2, 2, 5, 3, 2, 2]);
    assert_eq!(rounds_of_death(3, 5), [0, 3, 4, 3, 5, 3, 4, 3]);
    assert_eq!(rounds_of_death(3, 1), [0, 3, 0, 3, 1, 1, 1, 1]);
}

#[test]
fn a_line_of_100_000_bound_summons_dies_in_order_with_its_first_caster() {
    use tiltyard_sim::{Battle, Event, Outcome, SeededDice};
    const LINE: u32 = 100_000;
    let pack = pack(json!({
        "rules": {"max_generation": LINE, "max_units": LINE},
        "rows": vec![".".repeat(4000); 26],
        "units": {"echo": {"stats": {"hp": 3}, "events": [{
            "on": "appear", "when": format!("self.generation < {LINE}"),
            "effects": [{"spawn": {"unit": "echo", "bound": true}}],
        }]}},
        "player": {"fighter": [0, 0]}, "enemy": {"echo": [1, 0]},
    }));
    // A stack this small would overflow on any recursion along the line.
    let play = move || {
        let mut battle = Battle::new(&pack, ENCOUNTER, SeededDice::new(1, 0), Vec::new());
        (battle.play().unwrap(), battle.watcher)
    };
    let (outcome, events) = std::thread::Builder::new().stack_size(256 << 10).spawn(play).unwrap().join().unwrap();
    let deaths = events.iter().filter_map(|event| if let Event::Died { unit } = event { Some(unit.0) } else { None });
    assert_eq!(outcome, Outcome::Win);
    assert!(deaths.eq(1..=LINE + 1));
}

#[test]
fn a_line_that_dies_as_it_is_born_is_a_runaway_and_no_hang() {
    for count in [1, 2] {
        let pack = json!({
            "rules": {"max_steps": 1000},
            "units": {"husk": {"stats": {"hp": 3}, "on_death": [{"spawn": {"unit": "husk", "bound": true, "count": count}}]}},
            "player": {"fighter": [0, 0]}, "enemy": {"husk": [1, 0]}, "rows": vec!["........"; 8],
        });
        assert!(play(pack, &[]).lines().last().unwrap().starts_with("runaway through units.husk.on_death"));
    }
}
