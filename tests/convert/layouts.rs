//! Each piece of the layout language, and what is said when the text or the layout is wrong.

use serde_json::{Value, json};

use crate::{compact, convert, convert_with};

#[track_caller]
fn reads(read: Value, text: &str, expected: &str) {
    assert_eq!(compact(convert(Some(read), text)), expected);
}

#[test]
fn types() {
    let read = json!({"sequence": {"a": "int", "b": "number", "c": "bool", "d": "id", "e": "raw", "f": "text"}});
    let text = "+007.0\n-.50\nOff\nWitch's Fire-Bolt\n x \n y \n";
    reads(read, text, r#"{"a":7,"b":-0.50,"c":false,"d":"witchs_fire_bolt","e":" x ","f":"y"}"#);
    reads(
        json!({"split": ",", "each": {"map": {"none": null, "x": [1]}, "else": "int?"}}),
        "NONE,,x,4,",
        "[null,null,[1],4]",
    );
}

#[test]
fn a_blank_line_is_an_optional_value_and_never_a_shift() {
    let read = json!({"repeat": {"sequence": {"name": "text", "note": "text?", "hp": "int"}}});
    reads(read, "Rat\n\n3\n\nImp\n7\n5\n", r#"[{"name":"Rat","hp":3},{"name":"Imp","note":"7","hp":5}]"#);
}

#[test]
fn patterns() {
    let walk = json!({"repeat": "{who} goes to ({at.0:int}, {at.1:int}){on? and moves on}"});
    let text = "Old Tom  goes to (4,7)\nAda goes to (1, 2) and moves on\n";
    reads(walk, text, r#"[{"who":"Old Tom","at":[4,7]},{"who":"Ada","at":[1,2],"on":true}]"#);
    reads(json!("{name} {x:int} {y:int}"), "giant cave rat 3 4", r#"{"name":"giant cave rat","x":3,"y":4}"#);
    reads(json!("{n:number}{unit}"), "0.5ms", r#"{"n":0.5,"unit":"ms"}"#);
    reads(json!("{name:6}{hp:int:3} {mp:int:2}"), "Él    120  5", r#"{"name":"Él","hp":120,"mp":5}"#);
    reads(
        json!({"repeat": "say {text}{on? and go}"}),
        "say a and go b\nsay c and go",
        r#"[{"text":"a and go b"},{"text":"c","on":true}]"#,
    );
    reads(json!("shake {for:number?}{on? and go}"), "shake and go", r#"{"on":true}"#);
    reads(
        json!("{a:id} has {b:int} and {c:int}"),
        "Cafe\u{301}\u{a0}has 1.2E+3 and -50e-1",
        r#"{"a":"café","b":1200,"c":-5}"#,
    );
    reads(json!("{{{}}}"), "{x}", r#""x""#);
}

#[test]
fn repeats_end_by_count_by_marker_or_by_indent() {
    let read = json!({"sequence": {
        "_n": "int",
        "counted": {"repeat": "text", "count": "_n"},
        "marked": {"repeat": "text", "until": "END", "join": "/"},
        "paragraph": {"repeat": "text", "until": ""},
        "rest": {"repeat": "text"},
    }});
    reads(
        read,
        "2\na\nb\nc\nd\nEND\ne\n\nf\n",
        r#"{"counted":["a","b"],"marked":"c/d","paragraph":["e"],"rest":["f"]}"#,
    );
    let node = json!({"sequence": {"n": "text", "in": {"repeat": "node", "indented": true}}});
    let tree = json!({"define": {"node": node}, "read": {"repeat": "node"}});
    assert_eq!(
        compact(convert_with(&tree, "a\n  b\n    c\n  d\ne\n")),
        r#"[{"n":"a","in":[{"n":"b","in":[{"n":"c","in":[]}]},{"n":"d","in":[]}]},{"n":"e","in":[]}]"#
    );
}

#[test]
fn a_paragraph_may_have_no_items() {
    let read = json!({"repeat": {"sequence": {"name": "text", "drops": {"repeat": "text", "until": ""}}}});
    reads(read, "\nRat\n\nImp\nhorn\n", r#"[{"name":"Rat","drops":[]},{"name":"Imp","drops":["horn"]}]"#);
    let read = json!({"sequence": {"title": "text", "verses": {"repeat": {"repeat": "text", "until": ""}}}});
    reads(read, "Song\n\na\nb\n\nc\n", r#"{"title":"Song","verses":[["a","b"],["c"]]}"#);
}

#[test]
fn cells_may_have_a_set_width_and_keys_may_stand_alone() {
    reads(json!({"grid": "", "cell_width": 2, "each": "hex"}), "00ff\n0A10 \n", "[[0,255],[10,16]]");
    reads(
        json!({"record": ":", "keys": {"hp": "int", "flies": {"match": ""}}}),
        "flies\nhp: 3\n",
        r#"{"flies":true,"hp":3}"#,
    );
}

#[test]
fn an_earlier_field_chooses_what_follows() {
    let read = json!({"repeat": {"sequence": {
        "kind": "text",
        "heal": {"type": "int", "when": {"kind": ["cure", "mend"]}},
        "...summon": {"match": "{unit} x{count:int}", "when": {"kind": "call"}},
    }}});
    reads(read, "mend\n4\ncall\nrat x2\n", r#"[{"kind":"mend","heal":4},{"kind":"call","unit":"rat","count":2}]"#);
}

#[test]
fn a_failed_option_leaves_no_trace() {
    let read = json!({"repeat": {"one_of": [{"sequence": {"n": "auto", "_": {"match": "!"}}}, "word {word}"]}});
    reads(read, "1\n!\nword x\n", r#"[{"n":1},{"word":"x"}]"#);
}

#[test]
fn repeated_keys_list_join_or_merge() {
    let read = json!({"record": ":", "other": "extra", "keys": {
        "a": {"type": "int", "repeated": "list"},
        "b": {"repeated": "join"},
        "c": {"split": "|", "repeated": "merge"},
        "d": {"type": "int", "repeated": "last"},
        "e": {"type": "int", "default": 9},
    }});
    let text = "a:1\nb:x\nc:p|q\nd:1\nz:1\nB:y\nc:r\nd:2\nz:2\n";
    reads(read, text, r#"{"a":[1],"b":"x y","c":["p","q","r"],"d":2,"extra":{"z":[1,2]},"e":9}"#);
    reads(json!({"record": "=", "split": " ", "quotes": true}), "x=1 y=b", r#"{"x":1,"y":"b"}"#);
}

#[test]
fn names_shape_a_table_into_pack_content() {
    let read = json!({"as": "units", "table": ",", "id_from": "name", "columns": {
        "Name": {"as": "name"},
        "HP": {"as": "stats.hp", "type": "int"},
        "Notes": {"as": "_"},
        "Spell": {"as": "abilities[]", "type": "id?"},
    }});
    let expected = concat!(
        r#"{"units":{"cave_rat":{"stats":{"hp":3},"name":"Cave Rat"},"#,
        r#""imp":{"stats":{"hp":5},"name":"Imp","abilities":["hex"]}}}"#
    );
    reads(read, "hp,Name,Notes,Spell\n3,Cave Rat,weak\n5,Imp,,Hex\n", expected);
    reads(json!({"as": "maps.$file.rows", "grid": ""}), "#.\n.#\n", r##"{"maps":{"in":{"rows":["#.",".#"]}}}"##);
}

#[test]
fn titles_and_comments_are_declared() {
    let layout = json!({"skip": 1, "comments": ["--"], "trailing_comments": "#", "read": {"record": "="}});
    assert_eq!(compact(convert_with(&layout, "Title\n-- note\na=x#1 # note\n")), r#"{"a":"x#1"}"#);
}

#[test]
fn text_that_does_not_fit_says_what_was_expected() {
    let spells = json!({"repeat": {"sequence": {"name": "text", "cost": "int"}}});
    let script = json!({"repeat": {"one_of": ["wait {s:number}", "move {who} to {x:int}"]}, "until": "end"});
    let record =
        json!({"repeat": {"record": ":", "opens": "name", "keys": {"speed": {"type": "int", "required": true}}}});
    let table = json!({"table": ",", "by": "id", "columns": {"id": "text", "hp": "int"}});
    let nested =
        json!({"record": ":", "keys": {"book": {"as": "books[]", "match": "{title}"}, "spell": {"as": "books.spell"}}});
    let cases = [
        (&spells, "Zap\n3\nHex\nBolt\n4\n"),
        (&spells, "Zap\n3\nHex\n"),
        (&script, "wait 1\nmvoe Ada to 3\nend\n"),
        (&script, "move Ada to here\nend\n"),
        (&script, "# note\nend\n"),
        (&script, "wait 1\n"),
        (&record, "name:a\nspeed:x\nname:b\nname:c\nspeed:1\nspeed:2\n"),
        (&record, "name:a\nsped:1\n"),
        (&table, "id,hp\na,x\nb,1\nb,2\n"),
        (&table, "Monsters\nid,hp\n"),
        (&table, "id\na\n"),
        (&nested, "spell:x\n"),
        (&json!({"grid": ",", "count": 3}), "1,2\n3\n"),
    ];
    let said = cases.map(|(read, text)| convert(Some(read.clone()), text).expect(1).transcript());
    insta::assert_snapshot!(said.join("\n\n"));
}

#[test]
fn faulty_layouts_are_placed() {
    let cases = [
        json!({"repaet": "text"}),
        json!({"repeat": "integer"}),
        json!({"repeat": "text", "columns": {}}),
        json!({"sequence": {"height": "int", "rows": {"grid": "", "count": "hieght"}}}),
        json!({"split": ",", "each": {"repeat": "int"}}),
        json!({"sequence": {"...": "int"}}),
        json!("{a}{b}"),
    ];
    insta::assert_snapshot!(cases.map(|read| convert(Some(read), "1\n").expect(1).transcript()).join("\n\n"));
}

#[test]
fn runaway_layouts_are_stopped() {
    let endless = json!({"define": {"a": {"sequence": {"x": "a"}}}, "read": "a"});
    assert!(convert_with(&endless, "1\n").expect(1).stderr.contains("too-deep"));
    let branch = |end: &str| json!({"sequence": {"line": "text", "more": "a", "_": {"match": end}}});
    let doubling = json!({"define": {"a": {"one_of": [branch("x"), branch("y")]}}, "read": "a"});
    assert!(convert_with(&doubling, "1\n".repeat(60)).expect(1).stderr.contains("layout-too-slow"));
}

#[test]
fn raw_keeps_its_blanks_in_a_pattern_under_any_name() {
    for kind in ["raw", "line", "later"] {
        let define = json!({"entry": format!("{{n:int}}:{{art:{kind}}}"), "later": "line", "line": "raw"});
        let result = convert_with(&json!({"define": define, "read": "entry"}), "1: a  \n").expect(0).json();
        assert_eq!(result, json!({"n": 1, "art": " a  "}), "{kind}");
    }
}

#[test]
fn a_run_of_raw_lines_keeps_a_long_gap() {
    let text = format!("One.\n{}Two.\n", "\n".repeat(200_000));
    let result =
        convert_with(&json!({"comments": "#", "read": {"repeat": "raw", "join": "\n"}}), &text).expect(0).json();
    assert!(result == text.trim_end());
}

#[test]
fn a_run_of_raw_lines_keeps_a_comment_at_its_end() {
    let desc = |mut piece: Value, text: &str| {
        piece["join"] = "\n".into();
        let read = json!({"record": ":", "keys": {"hp": "int", "desc": piece}});
        let layout = json!({"comments": "#", "define": {"line": "raw"}, "read": read});
        convert_with(&layout, text).expect(0).json()["desc"].clone()
    };
    for item in ["raw", "line"] {
        let indented = |text| desc(json!({"repeat": item, "indented": true}), text);
        assert_eq!(indented("desc:\n  One.\n  # last\nhp: 3"), "  One.\n  # last");
        assert_eq!(indented("desc:\n  One.\n\n  # last\n\n# health\nhp: 3"), "  One.\n\n  # last");
        assert_eq!(indented("hp: 3\ndesc:\n  # only\n"), "  # only");
    }
    for (end, rest) in [(json!({"until": "END"}), "END\n"), (json!({"until": ""}), "\n"), (json!({"count": 2}), "")] {
        let mut piece = end;
        piece["repeat"] = "raw".into();
        assert_eq!(desc(piece, &format!("desc:\nOne.\n# last\n{rest}hp: 3")), "One.\n# last");
    }
}
