//! Compiled rules of real time.

use crate::formula::Formula;
use crate::ids::StatId;

/// How fast things go under the clock, and in duels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// Whether the turn order is `clock`.
    pub is_clock: bool,
    /// The ticks in a round.
    pub round: u64,
    /// The ticks that a wait takes.
    pub idle: u64,
}

/// The stats that say how far a unit sees, and how many degrees wide.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub range: StatId,
    pub cone: StatId,
}

/// The ticks that an ability takes.
#[derive(Debug, Default)]
pub struct Timing {
    pub wind_up: Option<Formula>,
    pub recovery: Option<Formula>,
    pub cooldown: Option<Formula>,
}
