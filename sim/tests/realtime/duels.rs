//! Duels on a lane, and what they bring back to the map.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::battle::{Aim, Refusal};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{EncounterId, Slot, StatId};
use tiltyard_sim::load::load;
use tiltyard_sim::{Battle, Command, Deed, Next, Outcome, Pack, SeededDice};

use crate::support::{merge, pack};
use crate::timeline::{battle, finish};

fn duel(over: Value) -> Pack {
    let mut duel = json!({
        "rows": ["....", "...."],
        "rules": {"turn_order": {"ticks": 12, "idle": 6}},
        "maps": {"lane": {"rows": ["......."]}},
        "statuses": {"guard": {"ticks": 30}, "poison": {"damage": 1, "turns": 2}},
        "abilities": {
            "strike": {"wind_up": 2, "recovery": 4, "effects": [{"damage": "if(target.statuses.guard, 1, self.atk)"}]},
            "block": {"target": "ally", "range": [0, 0], "recovery": 3, "effects": [{"apply": "guard"}]},
            "jump": {"target": "ally", "range": [0, 0], "recovery": 3, "effects": [{"push": -2}]},
        },
        "encounter": {"duel": {"map": "lane", "ticks": 14, "gap": 2, "abilities": ["block", "jump"]}},
        "player": {"fighter": [0, 0], "friend": [0, 1]},
        "enemy": {"dummy": [2, 0]},
    });
    merge(&mut duel, over);
    pack(duel)
}

#[test]
fn an_attack_opens_a_duel_whose_hp_and_statuses_return_to_the_map() {
    let pack = duel(json!({"abilities": {"strike": {"effects": [{"damage": 3}, {"apply": "poison"}]}}}));
    let mut battle = battle(&pack, &[]);
    battle.play().unwrap();
    let world = battle.world();
    assert_eq!(Vec::from_iter(world.everyone().map(|slot| world.unit(slot).at.xy())), [(1, 0), (0, 1), (2, 0)]);
    assert_eq!(world.stat(Slot(2), StatId::HP), 3);
    assert_snapshot!(battle.watcher.take(), @"
    round 1: fighter moves to [1, 0]
    0: fighter at [2, 0] duels dummy at [4, 0]; fighter moves to [3, 0]
    4: fighter winds up strike for 6
    6: fighter uses strike on dummy; dummy loses 3 hp; dummy gets poison
    10: fighter winds up strike for 12
    12: fighter uses strike on dummy; dummy loses 3 hp; dummy gets poison
    round 1: the duel ends; dummy loses 1 hp
    ");
}

#[test]
fn a_unit_that_waits_on_the_map_has_the_maps_terrain_under_it() {
    let pack = duel(json!({
        "rows": ["....", "....", "....", "...^"],
        "terrain": {"peak": {"symbol": "^", "cost": {"foot": 1}, "values": {"height": 4}}},
        "abilities": {"strike": {"effects": [{"damage": "units.friend.terrain.height"}]}},
        "player": {"friend": [3, 3]},
    }));
    assert!(finish(battle(&pack, &[])).contains("dummy loses 4 hp"));
}

#[test]
fn a_fighter_that_falls_dies_on_the_map() {
    let slime = json!({"stats": {"hp": 3}, "on_death": [{"spawn": {"unit": "fighter", "count": 2}}]});
    assert_snapshot!(finish(battle(&duel(json!({"units": {"dummy": slime}, "player": {"friend": null}})), &[])), @"
    round 1: fighter moves to [1, 0]
    0: fighter at [2, 0] duels dummy at [4, 0]; fighter moves to [3, 0]
    4: fighter winds up strike for 6
    6: fighter uses strike on dummy; dummy loses 3 hp
    round 1: the duel ends; dummy dies; event units.dummy.on_death; fighter#2 appears at [2, 0]; fighter#3 appears at [3, 0]
    ");
}

#[test]
fn a_unit_made_on_the_lane_comes_back_beside_its_maker() {
    let calls = json!({"events": [{"on": "damaged", "once": true, "effects": [{"spawn": {"unit": "imp"}}]}]});
    let over =
        json!({"units": {"imp": {}, "dummy": calls}, "player": {"friend": null}, "encounter": {"duel": {"ticks": 8}}});
    assert_snapshot!(finish(battle(&duel(over), &[])), @"
    round 1: fighter moves to [1, 0]
    0: fighter at [2, 0] duels dummy at [4, 0]; fighter moves to [3, 0]
    4: fighter winds up strike for 6
    6: fighter uses strike on dummy; dummy loses 3 hp; event units.dummy.events.0; imp#2 appears at [5, 0]
    round 1: the duel ends; imp#2 is put on [3, 0]
    ");
}

#[test]
fn a_unit_made_on_the_lane_dies_if_the_map_has_no_room() {
    let pack = json!({
        "format": 1,
        "rules": {"stats": ["mp"], "turn_order": {"kind": "initiative", "by": "0"}},
        "terrain": {"grass": {"symbol": ".", "cost": {"foot": 1}}},
        "maps": {"ledge": {"rows": [".."]}, "lane": {"rows": ["......"]}},
        "abilities": {"call": {"target": "enemy", "range": [1, 9], "recovery": 30, "effects": [
            {"damage": 1},
            {"spawn": {"unit": "imp", "upkeep": {"mp": 1}}},
        ]}},
        "ai": {"fight": [{"do": "attack"}]},
        "units": {
            "caller": {"movement": "foot", "attack": "call", "ai": "fight", "stats": {"hp": 6}},
            "imp": {"movement": "foot", "ai": "fight", "stats": {"hp": 1}},
        },
        "encounters": {"fight": {"map": "ledge", "duel": {"map": "lane", "ticks": 20}, "units": [
            {"id": "hero", "unit": "caller", "side": "player", "at": [0, 0]},
            {"id": "foe", "unit": "caller", "side": "enemy", "at": [1, 0]},
        ]}},
    });
    let pack = load(&[("tiltyard.json", &pack.to_string())]).unwrap().1;
    let mut battle = Battle::new(&pack, EncounterId(0), SeededDice::new(0, 0), ());
    // In each duel the defender loses 1 hp, and strikes back at the attacker's imp. The hero attacks first.
    assert_eq!((battle.play(), battle.state().round), (Ok(Outcome::Win), 6));
    assert_eq!(battle.state().present.iter().sum::<u32>(), 1);
    assert!(battle.state().units[2..].iter().all(|imp| imp.is_gone));
}

#[test]
fn an_attack_that_fails_the_duels_test_is_an_ordinary_one() {
    assert_snapshot!(finish(battle(&duel(json!({"encounter": {"duel": {"when": "distance > 1"}}})), &[])), @"round 1: fighter moves to [1, 0]; fighter uses strike on dummy; dummy loses 3 hp");
}

#[test]
fn a_game_walks_blocks_jumps_and_strikes_in_a_duel() {
    let pack = duel(json!({"encounter": {"duel": {"ticks": 22, "ai": "fight"}}}));
    let (mut battle, hero, foe) = (battle(&pack, &[]), Slot(0), Slot(2));
    let using = |name, target| Deed::Use(pack.names.abilities.find(name).unwrap(), Aim::Unit(target));
    let at = |x, deed| Command { to: Pos::new(x, 0), deed };
    battle.advance().unwrap();
    assert_eq!(battle.apply(at(0, using("block", hero))), Err(Refusal::Unknown));
    let script = [
        at(1, using("strike", foe)),
        at(3, Deed::Wait),
        at(3, using("block", hero)),
        at(3, using("jump", hero)),
        at(1, Deed::Wait),
        at(1, using("strike", foe)),
    ];
    for command in script {
        while battle.advance().unwrap() != Next::Turn(battle.world().id(hero)) {
            battle.act();
        }
        battle.apply(command).unwrap();
    }
    assert_snapshot!(finish(battle), @"
    round 1: fighter moves to [1, 0]
    0: fighter at [2, 0] duels dummy at [4, 0]; fighter moves to [3, 0]
    1: dummy winds up strike for 3
    3: dummy uses strike on fighter; fighter loses 3 hp
    4: fighter uses block on fighter; fighter gets guard
    7: fighter uses jump on fighter; fighter is put on [1, 0]; dummy moves to [3, 0]
    11: dummy moves to [2, 0]
    15: dummy winds up strike for 17; fighter winds up strike for 17
    17: fighter uses strike on dummy; dummy loses 3 hp; dummy uses strike on fighter; fighter loses 1 hp
    21: fighter winds up strike for 23; dummy winds up strike for 23
    22: fighter is rid of guard
    round 1: the duel ends
    ");
}
