use serde_json::json;

use crate::packs::{coin_with, json_of, number};
use crate::support::{run, shared, words};

#[test]
fn people_get_a_compact_table() {
    insta::assert_snapshot!(run(&words("battle fixtures/ford --runs 100")).transcript());
}

#[test]
fn figures_are_those_of_the_battles() {
    let folder = coin_with(|_| {});
    let duel = &json_of(&folder, "battle --runs 1000")["encounters"]["duel"];
    let wins = duel["outcomes"]["win"].as_u64().unwrap();
    let (won, lost) = (wins as f64 / 1000.0, (1000 - wins) as f64 / 1000.0);
    assert!((won - 0.6).abs() < 0.05, "{won}");
    assert_eq!(duel["outcomes"]["loss"], 1000 - wins);
    assert_eq!((&duel["rounds"]["mean"], &duel["rounds"]["p95"]), (&json!(1.0), &json!(1)));
    assert_eq!(duel["turns"]["mean"], (2000 - wins) as f64 / 1000.0);
    let hero = &duel["units"]["hero"];
    assert_eq!((number(&duel["win_rate"]["value"]), number(&hero["death_rate"])), (won, lost));
    // A blow of 5 takes only the 3 hp that there are.
    let means = ["hp_left", "damage_dealt", "damage_taken"].map(|figure| number(&hero[figure]["mean"]));
    assert_eq!(means, [wins * 3, wins * 3, (1000 - wins) * 3].map(|sum| sum as f64 / 1000.0));
}

#[test]
fn the_interval_is_wilsons() {
    let report = json_of(&coin_with(|_| {}), "battle --runs 10 --set units.hero.stats.aim=100");
    let rate = &report["encounters"]["duel"]["win_rate"];
    assert!((number(&rate["low"]) - 0.722_467).abs() < 1e-6, "{rate}");
    assert_eq!(rate["high"], 1.0);
}

#[test]
fn examples_are_the_runs_that_they_say() {
    let folder = coin_with(|_| {});
    let wins_in = |runs: u64| match runs {
        0 => 0,
        _ => json_of(&folder, &format!("battle --runs {runs}"))["encounters"]["duel"]["outcomes"]["win"]
            .as_u64()
            .unwrap(),
    };
    let examples = &json_of(&folder, "battle --runs 50")["encounters"]["duel"]["examples"];
    for (example, wins) in [("typical_win", 1), ("typical_loss", 0)] {
        let run = examples[example].as_u64().unwrap();
        assert_eq!(wins_in(run + 1) - wins_in(run), wins, "{example}");
    }
}

#[test]
fn jobs_change_nothing() {
    let with =
        |options: &str| run(&words(&format!("battle fixtures/ford --runs 150 --ai --format json {options}"))).expect(0);
    let alone = with("--jobs 1");
    assert_eq!(alone, with("--jobs 2"));
    assert_eq!(alone, with("--jobs 7"));
    assert_ne!(alone.json()["encounters"], with("--seed 2").json()["encounters"]);
}

#[test]
fn other_encounters_change_nothing() {
    let crowded = coin_with(|pack| pack["encounters"]["another"] = pack["encounters"]["duel"].clone());
    let alone = json_of(&coin_with(|_| {}), "battle --runs 100");
    assert_eq!(json_of(&crowded, "battle --runs 100")["encounters"]["duel"], alone["encounters"]["duel"]);
    assert_eq!(json_of(&crowded, "battle --runs 100 --encounter duel"), alone);
}

#[test]
fn a_timeout_is_no_loss() {
    let report = json_of(&coin_with(|_| {}), "battle --runs 5 --set abilities.strike.hit=0");
    let duel = &report["encounters"]["duel"];
    assert_eq!(
        ["win", "loss", "timeout", "runaway"].map(|outcome| number(&duel["outcomes"][outcome])),
        [0.0, 0.0, 5.0, 0.0]
    );
    assert_eq!(duel["incidents"][0]["trouble"], "stall");
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    let most = 1_i64 << 53;
    let report = json_of(
        &coin_with(|_| {}),
        &format!("battle --runs 3000 --set units.hero.stats.hp={most} --set units.hero.stats.aim=100"),
    );
    assert_eq!(number(&report["encounters"]["duel"]["units"]["hero"]["hp_left"]["mean"]), most as f64);
}

#[test]
fn names_stay_text() {
    let folder = coin_with(|pack| {
        pack["encounters"]["duel"]["units"][0]["id"] = json!("\u{1b}[2J\nhero");
        pack["encounters"] = json!({ "=1+1\u{1b}]0;x": pack["encounters"]["duel"] });
    });
    let mut coloured = crate::support::command(folder.path());
    let text =
        coloured.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").args(words("battle --runs 5")).output().unwrap();
    let text = String::from_utf8(text.stdout).unwrap();
    assert!(text.contains(r"\u{1b}[2J\nhero") && !text.contains("\u{1b}[2J") && !text.contains("\u{1b}]"), "{text}");
    let sheet = folder.run(&words("battle --runs 5 --format csv")).expect(0).stdout;
    assert!(sheet.lines().nth(1).unwrap().starts_with("'=1+1"), "{sheet}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_packs_give_the_reference_figures() {
    let play = |pack: &str| {
        let report =
            run(&["battle", shared(&format!("packs/{pack}")).to_str().unwrap(), "-n", "10000", "--format", "json"]);
        report.expect(0).json()["encounters"].as_object().unwrap().values().next().unwrap().clone()
    };
    let (ford, tower) = (play("ford"), play("tower"));
    for (found, truth, margin) in [
        (&ford["win_rate"]["value"], 0.820, 0.012),
        (&ford["rounds"]["mean"], 10.16, 0.08),
        (&ford["turns"]["mean"], 81.5, 0.4),
        (&tower["win_rate"]["value"], 0.086, 0.012),
    ] {
        assert!((number(found) - truth).abs() < margin, "{found} is not {truth}");
    }
}
