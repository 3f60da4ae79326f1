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
fn convert_with_no_path_runs_the_listed_conversions() {
    let listed = r#"{"convert": [{"from": "a.csv", "out": "a.json"}, {"from": "b.csv", "out": "b.json"}]}"#;
    let game = Folder::with(&[("a.csv", "id,hp\nrat,3\n"), ("b.csv", "id,hp\nbat,2\n")]);
    assert!(game.run(&["convert"]).expect(2).stderr.contains("name a file"));
    game.write("tiltyard.json", listed.replace("out", "to"));
    assert!(game.run(&["convert"]).expect(1).stderr.contains("unknown-key"));
    game.write("tiltyard.json", listed);
    game.run(&["convert", "--check"]).expect(1);
    assert_eq!(game.run(&["convert"]).expect(0).stderr, "2 written, 0 up to date\n");
    game.write("b.csv", "id,hp\nbat,7\n");
    for refused in [&["convert"][..], &["convert", "--force", "--out", "c"], &["convert", "b.csv", "--check"]] {
        game.run(refused).expect(2);
        assert!(!game.read("b.json").contains('7'));
    }
    assert_eq!(game.run(&["convert", "--force"]).expect(0).stderr, "1 written, 1 up to date\n");
    game.run(&["check"]).expect(0);
}

#[test]
fn a_listed_conversion_writes_nothing_outside_the_project() {
    let listed = r#"{"convert": [{"from": "a.csv", "out": "../mine.json"}]}"#;
    let folder = Folder::with(&[("game/tiltyard.json", listed), ("game/a.csv", "id,hp\nrat,3\n"), ("mine.json", "1")]);
    let convert = |args: &[&str]| crate::support::run_in(&folder.path().join("game"), args);
    assert!(convert(&["convert", "--force"]).expect(1).stderr.contains("outside-pack"));
    assert_eq!(folder.read("mine.json"), "1");
    convert(&["convert", "--force", "--follow-links"]).expect(0);
    assert!(folder.read("mine.json").contains("rat"));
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
fn what_a_map_or_a_schema_names_stays_inside_the_project() {
    let map = |inner: &str| format!(r#"<map width="1" height="1" tilewidth="1" tileheight="1">{inner}</map>"#);
    for (name, text) in [
        ("m.tmx", map(r#"<tileset firstgid="1" source="../outside"/>"#)),
        ("m.tmx", map(r#"<objectgroup><object template="../outside"/></objectgroup>"#)),
        ("m.ldtk", r#"{"defs": {}, "levels": [{"externalRelPath": "../outside"}]}"#.to_owned()),
        ("schema.json", r#"{"$ref": "../outside"}"#.to_owned()),
    ] {
        let from = if name == "schema.json" { "m.tmx" } else { name };
        let manifest = format!(r#"{{"convert": [{{"from": "{from}", "out": "m.json", "schema": "schema.json"}}]}}"#);
        let folder = Folder::with(&[
            ("game/tiltyard.json", &manifest),
            ("game/m.tmx", &map("")),
            ("game/schema.json", "{}"),
            ("outside", r#"{"const": "private"}"#),
        ]);
        folder.write(&format!("game/{name}"), text);
        let said = |args: &[&str]| folder.run(args).transcript();
        let fenced = said(&["check", "game"]);
        assert!(!fenced.contains("private") && fenced.contains("folder"), "{fenced}");
        if name != "schema.json" {
            assert!(fenced.contains("outside-pack"), "{fenced}");
        }
        assert!(!said(&["check", "game", "--follow-links"]).contains("folder"));
    }
}

#[cfg(unix)]
#[test]
fn a_result_is_not_compared_through_a_link_to_outside() {
    let folder = Folder::with(&[
        ("game/tiltyard.json", r#"{"convert": [{"from": "text", "out": "data"}]}"#),
        ("game/text/sub/units.csv", "id,hp\nrat,3\nbat,2\n"),
        ("game/data/other.json", "{}"),
        ("outside/units.json", "private"),
    ]);
    std::os::unix::fs::symlink("../../outside", folder.path().join("game/data/sub")).unwrap();
    assert!(folder.run(&["check", "game"]).expect(2).stderr.contains("leads out of the project's folder"));
    assert!(folder.run(&["check", "game", "--follow-links"]).expect(1).stdout.contains("private"));
}

#[test]
fn a_conversion_that_cannot_run_is_named() {
    let game = Folder::with(&[("tiltyard.json", r#"{"convert": [{"from": "gone.csv", "out": "units.json"}]}"#)]);
    let refusal = game.run(&["check"]).expect(2).stderr;
    assert!(refusal.contains("tiltyard.json: cannot check `convert") && refusal.contains("gone.csv"), "{refusal}");
}

#[test]
fn json_that_no_setting_names_must_parse() {
    let broken = r#"{"a": [1 2 3"#;
    let game = Folder::with(&[
        ("tiltyard.json", r#"{"check": {"allow": [{"code": "json-syntax", "in": "tests/*.json"}]}}"#),
        ("tests/broken.json", broken),
        (".gitignore", "build/"),
        ("build/ignored.json", broken),
        (".cache/hidden.json", broken),
        ("mod/tiltyard.json", "{}"),
        ("mod/its_own.json", broken),
        ("tsconfig.json", "{\"a\": 1, \"a\": 2, // why\n}"),
        ("report.json", ""),
        ("blank.json", "\n"),
    ]);
    game.run(&["check", "--deny-warnings"]).expect(0);
    game.write("data/items.json", broken);
    let report = game.run(&["check", "--format", "json"]).expect(1).json();
    let [fault] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert!(fault["code"] == "json-syntax" && fault["file"] == "data/items.json", "{fault}");
    assert!(game.run(&["check"]).expect(1).stdout.contains("1 error in 3 files"));
}

#[test]
fn broken_json_that_another_check_reads_is_reported_once() {
    let manifest = r#"{"validate": {"schemas": {"data/*.json": "schema.json"}},
        "convert": [{"from": "a.csv", "out": "a.json", "layout": "layout.json"}]}"#;
    let folder = Folder::with(&[("game/tiltyard.json", manifest), ("game/schema.json", "{}"), ("game/a.csv", "")]);
    folder.write("game/lang/en.json", r#"{"a": "Go"}"#);
    for name in ["data/item", "layout", "lang/de"] {
        folder.write(&format!("game/{name}.json"), r#"{"a": "b""#);
    }
    for root in ["game", "./game", "game/../game", folder.path().join("game").to_str().unwrap()] {
        let said = folder.run(&["check", root]).expect(1).stdout;
        assert_eq!(said.matches("error[json-syntax]").count(), 3, "{said}");
    }
}

#[cfg(unix)]
#[test]
fn other_json_is_not_read_through_a_link_to_outside() {
    let folder = Folder::with(&[("game/tiltyard.json", r#"{"convert": []}"#), ("outside", "private")]);
    std::os::unix::fs::symlink("../outside", folder.path().join("game/link.json")).unwrap();
    folder.run(&["check", "game"]).expect(0);
    assert!(folder.run(&["check", "game", "--follow-links"]).expect(1).stdout.contains("private"));
}
