//! Cutscenes.

mod content;

pub use content::{Actor, Command, Cutscene, Length, Open};
