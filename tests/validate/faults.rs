//! One mistake gives one message, on its spot, and hides no other.

use crate::support::Folder;
use crate::{codes, diagnostics, ford, ford_text};

/// Each mistake in ford: the right text, the wrong text, and the text at which its one diagnostic points.
const MISTAKES: &[(&str, &str, &str)] = &[
    (r#""rules""#, r#""rulez""#, r#""rulez""#),
    (r#""abilities": {"#, r#""abilites": {"#, r#""abilites""#),
    (r#""abilities": {"#, r#""spells": {"#, r#""spells""#),
    (r#"["mp", "atk", "def", "agi"]"#, r#""mp atk def agi""#, r#""mp atk"#),
    (r#""stats": ["mp", "atk", "def", "agi"],"#, "", r#""rules""#),
    (r#"["mp", "atk","#, r#"["mp", 7,"#, "7,"),
    (r#""symbol": "f", "#, "", r#""forest""#),
    (r#""symbol": "f""#, r#""symbol": 6"#, "6,"),
    (r#""symbol": "f""#, r#""symbol": "ff""#, r#""ff","#),
    (r#""cost": { "foot": 1, "horse": 1, "wing": 1 }"#, r#""cost": 1"#, "1 },"),
    (r#""cost": { "foot": 1, "horse": 1,"#, r#""cost": { "foot": 0, "horse": 1,"#, r#"0, "horse""#),
    (r#""rows""#, r#""tiles""#, r#""tiles""#),
    (r#""f......~~......#""#, r#""f......~~.....#""#, r#""f......~~.....#""#),
    (r#""f......~~......#""#, r#""f..é...~~......#""#, "é"),
    (r#""f......~~......#""#, "0.25", "0.25"),
    (r#""target": "empty""#, r#""target": "floor""#, r#""floor""#),
    (r#""target": "empty", "#, "", r#""call_wolf": {"#),
    (r#"{ "heal": "#, r#"{ "restore": "#, r#""restore""#),
    (r#"{ "heal": "rand(9, 12)" }"#, r#"{ "heal": true }"#, "true }]"),
    ("92 - target.terrain.cover", r"\u0039\u0032 - target.dodge", "dodge"),
    ("self.agi + rand(0, 4)", "self.agi + * 2", "* 2\" }"),
    (r#"{ "do": "use", "ability": "mend""#, r#"{ "do": "cast", "ability": "mend""#, r#""cast""#),
    (r#""ability": "mend""#, r#""abilty": "mend""#, r#""abilty""#),
    (r#""ability": "mend""#, r#""ability": "mendd""#, r#""mendd""#),
    (r#""movement": "horse""#, r#""movement": ["horse"]"#, r#"["horse"]"#),
    (r#""movement": "horse""#, r#""movement": "hors""#, r#""hors""#),
    (r#""stats": { "hp": 32, "move": 6"#, r#""stat": { "hp": 32, "move": 6"#, r#""stat""#),
    (r#""hp": 32, "move": 6"#, r#""hp": "32", "move": 6"#, r#""32""#),
    (r#""map": "ford""#, r#""map": "fort""#, r#""fort""#),
    (r#""unit": "knight""#, r#""unit": "night""#, r#""night""#),
    (r#""at": [2, 9]"#, r#""at": [2]"#, "[2]"),
    (r#""at": [2, 9]"#, r#""at": [2, 99]"#, "[2, 99]"),
    (r#""at": [2, 9]"#, r#""at": [7, 9]"#, "[7, 9]"),
    (r#""max_rounds": 60,"#, r#""max_rounds": 60"#, "60"),
];

#[test]
fn one_mistake_gives_one_diagnostic_on_its_spot() {
    let mut wrong = Vec::new();
    for &(right, mistake, spot) in MISTAKES {
        let text = ford_text(&[(right, mistake)]);
        let folder = Folder::with(&[("tiltyard.json", &text)]);
        let found = diagnostics(&folder.run(&["validate", "--format", "json"]).expect(1));
        let line = text.lines().nth(found[0]["line"].as_u64().unwrap() as usize - 1).unwrap();
        let pointed: String = line.chars().skip(found[0]["column"].as_u64().unwrap() as usize - 1).collect();
        if found.len() != 1 || !pointed.starts_with(spot) {
            let messages: Vec<_> =
                found.iter().map(|found| format!("{} {}", found["code"], found["message"])).take(4).collect();
            wrong.push(format!("{right} -> {mistake}: {} at `{pointed}`: {messages:?}", found.len()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn faults_of_syntax_shape_and_meaning_come_in_one_pass() {
    let pack = ford(&[
        (r#""range": [2, 3],"#, r#""range": [2, 3]"#),
        (r#""target": "ally""#, r#""target": "alley""#),
        (r#""stats": { "hp": 26, "move": 7, "atk""#, r#""stat": { "hp": "26", "move": 7, "atck""#),
        (r#""abilities": ["mend"], "ai": "healer""#, r#""abilities": "mend", "ai": "heeler""#),
        (r#""max_rounds": 60"#, r#""max_rounds": 60, "max_rounds": 6"#),
        (r#""at": [2, 10]"#, r#""at": [2, 9]"#),
    ]);
    insta::assert_snapshot!(pack.run(&["validate"]).transcript());
}

#[test]
fn a_file_that_cannot_be_read_causes_no_faults_elsewhere_and_hides_none() {
    let pack = ford(&[(r#""unit": "knight""#, r#""unit": "paladin""#), (r#""hp": 28"#, r#""hp": 2.5"#)]);
    pack.write("content/more.json", r#"{ "units": { "paladin": { "extends": "knight" "#);
    assert_eq!(codes(&pack), ["json-syntax", "wrong-type"]);
}

#[test]
fn syntax_errors_name_their_cause() {
    let cases =
        ["", "[]", "{\"a\": \"b\n}", "{“a”: 1}", "{\"a\": True}", "{\"a\": [1}", "{\"a\": \"C:\\games\"}", "{}}"];
    let more = [
        "{\"a\": 007}",
        "{\"a\": \"a \"b\" c\"}",
        "{\n<<<<<<< HEAD\n}",
        "{'ai': {}, units: {}}",
        "{\"ai\": {,}}",
        "{\"a\": 1,5}",
        "{\"a\": [1",
        "{\n  \"ai\": {\n    \"a\": { \"b\": 1,\n    \"c\": {}\n  }\n}",
    ];
    let pack = ford(&[]);
    let outputs = cases.iter().chain(&more).map(|text| {
        pack.write("content/a.json", text);
        pack.run(&["validate"]).expect(1).stdout
    });
    insta::assert_snapshot!(outputs.collect::<String>());
}

#[test]
fn nesting_past_the_limit_is_a_diagnostic() {
    let pack = ford(&[]);
    pack.write("content/deep.json", "[".repeat(1_000_000));
    assert_eq!(codes(&pack), ["too-deep"]);
    let formula = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    assert_eq!(codes(&ford(&[("rand(9, 12)", &formula)])).len(), 1);
}

#[test]
fn a_game_gets_the_same_errors_from_the_library() {
    let manifest = ford_text(&[(r#""unit": "knight""#, r#""unit": "knïght", "sied": 1"#)]);
    let files = [("content/a.json", "{\n \"ai\": { \"guard\": [] \"b\": 1 } }"), ("tiltyard.json", &manifest)];
    let error = tiltyard_sim::load::load(&files).err().unwrap();
    let mut ours: Vec<_> = error.0.iter().map(|f| serde_json::json!([f.file, f.line, f.column, f.message])).collect();
    ours.sort_by_key(|fault| fault[0].to_string());
    let printed = diagnostics(&Folder::with(&files).run(&["validate", "--format", "json"]));
    let theirs: Vec<_> =
        printed.iter().map(|d| serde_json::json!([d["file"], d["line"], d["column"], d["message"]])).collect();
    assert_eq!((ours.len(), &ours), (5, &theirs));
}
