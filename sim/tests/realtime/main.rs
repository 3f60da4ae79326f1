//! The clock and its directors, with their exact events.

mod clock;
mod duels;
mod properties;
mod roles;
mod squads;
#[path = "../support/mod.rs"]
mod support;
mod timeline;
mod waves;
