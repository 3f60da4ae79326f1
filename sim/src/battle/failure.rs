//! A formula that fails in mid-battle.

use std::fmt;

use crate::fault::{ContentPath, Fault};
use crate::ids::{RoleId, SiteId};
use crate::state::{UnitId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    DivisionByZero,
    Overflow,
    BackwardRange { low: i64, high: i64 },
}

/// A mishap as the engine notes it, without allocating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub mishap: Mishap,
    pub unit: UnitId,
    pub role: RoleId,
    pub site: Option<SiteId>,
}

/// Ends a battle without an outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFault {
    pub mishap: Mishap,
    pub formula: ContentPath,
    /// The formula's `self`.
    pub unit: String,
    pub round: u32,
}

impl Failure {
    #[cold]
    pub fn describe(self, world: &World<'_>) -> Box<RunFault> {
        Box::new(RunFault {
            mishap: self.mishap,
            formula: self.site.map(|site| world.pack.sites[site].clone()).unwrap_or_default(),
            unit: world.label_of(self.unit, self.role),
            round: world.state.round,
        })
    }
}

impl RunFault {
    /// As a fault in the content. `occasion` says which battle it was, such as "run 3 of `ford`".
    pub fn to_fault(&self, occasion: &str) -> Fault {
        Fault::error("run-fault", &self.formula, format!("{self} of {occasion}"))
    }
}

impl fmt::Display for Mishap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DivisionByZero => f.write_str("divides by zero"),
            Self::Overflow => f.write_str("gives a number too large to hold"),
            Self::BackwardRange { low, high } => write!(f, "gives `rand` the backward range {low} to {high}"),
        }
    }
}

impl fmt::Display for RunFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the formula `{}` {} for `{}` in round {}", self.formula, self.mishap, self.unit, self.round)
    }
}

impl std::error::Error for RunFault {}
