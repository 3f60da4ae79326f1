//! What holds of every battle, tried on random packs.

mod afresh;
mod choices;
mod generator;
mod geometry;
mod invariants;
mod movement;
mod playbook;
mod players;
mod turn_order;
mod values;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tiltyard_sim::ids::EncounterId;
use tiltyard_sim::{Battle, Pack, SeededDice, Watcher};

const FIGHT: EncounterId = EncounterId(0);
const GRIDS: [&str; 4] = ["four_way", "eight_way", "hex", "hex_rows"];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Plays runs until the engine has had cause to fill all of its caches.
fn warm_up<W: Watcher>(battle: &mut Battle<'_, SeededDice, W>) {
    let (mut turns, dice) = (0, battle.dice.clone());
    for run in 0.. {
        battle.restart(SeededDice::new(0, run));
        battle.play().unwrap();
        turns += battle.state().turns;
        if turns > 3000 {
            return battle.restart(dice);
        }
    }
}

fn compile(pack: Value) -> Pack {
    let (pack, faults) = Pack::compile(&serde_json::from_value(pack).unwrap());
    pack.unwrap_or_else(|| panic!("{faults:#?}"))
}
