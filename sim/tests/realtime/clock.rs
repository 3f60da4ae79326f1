//! How long steps, deeds and statuses take.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::battle::{Aim, Refusal};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::{Command, Deed, Next};

use crate::timeline::{battle, finish, pack, play};

#[test]
fn a_step_takes_its_cost_over_the_units_move() {
    assert_snapshot!(play(json!({
        "rows": ["..f..", "#####", "....."],
        "rounds": 2,
        "ai": {"east": [{"do": "go", "to": [4, 0]}], "west": [{"do": "go", "to": [0, 2]}]},
        "units": {"walker": {"ai": "east"}, "runner": {"ai": "west", "stats": {"move": 5}}},
        "player": {"walker": [0, 0]},
        "enemy": {"runner": [4, 2]},
    })), @"
    0: walker moves to [1, 0]; runner moves to [3, 2]
    3: runner moves to [2, 2]
    4: walker moves to [2, 0]
    6: runner moves to [1, 2]
    9: runner moves to [0, 2]
    12: walker moves to [3, 0]
    16: walker moves to [4, 0]
    ");
}

#[test]
fn a_deed_has_a_wind_up_a_recovery_and_a_cooldown() {
    assert_snapshot!(play(json!({
        "rounds": 3,
        "abilities": {
            "strike": {"recovery": 5},
            "smash": {"target": "enemy", "range": [1, 1], "wind_up": 3, "recovery": 2, "cooldown": 10, "effects": [{"damage": 4}]},
        },
        "ai": {"fight": [{"do": "use", "ability": "smash"}, {"do": "attack"}]},
        "units": {"fighter": {"abilities": ["smash"]}, "dummy": {"stats": {"hp": 14}}},
        "player": {"fighter": [0, 0]},
        "enemy": {"dummy": [1, 0]},
    })), @"
    0: fighter winds up smash for 3
    3: fighter uses smash on dummy; dummy loses 4 hp
    5: fighter uses strike on dummy; dummy loses 3 hp
    10: fighter uses strike on dummy; dummy loses 3 hp
    15: fighter winds up smash for 18
    18: fighter uses smash on dummy; dummy loses 4 hp; dummy dies; win
    ");
}

fn dodger() -> Value {
    json!({
        "abilities": {"strike": {"wind_up": 5, "cost": {"mp": 1}}},
        "ai": {"dodge": [{"do": "flee", "when": "self.threat"}]},
        "units": {"hero": {"ai": "dodge"}, "fighter": {"stats": {"mp": 1}}},
        "players": {"quick": {"reaction": 4}, "slow": {"reaction": 5}},
        "player": {"hero": [1, 0]},
        "enemy": {"fighter": [0, 0]},
    })
}

#[test]
fn a_wind_up_is_dodged_only_by_a_player_who_reacts_in_time() {
    let pack = pack(dodger());
    let played = ["scripted", "quick", "slow"].map(|player| {
        let mut battle = battle(&pack, &[]);
        battle.set_player(pack.names.players.find(player).unwrap());
        format!("{player}\n{}", finish(battle))
    });
    assert_snapshot!(played.join("\n"), @"
    scripted
    0: fighter winds up strike for 5; hero moves to [2, 0]
    4: hero moves to [3, 0]
    5: fighter whiffs; fighter mp -1
    quick
    0: fighter winds up strike for 5
    4: hero moves to [2, 0]
    5: fighter whiffs; fighter mp -1
    slow
    0: fighter winds up strike for 5
    5: fighter uses strike on hero; fighter mp -1; hero loses 3 hp
    ");
}

#[test]
fn a_stun_breaks_a_wind_up_and_lasts_its_ticks() {
    assert_snapshot!(play(json!({
        "rounds": 2,
        "statuses": {"stun": {"skips_turn": true, "ticks": 10}},
        "abilities": {
            "strike": {"wind_up": 3, "recovery": 6},
            "daze": {"target": "enemy", "range": [1, 1], "cooldown": 99, "effects": [{"apply": "stun"}]},
        },
        "units": {"monk": {"ai": "fight", "attack": "daze"}},
        "player": {"fighter": [0, 0]},
        "enemy": {"monk": [1, 0]},
    })), @"
    0: fighter winds up strike for 3; monk uses daze on fighter; fighter gets stun
    3: fighter whiffs
    9: fighter loses a turn to stun
    10: fighter is rid of stun
    15: fighter winds up strike for 18
    18: fighter uses strike on monk; monk loses 3 hp
    ");
}

#[test]
fn statuses_upkeep_and_summons_count_rounds() {
    assert_snapshot!(play(json!({
        "rounds": 5,
        "statuses": {"poison": {"damage": 1, "turns": 2}},
        "abilities": {"call": {"target": "empty", "range": [1, 1], "cooldown": 99, "effects": [
            {"summon": {"unit": "dummy", "turns": 2, "upkeep": {"mp": 1}}},
        ]}},
        "units": {"mage": {"ai": "fight", "attack": "call", "stats": {"mp": 9, "move": 0}}, "sick": {"statuses": ["poison"]}},
        "encounter": {"events": [{"on": "round", "when": "round == 4 and tick == 36", "effects": [{"end": "win"}]}]},
        "player": {"mage": [0, 0]},
        "enemy": {"sick": [7, 0]},
    })), @"
    0: sick gets poison; mage uses call on [1, 0]; dummy#2 appears at [1, 0]
    12: sick loses 1 hp; mage mp -1
    24: sick loses 1 hp; sick is rid of poison; mage mp -1
    36: dummy#2 dies; event encounters.test.events.0; win
    ");
}

#[test]
fn a_unit_faces_where_it_steps_and_aims_and_hops_back_from_there() {
    let pack = pack(json!({
        "rows": ["....", "....", "....", "...."],
        "abilities": {
            "strike": {"recovery": 2, "effects": [{"damage": "if(faces(target, self) < 0, 6, 1)"}]},
            "hop": {"target": "ally", "range": [0, 0], "effects": [{"push": -1}]},
        },
        "ai": {"fight": [{"do": "use", "ability": "hop", "when": "tick > 4"}, {"do": "attack"}]},
        "units": {"fighter": {"abilities": ["hop"]}},
        "player": {"fighter": [0, 1]},
        "enemy": {"dummy": {"at": [0, 3], "facing": 90}},
    }));
    let mut battle = battle(&pack, &[]);
    battle.watcher.shows_facing = true;
    assert_snapshot!(finish(battle), @"
    0: fighter faces 90; fighter moves to [0, 2]
    4: fighter uses strike on dummy; dummy loses 6 hp
    6: fighter uses hop on fighter; fighter is put on [0, 1]
    ");
}

#[test]
fn a_chain_of_summons_is_a_runaway_under_the_clock_too() {
    assert_snapshot!(play(json!({
        "rules": {"max_generation": 2},
        "abilities": {"bud": {"target": "empty", "range": [1, 1], "effects": [{"summon": {"unit": "weed"}}]}},
        "units": {"weed": {"ai": "fight", "attack": "bud", "stats": {"move": 0}}},
        "player": {"dummy": [0, 0]},
        "enemy": {"weed": [7, 0]},
    })), @"
    0: weed uses bud on [6, 0]; weed#2 appears at [6, 0]
    1: weed#2 uses bud on [5, 0]; weed#3 appears at [5, 0]
    2: weed#3 uses bud on [4, 0]; weed#4 appears at [4, 0]; runaway through abilities.bud.effects.0.summon
    ");
}

#[test]
fn a_game_drives_the_hero_frame_by_frame() {
    let pack = pack(json!({"rounds": 9, "player": {"hero": {"at": [0, 0]}}, "enemy": {"dummy": [2, 0]}}));
    let (mut battle, hero, strike) = (battle(&pack, &[]), Slot(0), pack.names.abilities.find("strike").unwrap());
    let (step, blow) = (Pos::new(1, 0), Deed::Use(strike, Aim::Unit(Slot(1))));
    let mut script = vec![Command { to: step, deed: blow }, Command { to: step, deed: Deed::Wait }];
    let mut asked = Vec::new();
    for frame in 0..16 {
        while let Some(Next::Turn(unit)) = battle.advance_to(frame).unwrap() {
            if unit.slot != hero {
                battle.act();
                continue;
            }
            if frame == 0 {
                assert_eq!(battle.apply(Command { to: step, deed: blow }), Err(Refusal::StepOrDeed));
                assert_eq!(battle.apply(Command { to: Pos::new(3, 0), deed: Deed::Wait }), Err(Refusal::OutOfReach));
                assert_eq!(battle.commands(hero), [Pos::new(0, 0), step].map(|to| Command { to, deed: Deed::Wait }));
            }
            asked.push(frame);
            battle.apply(script.pop().unwrap()).unwrap();
        }
        assert!(battle.world().now() <= frame);
    }
    assert_eq!(asked, [0, 4]);
    assert_snapshot!(battle.watcher.take(), @"
    0: hero moves to [1, 0]
    4: hero uses strike on dummy; dummy loses 3 hp
    ");
}
