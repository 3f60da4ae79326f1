use serde_json::json;

use crate::packs::{coin_with, json_of};
use crate::support::words;

#[test]
fn slips_on_the_command_line_get_a_suggestion() {
    let folder = coin_with(|_| {});
    let slips = ["--encounter dule", "--player novise", "--set units.hreo.stats.hp=2", "--runs 0", "--precision 0"];
    let transcripts = slips.map(|slip| folder.run(&words(&format!("battle {slip}"))).expect(2).stderr);
    insta::assert_snapshot!(transcripts.concat());
}

#[test]
fn an_encounter_in_the_place_of_a_pack_gets_the_option() {
    let folder = coin_with(|_| {});
    let tune = "tune duel --vary units.foe.stats.hp=1,2";
    for line in [
        "battle duel",
        "check duel",
        "replay duel",
        "play duel",
        "odds duel",
        "odds --matrix duel",
        "reach foe duel",
        tune,
    ] {
        let refusal = folder.run(&words(line)).expect(2).stderr;
        assert!(refusal.contains("--encounter duel`"), "{line}: {refusal}");
    }
}

#[test]
fn the_earliest_failing_run_is_named_whatever_the_jobs() {
    let folder = coin_with(|pack| pack["abilities"]["strike"]["effects"][0]["damage"] = json!("500 / rand(0, 150)"));
    let with = |options: &str| folder.run(&words(&format!("battle {options}")));
    let failure = with("--runs 5000 --jobs 1").expect(1);
    assert_eq!(failure, with("--runs 1000000000 --jobs 7"));
    let run = failure.stdout.split("of run ").nth(1).unwrap().split(' ').next().unwrap();
    with(&format!("--runs {run}")).expect(0);
    insta::assert_snapshot!(failure.transcript());
}

#[test]
fn a_runaway_names_its_summon() {
    let folder = coin_with(|pack| {
        pack["rules"]["max_generation"] = json!(2);
        pack["units"]["foe"]["on_death"] = json!([{ "spawn": { "unit": "foe" } }]);
    });
    insta::assert_snapshot!(folder.run(&words("battle --runs 100")).transcript());
}

#[test]
fn a_runaway_names_its_cycle() {
    let folder = coin_with(|pack| {
        pack["rules"]["max_steps"] = json!(2000);
        pack["abilities"]["strike"]["effects"] = json!([{ "damage": 1 }]);
        for unit in ["hero", "foe"] {
            pack["units"][unit]["stats"]["hp"] = json!(1_000_000);
            pack["units"][unit]["events"] = json!([{ "on": "damaged", "effects": [{ "damage": 1 }] }]);
        }
    });
    let duel = &json_of(&folder, "battle --runs 3")["encounters"]["duel"];
    assert_eq!(duel["outcomes"]["runaway"], 3);
    let mut places: Vec<_> =
        duel["incidents"][0]["places"].as_array().unwrap().iter().map(|place| place.as_str().unwrap()).collect();
    places.sort_unstable();
    assert_eq!(places, ["units.foe.events.0", "units.hero.events.0"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_has_finished() {
    use std::process::{Command, Stdio};

    let folder = coin_with(|_| {});
    // On a busy machine the signal may come before the first run, so each attempt waits longer.
    let report = (0..6).find_map(|attempt| {
        let mut battle = crate::support::command(folder.path());
        battle.args(words("battle --runs 1000000000000 --jobs 1 --format json"));
        let child = battle.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300 << attempt));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(!output.status.success());
        serde_json::from_slice(&output.stdout)
            .ok()
            .filter(|report: &serde_json::Value| report["encounters"]["duel"].is_object())
    });
    let report = report.unwrap();
    assert_eq!(report["partial"], true);
    let whole = json_of(&folder, &format!("battle --runs {}", report["encounters"]["duel"]["runs"]));
    assert_eq!(report["encounters"], whole["encounters"]);
}
