//! Cutscenes: written as [`Cutscene`], compiled to a [`Scene`], and played frame by frame by a [`Player`].
//!
//! There is one scheduler. A [`Timeline`] and the checks of a scene's timing are the same player, run to the end.

mod compile;
mod content;
mod limits;
mod player;
mod route;
mod scene;
mod timeline;

pub(crate) use compile::compile;
pub use content::{Actor, Command, Cutscene, Length, Open};
pub use player::{Cue, Player, Stride};
pub use scene::{Act, Figure, Line, Scene, Step, Until};
pub use timeline::{Span, Timeline};
