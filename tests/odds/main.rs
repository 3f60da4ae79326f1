//! `odds`, from the command line.

mod large;
mod options;
#[path = "../support/mod.rs"]
mod support;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{Folder, Output, run};

fn ford(words: &str) -> Output {
    let mut args = Vec::from_iter(["odds"].into_iter().chain(words.split(' ')));
    args.insert(if args[1] == "--matrix" { 2 } else { 3 }, "fixtures/ford");
    run(&args)
}

/// A pack in which `a` attacks `b` with these effects. `more` is added to both units, which have 10 hp.
fn duel(effects: Value, more: Value) -> Folder {
    let mut unit = json!({"movement": "foot", "ai": "idle", "attack": "hit", "stats": {"hp": 10}});
    unit.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let pack = json!({
        "format": 1,
        "rules": {"stats": ["atk"], "turn_order": {"kind": "phases"}},
        "terrain": {"grass": {"symbol": ".", "cost": {"foot": 1}}},
        "ai": {"idle": [{"do": "end_turn"}]},
        "statuses": {"weak": {"stats": {"atk": -2}}},
        "abilities": {"hit": {"target": "enemy", "range": [1, 1], "effects": effects}},
        "units": {"a": unit, "b": unit},
    });
    Folder::with(&[("tiltyard.json", &format!("{pack:#}"))])
}

fn odds(folder: &Folder, options: &[&str]) -> Value {
    folder.run(&[&["odds", "a", "b", "--format", "json"], options].concat()).expect(0).json()
}

#[test]
fn the_chart_of_a_core_attack() {
    assert_snapshot!(ford("knight goblin").expect(0).stdout);
}

#[test]
fn the_chart_of_a_fight_with_statuses() {
    assert_snapshot!(
        run(&["odds", "trapper", "cutthroat", "cli/starters/hex", "--ability", "ranged"]).expect(0).stdout
    );
}

#[test]
fn the_matrix_of_an_encounter_sets_each_unit_against_its_enemies() {
    assert_snapshot!(run(&["odds", "--matrix", "cli/starters/triangle", "--encounter", "keep"]).expect(0).stdout);
}

#[test]
fn the_matrix_agrees_with_single_exchanges() {
    let matrix = ford("--matrix --format json").expect(0).json();
    let pairs = matrix["pairs"].as_array().unwrap();
    assert_eq!(pairs.len(), 14 * 14);
    let pair = pairs.iter().find(|pair| pair["attacker"] == "ranger" && pair["defender"] == "wolf").unwrap();
    let single = ford("ranger wolf --format json").expect(0).json();
    assert_eq!((&pair["defender_dies"], &pair["distance"]), (&single["defender"]["dies"], &json!(2)));
}

#[test]
fn the_whole_report_as_json() {
    let folder = duel(json!([{"when": "chance(25)", "apply": "weak"}, {"damage": "rand(9, 12)"}]), json!({}));
    assert_eq!(
        odds(&folder, &[]),
        json!({
            "ability": "hit", "distance": 1, "exact": true, "samples": null, "runaway": 0.0,
            "attacker": {"id": "a", "terrain": "grass", "hp_before": 10.0, "dies": 0.0, "mean_hp": 10.0, "statuses": {}, "hp": [[10, 1.0]]},
            "defender": {
                "id": "b", "terrain": "grass", "hp_before": 10.0, "dies": 0.75, "mean_hp": 0.25, "statuses": {"weak": 0.25},
                "hp": [[1, 0.25], [0, 0.75]],
            },
            "outcomes": [[10, 1, 0.25], [10, 0, 0.75]],
        })
    );
}

#[test]
fn events_take_part() {
    let bursts = json!({"on_death": [{"damage": 4}], "events": [{"on": "damaged", "once": true, "effects": [{"to": "self", "heal": 1}]}]});
    let folder = duel(json!([{"damage": "if(chance(50), 10, 3)"}]), bursts);
    assert_eq!(odds(&folder, &[])["outcomes"], json!([[10, 8, 0.5], [7, 0, 0.5]]));
}

#[test]
fn rolled_stats_are_counted_too() {
    let folder = duel(json!([{"damage": "self.atk"}]), json!({"roll": {"atk": "rand(1, 2)", "hp": "rand(2, 3)"}}));
    let defender = &odds(&folder, &[])["defender"];
    assert_eq!((&defender["hp"], &defender["hp_before"]), (&json!([[2, 0.25], [1, 0.5], [0, 0.25]]), &json!(2.5)));
}

#[test]
fn a_formula_that_fails_on_one_roll_is_placed() {
    let folder = duel(json!([{"damage": "10 / rand(0, 999)"}]), json!({}));
    let report = folder.run(&["odds", "a", "b", "--format", "json"]).expect(1).json();
    assert_eq!(report["diagnostics"][0]["code"], "run-fault");
    assert!(folder.run(&["odds", "--matrix"]).expect(1).stdout.contains("10 / rand(0, 999)"));
}
