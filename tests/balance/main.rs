//! Comparing, tuning, expectations and shards.

mod comparing;
mod coverage;
mod expectations;
#[path = "../battle/packs.rs"]
mod packs;
mod shards;
#[path = "../support/mod.rs"]
mod support;
mod tuning;
