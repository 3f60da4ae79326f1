//! `tiltyard convert`, from outside.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod files;
mod large;
mod layouts;
mod limits;
mod manual;
mod round_trip;
mod shapes;

use serde_json::Value;
use support::{Folder, Output};

/// Converts a text, with a layout whose `read` this is, or with none.
fn convert(read: Option<Value>, text: impl AsRef<[u8]>) -> Output {
    match read {
        Some(read) => convert_with(&serde_json::json!({"format": 1, "read": read}), text),
        None => run_on(text, &[], &[]),
    }
}

fn convert_with(layout: &Value, text: impl AsRef<[u8]>) -> Output {
    run_on(text, &[("layout.json", &format!("{layout:#}"))], &["--layout", "layout.json"])
}

fn run_on(text: impl AsRef<[u8]>, files: &[(&str, &str)], options: &[&str]) -> Output {
    let folder = Folder::with(files);
    folder.write("in.txt", text);
    folder.run(&[&["convert", "in.txt"], options].concat())
}

/// The result with no white space, so that a comparison also covers the order of keys and the spelling of numbers.
#[track_caller]
fn compact(output: Output) -> String {
    let output = output.expect(0);
    output.json();
    output.stdout.lines().map(str::trim).collect::<String>().replace("\": ", "\":").replace(", ", ",")
}
