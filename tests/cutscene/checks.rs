//! What `validate` finds in cutscenes.

use serde_json::{Value, json};

use crate::{folder, pack};

/// Each diagnostic about the scene, as its severity, code and message.
fn findings(commands: Value) -> Vec<String> {
    let report = folder(&pack(commands)).run(&["validate", "--format", "json"]).json();
    let line = |found: &Value| ["severity", "code", "message"].map(|key| found[key].as_str().unwrap()).join(" ");
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .filter(|line| !line.contains(" unused") && !line.contains(" unreachable-enemy"))
        .collect()
}

#[test]
fn faulty_commands() {
    insta::assert_debug_snapshot!(findings(json!([
        {"speak": "adda", "text": "Hi"},
        {"move": "ada", "to": [1, 0]},
        {"move": "ada", "to": [6, 1]},
        {"move": "ada", "to": [7, 0]},
        {"move": "imp", "to": [0, 1]},
        {"move": "voice", "to": [0, 1]},
        {"speak": "ada"},
        {"wait": -1},
        {"wait": 1, "move_on": true},
        {"effect": "shake", "lasts": "length"},
        {"image": "a.png", "effect": "shake"},
        {"battle": "rade"},
        {},
    ])));
}

#[test]
fn timing() {
    let walk = json!({"move": "ada", "to": [0, 1], "move_on": true});
    let (back, battle) = (json!({"move": "ada", "to": [0, 0]}), json!({"battle": "raid"}));
    let codes = |commands: Value| -> Vec<_> {
        findings(commands).iter().map(|line| line.splitn(3, ' ').take(2).collect::<Vec<_>>().join(" ")).collect()
    };
    assert_eq!(codes(json!([walk, {"wait": 0.49}, back])), ["error overlapping-moves"]);
    assert_eq!(codes(json!([walk, {"wait": 0.5}, back])), [""; 0]);
    assert_eq!(codes(json!([walk, {"wait": "key"}, back])), ["warning overlapping-moves"]);
    assert_eq!(codes(json!([walk])), ["error unfinished-command"]);
    assert_eq!(codes(json!([walk, battle, {"wait": 9}])), ["error unfinished-command"]);
    assert_eq!(codes(json!([walk, {"speak": "ada", "text": "Hi"}])), [""; 0]);
    assert_eq!(codes(json!([{"image": "a.png", "move_on": true}, {"wait": 99}])), ["warning unfinished-command"]);
    assert_eq!(codes(json!([{"image": "a.png", "move_on": true}, walk, {"wait": "all"}, battle])), [""; 0]);
}
