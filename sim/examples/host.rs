//! The loop of a game that embeds the engine. It serves turn-based battles and real time alike.
//!
//! `cargo run --example host -- fixtures/ford/tiltyard.json [MORE_FILES…]` plays the pack's first encounter, or else
//! one cycle of its first level.

use std::error::Error;

use tiltyard_sim::embed::{Command, Game, Match, Setup, Status};

const TICKS_IN_A_FRAME: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let names = Vec::from_iter(std::env::args().skip(1));
    let texts = names.iter().map(std::fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let game = Game::load(&Vec::from_iter(names.iter().zip(&texts).map(|(name, text)| (&**name, &**text))))?;

    let setup = Setup { cycles: Some(1), ..Setup::default() };
    let mut fight = match (game.encounters().next(), game.levels().next()) {
        (Some(encounter), _) => game.start_encounter(encounter, setup)?,
        (_, Some(level)) => game.start_level(level, setup)?,
        _ => return Err("the pack has nothing to play".into()),
    };
    loop {
        // A game would animate these.
        fight.events().iter().for_each(|event| println!("{event}"));
        match fight.status().clone() {
            Status::Running => _ = fight.advance(TICKS_IN_A_FRAME),
            Status::Turn { .. } | Status::Choose { .. } => {
                let command = ask_the_player(&mut fight);
                fight.apply(&command)?;
            }
            Status::Over { .. } => break,
            Status::Fault { message } => return Err(message.into()),
        }
    }
    println!("a save of the match takes {} bytes", fight.save().len());
    Ok(())
}

/// Stands in for a person: takes an attack that is likely to kill, and leaves any other turn to the AI.
fn ask_the_player(fight: &mut Match) -> Command {
    let mut attacks = fight.commands().into_iter().filter(|command| matches!(command, Command::Attack { .. }));
    let kills = |attack: &Command| fight.odds(attack).is_ok_and(|odds| odds.target.is_some_and(|it| it.dies > 0.75));
    attacks.find(kills).unwrap_or(Command::Auto)
}
