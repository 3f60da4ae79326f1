//! Dotted paths and `--set`.

use serde_json::json;
use tiltyard_sim::load::Document;

use crate::support::run;
use crate::{FORD, ford};

fn document() -> Document {
    Document::merge([FORD.parse().ok()]).0
}

#[test]
fn a_path_may_name_what_the_files_leave_out() {
    let cases = [
        ("encounters.ford.units.knight.at", json!([3, 9])),
        ("encounters.ford.units.knight.at.0", json!(3)),
        ("ai.guard.2.within", json!(3)),
        ("units.goblin.stats.mp", json!(4)),
        ("abilities.strike.area", json!(1)),
        ("abilities.strike.cost.hp", json!(1)),
        ("terrain.river.cost.foot", json!(4)),
        ("terrain.grass.values.cover", json!(4)),
        ("encounters.ford.units.chief.with.stats.atk", json!(20)),
        ("units.goblin.extra.sprite", json!("a.png")),
    ];
    for (dotted, value) in cases {
        let mut document = document();
        let path = document.set(dotted, value.clone()).unwrap();
        assert_eq!((document.get(&path).unwrap().value(), document.dotted(&path).as_str()), (value, dotted));
        assert!(document.compile().pack.is_some(), "{dotted}");
    }
}

#[test]
fn a_mistyped_path_is_refused_with_a_suggestion() {
    let paths = [
        "unit.goblin.stats.atk",
        "units.gobln.stats.atk",
        "units.goblin.stats.atck",
        "units.goblin.stats.atk.x",
        "terrain.river.cost.fot",
        "terrain.grass.values.covr",
        "abilities.strike.aera",
        "encounters.ford.units.night.at",
        "ai.guard.9.within",
        "",
    ];
    let refusals = paths.map(|path| format!("{path}: {}", document().resolve(path).unwrap_err()));
    insta::assert_snapshot!(refusals[..9].join("\n"));
}

#[test]
fn a_bad_set_is_the_command_lines_fault_unless_the_pack_has_its_own() {
    let refusal = |set| run(&["battle", "fixtures/ford", "--runs", "1", "--set", set]).expect(2).stderr;
    assert!(refusal("units.gobln.stats.atk=3").contains("did you mean `units.goblin.stats.atk`?"));
    assert!(refusal("units.goblin.stats.atk=many").contains("must be a whole number"));
    assert!(refusal("units.goblin.ai=gaurd").contains("did you mean `guard`?"));
    assert!(refusal("units.goblin.ai").contains("PATH=VALUE"));
    ford(&[(r#""hp": 28"#, r#""hp": 0"#)])
        .run(&["battle", "--runs", "1", "--set", "units.goblin.stats.atk=3"])
        .expect(1);
}

#[test]
fn a_shortened_path_is_offered_in_full() {
    for dotted in ["goblin.atk", "units.goblin.atk", "goblin.stats.atk"] {
        let help = document().resolve(dotted).unwrap_err().help;
        assert_eq!(help.unwrap(), "did you mean `units.goblin.stats.atk`?", "{dotted}");
    }
}
