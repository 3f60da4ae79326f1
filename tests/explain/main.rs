//! The explanations in `cli/explain/` are true, and what is generated from them and from the types is current.
//!
//! `INSTA_UPDATE=always cargo test --test explain` refreshes the snapshots, `schemas/` and `docs/reference/`.

mod examples;
mod generated;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;

/// Each code's Markdown.
fn explanations() -> BTreeMap<String, String> {
    let files = fs::read_dir(support::repository().join("cli/explain")).unwrap().map(|entry| entry.unwrap().path());
    files.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), fs::read_to_string(&path).unwrap())).collect()
}
