//! `convert` on Tiled and LDtk maps.

mod content;
mod corpus;
mod ldtk;
#[path = "../support/mod.rs"]
mod support;
mod tiled;

use serde_json::Value;
use support::Folder;

/// A Tiled map of 16-pixel cells.
fn tmx(width: usize, height: usize, attributes: &str, body: &str) -> String {
    format!(r#"<map width="{width}" height="{height}" tilewidth="16" tileheight="16" {attributes}>{body}</map>"#)
}

fn layer(name: &str, width: usize, height: usize, csv: &str) -> String {
    format!(r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{csv}</data></layer>"#)
}

/// Converts the first file, with `terrain.json` for a mapping if it is among them.
fn attempt(files: &[(&str, &str)]) -> support::Output {
    let has_mapping = files.iter().any(|(name, _)| *name == "terrain.json");
    let mapping: &[_] = if has_mapping { &["--terrain", "terrain.json"] } else { &[] };
    Folder::with(files).run(&[&["convert", files[0].0], mapping].concat())
}

#[track_caller]
fn convert(files: &[(&str, &str)]) -> Value {
    attempt(files).expect(0).json()
}

/// The message and the place of each fault.
#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    let transcript = attempt(files).expect(1).transcript();
    let is_gist = |line: &&str| ["error[", "-->", "= help"].iter().any(|start| line.starts_with(start));
    transcript.lines().map(str::trim).filter(is_gist).map(|line| format!("{line}\n")).collect()
}
