//! Files as people save them, and the limits.

use insta::assert_snapshot;

use crate::support::Folder;
use crate::{faults, judged, refusal};

const LEVEL: &str = r#"{"properties": {"level": {"type": "integer", "enum": [12]}, "é": {"type": "string"}}}"#;

#[test]
fn encodings_and_line_endings_change_nothing() {
    let clean = "{\n  \"level\": 12,\n  \"é\": 5\n}\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 6] = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace("12", "12.0").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        let folder = Folder::with(&[("s.json", &format!("\u{feff}{LEVEL}"))]);
        folder.write("data/A.JSON", bytes);
        assert_eq!(
            faults(&folder, &["--schema", "s.json", "."]),
            ["data/A.JSON:3:8 wrong-type: `é` must be a string, not `5`"]
        );
    }
}

#[test]
fn comments_pass_only_when_asked() {
    let text = "{\n  // the cap\n  \"level\": 12,\n}";
    let folder = Folder::with(&[("s.json", LEVEL), ("a.json", text), ("b.jsonc", text)]);
    assert_eq!(faults(&folder, &["--schema", "s.json", "a.json"]).len(), 2);
    assert_eq!(faults(&folder, &["--schema", "s.json", "a.json", "--comments"]).len(), 0);
    assert_eq!(faults(&folder, &["--schema", "s.json", "b.jsonc"]).len(), 0);
    folder.write("tiltyard.json", r#"{"format": 1, "validate": {"comments": true, "schemas": {"a.json": "s.json"}}}"#);
    assert_eq!(faults(&folder, &[]).len(), 0);
}

#[test]
fn text_faults_do_not_hide_schema_faults() {
    assert_snapshot!(judged(
        LEVEL,
        &[
            r#"{"level": "x", "é": 1, "level": 12}"#,
            r#"{"level": 12, "level": 1, "l\u0065vel": 2}"#,
            r#"{"level": 12 "é": 1}"#,
            r#"{"level": 1e999}"#,
            "",
        ]
    ));
}

#[test]
fn large_integers_stay_exact() {
    let schema =
        r#"{"uniqueItems": true, "items": {"maximum": 18446744073709551614, "not": {"const": 9007199254740993}}}"#;
    assert_snapshot!(judged(
        schema,
        &[
            "[9007199254740992, 18446744073709551614, 18446744073709551613]",
            "[9007199254740993, 18446744073709551615]",
            "[9007199254740993.0]",
        ]
    ));
}

#[test]
fn every_fault_in_a_large_object_is_on_its_line() {
    let members: Vec<_> = (0..3000).map(|n| format!("\"k{n}\": [{}]", if n % 3 == 0 { "1" } else { "null" })).collect();
    let folder = Folder::with(&[
        ("s.json", r#"{"additionalProperties": {"items": {"type": "null"}}}"#),
        ("a.json", &format!("{{{},\n\"k1\": []}}", members.join(",\n"))),
    ]);
    let found = faults(&folder, &["--schema", "s.json", "a.json"]);
    assert_eq!(found.len(), 1001);
    assert_eq!(found[999], "a.json:2998:11 wrong-type: `k2997.0` must be null, not `1`");
    assert!(found[1000].starts_with("a.json:3001:1 duplicate-key"));
}

#[test]
fn nesting_is_checked_up_to_the_limit_and_refused_past_it() {
    let schema = r##"{"anyOf": [{"type": "null"}, {"type": "array", "items": {"$ref": "#"}}]}"##;
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    let folder = Folder::with(&[("s.json", schema), ("data/a.json", &nested(128)), ("data/b.json", &nested(100_000))]);
    let found = faults(&folder, &["--schema", "s.json", "data"]);
    assert!(found[0].starts_with("data/a.json:1:129 wrong-type"), "{found:?}");
    assert!(found[1].starts_with("data/b.json:1:129 too-deep"), "{found:?}");
}

#[test]
fn a_path_that_matches_nothing_is_never_a_pass() {
    let folder = Folder::with(&[("only/s.json", LEVEL), ("empty/notes.txt", "")]);
    assert!(refusal(&folder, &["--schema", "only/s.json", "gone.json"]).contains("cannot read gone.json"));
    assert!(refusal(&folder, &["--schema", "only/s.json", "empty"]).contains("no JSON files"));
    assert!(refusal(&folder, &["--schema", "only/s.json", "only"]).contains("no JSON files"));
}
