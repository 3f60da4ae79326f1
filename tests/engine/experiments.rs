use std::collections::HashSet;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Folder;
use crate::{PROJECT, play, project, requests};

#[test]
fn a_game_needs_no_pack_and_its_replies_are_what_is_counted() {
    let folder = Folder::with(&[]);
    let report = play(&folder, "battle -e bridge -n 500 -j 2 --set skill=80 --format json", "").expect(0).json();
    let seeds = HashSet::<_>::from_iter(requests(&folder).iter().map(|request| request["seed"].as_u64().unwrap()));
    assert!(seeds.len() == 500 && seeds.iter().all(|&seed| seed < 1 << 31));
    let (bridge, wins) = (&report["encounters"]["bridge"], seeds.iter().filter(|&seed| seed % 100 < 80).count());
    assert!((370..430).contains(&wins));
    assert_eq!([&bridge["outcomes"]["win"], &bridge["outcomes"]["loss"]], [wins, 500 - wins]);
    let gold = seeds.iter().map(|seed| (seed % 1000) as f64 / 7.0).sum::<f64>() / 500.0;
    assert!((bridge["figures"]["gold"]["mean"].as_f64().unwrap() - gold).abs() < 1e-6);
    assert!(folder.read("pids").lines().count() <= 2, "the copies stay running");
}

#[test]
fn the_report_for_people() {
    assert_snapshot!(play(&project(), "battle", "").expect(0).transcript());
}

#[test]
fn a_request_has_all_that_a_run_needs() {
    let folder = Folder::with(&[]);
    let report = play(&folder, "waves -l road -n 1 --cycles 4 --player sharp --set a.b=x --format json", "").expect(0);
    assert_snapshot!(folder.read("requests"), @r#"{"level":"road","run":0,"seed":34289331,"player":"sharp","values":{"a.b":"x"},"cycles":4}"#);
    assert_eq!(
        report.json()["levels"]["road"]["waves_cleared"]["max"],
        requests(&folder)[0]["seed"].as_u64().unwrap() % 4
    );
}

#[test]
fn variants_share_their_seeds() {
    let report = play(&project(), "battle -n 200 --vary skill=50,60 --format json", "").expect(0).json();
    let change = |variant: usize| &report["variants"][variant]["encounters"]["bridge"]["difference"]["win_rate"];
    assert_eq!(change(0), &json!({"value": 0.0, "low": 0.0, "high": 0.0}));
    assert!(change(1)["low"].as_f64().unwrap() > 0.0);
    let levers = play(&project(), "battle --sensitivity --format json", "").expect(0).json();
    assert_eq!([&levers["sensitivity"][0]["path"], &levers["sensitivity"][0]["value"]], [&json!("skill"), &json!(51)]);
}

#[test]
fn jobs_and_shards_change_nothing_even_with_failures() {
    let (folder, misdeeds) = (project(), "3=crash 40=crash 41=chatter");
    let run = |more: &str| play(&folder, &format!("battle -n 60 --vary skill=20,70 {more}"), misdeeds).expect(0).stdout;
    let whole = run("-j 1 --format json");
    assert_eq!(run("-j 3 --format json"), whole);
    ["1", "2"].into_iter().for_each(|share| folder.write(share, run(&format!("--shard {share}/2"))));
    assert_eq!(folder.run(&["merge", "2", "1", "--format", "json"]).expect(0).stdout, whole);
}

#[test]
fn check_fails_until_tune_has_written_its_answer() {
    let folder = project();
    assert_snapshot!(play(&folder, "check", "").expect(1).stdout);
    let answer = play(&folder, "tune --vary skill=40..100:10 --goal win_rate=0.76..0.84 --write --format json", "");
    assert_eq!(answer.expect(0).json()["values"], json!({"skill": 80}));
    assert_eq!(folder.read("tiltyard.json"), PROJECT.replace("50", "80"));
    play(&folder, "check --deny-warnings", "").expect(0);
}

#[test]
fn tune_starts_from_the_values_that_are_set() {
    let answer = play(&project(), "tune --set skill=90 --vary skill=50..90:20 --goal win_rate=0.3.. --format json", "");
    assert_eq!(answer.expect(0).json()["values"], json!({"skill": 90}));
}

#[test]
fn a_game_that_reads_a_pack_is_told_its_folder_and_what_differs() {
    let folder = Folder::with(&[("ford/tiltyard.json", include_str!("../../fixtures/ford/tiltyard.json"))]);
    play(&folder, "battle ford -n 1 --set units.goblin.stats.atk=3", "").expect(0);
    let request = &requests(&folder)[0];
    assert_eq!([&request["encounter"], &request["values"]], [&json!("ford"), &json!({"units.goblin.stats.atk": 3})]);
    assert!(std::path::Path::new(request["pack"].as_str().unwrap()).join("tiltyard.json").is_file());
    assert!(
        play(&folder, "battle ford --set units.gobin.stats.atk=3", "")
            .expect(2)
            .stderr
            .contains("`units.goblin.stats.atk`")
    );
}

#[test]
fn levels_are_checked_and_tuned_too() {
    let folder = Folder::with(&[("tiltyard.json", &PROJECT.replace("encounters", "levels"))]);
    assert!(play(&folder, "check --cycles 3", "").expect(1).stdout.contains(r#"{"level":"bridge""#));
    let answer = play(&folder, "tune -l bridge --vary skill=50,90 -n 200 --goal win_rate=0.7.. --format json", "");
    assert_eq!(answer.expect(0).json()["values"], json!({"skill": 90}));
}

#[test]
fn slips_are_refused_before_the_game_starts() {
    let (bare, folder) = (Folder::with(&[]), project());
    let slips = ["battle --set skil=3", "battle --vary skil=1,2", "tune --vary skil=1,2", "battle -e brige", "waves"];
    let errors = slips.map(|line| play(&folder, line, "").expect(2).stderr).concat();
    assert_snapshot!(errors + &play(&bare, "battle", "").expect(2).stderr + &folder.run(&["battle"]).expect(2).stderr);
    assert!(!folder.path().join("pids").exists());
}

#[test]
fn a_summon_that_the_game_never_reports_does_not_count_as_none() {
    let answer = play(&project(), "tune --vary skill=50,90 --goal summons.wlof.made=..3", "");
    assert!(answer.expect(2).stderr.contains("there is no figure `summons.wlof.made`"));
}

#[test]
fn a_file_cannot_name_a_command() {
    let touch = "echo > ran";
    for manifest in [json!({"outside": {"engine": touch, "encounters": {"a": {}}}}), json!({"engine": touch})] {
        let folder = Folder::with(&[("tiltyard.json", &manifest.to_string())]);
        assert!(folder.run(&["check"]).expect(1).stdout.contains("unknown key `engine`"));
        assert!(!folder.path().join("ran").exists());
    }
}

#[test]
fn bad_expectations_are_placed() {
    let folder = Folder::with(&[("tiltyard.json", &PROJECT.replace("0.7", "70"))]);
    assert!(play(&folder, "check", "").expect(1).stdout.contains("for 70%, write 0.7"));
    assert!(!folder.path().join("pids").exists());
}

#[test]
fn the_wesnoth_examples_settings_are_sound() {
    crate::support::run(&["validate", "examples/wesnoth"]).expect(0);
}
