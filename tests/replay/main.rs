//! `tiltyard replay`.

#[path = "../support/mod.rs"]
mod support;

mod equality;
mod output;

use serde_json::Value;

/// Each line of a replay's JSON.
fn lines(output: &support::Output) -> Vec<Value> {
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
