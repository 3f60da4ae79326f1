//! `validate`, `check` and `init` on packs.

mod baseline;
mod check;
mod consumers;
mod faults;
mod files;
mod formats;
mod init;
mod mutation;
mod orphans;
mod policy;
mod set;
mod shapes;
#[path = "../support/mod.rs"]
mod support;
mod warnings;

use serde_json::Value;
use support::{Folder, Output};

const FORD: &str = include_str!("../../fixtures/ford/tiltyard.json");

/// The ford pack with each first text replaced by the second.
fn ford_text(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(FORD.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "ford has no {old}");
        text.replacen(old, new, 1)
    })
}

fn ford(edits: &[(&str, &str)]) -> Folder {
    Folder::with(&[("tiltyard.json", &ford_text(edits))])
}

fn diagnostics(output: &Output) -> Vec<Value> {
    output.json()["diagnostics"].as_array().unwrap().clone()
}

/// The codes that `validate` raises, in order.
fn codes(folder: &Folder) -> Vec<String> {
    let found = diagnostics(&folder.run(&["validate", "--format", "json"]));
    found.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap().to_owned()).collect()
}

/// An edit that gives ford a warning, `dead-action`, in the AI list `fighter`.
const DEAD_ACTION: (&str, &str) = (r#"{ "do": "approach" },"#, r#"{ "do": "approach" }, { "do": "end_turn" },"#);
