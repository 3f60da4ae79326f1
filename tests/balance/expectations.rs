use serde_json::{Value, json};

use crate::packs::coin_with;
use crate::support::{Folder, words};

fn expecting(expect: Value) -> Folder {
    coin_with(|pack| {
        pack["ai"]["idle"] = json!([{ "do": "end_turn" }]);
        pack["players"] = json!({ "sleeper": { "ai": { "fight": "idle" } } });
        pack["encounters"]["duel"]["expect"] = expect;
    })
}

fn codes(report: &Value) -> Vec<&str> {
    report["diagnostics"].as_array().unwrap().iter().map(|found| found["code"].as_str().unwrap()).collect()
}

#[test]
fn each_verdict_takes_the_runs_that_it_needs() {
    let cases = [
        (json!({ "figure": "win_rate", "min": 0.3, "max": 0.9 }), "met", 30),
        (json!({ "figure": "win_rate", "min": 0.53 }), "met", 2000),
        (json!({ "figure": "win_rate", "min": 0.6 }), "undecided", 3000),
        (json!({ "figure": "win_rate", "max": 0.3 }), "missed", 60),
        (json!({ "figure": "win_rate", "min": 1 }), "missed", 30),
        (json!({ "figure": "win_rate", "player": "sleeper", "max": 0 }), "met", 3000),
        (json!({ "figure": "win_rate", "over": "sleeper", "min": 0.4 }), "met", 240),
        (json!({ "figure": "win_rate", "player": "sleeper", "over": "scripted", "min": 0 }), "missed", 30),
        (json!({ "figure": "units.hero.death_rate", "max": 0.7 }), "met", 120),
        (json!({ "figure": "rounds.median", "min": 1, "max": 1 }), "met", 30),
        (json!({ "figure": "turns.max", "max": 1 }), "missed", 30),
        (json!({ "figure": "turns.max", "max": 2 }), "met", 3000),
        (json!({ "figure": "rounds_to_win", "player": "sleeper", "max": 2 }), "undecided", 3000),
    ];
    let folder = expecting(cases.iter().map(|case| case.0.clone()).collect());
    let check = |jobs| folder.run(&words(&format!("check --runs 3000 --format json --jobs {jobs}"))).expect(1).json();
    let report = check(1);
    assert_eq!(report, check(3));
    assert_eq!(report["expectations"].as_array().unwrap().len(), cases.len());
    for (found, (_, verdict, most_runs)) in report["expectations"].as_array().unwrap().iter().zip(cases) {
        assert!(found["verdict"] == verdict && found["runs"].as_u64().unwrap() <= most_runs * 2, "{found}");
    }
}

#[test]
fn a_failure_names_its_line_and_a_run() {
    let folder = expecting(json!([{ "figure": "win_rate", "min": 0.9 }, { "figure": "rounds", "max": 3 }]));
    insta::assert_snapshot!(folder.run(&["check"]).transcript());
    insta::assert_snapshot!("markdown", folder.run(&words("check --format markdown")).transcript());
}

#[test]
fn undecided_is_only_a_warning() {
    let report = expecting(json!([{ "figure": "win_rate", "min": 0.6 }]))
        .run(&words("check -n 500 --format json"))
        .expect(0)
        .json();
    assert_eq!(codes(&report), ["undecided-expectation"]);
}

#[test]
fn validate_finds_impossible_expectations() {
    let folder = expecting(json!([
        { "figure": "win_rate" },
        { "figure": "win_rate", "min": 60 },
        { "figure": "rounds", "min": 5, "max": 4 },
        { "figure": "rounds", "min": 5, "player": "novise" }
    ]));
    let report = folder.run(&words("validate --format json")).expect(1).json();
    assert_eq!(codes(&report), ["missing-key", "bad-number", "bad-number", "unknown-reference"]);
}

#[test]
fn validate_finds_the_misspelt_figures_that_check_would() {
    let figures =
        ["winrate", "units.heor.hp_left", "summons.fo.made", "lured", "summons.foe.made", "rounds_to_win.median"];
    let folder = expecting(figures.map(|figure| json!({ "figure": figure, "max": 9 })).into());
    for command in ["validate", "check -n 300"] {
        let report = folder.run(&words(&format!("{command} --format json"))).expect(1).json();
        assert_eq!(codes(&report), ["unknown-figure"; 4], "{report:#}");
    }
}

#[test]
fn a_runaway_fails_unless_it_is_intended() {
    let found = |intended: bool| {
        let folder = coin_with(|pack| {
            pack["rules"]["max_generation"] = json!(2);
            pack["units"]["foe"]["on_death"] = json!([{ "spawn": { "unit": "foe", "intended": intended } }]);
        });
        codes(&folder.run(&words("check -n 100 --format json")).json()).contains(&"runaway")
    };
    assert_eq!([found(false), found(true)], [true, false]);
}

#[test]
fn a_stall_fails_unless_timeouts_are_expected() {
    let check = |expect: Value| {
        let folder = coin_with(|pack| {
            pack["abilities"]["strike"]["hit"] = json!("self.aim * 0");
            pack["encounters"]["duel"]["expect"] = expect;
        });
        folder.run(&words("check -n 30 --format json"))
    };
    assert_eq!(codes(&check(json!([])).expect(1).json()), ["stall"]);
    check(json!([{ "figure": "timeout_rate", "min": 0.5 }])).expect(0);
}

#[test]
fn a_formula_that_fails_is_an_error() {
    let folder = coin_with(|pack| pack["abilities"]["strike"]["hit"] = json!("100 / rand(0, 9)"));
    assert_eq!(codes(&folder.run(&words("check --format json")).expect(1).json()), ["run-fault"]);
}

#[test]
fn names_stay_text_in_markdown() {
    let folder = coin_with(|pack| {
        pack["encounters"]["duel"]["expect"] = json!([{ "figure": "win_rate", "min": 0.9 }]);
        pack["encounters"] = json!({ "<img>|@all `[x](y)\n#1": pack["encounters"]["duel"] });
    });
    insta::assert_snapshot!(folder.run(&words("check --format markdown")).expect(1).stdout);
}
