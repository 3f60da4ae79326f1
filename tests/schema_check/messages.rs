//! One message for one mistake.

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::judged;

const EFFECT: &str = r#"{"oneOf": [
  {"type": "object", "additionalProperties": false, "required": ["kind", "amount"],
   "properties": {"kind": {"const": "damage"}, "amount": {"type": "integer"}, "element": {"enum": ["fire", "ice"]}}},
  {"type": "object", "additionalProperties": false, "required": ["kind", "amount"],
   "properties": {"kind": {"const": "heal"}, "amount": {"type": "integer", "minimum": 1}}},
  {"type": "object", "additionalProperties": false, "required": ["kind", "status"],
   "properties": {"kind": {"enum": ["status", "cure"]}, "status": {"type": "string"}}}
]}"#;

#[test]
fn a_tag_picks_the_branch() {
    assert_snapshot!(judged(
        EFFECT,
        &[
            r#"{"kind": "heal", "amount": 3}"#,
            r#"{"kind": "heal", "amount": "3"}"#,
            r#"{"kind": "heal", "amount": 0}"#,
            r#"{"kind": "heal", "amuont": 3}"#,
            r#"{"kind": "heal", "status": "burn"}"#,
            r#"{"kind": "damage", "amount": 3, "element": "fier"}"#,
            r#"{"kind": "damge", "amount": 3}"#,
            r#"{"kind": "damge", "amount": 3.5}"#,
            r#"{"kind": "teleport", "to": 3}"#,
            r#"{"knid": "status", "status": "burn"}"#,
            r#"{"status": "burn"}"#,
            r#"{"kind": "cure"}"#,
            "7",
        ]
    ));
}

#[test]
fn without_a_tag_the_shape_picks_the_branch() {
    let schema = r#"{"anyOf": [
      {"enum": ["wait", "flee"]},
      {"type": "null"},
      {"type": "object", "additionalProperties": false, "required": ["damage"],
       "properties": {"damage": {"type": "number"}}},
      {"type": "object", "required": ["summon"], "properties": {"summon": {
        "type": "object", "properties": {"unit": {"type": "string"}, "turns": {"type": "integer"},
        "team": {"enum": [1, 2]}}}}}
    ]}"#;
    assert_snapshot!(judged(
        schema,
        &[
            r#""wiat""#,
            "true",
            r#"{"damage": []}"#,
            r#"{"damag": 4}"#,
            r#"{"sumon": {}}"#,
            r#"{"summon": {"unit": 1, "turns": "x", "team": "2"}}"#,
            "{}",
        ]
    ));
}

#[test]
fn a_misspelt_key_is_one_mistake() {
    let properties = r#""required": ["name", "x"], "properties": {"name": {}, "game": {}, "x": {}, "cooldown": {}}"#;
    let texts = [
        r#"{"nmae": "a", "x": 1}"#,
        r#"{"Name": "a", "X": 1}"#,
        r#"{"game": "a", "x": 1}"#,
        r#"{"name": "a", "y": 1}"#,
        r#"{"name": "a", "x": 1, "cooldwon": 2, "colour": 3}"#,
    ];
    assert_snapshot!("closed", judged(&format!(r#"{{{properties}, "additionalProperties": false}}"#), &texts));
    assert_snapshot!("open", judged(&format!("{{{properties}}}"), &texts));
}

#[test]
fn composed_schemas_do_not_cascade() {
    let schema = r##"{
      "$defs": {
        "base": {"required": ["kind"],
          "properties": {"kind": {"type": "string", "enum": ["bow", "axe"]}, "weight": {"type": "number"}}},
        "bow": {"required": ["range"], "properties": {"range": {}}}
      },
      "allOf": [
        {"$ref": "#/$defs/base"},
        {"if": {"properties": {"kind": {"const": "bow"}}}, "then": {"$ref": "#/$defs/bow"}},
        {"if": {"properties": {"kind": {"const": "axe"}}}, "then": {"required": ["edge"], "properties": {"edge": {}}}}
      ],
      "unevaluatedProperties": false
    }"##;
    assert_snapshot!(judged(
        schema,
        &[
            r#"{"kind": "bow", "range": 2, "weight": "heavy"}"#,
            r#"{"kind": "bow", "range": 2, "wieght": 1}"#,
            r#"{"kind": "bow", "rnage": 2}"#,
            r#"{"kind": "bow", "range": 2, "edge": 1}"#,
            r#"{"weight": 1}"#,
            r#"{"kind": 4}"#,
        ]
    ));
}

#[test]
fn every_rule_has_words() {
    let schema = r#"{"properties": {
      "n": {"exclusiveMinimum": 0, "maximum": 10, "multipleOf": 2},
      "s": {"minLength": 1, "maxLength": 3, "pattern": "^[a-zé]+$"},
      "day": {"format": "date"},
      "tags": {"uniqueItems": true, "maxItems": 4, "contains": {"const": "a"}},
      "stats": {"propertyNames": {"enum": ["speed", "power"]}, "minProperties": 1},
      "old": false,
      "pair": {"prefixItems": [{}, {}], "unevaluatedItems": false},
      "either": {"oneOf": [{"type": "integer"}, {"minimum": 0}]},
      "gear": {"not": {"required": ["bow", "shield"]}, "dependentRequired": {"quiver": ["arrows"]}}
    }}"#;
    assert_snapshot!(judged(
        schema,
        &[
            r#"{"n": 0, "s": "", "day": "2024-13-01"}"#,
            r#"{"s": "éééé", "n": 12}"#,
            r#"{"n": 3, "s": "A"}"#,
            r#"{"tags": ["a", {"x": 1, "y": 2}, "a", {"y": 2.0, "x": 1}]}"#,
            r#"{"tags": [1, 2, 3, 4, 5]}"#,
            r#"{"stats": {"sped": 1}, "old": 1, "pair": [1, 2, 3], "either": 1}"#,
            r#"{"stats": {}, "gear": {"bow": 1, "shield": 1, "quiver": 1}}"#,
        ]
    ));
}

#[test]
fn odd_keys_are_located() {
    let schema = r#"{"additionalProperties": {"additionalProperties": {"type": "string"}}}"#;
    assert_snapshot!(judged(schema, &[r#"{"a/b~": {"": 1, "0": 2, "007": 3, "\u00e9\n": 4}}"#]));
}

fn any_value() -> impl Strategy<Value = Value> {
    let word = || prop::sample::select(vec!["kind", "amount", "status", "heal", "cure", "knid", "0", "\"é"]);
    let leaf =
        prop_oneof![Just(Value::Null), (-1..3).prop_map(Value::from), Just(json!(1.5)), word().prop_map(Value::from)];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::support::seeded(4, 3))]

    /// Reading in place and merging messages must never turn a failure into a pass, or the reverse.
    #[test]
    fn the_verdict_is_the_plain_validators(values in prop::collection::vec(any_value(), 150)) {
        let effect: Value = serde_json::from_str(EFFECT).unwrap();
        let schemas = [
            json!({"items": effect, "uniqueItems": true}),
            json!({"anyOf": [{"enum": [[], {}, [1], {"0": null}, 1.0]}, {"type": "object", "required": ["kind"]}]}),
            json!({"allOf": [{"properties": {"kind": {"type": "integer"}}}], "unevaluatedProperties": {"$ref": "#"}}),
            json!({"if": {"properties": {"kind": {"const": 1}}}, "then": {"required": ["kind"]},
                "propertyNames": {"minLength": 2}}),
        ];
        let texts: Vec<_> = values.iter().map(Value::to_string).collect();
        for schema in schemas {
            let report = judged(&schema.to_string(), &texts.iter().map(String::as_str).collect::<Vec<_>>());
            let lines: Vec<_> = report.lines().chain([""]).collect();
            let entries = lines.windows(2).filter(|pair| !pair[0].starts_with(' '));
            let passed = entries.map(|pair| !pair[1].starts_with(' '));
            let plain = jsonschema::validator_for(&schema).unwrap();
            for (value, passed) in values.iter().zip(passed) {
                prop_assert_eq!(passed, plain.is_valid(value), "{} against {}", value, schema);
            }
        }
    }
}

#[test]
fn a_fault_under_many_recursive_choices_is_still_found() {
    let form = |op| json!({"type": "object", "properties": {"op": {"const": op}, "of": {"$ref": "#"}}});
    let schema = json!({"oneOf": [{"type": "number"}, form("neg"), form("abs"), form("floor")]});
    let deep = (0..30).fold(json!("x"), |inner, _| json!({"op": "abs", "of": inner}));
    let report = judged(&schema.to_string(), &[&deep.to_string()]);
    let faults: Vec<_> = report.lines().skip(1).collect();
    assert!(
        matches!(faults[..], [cut, real] if cut.contains("too-large") && real.contains("must be a number or an object"))
    );
}
