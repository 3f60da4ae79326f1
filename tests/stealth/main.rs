//! Squads and duels in `tiltyard battle`.

#[path = "../support/mod.rs"]
mod support;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{run, words};

fn battle(options: &str) -> support::Output {
    run(&words(&format!("battle {options}"))).expect(0)
}

fn trench(encounter: &str, options: &str) -> Value {
    battle(&format!("fixtures/trench --format json -e {encounter} {options}")).json()["encounters"][encounter].take()
}

#[track_caller]
fn assert_clearly_above(high: &Value, low: &Value) {
    assert!(high["low"].as_f64().unwrap() > low["high"].as_f64().unwrap(), "{high} is not above {low}");
}

#[test]
fn the_first_design_shows_its_stubbornness_and_its_swapping() {
    assert_eq!(
        trench("roles", "--runs 60 --player sneak")["stealth"]["failures"],
        json!(["role_swapping", "stubborn_pursuit"])
    );
    assert_snapshot!(battle("fixtures/trench -e roles --runs 60 --player sneak").stdout);
}

#[test]
fn once_tuned_all_three_principles_hold_and_sneaking_wins_more() {
    let tuned = trench("roles_tuned", "--runs 120 --player sneak,fight");
    let all =
        json!({"discovered_can_survive": true, "hiding_beats_fighting": true, "fight_is_hard_but_possible": true});
    assert_eq!((&tuned["principles"], &tuned["stealth"]["failures"]), (&all, &json!([])));
    assert_clearly_above(&tuned["win_rate"], &trench("roles", "--runs 120 --player sneak")["win_rate"]);
}

#[test]
fn players_are_compared_side_by_side() {
    assert_snapshot!(battle("fixtures/trench -e discovery,roles_tuned --runs 30 --player sneak,fight").stdout);
}

#[test]
fn a_leash_stops_the_luring() {
    let lured = |leash| {
        trench("roles_tuned", &format!("--runs 12 --player lure --set squads.roles_tuned.leash={leash}"))["stealth"]
            .take()
    };
    let (loose, tight) = (lured(24), lured(4));
    assert_eq!((&loose["failures"], &tight["lured"]["value"]), (&json!(["luring"]), &json!(0.0)));
}

#[test]
fn sliding_slots_are_lost_less_often() {
    let lost = |slide| {
        trench("perimeter", &format!("--runs 30 --set squads.perimeter.perimeter.slide={slide}"))["stealth"].take()
    };
    assert_clearly_above(&lost(0)["slots_lost"], &lost(2)["slots_lost"]);
}

#[test]
fn a_shorter_duel_makes_a_longer_battle() {
    let rounds = |ticks| {
        let options = format!(
            "fixtures/campaign -e causeway --runs 50 --format json --set encounters.causeway.duel.ticks={ticks}"
        );
        battle(&options).json()["encounters"]["causeway"]["rounds"].take()
    };
    assert_clearly_above(&rounds(60), &rounds(360));
}

#[test]
fn a_page_leaves_undecided_what_text_does() {
    let folder = support::Folder::with(&[]);
    let page = folder.path().join("page.html");
    let line = words("battle fixtures/trench -e roles_tuned --runs 2 --player sneak,fight --html");
    let text = run(&[&line[..], &[page.to_str().unwrap()]].concat()).expect(0).stdout;
    assert!(text.contains("undecided"), "{text}");
    assert_eq!(folder.read("page.html").matches(">undecided<").count(), text.matches("undecided").count());
}
