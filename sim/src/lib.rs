//! Tiltyard's content model and battle engine.
//!
//! [`load`](load::load) turns the text of a pack into a [`Pack`], and a [`Battle`] plays one of its encounters.
//! Nothing here touches files, threads or the clock: a pack, the dice and the commands decide everything.

mod ai;
pub mod battle;
mod compile;
pub mod content;
pub mod cutscene;
pub mod dice;
pub mod event;
pub mod fault;
pub mod formula;
pub mod grid;
pub mod ids;
pub mod limits;
pub mod lint;
pub mod load;
pub mod odds;
pub mod pack;
mod paths;
pub mod state;
pub mod text;

pub use battle::{Battle, Command, Deed, Next};
pub use dice::SeededDice;
pub use event::{Event, Watcher};
pub use pack::{Pack, Stage};
pub use paths::Paths;
pub use state::Outcome;
