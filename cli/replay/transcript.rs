//! A run written out as it is played, as text or as JSON Lines.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anstyle::Style;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use tiltyard_sim::Event;
use tiltyard_sim::content::{GridKind, Side};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{Id, Slot, StatId};
use tiltyard_sim::named::word;
use tiltyard_sim::state::{Outcome, Presence, World};

use super::event::RolledEvent;
use super::{Audience, Roll, Run};
use crate::board::Board;
use crate::output::{Format, Stdout, write_json};
use crate::table::{FAINT, STRONG, counted, printable};

/// When the board is drawn, beside at the start and the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Boards {
    /// After each turn that changes it; in real time, once a round
    #[default]
    Turn,
    /// Once a round
    Round,
    /// Not even at the start and the end
    Never,
}

/// The lines of JSON that are not events.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line<'a> {
    Map { grid: GridKind, rows: Vec<String>, terrain: IndexMap<char, &'a str> },
    Board { units: Vec<&'a RawValue> },
    Result { outcome: Option<Outcome>, rounds: u32, turns: u64, units: IndexMap<&'a str, Fate> },
}

#[derive(PartialEq, Serialize)]
struct Piece {
    unit: String,
    side: Side,
    at: Pos,
    hp: i64,
    max_hp: i64,
    statuses: Vec<String>,
}

impl Piece {
    fn of(world: &World<'_>, slot: Slot) -> Self {
        let (unit, statuses) = (world.unit(slot), world.state.marks.statuses(slot));
        Self {
            unit: world.label(slot),
            side: unit.side,
            at: unit.at,
            hp: world.stat(slot, StatId::HP),
            max_hp: world.max_hp(slot),
            statuses: statuses.map(|status| world.pack.names.statuses[status].to_owned()).collect(),
        }
    }
}

#[derive(Serialize)]
struct Fate {
    died: bool,
    hp_left: i64,
}

pub struct Transcript<'w> {
    out: &'w mut Stdout,
    format: Format,
    boards: Boards,
    /// The board has changed since it was last drawn.
    is_stale: bool,
    /// Where the last thing happened, around which a large map is cropped.
    focus: Pos,
    has_map: bool,
    /// By slot, each unit as it was last written. Few of them change from one board to the next.
    pieces: Vec<Option<(Piece, Box<RawValue>)>>,
    written: io::Result<()>,
}

impl<'w> Transcript<'w> {
    pub fn begin(run: &Run, out: &'w mut Stdout, format: Format, boards: Boards) -> io::Result<Self> {
        let (id, number, seed, player) = (run.id(), run.number, run.seed, run.player_name());
        match format {
            Format::Text => {
                let [id, player] = [id, player].map(printable);
                writeln!(out, "{STRONG}{id}{STRONG:#}: run {number} of seed {seed}, {player}")?;
            }
            Format::Json => {
                let line = [("event", json!("run")), (run.noun(), json!(id))].into_iter();
                let line = line.chain([("run", json!(number)), ("seed", json!(seed)), ("player", json!(player))]);
                write_json(out, &IndexMap::<_, _>::from_iter(line))?;
            }
        }
        Ok(Self {
            out,
            format,
            boards,
            is_stale: false,
            focus: Pos::default(),
            has_map: false,
            pieces: Vec::new(),
            written: Ok(()),
        })
    }

    /// The first error in writing, if there was one.
    pub fn finish(self) -> io::Result<()> {
        self.written.and_then(|()| self.out.flush())
    }

    fn write_event(&mut self, world: &World<'_>, event: Event, rolls: &[Roll]) -> io::Result<()> {
        if matches!(event, Event::RoundBegan { .. }) {
            self.write_board(world)?;
        }
        if self.format == Format::Json && !std::mem::replace(&mut self.has_map, true) {
            self.write_map(world)?;
        }
        if self.format == Format::Json {
            RolledEvent::all_of(world, event, rolls).try_for_each(|rolled| write_json(self.out, &rolled))?;
        } else if !rolls.is_empty() || is_worth_a_sentence(world, event) {
            for rolled in RolledEvent::all_of(world, event, rolls) {
                self.write_sentence(world, &rolled)?;
            }
        }
        match event {
            Event::Appeared { at, .. } | Event::Moved { to: at, .. } => (self.focus, self.is_stale) = (at, true),
            Event::Died { unit } => (self.focus, self.is_stale) = (world.unit(unit).at, true),
            Event::DuelBegan { unit, .. } | Event::DuelEnded { unit, .. } => {
                (self.focus, self.is_stale) = (world.unit(unit).at, true);
                if self.format == Format::Json {
                    self.write_map(world)?;
                }
                if self.boards == Boards::Turn && world.is_clocked() {
                    self.write_board(world)?;
                }
            }
            Event::TurnEnded { .. } if self.boards == Boards::Turn && !world.is_clocked() => self.write_board(world)?,
            _ => {}
        }
        Ok(())
    }

    fn write_sentence(&mut self, world: &World<'_>, rolled: &RolledEvent) -> io::Result<()> {
        let (lead, style) = match rolled.named.event {
            "round_began" | "travel_began" | "wave_began" | "ended" => ("\n", STRONG),
            "ticked" => ("  ", STRONG),
            "turn_began" if !world.is_clocked() => ("  ", STRONG),
            // The rolls were all for initiative.
            "turn_began" if rolled.rolls.is_empty() => return Ok(()),
            "tried" | "initiative" => ("    ", FAINT),
            _ => ("    ", Style::new()),
        };
        writeln!(self.out, "{lead}{style}{rolled}{style:#}")
    }

    fn write_map(&mut self, world: &World<'_>) -> io::Result<()> {
        let (pack, grid) = (world.pack, world.grid);
        let row = |y| (0..grid.width).map(|x| pack.terrain[world.map.terrain_at(Pos::new(x, y))].symbol).collect();
        let terrain = pack.terrain.iter().map(|(id, terrain)| (terrain.symbol, &pack.names.terrain[id])).collect();
        write_json(self.out, &Line::Map { grid: grid.kind, rows: (0..grid.height).map(row).collect(), terrain })
    }

    fn write_board(&mut self, world: &World<'_>) -> io::Result<()> {
        if !std::mem::take(&mut self.is_stale) || self.boards == Boards::Never {
            return Ok(());
        }
        if self.format == Format::Json {
            return self.write_pieces(world);
        }
        let board = Board::new(world, self.focus);
        writeln!(self.out)?;
        board.write(self.out)?;
        if !std::mem::replace(&mut self.has_map, true) {
            board.write_key(self.out)?;
        }
        board.write_units(self.out)?;
        writeln!(self.out)
    }

    fn write_pieces(&mut self, world: &World<'_>) -> io::Result<()> {
        self.pieces.resize_with(world.state.units.len(), || None);
        for slot in world.everyone() {
            let (piece, last) = (Piece::of(world, slot), &mut self.pieces[slot.index()]);
            if last.as_ref().is_none_or(|(last, _)| *last != piece) {
                let json = to_raw_value(&piece)?;
                *last = Some((piece, json));
            }
        }
        let units = world.everyone().flat_map(|slot| &self.pieces[slot.index()]).map(|(_, json)| &**json);
        write_json(self.out, &Line::Board { units: units.collect() })
    }

    fn write_result(&mut self, world: &World<'_>) -> io::Result<()> {
        self.write_board(world)?;
        let (outcome, rounds, turns) = (world.state.outcome, world.state.round, world.state.turns);
        if self.format == Format::Text {
            let (outcome, rounds) =
                (outcome.map_or_else(|| "no outcome".to_owned(), word), counted(rounds.into(), "round"));
            return writeln!(self.out, "{STRONG}{outcome}{STRONG:#} after {rounds} and {}", counted(turns, "turn"));
        }
        let units = world.encounter.placements.iter().map(|(slot, placement)| {
            let died = world.unit(slot).presence == Presence::Dead;
            (placement.id.as_str(), Fate { died, hp_left: if died { 0 } else { world.stat(slot, StatId::HP) } })
        });
        write_json(self.out, &Line::Result { outcome, rounds, turns, units: units.collect() })
    }
}

fn is_worth_a_sentence(world: &World<'_>, event: Event) -> bool {
    match event {
        Event::TurnBegan { .. } => !world.is_clocked(),
        Event::TurnEnded { .. } | Event::Faced { .. } | Event::Scrolled { .. } => false,
        _ => true,
    }
}

impl Audience for Transcript<'_> {
    fn see(&mut self, world: &World<'_>, event: Event, rolls: &[Roll]) {
        if self.written.is_ok() {
            self.written = self.write_event(world, event, rolls);
        }
    }

    fn before_deciding(&mut self, _: &World<'_>, _: Slot) -> ControlFlow<()> {
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn leave(&mut self, world: &World<'_>) {
        if self.written.is_ok() {
            self.written = self.write_result(world);
        }
    }
}
