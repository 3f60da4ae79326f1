//! The order and pace of a level's waves.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::battle::Refusal;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::{Command, Deed, Pack};

use crate::support::merge;
use crate::timeline::{battle, finish, pack};

/// A hero who kills a `rat` from anywhere with one blow, in the middle of seven tiles.
fn level(waves: Value, over: Value) -> Pack {
    let mut level = json!({
        "rows": ["......."],
        "abilities": {"strike": {"range": [1, 6], "recovery": 2}},
        "units": {"rat": {"stats": {"hp": 3}}},
        "levels": {"trail": {
            "map": "board", "break": 5, "max_rounds": 3, "waves": waves,
            "units": [{"id": "hero", "unit": "fighter", "side": "player", "at": [3, 0]}],
        }},
    });
    merge(&mut level, over);
    pack(level)
}

fn wave(subwaves: Value) -> Value {
    json!({"distance": 1, "subwaves": subwaves})
}

/// The lines of a run that say how the level goes: not those of blows.
fn course(pack: &Pack, cycles: u32) -> String {
    let mut battle = battle(pack, &[]);
    battle.set_cycles(cycles);
    let lines = finish(battle);
    let lines = lines.lines().filter_map(|line| {
        let (when, what) = line.split_once(": ")?;
        let what =
            Vec::from_iter(what.split("; ").filter(|what| !what.contains(" uses ") && !what.contains(" loses ")));
        (!what.is_empty()).then(|| format!("{when}: {}", what.join("; ")))
    });
    Vec::from_iter(lines).join("\n")
}

/// The course of an introduction of these subwaves, up to where the next wave's travel begins.
fn introduction(subwaves: Value, over: Value) -> String {
    let course = course(&level(json!([wave(subwaves), wave(json!([[{"unit": "rat"}]]))]), over), 1);
    course.split("; travel to 1.1").next().unwrap().to_owned()
}

#[test]
fn waves_come_in_order_and_repeat_without_the_introduction() {
    let waves = json!([
        {"distance": 2, "subwaves": [[{"unit": "rat"}]]},
        wave(json!([[{"unit": "rat", "from": "left"}]])),
        wave(json!([[{"unit": "rat", "count": "cycle"}]])),
    ]);
    assert_snapshot!(course(&level(waves, json!({})), 2), @"
    0: travel to 1.0; scroll 1
    4: scroll 2
    8: wave 1.0; subwave 0; rat#1 appears at [6, 0]; rat#1 dies; subwave cleared; wave cleared; travel to 1.1
    10: scroll 3
    14: wave 1.1; subwave 0; rat#2 appears at [0, 0]; rat#2 dies; subwave cleared; wave cleared; travel to 1.2
    16: scroll 4
    20: wave 1.2; subwave 0; rat#3 appears at [6, 0]; rat#3 dies; subwave cleared; wave cleared; travel to 2.1
    22: scroll 5
    26: wave 2.1; subwave 0; rat#4 appears at [0, 0]; rat#4 dies; subwave cleared; wave cleared; travel to 2.2
    28: scroll 6
    32: wave 2.2; subwave 0; rat#5 appears at [6, 0]; rat#6 appears at [5, 0]; rat#6 dies
    34: rat#5 dies; subwave cleared; wave cleared; win
    ");
}

#[test]
fn a_subwave_appears_together_and_the_next_after_the_break() {
    let subwaves = json!([[{"unit": "rat", "count": 3, "from": "both"}], [{"unit": "rat", "from": "left"}]]);
    assert_snapshot!(introduction(subwaves, json!({})), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; rat#1 appears at [6, 0]; rat#2 appears at [5, 0]; rat#3 appears at [0, 0]; rat#2 dies
    6: rat#1 dies
    8: rat#3 dies; subwave cleared
    13: subwave 1; rat#4 appears at [0, 0]
    16: rat#4 dies; subwave cleared; wave cleared
    ");
}

#[test]
fn two_kills_in_one_tick_clear_a_subwave_once() {
    let subwaves = json!([[{"unit": "rat", "count": 2}], [{"unit": "rat"}]]);
    assert_snapshot!(introduction(subwaves, json!({"abilities": {"strike": {"area": 1}}})), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; rat#1 appears at [6, 0]; rat#2 appears at [5, 0]; rat#1 dies; rat#2 dies; subwave cleared
    9: subwave 1; rat#3 appears at [6, 0]
    12: rat#3 dies; subwave cleared; wave cleared
    ");
}

#[test]
fn a_slime_that_splits_does_not_end_its_subwave() {
    let slime = json!({"units": {"slime": {"stats": {"hp": 3}, "on_death": [{"spawn": {"unit": "rat", "count": 2}}]}}});
    assert_snapshot!(introduction(json!([[{"unit": "slime"}]]), slime), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; slime#1 appears at [6, 0]; slime#1 dies; event units.slime.on_death; rat#2 appears at [6, 0]; rat#3 appears at [5, 0]
    6: rat#3 dies
    8: rat#2 dies; subwave cleared; wave cleared
    ");
}

#[test]
fn a_summon_that_expires_ends_its_subwave() {
    let haunt = json!({"units": {
        "medium": {"stats": {"hp": 3}, "on_death": [{"spawn": {"unit": "ghost", "turns": 1}}]},
        "ghost": {"stats": {"hp": 999}},
    }});
    assert_snapshot!(introduction(json!([[{"unit": "medium"}]]), haunt), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; medium#1 appears at [6, 0]; medium#1 dies; event units.medium.on_death; ghost#2 appears at [6, 0]
    24: ghost#2 dies; subwave cleared; wave cleared
    ");
}

#[test]
fn a_blocked_spawn_waits_for_a_tile() {
    assert_snapshot!(introduction(json!([[{"unit": "rat", "count": 5}]]), json!({})), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; rat#1 appears at [6, 0]; rat#2 appears at [5, 0]; rat#3 appears at [4, 0]; rat#3 dies; rat#4 appears at [4, 0]
    6: rat#4 dies; rat#5 appears at [4, 0]
    8: rat#5 dies
    10: rat#2 dies
    12: rat#1 dies; subwave cleared; wave cleared
    ");
}

#[test]
fn a_subwave_that_cannot_be_cleared_stalls_and_names_the_unit() {
    let golem = json!({"units": {"golem": {"stats": {"hp": 999}}}});
    assert_snapshot!(introduction(json!([[{"unit": "rat"}, {"unit": "golem"}]]), golem), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; rat#1 appears at [6, 0]; golem#2 appears at [5, 0]
    40: 1.0 stalls on golem; stalled
    ");
}

#[test]
fn a_hero_who_bars_the_way_in_or_cannot_walk_stalls() {
    let at_the_edge =
        json!({"levels": {"trail": {"units": [{"id": "hero", "unit": "fighter", "side": "player", "at": [6, 0]}]}}});
    let lame = json!({"units": {"fighter": {"stats": {"move": 0}}}});
    assert_snapshot!([at_the_edge, lame].map(|over| introduction(json!([[{"unit": "rat"}]]), over)).join("\n\n"), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0
    40: 1.0 stalls on rat; stalled

    0: travel to 1.0
    36: 1.0 stalls on fighter; stalled
    ");
}

#[test]
fn the_screen_catches_up_with_a_hero_ahead_and_waits_for_one_behind() {
    let waves = json!([wave(json!([[{"unit": "rat"}]])), wave(json!([[{"unit": "rat", "from": "left"}]]))]);
    assert_snapshot!(course(&level(waves, json!({"abilities": {"strike": {"range": [1, 1]}}})), 2), @"
    0: travel to 1.0; scroll 1
    4: wave 1.0; subwave 0; rat#1 appears at [6, 0]; hero moves to [4, 0]
    8: hero moves to [5, 0]
    12: rat#1 dies; subwave cleared; wave cleared; travel to 1.1; hero is put on [3, 0]; scroll 3
    14: scroll 4
    18: wave 1.1; subwave 0; rat#2 appears at [0, 0]; hero moves to [2, 0]
    22: hero moves to [1, 0]
    26: rat#2 dies; subwave cleared; wave cleared; travel to 2.1
    28: hero moves to [2, 0]
    32: wave 2.1; subwave 0; rat#3 appears at [0, 0]; hero moves to [1, 0]
    36: rat#3 dies; subwave cleared; wave cleared; win
    ");
}

#[test]
fn a_travelling_hero_cannot_go_back_but_may_in_a_fight() {
    let pack = level(json!([wave(json!([[{"unit": "rat"}]])), wave(json!([[{"unit": "rat"}]]))]), json!({}));
    let (mut battle, step) = (battle(&pack, &[]), |x| Command { to: Pos::new(x, 0), deed: Deed::Wait });
    battle.advance().unwrap();
    assert_eq!(battle.apply(step(2)), Err(Refusal::OutOfReach));
    for x in [3, 4, 2] {
        battle.apply(step(x)).unwrap();
        battle.advance().unwrap();
    }
    assert_snapshot!(battle.watcher.take(), @"
    0: travel to 1.0
    6: scroll 1
    10: wave 1.0; subwave 0; rat#1 appears at [6, 0]; hero moves to [2, 0]
    ");
}

#[test]
fn the_state_does_not_grow_with_the_cycles() {
    let once = json!({"statuses": {"mark": {"ticks": 1_000_000}}, "units": {"rat": {"statuses": ["mark"]}}});
    let pack = level(json!([wave(json!([[{"unit": "rat"}]])), wave(json!([[{"unit": "rat"}]]))]), once);
    let mut battle = battle(&pack, &[]);
    battle.set_cycles(50);
    battle.play().unwrap();
    assert_eq!((battle.state().units.len(), battle.state().clock.timers.len()), (2, 1));
}
