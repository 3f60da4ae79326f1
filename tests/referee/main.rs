//! The binary against `reference/referee.py`, an independent and plain statement of the core rules.

#[path = "../../sim/tests/core/generator.rs"]
mod generator;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use generator::Generator;
use serde_json::{Value, json};
use support::{Folder, run, shared};

/// The packs whose results are kept as a snapshot, so that they are checked without Python too.
const KEPT: std::ops::Range<u64> = 0..12;

/// The figures that both programs print.
fn core_figures(output: &Value) -> Value {
    let fight = &output["encounters"]["fight"];
    let outcome = ["win", "loss", "timeout", "runaway"].into_iter().find(|&outcome| fight["outcomes"][outcome] == 1);
    let placed = (0..).map_while(|index| fight["units"].get(format!("unit{index}")));
    let units = Vec::from_iter(
        placed.map(|unit| format!("{}/{}", number(&unit["hp_left"]["mean"]), number(&unit["death_rate"]))),
    );
    json!({"outcome": outcome, "rounds": number(&fight["rounds"]["mean"]), "turns": number(&fight["turns"]["mean"]), "units": units})
}

fn number(value: &Value) -> i64 {
    value.as_f64().unwrap() as i64
}

fn ours(folder: &Folder) -> Value {
    core_figures(&folder.run(&["battle", "--runs", "1", "--format", "json"]).json())
}

fn dice_free_pack(seed: u64) -> Folder {
    let mut generator = Generator::new(seed, false);
    let pack = match seed % 100 {
        99 => generator.pack_of(150, 70, 8),
        49 => generator.pack_of(1024, 3, 8),
        _ => generator.pack([4, 8, 14, 24, 40][seed as usize % 5]),
    };
    Folder::with(&[("tiltyard.json", &pack.to_string())])
}

#[test]
fn dice_free_packs_give_the_results_that_the_referee_confirmed() {
    insta::assert_snapshot!(String::from_iter(KEPT.map(|seed| format!("{seed}: {}\n", ours(&dice_free_pack(seed))))));
}

#[test]
#[ignore = "needs ../shared and Python"]
fn dice_free_packs_agree_exactly_with_the_referee() {
    for seed in KEPT.start..300 {
        let folder = dice_free_pack(seed);
        let mut referee = Command::new("python3");
        let theirs = referee
            .arg(shared("reference/referee.py"))
            .arg(folder.path().join("tiltyard.json"))
            .arg("fight")
            .output()
            .unwrap();
        assert!(theirs.status.success(), "pack {seed}: {}", String::from_utf8_lossy(&theirs.stderr));
        assert_eq!(ours(&folder), core_figures(&serde_json::from_slice(&theirs.stdout).unwrap()), "pack {seed}");
    }
}

fn figures(pack: &str, encounter: &str, options: &[&str]) -> Value {
    run(&[&["battle", pack, "--format", "json"], options].concat()).expect(0).json()["encounters"][encounter].take()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64, margin: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() <= margin, "{figure} is not {expected} ± {margin}");
}

#[test]
fn ford_gives_the_native_programs_figures() {
    let ford = figures("fixtures/ford", "ford", &["--runs", "4000"]);
    assert_near(&ford["win_rate"]["value"], 0.820, 0.02);
    assert_near(&ford["rounds"]["mean"], 10.16, 0.15);
    assert_near(&ford["turns"]["mean"], 81.5, 1.0);
}

#[test]
#[ignore = "needs ../shared"]
fn tower_gives_its_known_win_rate() {
    let tower = figures(shared("packs/tower").to_str().unwrap(), "tower", &["--runs", "20000"]);
    // The referee's own figure is 0.086 ± 0.009. The native program, widened for these moves, gives 0.077 ± 0.001.
    assert_near(&tower["win_rate"]["value"], 0.077, 0.006);
}

#[test]
fn a_novice_does_clearly_worse_on_ford() {
    let novice = figures("fixtures/ford", "ford", &["--runs", "400", "--player", "novice"]);
    assert!(novice["win_rate"]["high"].as_f64().unwrap() < 0.75, "{novice}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_expert_wins_the_tower_that_charging_in_loses() {
    let expert = figures(shared("packs/tower").to_str().unwrap(), "tower", &["--runs", "10", "--player", "expert"]);
    assert!(expert["win_rate"]["value"].as_f64().unwrap() >= 0.7, "{expert}");
}
