//! Real time: whole ticks, and a jump from each thing that happens to the next.
//!
//! A turn here is one decision: a step, a deed or a wait. It keeps the unit busy until it is next due.

mod acting;
mod choosing;
mod rounds;

pub(super) use choosing::allows;

use super::{Battle, Next, RunFault};
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::{Event, Watcher};
use crate::grid::{Bearing, Pos};
use crate::ids::{Id, Slot, StatusId};
use crate::limits::TICKS;
use crate::state::{Mark, Presence, Pulse, Timed, Timer, World};

/// Within one tick, things happen in this order. Units go in unit order, which is why each has its birth number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Happening {
    Timer(usize),
    Round,
    Cue,
    Landing(u32, Slot),
    Turn(u32, Slot),
}

#[inline]
fn next_happening(world: &World<'_>) -> (u64, Happening) {
    let (state, clock) = (&world.state, &world.state.clock);
    // The map's round stands still in a duel.
    let round = if state.bout.is_some() { u64::MAX } else { u64::from(state.round) * world.pack.rules.pace.round };
    let mut next = match clock.cue {
        Some(cue) if cue < round => (cue, Happening::Cue),
        _ => (round, Happening::Round),
    };
    for (index, timer) in clock.timers.iter().enumerate() {
        if timer.due <= next.0 {
            next = next.min((timer.due, Happening::Timer(index)));
        }
    }
    for &slot in state.rosters.iter().flatten() {
        let pulse = &clock.pulses[slot.index()];
        if pulse.due <= next.0 {
            let happening = if pulse.wind_up.is_some() { Happening::Landing } else { Happening::Turn };
            next = next.min((pulse.due, happening(world.unit(slot).birth, slot)));
        }
    }
    next
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// As [`advance`](Self::advance), but while time is real it does nothing that is due after `tick`, and then gives
    /// `None`. A game calls this on each frame.
    pub fn advance_to(&mut self, tick: u64) -> Result<Option<Next>, Box<RunFault>> {
        loop {
            let (world, state) = (&self.world, &self.world.state);
            if !world.is_clocked() || state.active.is_some() || state.outcome.is_some() || world.failure.get().is_some()
            {
                return self.advance().map(Some);
            }
            if next_happening(world).0 > tick {
                return Ok(None);
            }
            self.run_clock();
        }
    }

    /// When the next thing happens.
    pub(crate) fn next_tick(&self) -> u64 {
        next_happening(&self.world).0
    }

    /// Jumps to the next thing that happens, and does it.
    #[inline(never)]
    pub(super) fn run_clock(&mut self) {
        let (tick, happening) = next_happening(&self.world);
        if tick > self.world.now() {
            self.world.state.clock.now = tick;
            self.tell(Event::Ticked { tick });
        }
        self.begin_budget();
        match happening {
            Happening::Turn(_, slot) => return self.begin_moment(slot),
            Happening::Landing(_, slot) => self.finish_wind_up(slot),
            Happening::Timer(index) => self.expire(index),
            Happening::Round => return self.turn_round(),
            Happening::Cue => {
                self.world.state.clock.cue = None;
                self.take_cue();
            }
        }
        self.direct();
    }

    /// Starts the pulse of a unit that has just come onto the board.
    pub(super) fn join_clock(&mut self, slot: Slot) {
        let (id, world) = (self.world.id(slot), &mut self.world);
        // The long timers of those who had this slot before would pile up over an endless level.
        world.state.clock.timers.retain(|timer| timer.unit.slot != slot || timer.unit == id);
        let placed = world.placement(slot).map(|placement| placement.facing);
        let facing = placed.or(world.maker(slot).map(|maker| world.pulse(maker).facing)).unwrap_or_default();
        // A newcomer waits for the next tick, so that no chain of them can stop time.
        let due = world.now() + u64::from(world.state.round > 0);
        self.start_pulse(slot, due, facing);
        if self.world.encounter.squad.is_some() {
            self.enlist(slot);
        }
    }

    pub(super) fn start_pulse(&mut self, slot: Slot, due: u64, facing: Bearing) {
        let state = &mut self.world.state;
        state.clock.pulses.resize(state.units.len(), Pulse::default());
        let pulse = self.world.pulse_mut(slot);
        *pulse = Pulse { due, facing, beats: pulse.beats, ..Pulse::default() };
    }

    pub(super) fn face(&mut self, unit: Slot, facing: Bearing) {
        if std::mem::replace(&mut self.world.pulse_mut(unit).facing, facing) != facing {
            self.tell(Event::Faced { unit, facing });
        }
    }

    #[inline]
    pub(super) fn face_toward(&mut self, unit: Slot, tile: Pos) {
        if let Some(bearing) = self.world.grid.bearing(self.world.unit(unit).at, tile) {
            self.face(unit, bearing);
        }
    }

    #[inline]
    pub(super) fn roll_on_the_clock(&mut self, purpose: Purpose, slot: Slot) {
        // The top bit keeps these apart from the occasions that count a unit's rounds.
        let count = self.world.pulse(slot).beats | 1 << 31;
        self.dice.begin(Occasion { purpose, unit: self.world.unit(slot).birth, count });
    }

    /// Sets the end of a status that lasts for `ticks`. Where time is not real, that is its next tick.
    pub(super) fn time_status(&mut self, slot: Slot, status: StatusId, ticks: i64, extends: bool) {
        let (unit, ends, now) = (self.world.id(slot), Timed::Status(status), self.world.now());
        if !self.world.is_clocked() {
            let left = self.world.state.marks.get(slot, Mark::TicksLeft(status));
            return self.world.state.marks.set(slot, Mark::TicksLeft(status), left.max(1));
        }
        let timers = &mut self.world.state.clock.timers;
        let old =
            timers.iter().position(|timer| timer.unit == unit && timer.ends == ends).map(|old| timers.remove(old));
        let start = old.filter(|_| extends).map_or(now, |old| old.due);
        timers.push(Timer { due: start.saturating_add(ticks.clamp(1, TICKS) as u64), unit, ends });
    }

    pub(super) fn expire(&mut self, index: usize) {
        let Timer { unit, ends, .. } = self.world.state.clock.timers.remove(index);
        if let Timed::Status(status) = ends
            && self.world.id(unit.slot) == unit
            && self.world.unit(unit.slot).presence != Presence::Dead
        {
            self.end_status(unit.slot, status);
        }
    }
}
