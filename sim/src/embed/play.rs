//! One encounter or level being played.

use std::fmt;

use serde::Serialize;

use super::command::{find_unit, illegal};
use super::game::{Subject, find};
use super::limits::{JUMPS_IN_A_CALL, TICKS_IN_A_CALL};
use super::{Command, Error, Game, NamedEvent, Setup};
use crate::battle::{self, Battle, Deed};
use crate::dice::SeededDice;
use crate::event::{Event, Watcher};
use crate::grid::Pos;
use crate::ids::Slot;
use crate::pack::Stage;
use crate::paths::Paths;
use crate::state::{Outcome, UnitId, World};

/// What a match is waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Status {
    /// A command for this unit, whose turn has begun.
    Turn {
        unit: String,
    },
    /// Under `phases`, a [`Command::Choose`] of which of these acts next.
    Choose {
        units: Vec<String>,
    },
    /// In real time, for time to pass: see [`Match::advance`].
    Running,
    Over {
        outcome: Outcome,
    },
    /// A formula has failed, say by dividing by zero, and the match cannot go on.
    Fault {
        message: String,
    },
}

/// The events that the game has yet to read.
#[derive(Debug, Default)]
pub(super) struct Journal(Vec<NamedEvent>);

impl Watcher for Journal {
    const WANTS_REASONS: bool = false;

    fn see(&mut self, world: &World<'_>, event: Event) {
        if !matches!(event, Event::Tried { .. } | Event::Overruled { .. }) {
            self.0.push(NamedEvent::of(world, event));
        }
    }
}

type Watched<'p> = Battle<'p, SeededDice, Journal>;

self_cell::self_cell! {
    /// A battle, with the pack that it borrows.
    pub(super) struct Held {
        owner: Game,
        #[covariant]
        dependent: Watched,
    }
}

/// One encounter or level being played.
///
/// It runs by itself, the AI playing the sides that the game does not command, until it needs the game. Then its
/// [`status`](Self::status) says what for, and its [`events`](Self::events) say what has happened.
pub struct Match {
    pub(super) held: Held,
    pub(super) subject: Subject,
    pub(super) setup: Setup,
    /// The tick that real time may run up to.
    pub(super) horizon: u64,
    pub(super) status: Status,
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("subject", &self.subject).field("status", &self.status).finish_non_exhaustive()
    }
}

impl Match {
    pub(super) fn start(game: &Game, subject: Subject, setup: Setup) -> Result<Self, Error> {
        let mut started = Self::unstarted(game, subject, setup)?;
        started.with_battle(|battle| battle.restart(battle.dice.clone()));
        started.settle();
        Ok(started)
    }

    pub(super) fn unstarted(game: &Game, subject: Subject, setup: Setup) -> Result<Self, Error> {
        let names = &game.pack().names;
        let stage: Stage = match &subject {
            Subject::Encounter(id) => find("encounter", &names.encounters, id)?.into(),
            Subject::Level(id) => find("level", &names.levels, id)?.into(),
        };
        let player = setup.player.as_deref().map(|name| find("player", &names.players, name)).transpose()?;
        let held = Held::new(game.clone(), |game| {
            let dice = SeededDice::new(setup.seed, setup.run);
            let mut battle = Battle::unstarted(game.pack(), stage, dice, Journal::default(), Paths::default());
            player.into_iter().for_each(|player| battle.set_player(player));
            setup.cycles.into_iter().for_each(|cycles| battle.set_cycles(cycles));
            battle
        });
        Ok(Self { held, subject, setup, horizon: 0, status: Status::Running })
    }

    pub(super) fn with_battle<T>(&mut self, work: impl FnOnce(&mut Watched<'_>) -> T) -> T {
        self.held.with_dependent_mut(|_, battle| work(battle))
    }

    pub fn game(&self) -> &Game {
        self.held.borrow_owner()
    }

    /// The engine's own view, by slots and compiled ids, for what the other methods leave out.
    pub fn world(&self) -> &World<'_> {
        self.held.borrow_dependent().world()
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Whether nothing more can happen.
    pub fn is_over(&self) -> bool {
        matches!(self.status, Status::Over { .. } | Status::Fault { .. })
    }

    /// Takes the events since the last call, in order. They pile up until they are taken.
    pub fn events(&mut self) -> Vec<NamedEvent> {
        self.with_battle(|battle| std::mem::take(&mut battle.watcher.0))
    }

    /// Every command that is legal now, other than [`Command::Auto`]: by tile, the cheapest first.
    pub fn commands(&mut self) -> Vec<Command> {
        if let Status::Choose { units } = &self.status {
            return units.iter().map(|unit| Command::Choose { unit: unit.clone() }).collect();
        }
        let Ok(me) = self.active() else { return Vec::new() };
        let commands = self.with_battle(|battle| battle.commands(me));
        commands.into_iter().map(|command| Command::named(self.world(), me, command)).collect()
    }

    /// Those of [`commands`](Self::commands) that move to this tile: the attack, abilities, items, and last `Wait`.
    ///
    /// # Errors
    /// If it is nobody's turn, or the unit cannot stop there.
    pub fn menu(&mut self, to: Pos) -> Result<Vec<Command>, Error> {
        let me = self.active()?;
        self.with_battle(|battle| {
            battle
                .check(me, battle::Command { to, deed: Deed::Wait })
                .map_err(|why| illegal(battle.world(), me, why))?;
            let named = |deed| Command::named(battle.world(), me, battle::Command { to, deed });
            Ok(battle.menu(me, to).into_iter().map(named).collect())
        })
    }

    /// Carries out a command, and runs on to the next thing that needs the game.
    ///
    /// # Errors
    /// If the command is not legal now. Nothing has changed then.
    pub fn apply(&mut self, command: &Command) -> Result<&Status, Error> {
        match (command, &self.status) {
            (Command::Choose { unit }, Status::Choose { .. }) => self.with_battle(|battle| {
                let unit = battle.world().id(find_unit(battle.world(), unit)?);
                let called = battle.call(unit).then(|| battle.take_one_step());
                called.ok_or(Error::NotNow("that unit has acted, or this is not its phase"))
            })?,
            (Command::Choose { .. }, Status::Turn { .. }) => return Err(Error::NotNow("a turn has already begun")),
            (Command::Auto, Status::Choose { .. }) => self.with_battle(|battle| {
                battle.take_one_step();
                battle.act();
            }),
            (Command::Auto, _) => self.active().map(|_| self.with_battle(|battle| battle.act()))?,
            _ => {
                let me = self.active()?;
                let command = command.resolve(self.world(), me)?;
                self.with_battle(|battle| battle.apply(command).map_err(|why| illegal(battle.world(), me, why)))?;
            }
        }
        Ok(self.settle())
    }

    /// Lets the AI play the turn that awaits a command. It is [`Command::Auto`].
    pub fn act(&mut self) -> Result<&Status, Error> {
        self.apply(&Command::Auto)
    }

    /// While [`Status::Running`], lets `ticks` of real time pass. A game calls this on each frame.
    ///
    /// The match stops early for each turn of a commanded unit, and what is left of the ticks passes after its command.
    pub fn advance(&mut self, ticks: u64) -> &Status {
        if self.status != Status::Running {
            return &self.status;
        }
        self.horizon += ticks.min(TICKS_IN_A_CALL);
        self.settle()
    }

    /// Lets real time pass up to the next turn of a commanded unit, or the end. If neither comes within
    /// [a long while](JUMPS_IN_A_CALL), it is still running.
    pub fn advance_to_turn(&mut self) -> &Status {
        for _ in 0..JUMPS_IN_A_CALL {
            if self.status != Status::Running {
                break;
            }
            self.horizon = self.held.borrow_dependent().next_tick();
            self.settle();
        }
        &self.status
    }

    /// The time in ticks, if time is real just now: under the turn order `clock`, or in a duel, which starts from 0.
    pub fn tick(&self) -> Option<u64> {
        let now = if self.status == Status::Running { self.horizon } else { self.world().now() };
        self.world().is_clocked().then_some(now)
    }

    /// From 1.
    pub fn round(&self) -> u32 {
        self.world().state.round
    }

    /// The unit whose turn awaits a command.
    pub(super) fn active(&self) -> Result<Slot, Error> {
        match (&self.status, self.world().state.active) {
            (Status::Turn { .. }, Some(unit)) => Ok(unit.slot),
            (Status::Choose { .. }, _) => Err(Error::NotNow("choose a unit first")),
            (Status::Running, _) => Err(Error::NotNow("it is nobody's turn until more time passes")),
            _ => Err(Error::NotNow("the battle is over")),
        }
    }

    pub(super) fn settle(&mut self) -> &Status {
        let Self { held, setup, horizon, .. } = self;
        self.status = held.with_dependent_mut(|_, battle| run(battle, setup, horizon));
        &self.status
    }
}

/// Runs a battle up to the next thing that needs the game.
fn run(battle: &mut Watched<'_>, setup: &Setup, horizon: &mut u64) -> Status {
    let is_commanded = |world: &World<'_>, unit: UnitId| setup.sides.contains(&world.unit(unit.slot).side);
    loop {
        let world = battle.world();
        if !world.is_clocked() {
            // The next duel starts from 0.
            *horizon = 0;
        }
        if let Some(fault) = battle.fault() {
            return Status::Fault { message: fault.to_string() };
        }
        if let Some(outcome) = world.state.outcome {
            return Status::Over { outcome };
        }
        match world.state.active {
            Some(unit) if is_commanded(world, unit) && world.imposed_ai(unit.slot).is_none() => {
                return Status::Turn { unit: world.label(unit.slot) };
            }
            Some(_) => battle.act(),
            None if world.is_clocked() && battle.next_tick() > *horizon => return Status::Running,
            None => {
                let next = world.state.waiting.last();
                let is_next = next.is_some_and(|&next| world.is_present(next) && is_commanded(world, next));
                let ready = if is_next { battle.callable() } else { Vec::new() };
                if ready.len() > 1 {
                    return Status::Choose { units: ready.iter().map(|unit| world.label(unit.slot)).collect() };
                }
                battle.take_one_step();
            }
        }
    }
}
