//! What formulas can read of the clock and the directors.

use crate::grid::Pos;
use crate::ids::{AbilityId, Slot};
use crate::state::{Alert, Duty, World};

/// Something about the whole battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Tick,
    Cycle,
    Wave,
    Duel,
    Alert(Alert),
}

/// Something about one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Facing,
    WindUp,
    Threat,
    Cooldown(AbilityId),
    Duty(Duty),
}

/// How a unit is placed toward a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Spots,
    Faces,
}

impl Reading {
    pub(super) fn of(self, world: &World<'_>) -> f64 {
        let state = &world.state;
        match self {
            Self::Tick => world.now() as f64,
            Self::Cycle => state.march.cycle.max(1).into(),
            Self::Wave => state.march.wave.into(),
            Self::Duel => state.bout.is_some().into(),
            Self::Alert(alert) => (state.hunt.alert == alert).into(),
        }
    }
}

impl Sign {
    pub(super) fn of(self, world: &World<'_>, slot: Slot) -> f64 {
        match self {
            Self::Facing => world.pulse(slot).facing.degrees() as f64,
            Self::WindUp => world.noticed_wind_up(slot).map_or(0.0, |(_, ticks)| ticks as f64),
            Self::Threat => world.threat(slot).unwrap_or(0) as f64,
            Self::Cooldown(ability) => world.cooldown(slot, ability) as f64,
            Self::Duty(duty) => world.bot(slot).is_some_and(|bot| bot.duty == duty).into(),
        }
    }
}

impl Look {
    pub(super) fn of(self, world: &World<'_>, slot: Slot, tile: Pos) -> f64 {
        match self {
            Self::Spots => world.spots(slot, tile).into(),
            Self::Faces => world.faces(slot, tile),
        }
    }
}
