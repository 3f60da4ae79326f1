//! The odds of one exchange. They come from the battle's own rule code, run with dice that try every roll.

mod dice;
mod duel;
mod enumerate;
pub mod limits;
mod tally;

use std::fmt;

pub use duel::{Duel, Fighter};
pub use tally::{Fate, Odds, Possibility};

use self::dice::Rolls;
use self::tally::Tally;
use crate::battle::{Aim, Battle, Command, Deed, Refusal, RunFault};
use crate::dice::SeededDice;
use crate::ids::Slot;
use crate::paths::Paths;
use crate::state::{State, UnitId, World};

/// How hard to try. Work is counted in steps and copied words, so the answer is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// Past this much work, it gives up on exact odds and samples.
    pub work: u64,
    /// The most samples. Fewer are taken if they are very long.
    pub samples: u64,
    pub seed: u64,
}

impl Default for Effort {
    fn default() -> Self {
        Self { work: limits::WORK, samples: limits::SAMPLES, seed: 0 }
    }
}

/// Why there are no odds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OddsError {
    Refused(Refusal),
    /// A formula fails, for some rolls or for all.
    Fault(Box<RunFault>),
}

impl fmt::Display for OddsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for OddsError {}

impl Odds {
    /// The odds if `unit` carried out `command` in a live battle, with everyone else in place. The defender is the
    /// unit aimed at, or else `unit` itself. The battle's own dice play no part, so nothing is given away.
    pub fn of(world: &World<'_>, unit: Slot, command: Command, effort: Effort) -> Result<Self, OddsError> {
        let mut battle = Battle::staged(
            world.pack,
            world.encounter,
            &world.pack.maps[world.encounter.map],
            Rolls::default(),
            (),
            Paths::default(),
        );
        battle.restore(&world.state);
        if !world.everyone().any(|slot| slot == unit) {
            return Err(OddsError::Refused(Refusal::NobodyThere));
        }
        battle.check(unit, command).map_err(OddsError::Refused)?;
        let target = match command.deed {
            Deed::Use(_, Aim::Unit(target)) | Deed::Item(_, Aim::Unit(target)) => target,
            _ => unit,
        };
        let open = |battle: &mut Trial<'_>| {
            battle.restore(&world.state);
            Ok(())
        };
        Exchange { open: &open, command, units: [unit, target].map(|slot| world.id(slot)) }.odds(&mut battle, effort)
    }
}

type Trial<'p> = Battle<'p, Rolls>;

struct Exchange<'a> {
    /// Sets the board up, which may itself roll dice.
    open: &'a dyn Fn(&mut Trial<'_>) -> Result<(), Refusal>,
    command: Command,
    /// The attacker and the defender.
    units: [UnitId; 2],
}

impl Exchange<'_> {
    fn odds(&self, battle: &mut Trial<'_>, effort: Effort) -> Result<Odds, OddsError> {
        match enumerate::every_roll(self, battle, effort.work)? {
            Some(tally) => Ok(tally.into_odds(None)),
            None => self.sample(battle, effort),
        }
    }

    fn begin(
        &self,
        battle: &mut Trial<'_>,
        tally: &mut Tally,
        weight: impl Fn(&Rolls) -> f64,
    ) -> Result<(), OddsError> {
        let opened = (self.open)(battle);
        check(battle)?;
        opened.map_err(OddsError::Refused)?;
        tally.note_start(battle.world(), weight(&battle.dice));
        battle.begin_exchange(self.units[0].slot, self.command);
        Ok(())
    }

    fn sample(&self, battle: &mut Trial<'_>, effort: Effort) -> Result<Odds, OddsError> {
        let (mut tally, mut samples, mut work) = (Tally::new(self.units), 0, 0);
        let allowance = effort.work.saturating_mul((effort.samples / limits::SAMPLES).max(1));
        while samples == 0 || (samples < effort.samples && work < allowance) {
            battle.dice = Rolls::Sampled(SeededDice::new(effort.seed, samples));
            self.begin(battle, &mut tally, |_| 1.0)?;
            while battle.step() {
                work += limits::WORK_OF_A_STEP;
            }
            check(battle)?;
            tally.note_end(battle.world(), 1.0);
            (samples, work) = (samples + 1, work + words(battle.state()) / 4);
        }
        Ok(tally.into_odds(Some(samples)))
    }
}

fn check(battle: &Trial<'_>) -> Result<(), OddsError> {
    battle.fault().map_or(Ok(()), |fault| Err(OddsError::Fault(fault)))
}

/// Roughly how many words of memory a state takes.
fn words(state: &State) -> u64 {
    let bytes = size_of::<State>() + size_of_val(&*state.units) + size_of_val(&*state.stats);
    (bytes / 8 + 2 * (state.work.frames.len() + state.work.reactions.len() + state.work.locals.len())) as u64
}
