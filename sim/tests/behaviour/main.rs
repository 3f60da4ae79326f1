//! Each behaviour that content can script, on a tiny board, with its exact events.

mod campaign;
mod summons;
#[path = "../support/mod.rs"]
mod support;
