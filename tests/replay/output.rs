//! What a replay prints, and what it refuses.

use insta::assert_snapshot;

use crate::lines;
use crate::support::{Folder, run};

fn skirmish() -> Folder {
    Folder::with(&[("tiltyard.json", include_str!("../support/skirmish.json"))])
}

#[test]
fn text_has_the_reasons_the_rolls_and_the_board() {
    assert_snapshot!(skirmish().run(&["replay"]).transcript());
}

#[test]
fn json_has_a_line_for_each_event() {
    assert_snapshot!(skirmish().run(&["replay", "--format=json", "--board=round"]).transcript());
}

#[test]
fn a_failing_formula_ends_the_run_with_its_place() {
    let broken = "--set=abilities.strike.hit=75 / (self.atk - 2)";
    let output = skirmish().run(&["replay", "--format=json", broken]).expect(1);
    assert_eq!(lines(&output).last().unwrap()["diagnostics"][0]["code"], "run-fault");
    let output = skirmish().run(&["replay", broken]).expect(1);
    assert!(
        output.stdout.contains("rat chooses attack") && output.stdout.contains("divides by zero"),
        "{}",
        output.stdout
    );
}

#[test]
fn names_do_not_steer_the_terminal() {
    let pack = include_str!("../support/skirmish.json").replace(r#""id": "rat""#, r#""id": "rat\n::error::x""#);
    let output = Folder::with(&[("tiltyard.json", &pack)]).run(&["replay"]);
    assert!(output.stdout.contains("::error::x") && !output.stdout.contains("\n::error"), "{}", output.transcript());
}

#[test]
fn it_asks_which_encounter_and_suggests_names() {
    let refusal = |options: &[&str]| run(&[&["replay", "fixtures/campaign"], options].concat()).expect(2).stderr;
    assert!(refusal(&[]).contains("`--encounter belfry`"));
    assert!(refusal(&["--encounter=belfrey"]).contains("did you mean `belfry`"));
    assert!(refusal(&["--encounter=belfry", "--player=novise"]).contains("did you mean `novice`"));
}
