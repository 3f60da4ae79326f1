//! Limits, and what happens when the system under a command fails.

#[path = "../support/mod.rs"]
mod support;

mod limits;
mod spreadsheets;
#[cfg(target_os = "linux")]
mod system;
