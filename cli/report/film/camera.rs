//! Watches a run and cuts it into frames. Of a run that is too long, it keeps the beginning and the end.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use tiltyard_sim::battle::{Aim, Refusal};
use tiltyard_sim::ids::{ActionId, Slot, StatId};
use tiltyard_sim::load::Document;
use tiltyard_sim::named::{NamedEvent, describe, word};
use tiltyard_sim::state::{Activity, Presence, State, UnitId, World};
use tiltyard_sim::{Battle, Deed, Event, Paths, SeededDice};

use super::{Actor, Film, Flash, Frame, Line, Look, Piece, Step, Turn};
use crate::board::Ranges;
use crate::replay::{Audience, Roll, Run};
use crate::report::clipped;
use crate::report::limits::FRAME_ITEMS;

/// What a unit adds to a film when it first appears, with room to spare for the rest of the film.
const BYTES_FOR_A_UNIT: usize = 400;

pub struct Camera<'p> {
    film: Film,
    document: Option<&'p Document>,
    /// The battle as it was before the turn, of which ranges and paths are asked.
    double: Battle<'p>,
    bytes: usize,
    mode: Mode,
    frame: Frame,
    /// When the frame began.
    tick: u64,
    /// The lines that the frame had no room for.
    unlogged: usize,
    /// What the viewer will have on its board, by birth number.
    shown: BTreeMap<u32, (Slot, Piece)>,
    /// The birth number of the unit that is deciding, and its steps so far.
    decider: u32,
    steps: Vec<u32>,
    /// Each unit's last decision, by birth number.
    decisions: FxHashMap<u32, u32>,
}

enum Mode {
    Beginning,
    /// Out of room. It keeps two states `stride` turns apart, so as to go back for the end.
    Waiting {
        since: u64,
        stride: u64,
        older: Box<State>,
        newer: Box<State>,
    },
    End,
}

impl<'p> Camera<'p> {
    pub fn shoot(run: &Run<'p>, paths: &mut Paths, document: Option<&'p Document>, bytes: usize) -> Film {
        let mut camera = Self {
            film: Film { run: run.number.to_string(), ..Film::default() },
            document,
            double: Battle::unstarted(run.pack, run.stage, SeededDice::from(0), (), Paths::default()),
            bytes,
            mode: Mode::Beginning,
            frame: Frame::default(),
            tick: 0,
            unlogged: 0,
            shown: BTreeMap::new(),
            decider: 0,
            steps: Vec::new(),
            decisions: FxHashMap::default(),
        };
        camera.film.fault = run.play(paths, None, &mut camera).err();
        if let Mode::Waiting { since, older, .. } = std::mem::replace(&mut camera.mode, Mode::End) {
            if older.turns > since {
                camera.frame = Frame { skipped: older.turns - since, ..Frame::default() };
                camera.tick = older.clock.now;
                camera.decisions.clear();
            }
            // It fails or not just as before.
            _ = run.play(paths, Some(&older), &mut camera);
        }
        camera.film
    }

    /// Ends the frame with the board as it now is.
    fn cut(&mut self, world: &World<'_>) {
        let most = self.bytes / BYTES_FOR_A_UNIT;
        self.shown.retain(|&birth, &mut (slot, piece)| {
            let (id, is_itself) = (UnitId { slot, birth }, world.unit(slot).birth == birth);
            if !world.is_present(id) {
                self.frame.gone.push((piece.0, !is_itself || world.unit(slot).presence == Presence::Dead));
            }
            world.is_present(id)
        });
        world.everyone().take(most).for_each(|slot| self.focus_on(world, slot));
        self.film.crowded |= world.everyone().nth(most).is_some();
        self.stamp(world);
        self.close_frame();
        self.tick = world.now();
        self.stamp(world);
    }

    /// Notes when and where the frame is.
    fn stamp(&mut self, world: &World<'_>) {
        let state = &world.state;
        let heading = if world.encounter.level.is_some() {
            let activity = match state.march.activity {
                Activity::Travel => "travelling".to_owned(),
                Activity::Break => "a break".to_owned(),
                Activity::Fight => format!("subwave {}", state.march.subwave),
            };
            format!("Cycle {} · wave {} · {activity}", state.march.cycle, state.march.wave)
        } else if state.turns == 0 {
            "The start".to_owned()
        } else if world.encounter.squad.is_some() {
            format!("Round {} · {}", state.round, word(state.hunt.alert))
        } else {
            format!("Round {}{}", state.round, if state.bout.is_some() { " · duel" } else { "" })
        };
        self.frame.heading = self.film.headings.keep(heading);
        self.frame.tick = world.is_clocked().then_some(self.tick);
        (self.frame.duel, self.frame.scroll) = (state.bout.is_some(), state.march.scroll);
    }

    fn close_frame(&mut self) {
        if self.unlogged > 0 {
            let more = format!("and {} more events", std::mem::take(&mut self.unlogged));
            self.frame.log.push(self.film.lines.keep(Line("more", more, String::new())));
        }
        let frame = std::mem::take(&mut self.frame);
        let is_idle = frame.pieces.is_empty() && frame.gone.is_empty() && frame.log.is_empty() && frame.turn.is_none();
        let is_still =
            |last: &Frame| (last.scroll, last.heading) == (frame.scroll, frame.heading) && frame.skipped == 0;
        if !(is_idle && self.film.frames.last().is_some_and(is_still)) {
            self.film.push(frame);
        }
    }

    fn actor(&mut self, world: &World<'_>, slot: Slot) -> u32 {
        let known = self.shown.get(&world.unit(slot).birth).map(|(_, piece)| piece.0);
        known.unwrap_or_else(|| {
            let (name, side) = (world.role(slot).name.as_deref().map(clipped), world.unit(slot).side);
            self.film.cast.keep(Actor { label: world.label(slot), name, side, placed: world.placement(slot).is_some() })
        })
    }

    /// Brings one unit up to date.
    fn focus_on(&mut self, world: &World<'_>, slot: Slot) {
        let (pack, unit, pulse) = (world.pack, world.unit(slot), world.pulse(slot));
        let winding = pulse.wind_up.and_then(|wind_up| match wind_up.deed {
            Deed::Use(ability, _) => Some(pack.names.abilities[ability].to_owned()),
            Deed::Item(item, _) => Some(pack.names.items[item].to_owned()),
            Deed::Wait | Deed::Perform(_) => None,
        });
        let statuses = world.state.marks.statuses(slot).map(|status| pack.names.statuses[status].to_owned()).collect();
        let duty = world.bot(slot).map(|bot| bot.duty);
        let look = self.film.looks.keep(Look { max_hp: world.max_hp(slot), statuses, duty, winding });
        let sight = duty.and(pack.rules.sight).map(|_| self.film.areas.keep(world.spotted_tiles(slot).collect()));
        let (hp, decision) = (world.stat(slot, StatId::HP), self.decisions.get(&unit.birth).copied());
        let piece = Piece(self.actor(world, slot), unit.at, hp, pulse.facing.degrees(), look, decision, sight);
        if self.shown.insert(unit.birth, (slot, piece)) != Some((slot, piece)) {
            self.frame.pieces.push(piece);
        }
    }

    fn note_step(&mut self, world: &World<'_>, id: ActionId, refusal: Option<Refusal>, rolls: &[Roll]) {
        let action = &world.pack.actions[id];
        let key = match refusal {
            Some(Refusal::WhenIsFalse) => Some("when"),
            Some(Refusal::NonePassed) => Some("where"),
            _ => None,
        };
        let formula = key.and_then(|key| self.document?.get(&action.path.key(key))?.as_str()).map(clipped);
        let (deed, reason) = (describe(world.pack, &action.verb), refusal.map(|refusal| refusal.to_string()));
        let step = Step { deed, path: action.path.to_string(), reason, formula, rolls: clipped(&Roll::spell(rolls)) };
        // The last steps hold the one that was chosen.
        self.steps.drain(..(self.steps.len() + 1).saturating_sub(FRAME_ITEMS));
        self.steps.push(self.film.steps.keep(step));
    }

    /// Files the steps so far as a whole decision.
    fn settle_decision(&mut self) {
        if !self.steps.is_empty() {
            self.decisions.insert(self.decider, self.film.decisions.keep(std::mem::take(&mut self.steps)));
        }
    }

    fn log(&mut self, world: &World<'_>, event: Event, rolls: &[Roll]) {
        let is_plain_to_see = match event {
            Event::RoundBegan { .. } | Event::TurnBegan { .. } | Event::TurnEnded { .. } | Event::Ticked { .. } => true,
            Event::Faced { .. } | Event::Scrolled { .. } => true,
            Event::Moved { forced, .. } => world.is_clocked() && !forced,
            Event::Appeared { .. } => world.state.round == 0,
            _ => false,
        };
        if is_plain_to_see {
            return;
        }
        if self.frame.log.len() < FRAME_ITEMS || matches!(event, Event::Ended { .. }) {
            let named = NamedEvent::of(world, event);
            let line = Line(named.event, clipped(&named.text), clipped(&Roll::spell(rolls)));
            self.frame.log.push(self.film.lines.keep(line));
        } else {
            self.unlogged += 1;
        }
    }
}

impl Audience for Camera<'_> {
    fn see(&mut self, world: &World<'_>, event: Event, rolls: &[Roll]) {
        if matches!(self.mode, Mode::Waiting { .. }) {
            return;
        }
        if let Event::Tried { action, refusal, .. } = event {
            return self.note_step(world, action, refusal, rolls);
        }
        self.settle_decision();
        // By now the world is on the other map, so the frame keeps what it has.
        if matches!(event, Event::DuelBegan { .. } | Event::DuelEnded { .. }) {
            self.close_frame();
            self.tick = 0;
        }
        self.log(world, event, rolls);
        if self.frame.flashes.len() < FRAME_ITEMS {
            self.frame.flashes.extend(flash(world, event));
        }
        match event {
            Event::RoundBegan { round: 1 } | Event::Ticked { .. } | Event::DuelBegan { .. } => self.cut(world),
            Event::TurnEnded { .. } if !world.is_clocked() => self.cut(world),
            Event::Moved { unit, to, forced, .. } => {
                let is_actor = world.state.active.is_some_and(|active| active.slot == unit);
                if let Some(turn) = self.frame.turn.as_mut().filter(|_| is_actor && !forced) {
                    turn.path = self.double.path(unit, to).unwrap_or_default();
                    turn.path.truncate(FRAME_ITEMS * 4);
                }
            }
            _ => {}
        }
        if let (Event::Moved { unit, .. } | Event::Damaged { unit, .. }, Some(_)) = (event, &world.encounter.duel) {
            self.focus_on(world, unit);
        }
    }

    fn before_deciding(&mut self, world: &World<'_>, unit: Slot) -> ControlFlow<()> {
        let state = &world.state;
        self.decider = world.unit(unit).birth;
        match &mut self.mode {
            Mode::Beginning if self.film.bytes() > self.bytes / 2 => {
                let (older, newer) = (Box::new(state.clone()), Box::new(state.clone()));
                self.mode = Mode::Waiting { since: state.turns, stride: state.turns.div_ceil(4), older, newer };
            }
            Mode::Waiting { stride, older, newer, .. } => {
                if state.turns >= newer.turns + *stride {
                    std::mem::swap(older, newer);
                    State::clone_from(newer, state);
                }
            }
            Mode::End if self.film.bytes() > self.bytes => return ControlFlow::Break(()),
            _ if world.is_clocked() => {}
            _ => {
                self.double.restore(state);
                let Ranges { tiles, threat } = Ranges::of(&mut self.double, unit, world.role(unit).attack);
                let [reach, threat] = [tiles.iter().map(|stop| stop.at).collect(), threat.into_iter().collect()]
                    .map(|area| self.film.areas.keep(area));
                self.frame.turn = Some(Turn { actor: self.actor(world, unit), reach, threat, path: Vec::new() });
                self.stamp(world);
            }
        }
        ControlFlow::Continue(())
    }

    fn leave(&mut self, world: &World<'_>) {
        if !matches!(self.mode, Mode::End) {
            (self.film.outcome, self.film.rounds, self.film.turns) =
                (world.state.outcome, world.state.round, world.state.turns);
        }
        if !matches!(self.mode, Mode::Waiting { .. }) {
            self.cut(world);
        }
    }
}

/// What an event draws on the board.
fn flash(world: &World<'_>, event: Event) -> Option<Flash> {
    let at = |slot| world.unit(slot).at;
    let (kind, unit, words) = match event {
        Event::Used { unit, ability, aim, .. } => {
            let to = match aim {
                Aim::Unit(target) => at(target),
                Aim::Tile(tile) => tile,
            };
            return Some(Flash("use", at(unit), to, world.pack.names.abilities[ability].to_owned()));
        }
        Event::Damaged { unit, amount, .. } => ("damage", unit, format!("−{amount}")),
        Event::Healed { unit, amount, .. } => ("heal", unit, format!("+{amount}")),
        Event::Missed { target: unit, .. } | Event::Whiffed { unit, .. } => ("miss", unit, "miss".to_owned()),
        Event::Spotted { unit, .. } => ("alarm", unit, "!".to_owned()),
        Event::Died { unit } => ("death", unit, String::new()),
        _ => return None,
    };
    Some(Flash(kind, at(unit), at(unit), words))
}
