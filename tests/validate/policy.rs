//! Allowing and denying codes.

use crate::support::Folder;
use crate::{DEAD_ACTION, codes, ford};

/// Ford with a `dead-action` in `fighter` and another in `content/ai.json`, under these `check` settings.
fn pack(settings: &str) -> Folder {
    let with_settings = format!(r#""format": 1, "check": {settings},"#);
    let pack = ford(&[
        DEAD_ACTION,
        (r#""format": 1,"#, &with_settings),
        (r#""ai": "mage""#, r#""ai": "mage", "on_death": [{ "ai": "idle" }]"#),
    ]);
    pack.write("content/ai.json", r#"{ "ai": { "idle": [{ "do": "end_turn" }, { "do": "flee" }] } }"#);
    pack
}

#[test]
fn warnings_pass_unless_denied() {
    assert_eq!(codes(&pack("{}")), ["dead-action"; 2]);
    pack("{}").run(&["check"]).expect(0);
    pack("{}").run(&["check", "--deny-warnings"]).expect(1);
    pack(r#"{ "deny": ["dead-action"] }"#).run(&["check"]).expect(1);
    pack(r#"{ "deny": ["unused-content"] }"#).run(&["check"]).expect(0);
    pack(r#"{ "allow": ["dead-action"] }"#).run(&["check", "--deny-warnings"]).expect(0);
}

#[test]
fn an_exception_covers_its_place_and_no_other() {
    let cases = [
        (r#""at": "ai.fighter""#, 1),
        (r#""at": "ai.idle.1", "reason": "a stub""#, 1),
        (r#""at": "ai.idle.0""#, 2),
        (r#""at": "ai""#, 0),
        (r#""in": "content/*.json""#, 1),
        (r#""in": "**", "at": "ai.idle""#, 1),
        (r#""in": "other/*""#, 2),
    ];
    for (place, left) in cases {
        let pack = pack(&format!(r#"{{ "allow": [{{ "code": "dead-action", {place} }}] }}"#));
        assert_eq!(codes(&pack), vec!["dead-action"; left], "{place}");
    }
}

#[test]
fn an_error_that_stops_the_pack_cannot_be_allowed() {
    let pack = pack(r#"{ "allow": ["unknown-key"] }"#);
    pack.write("content/more.json", r#"{ "colour": 1 }"#);
    assert_eq!(codes(&pack), ["unknown-key"]);
}

#[test]
fn mistakes_in_the_settings_are_reported() {
    let settings = r#"{ "allow": ["dead-action",
        "unused-contnet",
        { "code": "dead-action", "at": "ai.figher" },
        { "code": "dead-action" }
    ] }"#;
    insta::assert_snapshot!(pack(settings).run(&["check"]).transcript());
}
