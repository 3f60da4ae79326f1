//! Why a call was refused.

use std::fmt;

use super::limits::SAVE_BYTES;
use crate::battle::{Refusal, RunFault};
use crate::fault::did_you_mean;

/// Why a call was refused. The match is then as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There is no encounter, unit, ability or the like of this name.
    Unknown {
        what: &'static str,
        name: String,
        help: Option<String>,
    },
    /// The rules forbid the command.
    Illegal {
        unit: String,
        why: Refusal,
    },
    /// The match is waiting for something else, which this says.
    NotNow(&'static str),
    /// There are no odds, because a formula fails for some rolls.
    Fault(Box<RunFault>),
    BadSave(SaveError),
}

/// Why a save cannot be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveError {
    NotASave,
    /// It is longer than [`SAVE_BYTES`].
    TooLarge,
    /// It has this format, which this version does not read.
    OtherFormat(u64),
    OtherContent,
    /// It has been cut short or changed since it was written.
    Damaged,
}

impl Error {
    pub(super) fn unknown<'n>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'n str>) -> Self {
        Self::Unknown { what, name: name.to_owned(), help: did_you_mean(name, known) }
    }

    /// A stable name for the kind of error, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "unknown",
            Self::Illegal { .. } => "illegal",
            Self::NotNow(_) => "not-now",
            Self::Fault(_) => "run-fault",
            Self::BadSave(_) => "bad-save",
        }
    }
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        Self::BadSave(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { what, name, help } => {
                write!(f, "there is no {what} called `{name}`")?;
                help.iter().try_for_each(|help| write!(f, "; {help}"))
            }
            Self::Illegal { unit, why } => write!(f, "`{unit}` cannot do that: {why}"),
            Self::NotNow(why) => f.write_str(why),
            Self::Fault(fault) => fault.fmt(f),
            Self::BadSave(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => f.write_str("this is not a save"),
            Self::TooLarge => write!(f, "the save is larger than the limit of {} MiB", SAVE_BYTES >> 20),
            Self::OtherFormat(format) => write!(f, "the save has format {format}, which this version does not read"),
            Self::OtherContent => f.write_str("the save was made with other content"),
            Self::Damaged => f.write_str("the save is damaged, or has been edited"),
        }
    }
}

impl std::error::Error for Error {}
impl std::error::Error for SaveError {}
