//! Tiltyard's content model and battle engine.

pub mod fault;
pub mod load;
