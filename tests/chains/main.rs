//! `tiltyard chains`, and its part in `check`.

#[path = "../support/mod.rs"]
mod support;

use insta::assert_snapshot;
use support::{Folder, run};

const PACK: &str = r#"{
  "format": 1,
  "rules": { "stats": ["mp"], "max_generation": 5, "turn_order": { "kind": "initiative", "by": 0 } },
  "terrain": { "grass": { "symbol": ".", "cost": { "foot": 1 } } },
  "maps": { "field": { "rows": ["......", "......", "......", "......"] } },
  "ai": { "idle": [{ "do": "end_turn" }], "lich": [{ "do": "use", "ability": "raise" }], "hive": [{ "do": "use", "ability": "hatch" }] },
  "encounters": { "crypt": { "map": "field", "max_rounds": 20, "units": [
    { "id": "hero", "unit": "bee", "side": "player", "at": [0, 0] },
    { "id": "lich", "unit": "lich", "side": "enemy", "at": [5, 3] }
  ] } }
}"#;

const UNITS: &str = r#"{
  "abilities": {
    "raise": { "target": "empty", "range": [1, 1], "cost": { "mp": 3 }, "effects": [{ "summon": { "unit": "urn", "turns": 1 } }] },
    "hatch": { "target": "empty", "range": [1, 1], "area": 1, "effects": [{ "summon": { "unit": "bee" } }] }
  },
  "units": {
    "bee": { "movement": "foot", "stats": { "hp": 1 }, "ai": "idle" },
    "hive": { "extends": "bee", "abilities": ["hatch"], "ai": "hive" },
    "lich": { "extends": "bee", "stats": { "mp": 3 }, "abilities": ["raise"], "ai": "lich" },
    "urn": { "extends": "bee", "on_death": [{ "spawn": { "unit": "lich" } }] },
    "rat": { "extends": "bee", "on_death": [{ "spawn": { "unit": "rat" }, "when": "round < 9" }] }
  }
}"#;

fn crypt(units: &str) -> Folder {
    Folder::with(&[("tiltyard.json", PACK), ("content/units.json", units)])
}

#[test]
fn each_verdict_has_its_links_and_its_reason() {
    assert_snapshot!(crypt(UNITS).run(&["chains"]).expect(1).stdout);
}

#[test]
fn json_has_the_same_with_files_and_lines() {
    let json = crypt(UNITS).run(&["chains", "--format", "json"]).expect(1).json();
    assert_snapshot!(format!("{json:#}"));
}

#[test]
fn the_witness_run_is_a_runaway_and_the_remedy_ends_it() {
    let folder = crypt(UNITS);
    let chain = &folder.run(&["chains", "--format", "json"]).json()["chains"][0];
    assert_eq!(chain["witness"]["run"], serde_json::json!({"encounter": "crypt", "seed": 1, "run": 0}));
    let runaways = |set: &[&str]| {
        let battle = folder.run(&[&["battle", "--runs", "1", "--format", "json"], set].concat()).json();
        battle["encounters"]["crypt"]["outcomes"]["runaway"].as_u64()
    };
    let remedy = format!("{}={}", chain["remedy"]["path"].as_str().unwrap(), chain["remedy"]["value"]);
    assert_eq!([runaways(&[]), runaways(&["--set", &remedy])], [Some(1), Some(0)]);
    folder.run(&["chains", "--set", &remedy]).expect(0);
}

#[test]
fn one_link_marked_as_intended_excuses_the_chain_and_its_runaways() {
    let errors = |units: &str| {
        let json = crypt(units).run(&["check", "--runs", "5", "--format", "json"]).json();
        let errors = json["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
        Vec::from_iter(errors.map(|found| found["code"].as_str().unwrap().to_owned()))
    };
    assert!(errors(UNITS).contains(&"infinite-chain".to_owned()));
    for link in [r#""unit": "urn""#, r#""unit": "lich""#] {
        let units = UNITS.replace(link, &format!(r#"{link}, "intended": true"#));
        assert_eq!(errors(&units), [""; 0]);
        crypt(&units).run(&["chains"]).expect(0);
    }
}

#[test]
fn the_campaign_has_one_endless_chain_and_means_it() {
    assert_snapshot!(run(&["chains", "fixtures/campaign"]).expect(0).stdout);
}
