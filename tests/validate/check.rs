//! What `check` runs beyond validation.

use crate::support::{Folder, run};

#[test]
fn only_what_is_asked_for_is_played() {
    let played = |pack: &str, options: &[&str]| {
        let report = run(&[&["check", pack, "--runs", "5", "--format", "json"], options].concat()).json();
        let mut ids =
            Vec::from_iter(report["expectations"].as_array().into_iter().flatten().map(|it| it["id"].clone()));
        ids.dedup();
        ids
    };
    assert_eq!(played("fixtures/trench", &["--encounter", "roles,roles_tuned"]), ["roles_tuned"]);
    assert_eq!(played("fixtures/trench", &["--encounter", "perimeter"]), [""; 0]);
    let refusal = run(&["check", "fixtures/ford", "--encounter", "frod"]).expect(2).stderr;
    assert!(refusal.contains("did you mean `ford`?"), "{refusal}");
    run(&["check", "fixtures/ford", "--level", "ford"]).expect(2);
}

#[test]
fn listed_conversions_are_checked() {
    let game = Folder::with(&[
        ("tiltyard.json", r#"{"convert": [{"from": "units.csv", "out": "data/units.json"}]}"#),
        ("units.csv", "id,hp\nrat,3\nbat,2\n"),
    ]);
    let is_stale = || game.run(&["check"]).expect(1).stdout.contains("error[stale-output]");
    assert!(is_stale());
    game.run(&["convert", "units.csv", "--out", "data/units.json"]).expect(0);
    game.run(&["check"]).expect(0);
    game.write("units.csv", "id,hp\nrat,4\nbat,2\n");
    assert!(is_stale());
    game.run(&["validate"]).expect(0);
}

#[test]
fn conversions_stay_inside_the_project() {
    let folder = Folder::with(&[
        ("game/tiltyard.json", r#"{"convert": [{"from": "../units.csv", "out": "units.json"}]}"#),
        ("units.csv", "id,hp\nrat,3\nbat,2\n"),
    ]);
    folder.run(&["convert", "units.csv", "--out", "game/units.json"]).expect(0);
    assert!(folder.run(&["check", "game"]).expect(1).stdout.contains("error[outside-pack]"));
    folder.run(&["check", "game", "--follow-links"]).expect(0);
}

#[test]
fn a_conversion_that_cannot_run_is_named() {
    let game = Folder::with(&[("tiltyard.json", r#"{"convert": [{"from": "gone.csv", "out": "units.json"}]}"#)]);
    let refusal = game.run(&["check"]).expect(2).stderr;
    assert!(refusal.contains("tiltyard.json: cannot check `convert") && refusal.contains("gone.csv"), "{refusal}");
}
