//! `--engine`, with the small outside game in `game.rs`.

mod experiments;
mod failures;
#[cfg(unix)]
mod processes;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use support::{Folder, Output, repository};

const PROJECT: &str = r#"{
  "outside": {
    "values": { "skill": 50 /* percent */, "weather": "rain" },
    "encounters": {
      "bridge": { "expect": [{ "figure": "win_rate", "min": 0.7 }, { "figure": "rounds.p95", "max": 7 }] }
    }
  }
}
"#;

static GAME: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("game").with_extension(std::env::consts::EXE_EXTENSION);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition", "2024", "tests/engine/game.rs", "-o"]).arg(&program).current_dir(repository());
    assert!(rustc.status().unwrap().success());
    program
});

/// The words of `line`, and `--engine` with the game and its `misdeeds`.
fn arguments(line: &str, misdeeds: &str) -> Vec<String> {
    let engine = format!("\"{}\" {misdeeds}", GAME.display());
    line.split(' ').chain(["--engine", &engine]).map(String::from).collect()
}

fn play(folder: &Folder, line: &str, misdeeds: &str) -> Output {
    folder.run(&Vec::from_iter(arguments(line, misdeeds).iter().map(String::as_str)))
}

fn requests(folder: &Folder) -> Vec<Value> {
    folder.read("requests").lines().map(|line| line.parse().unwrap()).collect()
}

fn project() -> Folder {
    Folder::with(&[("tiltyard.json", PROJECT)])
}
