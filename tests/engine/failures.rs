use insta::assert_snapshot;
use serde_json::json;

use crate::support::Folder;
use crate::{PROJECT, play, project, requests};

#[test]
fn each_failure_is_counted_apart_with_its_seed() {
    let folder = project();
    let misdeeds = "2=crash 3=crash 5=hang 6=chatter 8=flood";
    let report = play(&folder, "battle -n 12 -j 1 --engine-timeout 3 --format json", misdeeds).expect(0).json();
    let bridge = &report["encounters"]["bridge"];
    assert_eq!(bridge["failures"], json!({"crashed": 2, "hung": 1, "garbled": 2}));
    let [wins, losses] = ["win", "loss"].map(|outcome| bridge["outcomes"][outcome].as_f64().unwrap());
    assert_eq!((wins + losses, &bridge["win_rate"]["value"]), (7.0, &json!(wins / 7.0)));
    let seeds = Vec::from_iter(bridge["failed_runs"].as_array().unwrap().iter().map(|run| run["seed"].clone()));
    assert_eq!(seeds, [2, 3, 5, 6, 8].map(|run| requests(&folder)[run]["seed"].clone()));
}

#[test]
#[cfg(unix)]
fn people_are_told_at_once_and_in_the_report() {
    assert_snapshot!(play(&project(), "battle -n 8 -j 1", "1=crash 2=chatter 4=twice").expect(0).transcript());
}

#[test]
fn a_failure_fails_check_unless_its_rate_is_bounded() {
    let sound = PROJECT.replace("0.7", "0.1");
    let folder = Folder::with(&[("tiltyard.json", &sound)]);
    play(&folder, "check", "").expect(0);
    for misdeed in ["7=crash", "7=hang", "7=chatter"] {
        let found = play(&folder, "check --engine-timeout 3 --format json", misdeed).expect(1).json();
        assert_eq!(
            [&found["diagnostics"][0]["code"], &found["diagnostics"][0]["line"]],
            [&json!("engine-failed"), &json!(5)]
        );
    }
    folder.write("tiltyard.json", sound.replace(r#""rounds.p95", "max": 7"#, r#""crash_rate", "max": 0.5"#));
    play(&folder, "check", "7=crash").expect(0);
}

#[test]
fn a_page_has_the_games_figures_and_failures() {
    let folder = project();
    play(&folder, "battle -n 9 --html page.html", "2=chatter").expect(0);
    let page = folder.read("page.html");
    assert!(page.contains("hurt_rate") && page.contains("not a JSON object"));
}

#[test]
fn a_bad_reply_says_what_is_wrong() {
    let folder = project();
    let replies = [
        r#"[0, "win"]"#,
        r#"{"outcome": "win"}"#,
        r#"{"run": 0, "outcome": "victory"}"#,
        r#"{"run": 0, "outcome": "win", "rounds": 3}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"gold": "3"}}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"gold": 1e300}}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"rounds": 2.5}}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"hit_rate": 0.5}}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"win_rate": true}}"#,
        r#"{"run": 0, "outcome": "win", "figures": {"=cmd()": 1}}"#,
    ];
    let why = |reply| {
        folder.write("reply", reply);
        let report = play(&folder, "battle -n 1 --format json", "all=file").expect(0).json();
        assert!(report["encounters"]["bridge"]["win_rate"].is_null());
        report["encounters"]["bridge"]["failed_runs"][0]["message"].as_str().unwrap().to_owned()
    };
    assert_snapshot!(replies.map(why).join("\n"));
}

#[test]
fn a_game_cannot_report_the_rates_of_its_own_failures() {
    let folder = project();
    folder.write("reply", r#"{"run": 0, "outcome": "win", "figures": {"crash_rate": true}}"#);
    let report = play(&folder, "battle -n 1 --format json", "all=file").expect(0).json();
    let message = report["encounters"]["bridge"]["failed_runs"][0]["message"].as_str().unwrap();
    assert!(message.contains("`crash_rate` counts the runs that fail"), "{message}");
}

#[test]
fn a_game_may_end_after_each_run_or_write_as_windows_does() {
    let [plain, others @ ..] =
        ["", "all=once", "all=windows"].map(|way| play(&project(), "battle -n 9", way).expect(0));
    assert!(others.iter().all(|output| *output == plain));
}

#[test]
fn an_engine_that_cannot_work_is_an_error() {
    let folder = project();
    folder.write("reply", r#"{"error": "no such map"}"#);
    assert_eq!(
        play(&folder, "battle", "all=file").expect(2).stderr,
        "error: the engine cannot play `bridge`: no such map\n"
    );
    assert!(play(&folder, "battle --engine-timeout 0.1", "all=hang").expect(2).stderr.contains("flush"));
    if cfg!(unix) {
        assert!(folder.run(&["battle", "--engine", "./absent"]).expect(2).stderr.contains("the shell cannot run"));
    }
}
