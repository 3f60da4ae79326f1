//! The odds of a command in a live battle.

use serde_json::json;
use tiltyard_sim::battle::{Aim, Refusal};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{AbilityId, Slot};
use tiltyard_sim::odds::{Effort, Odds, OddsError};
use tiltyard_sim::{Command, Deed, Pack};

use crate::support::{battle, pack};

fn trapped() -> Pack {
    pack(json!({
        "abilities": {"strike": {"hit": 75, "effects": [{"damage": "rand(1, 2) * count(allies)"}]}},
        "regions": [{"id": "trap", "from": [2, 0], "to": [2, 0]}],
        "encounter": {"events": [{"on": "enter", "region": "trap", "when": "chance(50)", "effects": [{"damage": 4}]}]},
        "player": {"fighter": [1, 0], "friend": [0, 0]},
        "enemy": {"foe": [3, 0]},
    }))
}

fn strike_from(x: i32) -> Command {
    Command { to: Pos::new(x, 0), deed: Deed::Use(AbilityId(0), Aim::Unit(Slot(2))) }
}

#[test]
fn the_move_and_the_rest_of_the_board_count() {
    let pack = trapped();
    let odds = Odds::of(battle(&pack, &[]).world(), Slot(0), strike_from(2), Effort::default()).unwrap();
    assert_eq!(odds.samples, None);
    assert_eq!(odds.attacker.hp, [(10, 0.5), (6, 0.5)]);
    assert_eq!(odds.defender.hp, [(10, 0.25), (8, 0.375), (6, 0.375)]);
}

#[test]
fn samples_agree_with_the_count() {
    let pack = trapped();
    let odds = |effort| Odds::of(battle(&pack, &[]).world(), Slot(0), strike_from(2), effort).unwrap();
    let (exact, sampled) = (odds(Effort::default()), odds(Effort { work: 500, samples: 10_000_000_000, seed: 1 }));
    assert!(sampled.samples.is_some_and(|samples| samples > 100_000), "{:?}", sampled.samples);
    for (exact, sampled) in exact.possibilities.iter().zip(&sampled.possibilities) {
        assert!(exact.hp == sampled.hp && (exact.chance - sampled.chance).abs() < 0.005, "{exact:?} {sampled:?}");
    }
}

#[test]
fn an_illegal_command_has_no_odds() {
    let pack = trapped();
    let refusal = |unit, x| Odds::of(battle(&pack, &[]).world(), Slot(unit), strike_from(x), Effort::default());
    assert_eq!(refusal(0, 1), Err(OddsError::Refused(Refusal::OutOfRange)));
    assert_eq!(refusal(0, 7), Err(OddsError::Refused(Refusal::OutOfReach)));
    assert_eq!(refusal(9, 2), Err(OddsError::Refused(Refusal::NobodyThere)));
}
