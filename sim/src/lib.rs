//! Tiltyard's content model and battle engine.

pub mod content;
pub mod cutscene;
pub mod fault;
pub mod load;
pub mod text;
