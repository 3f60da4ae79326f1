//! Each behaviour that content can script, on a tiny board, with its exact events.

mod actions;
mod bosses;
mod campaign;
mod events;
mod objectives;
mod statuses;
mod summons;
#[path = "../support/mod.rs"]
mod support;
