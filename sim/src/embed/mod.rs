//! The engine as a game holds it: owned handles, the pack's own names, and errors in place of panics.
//!
//! A [`Game`] is a loaded pack, and a [`Match`] is one encounter or level being played. The
//! [front page](crate) has an example.

mod audit;
mod command;
mod error;
mod game;
pub mod limits;
mod play;
mod save;
mod view;

pub use command::{Command, Target};
pub use error::{Error, SaveError};
pub use game::{Game, Setup};
pub use play::{Match, Status};
pub use view::{Board, Forecast, Prospect, Unit};

pub use crate::battle::Stop;
pub use crate::content::Side;
pub use crate::grid::Pos;
pub use crate::named::NamedEvent;
pub use crate::state::Outcome;
