//! Declarations that span files.

use insta::assert_snapshot;

use crate::support::Folder;
use crate::{faults, refusal};

fn game() -> Folder {
    let manifest = r#"{"format": 1, "validate": {
  "ids": {
    "item": {"files": "items/*.json", "values": "*.id"},
    "scene": {"files": "scenes/*.json"},
    "stat": {"files": "rules.json", "keys": "stats"}
  },
  "references": [
    {"files": "scenes/*.json", "values": "**.loot", "to": "item", "except": ["gold"]},
    {"files": "scenes/*.json", "values": "exits.*.to", "to": "scene"},
    {"files": "items/*.json", "keys": "*.bonus", "to": "stat"}
  ],
  "assets": [
    {"files": "items/*.json", "values": "*.icon", "path": "art/{}.png"},
    {"files": "scenes/*.json", "values": "music", "prefix": "res://"},
    {"files": "scenes/*.json", "values": "/art.v2", "beside": true}
  ]
}}"#;
    Folder::with(&[
        ("tiltyard.json", manifest),
        ("rules.json", r#"{"stats": {"power": 1, "speed": 2}}"#),
        ("items/arms.json", r#"[{"id": "sword", "icon": "Sword", "bonus": {"power": 1}}, {"id": 7, "icon": ""}]"#),
        ("scenes/cave.json", r#"{"chest": {"loot": ["sword", "gold", 7.0]}, "exits": [{"to": "cave"}, {"to": null}]}"#),
        ("scenes/town.json", r#"{"music": "res://sound/town.ogg", "art.v2": "../art/Sword.png"}"#),
        ("art/Sword.png", ""),
        ("sound/town.ogg", ""),
    ])
}

#[test]
fn a_sound_game_passes() {
    assert_eq!(faults(&game(), &[]), [""; 0]);
}

#[test]
fn each_broken_link_is_one_fault() {
    let game = game();
    let items = r#"[{"id": "sword", "bonus": {"pwoer": 1}},
{"icon": "sword"},
{"icon": "Swrod"},
{"icon": "../../x"}]"#;
    game.write("items/more.json", items);
    game.write(
        "scenes/road.json",
        "{\"loot\": \"swrod\",\n\"exits\": [{\"to\": \"moon\"}],\n\"music\": \"sound\\\\town.ogg\"}",
    );
    assert_snapshot!(faults(&game, &[]).join("\n"));
    assert_snapshot!("as_text", game.run(&["validate", "items/more.json"]).transcript());
}

#[test]
fn one_file_is_checked_against_all_the_ids() {
    let game = game();
    game.write("scenes/road.json", r#"{"loot": ["sword", "axe"]}"#);
    game.write("scenes/moor.json", r#"{"loot": "bow"}"#);
    assert_eq!(
        faults(&game, &["scenes/road.json"]),
        ["scenes/road.json:1:20 unknown-reference: there is no item called `axe`"]
    );
}

#[test]
fn a_broken_file_of_ids_does_not_cascade() {
    let game = game();
    game.write("items/arms.json", r#"[{"id": "sword""#);
    for args in [&[][..], &["scenes/cave.json"]] {
        let found = faults(&game, args);
        assert!(found.len() == 1 && found[0].contains("json-syntax"), "{found:?}");
    }
}

#[test]
fn a_faulty_declaration_is_never_a_pass() {
    let game = game();
    let manifest = game.read("tiltyard.json");
    game.write("tiltyard.json", manifest.replace("**.loot", "loot"));
    assert!(faults(&game, &[])[0].starts_with("tiltyard.json:8:5 unused-declaration"));
    game.write("tiltyard.json", manifest.replace(r#""to": "item""#, r#""to": "itme""#));
    assert_eq!(refusal(&game, &[]), "error: tiltyard.json:8:59: `ids` declares no `itme`; did you mean `item`?\n");
    game.write("tiltyard.json", manifest.replace("except", "exept"));
    assert!(faults(&game, &[])[0].contains("did you mean `except`?"));
    assert!(refusal(&game, &["rules.json"]).contains("exept"));
}
