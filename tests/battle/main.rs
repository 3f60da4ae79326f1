//! `tiltyard battle`.

mod ai;
mod faults;
mod figures;
mod packs;
#[path = "../support/mod.rs"]
mod support;
