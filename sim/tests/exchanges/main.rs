//! Exchanges, named values, turn orders, grids, zones of control and sight, on tiny boards.

mod formulas;
mod grids;
mod odds;
mod strikes;
#[path = "../support/mod.rs"]
mod support;
mod turn_order;
