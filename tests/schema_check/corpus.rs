//! A real game's data and schemas.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::faults;
use crate::support::{Folder, shared};

fn copy(from: &Path, into: &Folder, under: &str) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = format!("{under}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => copy(&entry.path(), into, &format!("{name}/")),
            false => into.write(&name, fs::read(entry.path()).unwrap()),
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn gravity_has_one_schema_error_and_six_unknown_items() {
    let game = Folder::with(&[]);
    copy(&shared("corpus/json/gravity"), &game, "");
    let the_error = "data/scenes/dungeon/corridor.json:147:11 wrong-type: \
        `skills.0.outcomes.failure.text` must be a string, not a list";
    assert_eq!(faults(&game, &["--schema", "schemas/scene.schema.json", "data/scenes"]), [the_error]);

    let mut manifest = json!({"format": 1, "validate": {"references": []}});
    let validate = &mut manifest["validate"];
    for (kind, key) in [("item", "item"), ("mission", "mission"), ("npc", "npc"), ("scene", "destination")] {
        validate["schemas"][format!("data/{kind}s/**/*.json")] = format!("schemas/{kind}.schema.json").into();
        validate["ids"][kind] = json!({"files": "data/index.json", "keys": format!("{kind}s")});
        let reference = json!({"files": "data/{scenes,npcs}/**/*.json", "values": format!("**.{key}"), "to": kind});
        validate["references"].as_array_mut().unwrap().push(reference);
    }
    game.write("tiltyard.json", manifest.to_string());
    let (gold, rest): (Vec<_>, Vec<_>) =
        faults(&game, &[]).into_iter().partition(|line| line.contains("there is no item called `gold`"));
    assert_eq!((gold.len(), rest), (6, vec![the_error.to_owned()]));
}
