//! The state of real time.

use serde::{Deserialize, Serialize};

use super::{UnitId, World, reusable};
use crate::battle::Deed;
use crate::grid::{Bearing, Pos};
use crate::ids::{AbilityId, Id, Slot, StatId, StatusId};

reusable! {
    /// It stands still in a turn-based battle, except in a duel, where it starts from 0.
    pub struct Clock {
        pub now: u64,
        /// By [`Slot`].
        pub pulses: Vec<Pulse>,
        /// In the order in which they were set.
        pub timers: Vec<Timer>,
        /// When the director next has something to do.
        pub cue: Option<u64>,
    }
}

/// What one unit is busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pulse {
    /// When its wind-up lands, or else when it next decides.
    pub due: u64,
    pub facing: Bearing,
    pub wind_up: Option<WindUp>,
    /// Whether it is only waiting, and so can be woken early.
    pub is_idle: bool,
    /// Whether it was there when this round began.
    pub is_in_round: bool,
    /// Counts what has been done in this slot, so that each thing has dice of its own.
    pub beats: u32,
}

/// A deed that has begun, and is yet to land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindUp {
    pub deed: Deed,
    pub target: Option<UnitId>,
    /// From this tick on, formulas can see it.
    pub noticed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Timer {
    pub due: u64,
    pub unit: UnitId,
    pub ends: Timed,
}

/// What a timer ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timed {
    Cooldown(AbilityId),
    Status(StatusId),
}

impl World<'_> {
    /// Whether time is real just now: under the turn order `clock`, or in a duel.
    #[inline]
    pub fn is_clocked(&self) -> bool {
        self.is_clocked
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.state.clock.now
    }

    /// A unit that has never been under the clock has a blank one.
    #[inline]
    pub fn pulse(&self, slot: Slot) -> Pulse {
        self.state.clock.pulses.get(slot.index()).copied().unwrap_or_default()
    }

    /// Only for a unit that has been under the clock.
    #[inline]
    pub(crate) fn pulse_mut(&mut self, slot: Slot) -> &mut Pulse {
        &mut self.state.clock.pulses[slot.index()]
    }

    /// The ticks until a unit can use an ability again.
    pub fn cooldown(&self, slot: Slot, ability: AbilityId) -> u64 {
        let (unit, ends) = (self.id(slot), Timed::Cooldown(ability));
        let timer = self.state.clock.timers.iter().find(|timer| timer.unit == unit && timer.ends == ends);
        timer.map_or(0, |timer| timer.due - self.now())
    }

    /// The unit's wind-up and the ticks until it lands, once it has been noticed.
    pub(crate) fn noticed_wind_up(&self, slot: Slot) -> Option<(WindUp, u64)> {
        let pulse = self.state.clock.pulses.get(slot.index())?;
        pulse.wind_up.filter(|wind_up| wind_up.noticed <= self.now()).map(|wind_up| (wind_up, pulse.due - self.now()))
    }

    /// The ticks until the first noticed blow that is aimed at a unit lands.
    pub(crate) fn threat(&self, slot: Slot) -> Option<u64> {
        let blows = self.camp(self.unit(slot).side.hostile_camp()).filter_map(|enemy| self.noticed_wind_up(enemy));
        blows.filter(|(blow, _)| blow.target == Some(self.id(slot))).map(|(_, ticks)| ticks).min()
    }

    /// The tiles that a unit can step onto, with their costs, in reading order.
    #[inline]
    pub(crate) fn steps(&self, slot: Slot) -> impl Iterator<Item = (Pos, u64)> {
        let (movement, can_move) = (self.role(slot).movement, self.stat(slot, StatId::MOVE) > 0);
        let free = self.grid.neighbours(self.unit(slot).at).filter(move |&to| can_move && self.occupant(to).is_none());
        free.filter_map(move |to| Some((to, self.cost(movement, to)?)))
    }

    /// Just enough movement for any one step, so that the AI weighs steps as it would moves.
    #[inline]
    pub(crate) fn points_for_a_step(&self, slot: Slot) -> u64 {
        self.steps(slot).map(|(_, cost)| cost).max().unwrap_or(0)
    }
}
