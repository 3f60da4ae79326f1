//! Answers requests about one match at a time.

use serde::Serialize;
use tiltyard_sim::embed::{Board, Command, Forecast, Game, Match, NamedEvent, Pos, Setup, Status, Stop, Unit};

use super::request::{Failure, Request, Start};

/// Goes up when a request or a reply changes its meaning.
const PROTOCOL: u32 = 1;

pub struct Server {
    game: Game,
    current: Option<Match>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer<'a> {
    List {
        protocol: u32,
        content: &'a str,
        encounters: Vec<&'a str>,
        levels: Vec<&'a str>,
    },
    Progress {
        #[serde(flatten)]
        moment: Moment<'a>,
        events: Vec<NamedEvent>,
    },
    State {
        #[serde(flatten)]
        moment: Moment<'a>,
        // `units` is the key of those to choose from.
        on_board: Vec<Unit>,
    },
    Commands {
        commands: Vec<Command>,
    },
    Board(Board),
    Ranges {
        reach: Vec<Stop>,
        threat: Vec<Pos>,
    },
    Path {
        path: Option<Vec<Pos>>,
    },
    Odds(Box<Forecast>),
    Save {
        save: String,
    },
}

#[derive(Serialize)]
pub struct Moment<'a> {
    #[serde(flatten)]
    status: &'a Status,
    round: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
}

impl<'a> Moment<'a> {
    fn of(current: &'a Match) -> Self {
        Self { status: current.status(), round: current.round(), tick: current.tick() }
    }
}

impl Server {
    pub fn new(game: Game) -> Self {
        Self { game, current: None }
    }

    pub fn answer(&mut self, request: Request) -> Result<Answer<'_>, Failure> {
        match request {
            Request::List {} => {
                let (encounters, levels) = (self.game.encounters().collect(), self.game.levels().collect());
                return Ok(Answer::List { protocol: PROTOCOL, content: self.game.fingerprint(), encounters, levels });
            }
            Request::Start(start) => self.current = Some(self.start(start)?),
            Request::Restore { save } => self.current = Some(self.game.restore(&save)?),
            Request::Apply { command } => _ = self.current()?.apply(&command)?,
            Request::Act {} => _ = self.current()?.act()?,
            Request::Advance { ticks: Some(ticks) } => _ = self.current()?.advance(ticks),
            Request::Advance { ticks: None } => _ = self.current()?.advance_to_turn(),
            Request::Commands { to: None } => return Ok(Answer::Commands { commands: self.current()?.commands() }),
            Request::Commands { to: Some(to) } => return Ok(Answer::Commands { commands: self.current()?.menu(to)? }),
            Request::State {} => {
                let current = self.current()?;
                return Ok(Answer::State { moment: Moment::of(current), on_board: current.units() });
            }
            Request::Board {} => return Ok(Answer::Board(self.current()?.board())),
            Request::Ranges { unit, ability } => {
                let current = self.current()?;
                let (reach, threat) = (current.reach(&unit)?, current.threat(&unit, ability.as_deref())?);
                return Ok(Answer::Ranges { reach, threat });
            }
            Request::Path { unit, to } => return Ok(Answer::Path { path: self.current()?.path(&unit, to)? }),
            Request::Odds { command } => return Ok(Answer::Odds(self.current()?.odds(&command)?.into())),
            Request::Save {} => return Ok(Answer::Save { save: self.current()?.save() }),
        }
        let current = self.current()?;
        let events = current.events();
        Ok(Answer::Progress { moment: Moment::of(current), events })
    }

    fn current(&mut self) -> Result<&mut Match, Failure> {
        self.current.as_mut().ok_or_else(|| tiltyard_sim::embed::Error::NotNow("no battle has started").into())
    }

    fn start(&self, Start { encounter, level, seed, run, sides, player, cycles }: Start) -> Result<Match, Failure> {
        let usual = Setup::default();
        let (seed, run, sides) = (seed.unwrap_or(usual.seed), run.unwrap_or(usual.run), sides.unwrap_or(usual.sides));
        let setup = Setup { seed, run, sides, player, cycles };
        match (encounter, level) {
            (Some(id), None) => Ok(self.game.start_encounter(&id, setup)?),
            (None, Some(id)) => Ok(self.game.start_level(&id, setup)?),
            _ => Err(Failure::bad_request("`start` needs either an `encounter` or a `level`")),
        }
    }
}
