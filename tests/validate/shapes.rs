//! Reading any type: of an enum's variants, faults are told only for the one that was meant.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_sim::fault::ContentPath;
use tiltyard_sim::load::read;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Keyed {
    Rest,
    Wait(u8),
    Walk { to: (u32, u32) },
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum Tagged {
    Circle { radius: u32 },
    Square { side: u32 },
}

fn faults<T: serde::de::DeserializeOwned + JsonSchema>(list: Value) -> String {
    let (read, faults) = read::<Vec<T>>(&list, &ContentPath::default().key("list"));
    assert!(read.is_some(), "the mended value can be read");
    faults.iter().map(|fault| format!("[{}] {fault}\n", fault.code)).collect()
}

#[test]
fn variants_named_by_a_key() {
    let sound = read::<Vec<Keyed>>(&json!(["rest", { "wait": 2.0 }]), &ContentPath::default());
    assert_eq!(sound, (Some(vec![Keyed::Rest, Keyed::Wait(2)]), Vec::new()));
    let list =
        json!(["rst", { "wait": 300 }, { "wlak": { "to": [1, -1] } }, { "fly": 1 }, {}, 7, { "wait": 1, "walk": 1 }]);
    insta::assert_snapshot!(faults::<Keyed>(list));
}

#[test]
fn variants_named_by_a_tag() {
    insta::assert_snapshot!(faults::<Tagged>(json!([
        { "kind": "square", "radius": 1 },
        { "kind": "sqare", "side": true },
        { "knid": "circle", "radius": 1 },
        { "kind": "star" },
        { "side": 1 },
    ])));
}
