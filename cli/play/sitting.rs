//! A match in play, with what has been said of it and the way back.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use tiltyard_sim::embed::{self, Command, Game, Match, NamedEvent, Setup, Status};

use super::Record;
use crate::board::Ranges;
use crate::table::printable;

/// Events that a player does not need to be told.
const QUIET: [&str; 6] = ["turn_began", "turn_ended", "ticked", "faced", "reacted", "ai_changed"];

pub struct Sitting {
    pub fight: Match,
    pub log: Vec<String>,
    record: Record,
    /// How long the log was before each command.
    told: Vec<usize>,
    file: Option<PathBuf>,
}

impl Sitting {
    /// Starts the record's encounter, and plays its commands.
    pub fn new(game: &Game, mut record: Record, file: Option<PathBuf>) -> Result<Self> {
        let has_changed = std::mem::replace(&mut record.content, game.fingerprint().to_owned()) != game.fingerprint();
        let commands = std::mem::take(&mut record.commands);
        let mut fight = start(game, &record)?;
        let opening = fight.events().into_iter().skip_while(|event| event.event != "round_began");
        let warning = has_changed.then(|| "The pack has changed since these commands were saved.".to_owned());
        let log = warning.into_iter().chain(told(opening)).collect();
        let mut sitting = Self { fight, log, record, told: Vec::new(), file };
        for (command, number) in commands.into_iter().zip(1..) {
            let cause = if has_changed { "; the pack has changed since it was saved" } else { "" };
            let played = sitting.play(command).map_err(|error| harmless(format!("{error}{cause}")));
            played.with_context(|| format!("cannot replay command {number}"))?;
        }
        sitting.keep()?;
        Ok(sitting)
    }

    pub fn play(&mut self, command: Command) -> Result<(), embed::Error> {
        let events = give(&mut self.fight, &command)?;
        self.told.push(self.log.len());
        self.record.commands.push(command);
        self.log.extend(told(events));
        Ok(())
    }

    /// Takes back the last command, and all that followed it. False if there is none.
    ///
    /// It plays the others again, which is quick, where a save for each command would fill memory in a large battle.
    pub fn undo(&mut self) -> Result<bool> {
        let Some(told) = self.told.pop() else { return Ok(false) };
        self.record.commands.pop();
        self.log.truncate(told);
        self.fight = start(self.fight.game(), &self.record)?;
        self.fight.events();
        self.record.commands.iter().try_for_each(|command| give(&mut self.fight, command).map(drop))?;
        Ok(true)
    }

    /// Brings the file of `--save` up to date.
    pub fn keep(&self) -> Result<()> {
        self.file.iter().try_for_each(|file| self.record.write(file))
    }

    /// Whether the last command only chose who acts.
    pub fn has_just_chosen(&self) -> bool {
        matches!(self.record.commands.last(), Some(Command::Choose { .. }))
    }

    /// How many lines of the log came before the last command that made any.
    pub fn old_news(&self) -> usize {
        self.told.iter().copied().rfind(|&told| told < self.log.len()).unwrap_or(0)
    }

    /// The unit whose turn it is, or else the first of those to choose from.
    pub fn protagonist(&self) -> Option<embed::Unit> {
        match self.fight.status() {
            Status::Turn { unit } => self.fight.unit(unit).ok(),
            Status::Choose { units } => self.fight.unit(units.first()?).ok(),
            _ => None,
        }
    }

    pub fn ranges(&mut self, unit: &str) -> Result<Ranges, embed::Error> {
        Ok(Ranges { tiles: self.fight.reach(unit)?, threat: self.fight.threat(unit, None)? })
    }

    /// `ford, round 2: knight's turn`.
    pub fn headline(&self) -> String {
        let tick = self.fight.tick().map_or_else(String::new, |tick| format!(", tick {tick}"));
        let status = super::words::status(self.fight.status());
        printable(&format!("{}, round {}{tick}: {status}", self.record.encounter, self.fight.round())).into_owned()
    }
}

/// The record's encounter, at its first turn.
fn start(game: &Game, record: &Record) -> Result<Match> {
    let setup = Setup { seed: record.seed, run: record.run, ..Setup::default() };
    let mut fight = game.start_encounter(&record.encounter, setup).map_err(harmless)?;
    fight.advance_to_turn();
    Ok(fight)
}

/// Returns all that happens before the player is next needed.
fn give(fight: &mut Match, command: &Command) -> Result<Vec<NamedEvent>, embed::Error> {
    fight.apply(command)?;
    fight.advance_to_turn();
    Ok(fight.events())
}

fn told(events: impl IntoIterator<Item = NamedEvent>) -> impl Iterator<Item = String> {
    events.into_iter().filter(|event| !QUIET.contains(&event.event)).map(|event| printable(&event.text).into_owned())
}

/// An error that quotes users' text.
pub fn harmless(error: impl ToString) -> anyhow::Error {
    anyhow!(printable(&error.to_string()).into_owned())
}
