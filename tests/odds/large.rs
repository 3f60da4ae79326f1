//! Exchanges with very many outcomes, or with no end.

use serde_json::json;

use crate::{duel, odds};

#[test]
fn equal_states_merge_so_that_a_hundred_strikes_stay_exact() {
    let folder = duel(json!([{"repeat": 100, "hit": 50, "strike": [{"damage": 1}]}]), json!({"stats": {"hp": 100}}));
    let report = odds(&folder, &[]);
    assert_eq!(report["exact"], true);
    // The chance of 50 heads in 100 tosses.
    let half = report["defender"]["hp"].as_array().unwrap().iter().find(|row| row[0] == 50).unwrap();
    assert!((half[1].as_f64().unwrap() - 0.079_589_237_387_178_76).abs() < 1e-12);
    insta::assert_snapshot!(folder.run(&["odds", "a", "b"]).expect(0).stdout);
}

#[test]
fn a_loop_that_only_chance_ends_is_exact() {
    let report = odds(&duel(json!([{"repeat": 1e15, "hit": 50, "strike": [{"damage": 5}]}]), json!({})), &[]);
    assert_eq!((&report["exact"], &report["outcomes"]), (&json!(true), &json!([[10, 0, 1.0]])));
}

#[test]
fn a_wide_roll_is_sampled_and_says_so() {
    let folder = duel(json!([{"damage": "rand(1, 1000000)"}]), json!({"stats": {"hp": 750_000}}));
    let report = odds(&folder, &["--runs", "10000"]);
    assert_eq!((&report["exact"], &report["samples"]), (&json!(false), &json!(10_000)));
    assert!((report["defender"]["dies"].as_f64().unwrap() - 0.25).abs() < 0.02);
    assert_eq!(report, odds(&folder, &["--runs", "10000"]));
    assert_ne!(report, odds(&folder, &["--runs", "10000", "--seed", "2"]));
    let text = folder.run(&["odds", "a", "b", "--runs", "10000"]).expect(0).stdout;
    assert!(text.contains("from 10,000 samples, good to 1.0%") && text.lines().count() < 30, "{text}");
}

#[test]
fn an_endless_chain_is_a_runaway() {
    let echoes = json!({"events": [{"on": "damaged", "effects": [{"to": "self", "heal": 1}, {"damage": 1}]}]});
    let folder = duel(json!([{"when": "chance(50)", "damage": 1}]), echoes);
    let report = odds(&folder, &["--runs", "400", "--set", "rules.max_steps=500"]);
    assert_eq!(report["exact"], false);
    assert!((report["runaway"].as_f64().unwrap() - 0.5).abs() < 0.1, "{report}");
}
