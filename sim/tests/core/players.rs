//! What holds for every kind of simulated player.

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::{Battle, Next, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, compile, seeded};

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_player_keeps_to_legal_commands(seed: u64) {
        let mut pack = Generator::new(seed, true).pack(8);
        pack["players"] = json!({"mixed": {"mistakes": 50, "look_ahead": 8, "ai": {"list0": "list1"}}});
        let pack = compile(pack);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(seed, 0), ());
        battle.set_player(pack.names.players.find("mixed").unwrap());
        while let Next::Turn(_) = battle.advance().unwrap() && battle.state().turns < 12 {
            let (before, command) = (battle.state().clone(), battle.decide().unwrap());
            prop_assert_eq!(battle.state(), &before);
            prop_assert_eq!(battle.apply(command), Ok(()));
        }
    }
}

/// On any one roll exactly one of two attacks lands, so an expert that saw the dice would always win.
#[test]
fn the_expert_does_not_see_dice_that_are_yet_to_fall() {
    let ability = |hit| json!({"target": "enemy", "range": [1, 1], "hit": hit, "effects": [{"damage": 1}]});
    let pack = compile(json!({
        "format": 1,
        "rules": {"stats": [], "turn_order": {"kind": "phases"}},
        "terrain": {"grass": {"symbol": ".", "cost": {"foot": 1}}},
        "maps": {"field": {"rows": [".."]}},
        "abilities": {"heads": ability("if(chance(50), 100, 0)"), "tails": ability("if(chance(50), 0, 100)"), "kill": ability("100")},
        "ai": {"idle": [], "kill": [{"do": "attack"}]},
        "units": {
            "gambler": {"movement": "foot", "stats": {"hp": 1}, "abilities": ["heads", "tails"], "ai": "idle"},
            "killer": {"movement": "foot", "stats": {"hp": 1}, "attack": "kill", "ai": "kill"},
        },
        "players": {"expert": {"look_ahead": 12}},
        "encounters": {"fight": {"map": "field", "units": [
            {"id": "gambler", "unit": "gambler", "side": "player", "at": [0, 0]},
            {"id": "killer", "unit": "killer", "side": "enemy", "at": [1, 0]},
        ]}},
    }));
    let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ());
    battle.set_player(pack.names.players.find("expert").unwrap());
    let wins = (0..1000).filter(|&run| {
        battle.restart(SeededDice::new(0, run));
        battle.play() == Ok(tiltyard_sim::Outcome::Win)
    });
    assert!((440..560).contains(&wins.count()));
}
