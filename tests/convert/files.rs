//! Folders, output files, `--check` and `--schema`.

use serde_json::json;

use crate::support::Folder;

fn game() -> Folder {
    Folder::with(&[("text/units.csv", "id,hp\nrat,3\n"), ("text/é maps/a.txt", "#.\n.#\n"), ("text/README.md", "Hi")])
}

#[test]
fn a_folder_becomes_one_object_or_a_folder() {
    let folder = game();
    let printed = folder.run(&["convert", "text"]).expect(0);
    assert_eq!(printed.json(), json!({"units": [{"id": "rat", "hp": 3}], "é maps/a": ["#.", ".#"]}));
    assert_eq!(printed.stderr, "left out text/README.md: not text to convert, going by the name\n");
    folder.run(&["convert", "text", "--out", "json", "-j", "2"]).expect(0);
    assert_eq!(folder.read("json/é maps/a.json"), "[\n  \"#.\",\n  \".#\"\n]\n");
    folder.run(&["convert", "text", "--out", "text"]).expect(0);
    assert!(folder.run(&["convert", "text", "--out", "text"]).expect(0).stderr.contains("0 written, 2 up to date"));
}

#[test]
fn check_fails_while_the_json_is_stale_and_only_force_replaces_it() {
    let folder = game();
    let run = |option: &[&str]| folder.run(&[&["convert", "text/units.csv", "--out", "units.json"], option].concat());
    assert!(run(&["--check"]).expect(1).stderr.contains("units.json has not been written"));
    run(&[]).expect(0);
    let old = folder.read("units.json").replace('\n', "\r\n");
    folder.write("units.json", &old);
    run(&["--check"]).expect(0);

    folder.write("text/units.csv", "id,hp\nrat,4\n");
    let stale = &run(&["--check", "--format", "json"]).expect(1).json()["diagnostics"][0];
    assert_eq!(json!([stale["code"], stale["file"], stale["line"]]), json!(["stale-output", "units.json", 4]));
    assert!(run(&[]).expect(2).stderr.contains("--force"));
    folder.write("text/units.csv", "id,hp\nrat,4,5\nimp,1\n");
    run(&["--force"]).expect(1);
    assert_eq!(folder.read("units.json"), old);

    folder.write("text/units.csv", "id,hp\nrat,4\n");
    run(&["--force"]).expect(0);
    run(&["--check"]).expect(0);
}

#[test]
fn no_input_is_replaced_and_no_two_results_collide() {
    let layout = r#"{"read": {"table": ","}}"#;
    let folder = Folder::with(&[("a.csv", "x,y\n1,2\n"), ("a.txt", "x,y\n3,4\n"), ("a.json", layout)]);
    folder.run(&["convert", "a.csv", "--out", "./a.csv", "--force"]).expect(2);
    folder.run(&["convert", "a.csv", "--layout", "a.json", "--out", ".", "--force"]).expect(2);
    folder.run(&["convert", "a.csv", "a.txt", "--out", "out"]).expect(2);
    folder.write("up.json", r#"{"out": "../a.json", "read": {"table": ","}}"#);
    folder.run(&["convert", "a.csv", "--layout", "up.json", "--out", "out", "--force"]).expect(1);
    assert_eq!((folder.read("a.csv").as_str(), folder.read("a.json").as_str()), ("x,y\n1,2\n", layout));
}

#[test]
fn each_of_several_layouts_reads_its_own_files() {
    let folder = Folder::with(&[
        ("text/count.txt", "7"),
        ("text/one.map", "ab"),
        ("text/notes.txt", "?"),
        ("layouts/count.layout.json", r#"{"read": "int"}"#),
        ("layouts/maps.json", r#"{"files": "*.map", "out": "maps/$file.json", "read": "text"}"#),
    ]);
    let output = folder.run(&["convert", "text", "--layout", "layouts", "--out", "out"]).expect(0);
    let why = "no layout matches; name a layout after the file, or add the file to a layout's `files`";
    assert_eq!(output.stderr, format!("left out text/notes.txt: {why}\n2 written, 0 up to date\n"));
    assert_eq!([folder.read("out/count.json"), folder.read("out/maps/one.json")], ["7\n", "\"ab\"\n"]);
}

#[test]
fn check_fails_when_a_layouts_text_is_gone() {
    let int = r#"{"read": "int"}"#;
    let folder = Folder::with(&[("text/gold.txt", "7"), ("layouts/gold.json", int), ("layouts/lives.json", int)]);
    let run = |path, options: &[&str]| folder.run(&[&["convert", path, "--layout", "layouts"], options].concat());
    assert!(run("text", &["--out", "out"]).expect(0).stderr.contains("warning[unused-layout]"));
    let fault = &run("text", &["--out", "out", "--check", "--format", "json"]).expect(1).json()["diagnostics"][0];
    assert_eq!(json!([fault["code"], fault["file"]]), json!(["unused-layout", "layouts/lives.json"]));
    run("text/gold.txt", &["--out", "out", "--check"]).expect(0);
    assert_eq!(run("text", &["--format", "json"]).expect(0).json(), json!({"gold": 7}));
}

#[test]
fn a_result_larger_than_any_input_may_be_can_be_checked_and_replaced() {
    let folder = game();
    std::fs::File::create(folder.path().join("units.json")).unwrap().set_len(600 << 20).unwrap();
    let run = |option| folder.run(&["convert", "text/units.csv", "--out", "units.json", option]);
    assert!(run("--check").expect(1).stderr.contains("stale-output"));
    run("--force").expect(0);
    run("--check").expect(0);
}

#[test]
fn schema_faults_point_into_the_text() {
    let unit = json!({"required": ["name"], "properties": {"stats": {"properties": {"hp": {"minimum": 1}}}}});
    let record = json!({"record": "=", "keys": {"name": "text", "hp": {"as": "stats.hp"}}});
    let layout = json!({"read": {"sections": "[{}]", "each": record}});
    let folder = Folder::with(&[
        ("units.ini", "[rat]\nname = Rat\nhp = 0\n\n[imp]\nhp = 2\n"),
        ("layout.json", &layout.to_string()),
        ("schema.json", &json!({"additionalProperties": unit}).to_string()),
    ]);
    let options = ["convert", "units.ini", "--layout", "layout.json", "--schema", "schema.json", "--format", "json"];
    let found = folder.run(&options).expect(1).json();
    let places: Vec<_> =
        found["diagnostics"].as_array().unwrap().iter().map(|d| json!([d["file"], d["line"], d["column"]])).collect();
    assert_eq!(places, [json!(["units.ini", 3, 6]), json!(["units.ini", 5, 1])]);
}
