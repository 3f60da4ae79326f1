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
    /// The match before each command, and how long the log was then.
    past: Vec<(String, usize)>,
    file: Option<PathBuf>,
}

impl Sitting {
    /// Starts the record's encounter, and plays its commands.
    pub fn new(game: &Game, mut record: Record, file: Option<PathBuf>) -> Result<Self> {
        let setup = Setup { seed: record.seed, run: record.run, ..Setup::default() };
        let mut fight = game.start_encounter(&record.encounter, setup).map_err(harmless)?;
        fight.advance_to_turn();
        let opening = fight.events().into_iter().skip_while(|event| event.event != "round_began");
        let mut log = Vec::from_iter(told(opening));
        let has_changed = std::mem::replace(&mut record.content, game.fingerprint().to_owned()) != game.fingerprint();
        let commands = std::mem::take(&mut record.commands);
        if has_changed {
            log.insert(0, "The pack has changed since these commands were saved.".to_owned());
        }
        let mut sitting = Self { fight, log, record, past: Vec::new(), file };
        for (command, number) in commands.into_iter().zip(1..) {
            let cause = if has_changed { "; the pack has changed since it was saved" } else { "" };
            let played = sitting.play(command).map_err(|error| harmless(format!("{error}{cause}")));
            played.with_context(|| format!("cannot replay command {number}"))?;
        }
        sitting.keep()?;
        Ok(sitting)
    }

    pub fn play(&mut self, command: Command) -> Result<(), embed::Error> {
        let before = self.fight.save();
        self.fight.apply(&command)?;
        self.fight.advance_to_turn();
        self.past.push((before, self.log.len()));
        self.record.commands.push(command);
        self.log.extend(told(self.fight.events()));
        Ok(())
    }

    /// Takes back the last command, and all that followed it. False if there is none.
    pub fn undo(&mut self) -> Result<bool> {
        let Some((save, told)) = self.past.pop() else { return Ok(false) };
        self.fight = self.fight.game().restore(&save)?;
        self.record.commands.pop();
        self.log.truncate(told);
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
        self.past.iter().map(|&(_, told)| told).rfind(|&told| told < self.log.len()).unwrap_or(0)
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

fn told(events: impl IntoIterator<Item = NamedEvent>) -> impl Iterator<Item = String> {
    events.into_iter().filter(|event| !QUIET.contains(&event.event)).map(|event| printable(&event.text).into_owned())
}

/// An error that quotes users' text.
pub fn harmless(error: impl ToString) -> anyhow::Error {
    anyhow!(printable(&error.to_string()).into_owned())
}
