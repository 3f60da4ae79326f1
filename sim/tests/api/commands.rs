//! A game's commands to a match, turn by turn.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::embed::{Command, Game, Match, Outcome, Pos, Setup, Side, Status};

use crate::support::{document, merge};
use crate::{brawl, load, start, told};

fn command(json: Value) -> Command {
    serde_json::from_value(json).unwrap()
}

#[test]
fn a_match_outlives_its_game_and_moves_between_threads() {
    let mut fight = start(brawl());
    let status = std::thread::spawn(move || fight.act().unwrap().clone()).join().unwrap();
    assert_eq!(status, Status::Turn { unit: "hero".into() });
}

#[test]
fn a_command_is_carried_out_and_the_ai_answers() {
    let mut fight = start(brawl());
    let listed = Vec::from_iter(fight.commands().iter().map(|command| json!(command).to_string())).join("\n");
    assert_snapshot!(listed, @r#"
    {"do":"wait","to":[0,0]}
    {"do":"wait","to":[1,0]}
    {"do":"wait","to":[2,0]}
    {"do":"attack","to":[3,0],"target":"fighter"}
    {"do":"wait","to":[3,0]}
    "#);
    fight.apply(&command(json!({"do": "attack", "to": [3, 0], "target": "fighter"}))).unwrap();
    assert_snapshot!(told(&mut fight), @r"
    hero moves from [0, 0] to [3, 0]
    hero uses strike on fighter
    fighter takes 3 damage, leaving 7 hp
    fighter uses strike on hero
    hero takes 3 damage, leaving 7 hp
    round 2
    ");
}

#[test]
fn a_refusal_says_why_and_changes_nothing() {
    let mut fight = start(brawl());
    let before = fight.save();
    let refusals = [
        json!({"do": "wait", "to": [4, 0]}),
        json!({"do": "wait", "to": [-32768, 32767]}),
        json!({"do": "attack", "target": "fighter"}),
        json!({"do": "attack", "target": "fihgter"}),
        json!({"do": "attack", "target": "hero"}),
        json!({"do": "attack", "target": [-9, 900]}),
        json!({"do": "use", "ability": "strik", "target": "fighter"}),
        json!({"do": "item", "item": "potion", "target": "hero"}),
        json!({"do": "choose", "unit": "hero"}),
    ];
    let refusals = refusals.map(|json| fight.apply(&command(json)).unwrap_err().to_string());
    assert_snapshot!(refusals.join("\n"), @r"
    `hero` cannot do that: it cannot stop on that tile
    `hero` cannot do that: it cannot stop on that tile
    `hero` cannot do that: no target is in range
    there is no unit on the board called `fihgter`; did you mean `fighter`?
    `hero` cannot do that: that is not a target for the ability
    `hero` cannot do that: that is not a target for the ability
    there is no ability called `strik`; did you mean `strike`?
    there is no item called `potion`
    a turn has already begun
    ");
    assert_eq!(fight.path("hero", Pos::new(-5, 70)), Ok(None));
    assert_eq!(fight.unit_at(Pos::new(-5, 70)), None);
    assert_eq!((fight.save(), fight.events()), (before, Vec::new()));
}

#[test]
fn under_phases_the_game_chooses_who_acts() {
    let mut fight = start(json!({
        "rules": {"turn_order": {"kind": "phases", "by": null}}, "rounds": 2,
        "player": {"a": [0, 0], "b": [1, 0], "c": [2, 0]}, "enemy": {"foe": [7, 0]},
    }));
    let among = |units: &[&str]| Status::Choose { units: units.iter().map(|&unit| unit.into()).collect() };
    let (choose, wait) = (|unit: &str| Command::Choose { unit: unit.into() }, Command::Wait { to: None });
    assert_eq!(fight.commands(), ["a", "b", "c"].map(choose));
    assert!(fight.apply(&wait).is_err() && fight.apply(&choose("foe")).is_err());
    assert_eq!(fight.apply(&choose("c")), Ok(&Status::Turn { unit: "c".into() }));
    assert_eq!(fight.apply(&wait), Ok(&among(&["a", "b"])));
    assert!(fight.apply(&choose("c")).is_err());
    assert_eq!(fight.act(), Ok(&Status::Turn { unit: "b".into() }), "the last needs no choosing");
    assert_eq!(fight.apply(&wait), Ok(&among(&["a", "b", "c"])));
}

#[test]
fn the_game_may_command_any_sides() {
    let game = load(&document(brawl()));
    let with =
        |sides: &[Side]| game.start_encounter("test", Setup { sides: sides.into(), ..Setup::default() }).unwrap();
    assert_eq!(with(&[Side::Enemy]).status(), &Status::Turn { unit: "fighter".into() });
    assert_eq!(with(&[]).status(), &Status::Over { outcome: Outcome::Win });
    assert_eq!(with(&[]).act().unwrap_err().to_string(), "the battle is over");
}

fn with_damage(formula: &str) -> Match {
    let mut fragment = brawl();
    merge(&mut fragment, json!({"abilities": {"strike": {"effects": [{"damage": formula}]}}}));
    start(fragment)
}

#[test]
fn odds_are_exact_and_by_name() {
    let attack = Command::Attack { to: Some(Pos::new(3, 0)), target: "fighter".into() };
    let odds = with_damage("rand(9, 12)").odds(&attack).unwrap();
    let target = odds.target.unwrap();
    assert_eq!((target.unit.as_str(), target.hp, odds.user.dies), ("fighter", vec![(1, 0.25), (0, 0.75)], 0.0));
}

#[test]
fn a_failing_formula_ends_the_match_and_its_saves() {
    let mut fight = with_damage("1 / self.mp");
    let Ok(Status::Fault { message }) = fight.act() else { panic!("no fault") };
    assert!(message.contains("divides by zero"), "{message}");
    assert_eq!(fight.game().restore(&fight.save()).unwrap().status(), fight.status());
}

#[test]
fn a_faulty_pack_is_refused_with_its_place() {
    let error = Game::load(&[("tiltyard.json", "{\n  \"format\": 1,\n  \"rules\": 3\n}")]).unwrap_err();
    assert!(error.to_string().starts_with("tiltyard.json:3:12: "), "{error}");
}
