//! `tiltyard cutscene`.

use serde_json::{Value, json};

use crate::support::{Folder, repository};
use crate::{folder, pack};

fn spans(report: &Value) -> Value {
    report["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["start"], row["end"], row["overlaps"]]))
        .collect()
}

#[test]
fn a_line_starts_in_mid_walk() {
    let folder = folder(&pack(json!([
        {"move": "ada", "to": [2, 0], "move_on": true},
        {"wait": 0.5},
        {"speak": "ada", "text": "Who goes there?", "lasts": 1},
        {"wait": "all"},
        {"speak": "voice", "text": "Only the wind.."},
        {"image": "moon.png"},
        {"effect": "fade_out"},
        {"trigger": {"set": "alarm", "on": "imp"}},
        {"battle": "raid"},
    ])));
    let report = folder.run(&["cutscene", "intro", "--format", "json"]).expect(0).json();
    // Four steps round the wall, at two a second; fifteen letters and a glance take two seconds.
    let expected = json!([[0.0, 2.0, []], [0.0, 0.5, [0]], [0.5, 1.5, [0]], [1.5, 2.0, [0]], [2.0, 4.0, []]]);
    assert_eq!(spans(&report).as_array().unwrap()[..5], expected.as_array().unwrap()[..]);
    assert_eq!(report["length"], 6.0);
    insta::assert_snapshot!(folder.run(&["cutscene", "intro"]).transcript());
    assert!(folder.run(&["cutscene", "intor"]).expect(2).stderr.contains("did you mean `intro`?"));
}

#[test]
fn a_line_follows_its_length_in_the_language_shown() {
    let folder = folder(&pack(json!([{"speak": "ada", "line": "halt", "move_on": true}, {"wait": 2.5}])));
    for (code, words) in [("en", "Halt, stranger!"), ("de", "Bleib sofort stehen, Fremdling"), ("ja", "止まれ旅人")]
    {
        folder.write(&format!("translations/{code}.json"), json!({"halt": words}).to_string());
    }
    let run = |lang: &[&str]| folder.run(&[&["cutscene", "intro", "--format", "json"], lang].concat());
    assert_eq!(run(&[]).expect(0).json()["commands"][0]["what"], "ada: Halt, stranger!");
    assert_eq!(run(&["--lang", "ja"]).expect(0).json()["commands"][0]["end"], 2.0);
    let german = run(&["--lang", "de"]).expect(1).json();
    assert_eq!((&german["length"], &german["diagnostics"][0]["code"]), (&json!(3.0), &json!("unfinished-command")));
    run(&["--lang", "fr"]).expect(2);
    folder.write("translations/fr.json", r#"{"other": "autre"}"#);
    assert_eq!(run(&["--lang", "fr"]).expect(1).json()["diagnostics"][0]["code"], "missing-line");
}

#[test]
fn the_legacy_game_becomes_a_pack_that_passes_check() {
    let (folder, game) = (Folder::with(&[]), repository().join("fixtures/legacy"));
    let [text, layouts] = ["text", "layouts"].map(|name| game.join(name).display().to_string());
    folder.run(&["convert", &text, "--layout", &layouts, "--out", "."]).expect(0);
    assert_eq!(folder.run(&["check", "--format", "json"]).expect(0).json()["diagnostics"], json!([]));
    insta::assert_snapshot!(folder.run(&["cutscene", "arrival"]).transcript());

    let files = ["abilities", "units", "scripts", "cutscenes", "maps/causeway", "encounters/slot1"];
    let names = files.iter().map(|name| format!("content/{name}.json")).chain(["tiltyard.json".to_owned()]);
    let texts: Vec<_> = names.map(|name| (folder.read(&name), name)).collect();
    let texts: Vec<_> = texts.iter().map(|(text, name)| (name.as_str(), text.as_str())).collect();
    let (_, pack) = tiltyard_sim::load::load(&texts).unwrap();
    let encounter = pack.names.encounters.find("crossing").unwrap();
    let fight =
        |run| tiltyard_sim::Battle::new(&pack, encounter, tiltyard_sim::SeededDice::new(1, run), ()).play().unwrap();
    let outcomes: Vec<_> = (0..100).map(fight).collect();
    let [wins, losses] = [tiltyard_sim::Outcome::Win, tiltyard_sim::Outcome::Loss]
        .map(|end| outcomes.iter().filter(|&&o| o == end).count());
    assert!(wins + losses == 100 && wins > 10 && losses > 10, "{wins} wins and {losses} losses");
}
