//! A pack's own lines and settings.

use std::fs;

use serde_json::{Value, json};

use crate::Report;
use crate::support::{Folder, repository, run};

#[test]
fn check_runs_it_with_the_settings_of_a_game_that_has_no_pack() {
    let folder = Folder::with(&[
        ("tiltyard.json", r#"{"translations": {"folder": "lang", "code": ["src"], "min_coverage": {"fr": 50}}}"#),
        ("src/game.lua", "text('Go') text('Stop')"),
        ("lang/de.json", r#"{"Go": "Los", "Stop": "Halt"}"#),
        ("lang/fr.json", r#"{"Go": "Va"}"#),
    ]);
    assert!(folder.run(&["check"]).expect(0).stdout.contains("warning[missing-line]"));
    assert_eq!(Report::of(&folder, &["--min-coverage", "fr=60"]).codes(), ["low-coverage", "missing-line"]);
    folder.write("lang/de.json", r#"{"Go": "Los"}"#);
    assert!(folder.run(&["check"]).expect(1).stdout.contains("de lacks `Stop`"));
}

#[test]
fn a_pack_asks_for_its_names_and_dialogue() {
    let folder = Folder::with(&[("translations/de.json", r#"{"Old Ford": "Alte Furt"}"#)]);
    let mut pack: Value =
        fs::read_to_string(repository().join("fixtures/campaign/tiltyard.json")).unwrap().parse().unwrap();
    pack["name"] = "Old Ford".into();
    pack["terrain"] = json!({"grass": {"name": "Grass", "symbol": ".", "cost": {}, "extra": {"name": "grass.png"}}});
    let speeches =
        json!([{"speak": "ann", "text": "Hello"}, {"speak": "ann", "line": "ann.bye", "text": "Bye, {hero}"}]);
    pack["cutscenes"] = json!({"intro": {"commands": speeches}});
    folder.write("tiltyard.json", pack.to_string());
    let lacking = ["Grass", "Hello", "ann.bye"].map(|key| format!("tiltyard.json:1 de lacks `{key}`"));
    assert_eq!(Report::of(&folder, &[]).messages(), lacking);
    folder
        .write("translations/de.json", r#"{"Old Ford": "Furt", "Grass": "Gras", "Hello": "Hallo", "ann.bye": "Ade"}"#);
    assert_eq!(Report::of(&folder, &["translations"]).codes(), ["bad-placeholder"]);
}

#[test]
fn a_packs_settings_stay_inside_it() {
    let folder = Folder::with(&[
        ("pack/tiltyard.json", r#"{"translations": {"code": ["../src"]}}"#),
        ("pack/translations/de.json", r#"{"Go": "Los"}"#),
        ("src/game.lua", "text('Go')"),
    ]);
    assert!(folder.run(&["translations", "pack"]).expect(2).stderr.contains("leads out of the pack's folder"));
    folder.run(&["translations", "pack", "--follow-links"]).expect(0);
    folder.write("pack/tiltyard.json", r#"{"translations": {}}"#);
    folder.run(&["translations", "pack", "--code", "src"]).expect(0);
}

#[test]
fn the_campaign_is_whole_in_two_languages() {
    let report = Report(
        run(&["translations", "fixtures/campaign", "--format", "json", "--min-coverage", "100"]).expect(0).json(),
    );
    assert_eq!((report.languages(), report.codes()), (vec!["de", "pl"], vec![]));
}

#[test]
fn check_finds_a_folder_with_one_of_the_usual_names() {
    let settings = ("tiltyard.json", r#"{"translations": {"keep": ["OK"]}}"#);
    let folder = Folder::with(&[settings, ("Locales/en.json", r#"{"a": "OK", "b": "Go"}"#)]);
    folder.write("Locales/de.json", r#"{"a": "OK"}"#);
    assert!(folder.run(&["check"]).expect(1).stdout.contains("de lacks `b`"));
    folder.write("mods/lang/en.json", r#"{"c": "Stop"}"#);
    folder.write("mods/lang/de.json", "{}");
    assert_eq!(Report::of(&folder, &[]).counts("de", ["done", "missing"]), [1, 2]);
    Folder::with(&[settings, ("lang/parser.lua", "")]).run(&["check"]).expect(0);
}

#[test]
fn a_usual_folder_is_judged_alike_by_name_and_from_a_subfolder() {
    let folder = Folder::with(&[
        ("tiltyard.json", r#"{"translations": {"keep": ["OK"]}}"#),
        ("lang/en.json", r#"{"a": "OK", "b": "Go"}"#),
        ("lang/de.json", r#"{"a": "OK"}"#),
        ("src/game.lua", ""),
    ]);
    let below = crate::support::run_in(&folder.path().join("src"), &["translations", "--format", "json"]);
    for report in [Report::of(&folder, &[]), Report::of(&folder, &["lang"]), Report(below.expect(1).json())] {
        assert_eq!(report.counts("de", ["done", "missing"]), [1, 1]);
    }
}
