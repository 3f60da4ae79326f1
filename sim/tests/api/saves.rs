//! Saving and restoring a match.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tiltyard_sim::dice::Dice;
use tiltyard_sim::embed::{Command, Error, Game, Match, SaveError, Setup, Status};
use tiltyard_sim::ids::EncounterId;
use tiltyard_sim::{Battle, SeededDice};

use crate::generator::Generator;
use crate::real_time::{arena, duels, level};
use crate::support::document;
use crate::{brawl, load, start};

/// A random pack, under any of the turn orders.
fn random_game(seed: u64) -> Game {
    let mut pack = Generator::new(seed, true).pack(9);
    match seed % 3 {
        0 => pack["rules"]["turn_order"] = json!({"kind": "phases"}),
        1 => pack["rules"]["turn_order"] = json!({"kind": "clock"}),
        _ => {}
    }
    load(&pack)
}

fn begin(game: &Game, setup: Setup) -> Match {
    game.start_encounter(game.encounters().next().unwrap(), setup).unwrap()
}

/// Plays at random, beside a twin that is restored afresh from its own save before each step.
fn assert_saves_go_on_alike(mut fight: Match, seed: u64) {
    let (mut dice, mut save) = (SeededDice::new(seed, 1), fight.save());
    fight.events();
    for _ in 0..30 {
        let mut twin = fight.game().restore(&save).unwrap();
        let commands = fight.commands();
        assert_eq!((twin.status(), twin.units()), (fight.status(), fight.units()));
        assert_eq!(twin.commands(), commands);
        // Half of the picks fall past the end, and go to the AI.
        let command = commands.get(dice.rand(0, 2 * commands.len() as i64) as usize).unwrap_or(&Command::Auto);
        let ticks = dice.rand(1, 50) as u64;
        for either in [&mut fight, &mut twin] {
            match either.status() {
                Status::Running => _ = either.advance(ticks),
                Status::Turn { .. } | Status::Choose { .. } => _ = either.apply(command).unwrap(),
                _ => return,
            }
        }
        save = twin.save();
        assert_eq!((twin.events(), &save), (fight.events(), &fight.save()));
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_restored_battle_goes_on_identically(seed: u64, is_novice: bool) {
        let setup = Setup { seed, player: is_novice.then(|| "novice".into()), ..Setup::default() };
        assert_saves_go_on_alike(begin(&random_game(seed), setup), seed);
    }

    #[test]
    fn so_does_an_arena_a_duel_or_a_level(seed: u64) {
        let fight = match seed % 3 {
            0 => start(arena()),
            1 => start(duels()),
            _ => level().start_level("road", Setup { seed, cycles: Some(2), ..Setup::default() }).unwrap(),
        };
        assert_saves_go_on_alike(fight, seed);
    }

    #[test]
    fn a_match_left_to_the_ai_is_the_run_of_a_batch(seed: u64, run: u64) {
        let game = random_game(seed);
        let mut fight = begin(&game, Setup { seed, run, ..Setup::default() });
        while fight.advance_to_turn() == &Status::Running || fight.act().is_ok() {}
        let mut battle = Battle::new(game.pack(), EncounterId(0), SeededDice::new(seed, run), ());
        let outcome = battle.play().unwrap();
        prop_assert_eq!((fight.status(), &fight.world().state), (&Status::Over { outcome }, battle.state()));
    }
}

#[test]
fn no_cut_or_changed_digit_gets_through() {
    let fight = start(brawl());
    let (game, save) = (fight.game(), fight.save());
    for (at, letter) in save.char_indices() {
        assert!(game.restore(&save[..at]).is_err());
        if let Some(digit) = letter.to_digit(10) {
            let edited = format!("{}{}{}", &save[..at], (digit + 1) % 10, &save[at + 1..]);
            assert!(game.restore(&edited).is_err(), "{edited}");
        }
    }
}

#[test]
fn a_refused_save_says_why() {
    let fight = start(brawl());
    let (game, save) = (fight.game(), fight.save());
    let why = |game: &Game, text: &str| match game.restore(text) {
        Err(Error::BadSave(why)) => why,
        other => panic!("{other:?}"),
    };
    assert_eq!(why(game, "{}"), SaveError::NotASave);
    assert_eq!(why(game, &(save.clone() + &" ".repeat(64 << 20))), SaveError::TooLarge);
    assert_eq!(why(game, &save.replace("\"tiltyard_save\":1", "\"tiltyard_save\":7")), SaveError::OtherFormat(7));
    assert_eq!(why(game, &save.replace("\"round\":1", "\"round\":2")), SaveError::Damaged);
    assert_eq!(why(&load(&document(arena())), &save), SaveError::OtherContent);
}

#[test]
fn layout_changes_neither_a_save_nor_its_content() {
    let fight = start(brawl());
    let commented = Game::load(&[("tiltyard.json", &format!("// Mine.\n{:#}", document(brawl())))]).unwrap();
    let spread = format!("\u{FEFF}{:#}\n", fight.save().parse::<Value>().unwrap()).replace('\n', "\r\n");
    assert_eq!(commented.restore(&spread).unwrap().save(), fight.save());
}

#[test]
fn a_unit_that_has_paid_its_last_hp_in_upkeep_is_restored_to_its_turn() {
    let spawn = json!({"spawn": {"unit": "dummy", "upkeep": {"hp": 10}}});
    let hero = json!({"at": [0, 0], "events": [{"on": "appear", "effects": [spawn]}]});
    let fight = start(json!({"player": {"hero": hero}, "enemy": {"foe": [7, 0]}}));
    assert_eq!((fight.status(), fight.unit("hero").unwrap().hp), (&Status::Turn { unit: "hero".into() }, 0));
    assert_saves_go_on_alike(fight, 1);
}
