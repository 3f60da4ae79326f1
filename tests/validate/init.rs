//! `init` and `completions`.

use std::fs;

use crate::support::{Folder, repository, run};

#[test]
fn every_starter_passes_check_and_fits_the_schema_that_it_names() {
    for starter in fs::read_dir(repository().join("cli/starters")).unwrap() {
        let (name, folder) = (starter.unwrap().file_name().into_string().unwrap(), Folder::with(&[]));
        let written = folder.run(&["init", "my game", "--rules", &name]).expect(0).stdout;
        folder.run(&["check", "my game", "--deny-warnings"]).expect(0);
        let files = written.lines().filter_map(|line| line.strip_prefix("wrote ")).map(|file| folder.path().join(file));
        for file in files
            .filter(|file| file.ends_with("tiltyard.json") || file.starts_with(folder.path().join("my game/content")))
        {
            let read = |path: &std::path::Path| {
                let text = fs::read_to_string(path).unwrap();
                tiltyard_sim::load::json::parse(&text, tiltyard_sim::load::json::Dialect::Comments).0.unwrap()
            };
            let value = read(&file);
            let schema = read(&file.with_file_name(value["$schema"].as_str().expect("a `$schema`")));
            jsonschema::validate(&schema, &value).unwrap();
        }
    }
}

#[test]
fn the_default_starter_is_a_fair_fight() {
    let folder = Folder::with(&[]);
    folder.run(&["init"]).expect(0);
    let report = folder.run(&["battle", "--runs", "200", "--format", "json"]).expect(0).json();
    let win_rate = report["encounters"]["ambush"]["win_rate"]["value"].as_f64().unwrap();
    assert!((0.5..0.95).contains(&win_rate), "{win_rate}");
}

#[test]
fn init_overwrites_nothing() {
    let folder = Folder::with(&[("content/units.json", "mine")]);
    assert!(folder.run(&["init"]).expect(2).stderr.contains("units.json"));
    assert_eq!(folder.read("content/units.json"), "mine");
    assert!(!folder.path().join("tiltyard.json").exists());
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell]).expect(0).stdout.contains("deny-warnings"));
    }
}

#[test]
fn a_game_with_no_pack_gets_settings_that_work_as_they_stand_and_filled_in() {
    let game = Folder::with(&[
        ("lang/en.json", r#"{"a": "Go"}"#),
        ("lang/de.json", r#"{"a": "Los"}"#),
        ("text/spells.txt", "id,cost\nbolt,3\nheal,2\n"),
    ]);
    assert!(game.run(&["check"]).expect(2).stderr.contains("--no-pack"));
    game.run(&["init", "--no-pack"]).expect(0);
    assert_eq!(game.run(&["check", "--deny-warnings"]).expect(0).stdout, "no faults in 1 file, 1 translation\n");
    game.write("tiltyard.json", game.read("tiltyard.json").replace("// { ", "{ "));
    assert!(game.run(&["check"]).expect(1).stdout.ends_with("1 error in 1 file, 1 conversion, 1 translation\n"));
}

#[test]
fn a_newcomers_slips_are_told_what_there_is_to_choose_from() {
    let slips = r#"{
        "units": {"imp": {"movement": "wings", "stats": {"hp": 3, "luck": 1}}},
        "abilities": {"hex": {"target": "enemy", "range": [1, 2], "cost": 4, "effects": []}},
        "maps": {"pit": {"rows": [".~"]}},
        "encounters": {"pit": {"map": "pit", "units": [{"id": "imp", "unit": "imp", "side": "enemy", "at": "0,0"}]}}
    }"#;
    let folder = Folder::with(&[("content/pit.json", slips)]);
    folder.run(&["init"]).expect(0);
    let report = folder.run(&["validate"]).expect(1).stdout;
    for help in
        ["use `foot`, or give", "`def` or `agi`, or declare", r#"`{"mp": 4}`"#, "`#` or `f`, or add", "write `[0, 0]`"]
    {
        assert!(report.contains(help), "{help} in {report}");
    }
}
