//! Results that stay behind when their text goes.

use std::fs;

use crate::support::Folder;

const LIST: &str = ".tiltyard-converted";
const TABLE: &str = "id,hp\nrat,3\n";
const MANIFEST: &str =
    r#"{"convert": [{"from": "text", "out": "./data"}, {"from": "solo.csv", "out": "data/solo.json"}]}"#;

/// Two conversions and a person write to one folder.
fn converted_game() -> Folder {
    let game = Folder::with(&[
        ("tiltyard.json", MANIFEST),
        ("text/a.csv", TABLE),
        ("text/deep/b.csv", TABLE),
        ("solo.csv", TABLE),
    ]);
    game.run(&["convert"]).expect(0);
    game.write("data/mine.json", game.read("data/a.json"));
    game
}

fn remove(game: &Folder, name: &str) {
    fs::remove_file(game.path().join(name)).unwrap();
}

/// Each fault's code and file.
#[track_caller]
fn faults(game: &Folder, command: &[&str], status: i32) -> Vec<String> {
    let report = game.run(&[command, &["--format", "json"]].concat()).expect(status).json();
    let brief = |fault: &serde_json::Value| format!("{} {}", fault["code"], fault["file"]).replace('"', "");
    report["diagnostics"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_renamed_texts_old_result_fails_until_it_is_deleted() {
    let game = converted_game();
    assert_eq!(faults(&game, &["check"], 0), [""; 0]);
    remove(&game, "text/deep/b.csv");
    game.write("text/c.csv", TABLE);
    for (command, status) in [(&["convert", "--force"][..], 0), (&["check"], 1), (&["convert", "--check"], 1)] {
        assert_eq!(faults(&game, command, status), ["orphan-output data/deep/b.json"]);
    }
    remove(&game, "data/deep/b.json");
    assert_eq!(faults(&game, &["check"], 0), [""; 0]);
    game.run(&["convert"]).expect(0);
    assert_eq!(Vec::from_iter(game.read(LIST).lines().skip(1)), ["data/a.json", "data/c.json", "data/solo.json"]);
}

#[test]
fn a_result_may_be_taken_over_by_hand() {
    let game = converted_game();
    remove(&game, "text/a.csv");
    game.write(LIST, game.read(LIST).replace("data/a.json\n", "").replace('\n', "\r\n"));
    let list = game.read(LIST);
    game.run(&["convert"]).expect(0);
    assert_eq!((faults(&game, &["check"], 0), game.read(LIST)), (Vec::new(), list));
}

#[test]
fn a_removed_conversion_leaves_orphans_wherever_check_is_run() {
    let game = converted_game();
    game.write("tiltyard.json", r#"{"convert": [{"from": "text", "out": "data"}]}"#);
    let said = crate::support::run_in(&game.path().join("text"), &["check"]).expect(1).stdout;
    assert!(said.contains("../data/solo.json") && said.contains("1 error in"), "{said}");
    game.write("tiltyard.json", r#"{"convert": []}"#);
    assert_eq!(faults(&game, &["check"], 1).len(), 3);
}

#[test]
fn other_faults_make_no_orphans() {
    for (name, text) in [
        ("text/a.csv", "id,hp\nrat,3,4\nbat,1\n"),
        ("tiltyard.json", &MANIFEST.replace("from", "form")),
        ("tiltyard.json", &MANIFEST[..30]),
        ("tiltyard.json", &MANIFEST.replace(r#""text","#, r#""text", "layout": "data/mine.json","#)),
    ] {
        let game = converted_game();
        game.write(name, text);
        let found = faults(&game, &["check"], 1);
        assert!(!found.iter().any(|fault| fault.contains("-output")), "{text}: {found:?}");
    }
}

#[test]
fn a_fault_in_another_setting_hides_no_orphan() {
    let game = converted_game();
    remove(&game, "text/a.csv");
    game.write("tiltyard.json", MANIFEST.replacen('{', r#"{"translations": 3, "#, 1));
    assert!(faults(&game, &["check"], 1).contains(&"orphan-output data/a.json".to_owned()));
}

#[test]
fn a_check_asks_for_the_list_and_does_not_write_it() {
    let game = converted_game();
    remove(&game, LIST);
    assert_eq!(faults(&game, &["convert", "--check"], 0), ["unlisted-output data/a.json"]);
    assert_eq!(faults(&game, &["check"], 0), ["unlisted-output data/a.json"]);
    assert!(!game.path().join(LIST).exists());
}

#[test]
fn a_file_that_convert_refused_to_replace_is_not_listed() {
    let game = converted_game();
    game.write("text/mine.csv", "id,hp\nimp,9\n");
    game.run(&["convert"]).expect(2);
    remove(&game, "text/mine.csv");
    assert_eq!(faults(&game, &["check"], 0), [""; 0]);
}

#[cfg(unix)]
#[test]
fn the_list_is_not_written_through_a_link_to_outside() {
    let (game, outside) = (converted_game(), Folder::with(&[("notes", "mine")]));
    remove(&game, LIST);
    std::os::unix::fs::symlink(outside.path().join("notes"), game.path().join(LIST)).unwrap();
    assert!(game.run(&["convert"]).expect(2).stderr.contains("leads out of the project's folder"));
    assert_eq!(outside.read("notes"), "mine");
}

#[test]
fn the_list_is_read_as_an_editor_may_save_it() {
    let edits =
        [("\n", " \n  "), ("/", "\\"), ("\n", "\r"), ("\n", "\r\n"), ("data/a.json", "data/a.json\ntiltyard.json")];
    for (from, to) in edits {
        let game = converted_game();
        remove(&game, "text/deep/b.csv");
        game.write(LIST, game.read(LIST).replace(from, to));
        for (command, status) in [("check", 1), ("convert", 0), ("check", 1)] {
            assert_eq!(faults(&game, &[command], status), ["orphan-output data/deep/b.json"], "{to:?}");
        }
    }
    let game = converted_game();
    game.write(LIST, Vec::from_iter(game.read(LIST).encode_utf16().flat_map(u16::to_le_bytes)));
    assert!(game.run(&["convert"]).expect(2).stderr.contains("is not UTF-8 text"));
}
