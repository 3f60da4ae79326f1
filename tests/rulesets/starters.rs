//! The starters as packs in their own right.

use std::collections::BTreeMap;

use serde_json::json;
use tiltyard_sim::battle::Aim;
use tiltyard_sim::ids::{EncounterId, Slot, StatId};
use tiltyard_sim::{Battle, Command, Deed, Next, Outcome, SeededDice};

use crate::distribution;
use crate::starter::Starter;

#[test]
fn each_encounter_is_a_fair_fight_that_ends() {
    for rules in ["initiative", "triangle", "hex"] {
        let pack = Starter::new(rules).pack();
        let mut battle = Battle::new(&pack, EncounterId(0), SeededDice::new(0, 0), ());
        let outcomes = Vec::from_iter((0..300).map(|run| {
            battle.restart(SeededDice::new(0, run));
            battle.play().unwrap()
        }));
        let count = |outcome| outcomes.iter().filter(|&&other| other == outcome).count();
        let (wins, losses) = (count(Outcome::Win), count(Outcome::Loss));
        assert!((120..=246).contains(&wins) && wins + losses >= 297, "{rules}: {wins} wins and {losses} losses in 300");
    }
}

#[test]
fn sampled_battles_agree_with_odds() {
    const RUNS: u64 = 20_000;
    for (rules, attacker, defender) in [
        ("initiative", "squire", "fen_warlock"),
        ("initiative", "bog_imp", "lynx"),
        ("triangle", "bladedancer", "raider"),
        ("triangle", "barrow_witch", "heir"),
        ("hex", "march_rider", "moor_brute"),
        ("hex", "wildling", "shade"),
    ] {
        let starter = Starter::new(rules);
        starter.add(&json!({
            "maps": {"pair": {"rows": ["f."]}},
            "encounters": {"pair": {"map": "pair", "units": [
                {"id": "attacker", "unit": attacker, "side": "player", "at": [0, 0]},
                {"id": "defender", "unit": defender, "side": "enemy", "at": [1, 0]},
            ]}},
        }));
        let (exact, pack) = (distribution(&starter.odds(Vec::new()).unwrap()["outcomes"], 2), starter.pack());
        let mut battle = Battle::new(&pack, pack.names.encounters.find("pair").unwrap(), SeededDice::new(0, 0), ());
        let mut counts = BTreeMap::<Vec<i64>, f64>::new();
        for run in 0..RUNS {
            battle.restart(SeededDice::new(7, run));
            *counts.entry(after_one_attack(&mut battle)).or_default() += 1.0;
        }
        assert!(counts.len() > 3 && counts.keys().all(|hp| exact.contains_key(hp)), "{attacker}: {counts:?}");
        for (hp, chance) in exact {
            let (expected, seen) = (chance * RUNS as f64, counts.get(&hp).copied().unwrap_or(0.0));
            let deviation = (expected * (1.0 - chance)).sqrt();
            assert!(
                (seen - expected).abs() <= 4.0 * deviation + 2.0,
                "{attacker}: {hp:?} {seen} times, not {expected}"
            );
        }
    }
}

fn after_one_attack(battle: &mut Battle<'_>) -> Vec<i64> {
    while let Next::Turn(unit) = battle.advance().unwrap() {
        let (to, attack) = (battle.world().unit(unit.slot).at, battle.world().role(unit.slot).attack.unwrap());
        let deed = if unit.slot == Slot(0) { Deed::Use(attack, Aim::Unit(Slot(1))) } else { Deed::Wait };
        battle.apply(Command { to, deed }).unwrap();
        if deed != Deed::Wait {
            break;
        }
    }
    vec![battle.world().stat(Slot(0), StatId::HP), battle.world().stat(Slot(1), StatId::HP)]
}
