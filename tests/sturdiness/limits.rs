use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, repository};

/// The value of a number as Rust or the manual writes it, such as `1 << 20`, `2 * 2`, `1,000` or `1 MiB`.
fn value(text: &str) -> f64 {
    let number = |word: &str| word.replace([',', '_'], "").parse::<f64>().unwrap_or_else(|_| panic!("`{text}`"));
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [base, "<<", bits] => number(base) * number(bits).exp2(),
        [a, "*", b] => number(a) * number(b),
        [size, "MiB"] => number(size) * 20f64.exp2(),
        [first, ..] => number(first),
        [] => panic!("no number"),
    }
}

#[test]
fn the_manual_states_the_limits_that_the_code_has() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let manual = read("docs/limits.md");
    let cells = manual.lines().filter_map(|line| line.split('|').nth(2)?.split_once("<!--"));
    assert!(cells.clone().count() > 50);
    for (stated, comment) in cells {
        let [file, name, "-->"] = comment.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{comment}") };
        let source = read(file);
        let (_, rest) = source.split_once(&format!("const {name}:")).unwrap_or_else(|| panic!("no {name} in {file}"));
        assert_eq!(value(stated), value(rest.split(['=', ';']).nth(1).unwrap()), "{name} in {file}");
    }
}

fn ford() -> Value {
    serde_json::from_str(include_str!("../../fixtures/ford/tiltyard.json")).unwrap()
}

/// The message of the pack's one fault, which is `too-large`.
#[track_caller]
fn refusal(pack: &Value) -> String {
    let folder = Folder::with(&[("tiltyard.json", &pack.to_string())]);
    let report = folder.run(&["validate", "--format", "json"]).expect(1).json();
    let [fault] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(fault["code"], "too-large");
    fault["message"].as_str().unwrap().to_owned()
}

const PAST_COMPILED_SIZE: &str = "this takes the compiled pack past its limit of 512 MiB";

#[test]
fn terrain_tables_are_bounded() {
    let mut pack = ford();
    for (index, symbol) in ('一'..).take(1000).enumerate() {
        let name = format!("n{index}");
        pack["terrain"][&name] = json!({"symbol": symbol, "cost": {&name: 1}, "values": {&name: 1}});
    }
    assert_eq!(refusal(&pack), PAST_COMPILED_SIZE);
}

#[test]
fn regions_are_bounded() {
    let mut pack = ford();
    let corners = Vec::from_iter((0..256).map(|x| [x, x % 2 * 255]));
    let regions = vec![json!({"number": 2, "corners": corners}); 40];
    pack["maps"]["ford"] = json!({"rows": vec![".".repeat(256); 256], "regions": regions});
    assert_eq!(refusal(&pack), "the pack's regions and zones are too many and too large");
}

#[test]
fn stats_times_units_are_bounded() {
    let mut pack = ford();
    pack["rules"]["stats"].as_array_mut().unwrap().extend((0..990).map(|index| json!(format!("s{index}"))));
    (0..35_000).for_each(|index| pack["units"][format!("u{index}")] = json!({"extends": "bat"}));
    assert_eq!(refusal(&pack), PAST_COMPILED_SIZE);
}

#[test]
fn parsing_stops_at_the_limit_on_values() {
    use tiltyard_sim::load::json::{Dialect, parse_tree_within};
    assert!(parse_tree_within("[1, 2, 3]", Dialect::Strict, 4).0.is_some());
    let (tree, faults) = parse_tree_within("[1, 2, 3, 4, never read", Dialect::Strict, 4);
    assert!(tree.is_none());
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.code)), ["too-large"]);
}

#[test]
fn the_library_holds_a_whole_pack_to_the_limit_on_values() {
    let half = |id| format!(r#"{{"units": {{"{id}": {{"extra": [{}0]}}}}}}"#, "[],".repeat(1_000_100));
    let files = [("tiltyard.json", &*ford().to_string()), ("a.json", &half("a")), ("b.json", &half("b"))];
    let error = tiltyard_sim::load::load(&files).unwrap_err().to_string();
    assert_eq!(error, "b.json:1:1: this file takes the pack past its limit of 8 million keys and values");
}

#[test]
fn a_summon_that_would_flood_the_map_is_a_runaway() {
    let mut pack = ford();
    pack["maps"]["ford"]["rows"] = json!(vec![".".repeat(256); 256]);
    pack["abilities"]["strike"]["effects"] = json!([{"spawn": {"unit": "wolf", "count": 1e15}}]);
    let report = Folder::with(&[("tiltyard.json", &pack.to_string())]).run(&["battle", "-n", "1", "--format", "json"]);
    assert_eq!(report.json()["encounters"]["ford"]["outcomes"]["runaway"], 1);
    assert!(report.stdout.contains("would pass `max_units`, which is 20000"), "{}", report.stdout);
}
