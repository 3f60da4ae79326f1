//! Who fights, with what and where.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{duel, ford, odds};

fn report(words: &str) -> Value {
    ford(&format!("{words} --format json")).expect(0).json()
}

/// The chance that the defender keeps all of its hp, as a whole percentage.
fn misses(words: &str) -> f64 {
    (report(words)["defender"]["hp"][0][1].as_f64().unwrap() * 100.0).round()
}

#[test]
fn distance_and_terrain_reach_the_formulas() {
    assert_eq!(misses("ranger goblin"), 15.0);
    assert_eq!(misses("ranger goblin --distance 3"), 20.0);
    assert_eq!(misses("ranger goblin --distance 3 --defender-terrain hill"), 50.0);
}

#[test]
fn a_placement_stands_on_its_own_terrain() {
    assert_eq!(misses("knight goblin_1"), 8.0);
    assert_eq!(misses("knight goblin_1 --set encounters.ford.units.goblin_1.at=[11,12]"), 28.0);
}

#[test]
fn an_ability_for_allies_heals_from_the_hp_given() {
    let healed = report("priest knight --ability mend --defender-hp 15");
    assert_eq!(healed["defender"]["hp"], json!([[26, 0.5], [25, 0.25], [24, 0.25]]));
}

#[test]
fn a_starting_status_and_the_round_count() {
    let folder = duel(json!([{"damage": "self.atk + round"}]), json!({"stats": {"hp": 10, "atk": 5}}));
    assert_eq!(odds(&folder, &["--attacker-status", "weak", "--round", "3"])["outcomes"], json!([[10, 4, 1.0]]));
}

#[test]
fn on_the_board_everyone_else_is_in_place() {
    let near = "--set encounters.ford.units.goblin_1.at=[3,12] --set encounters.ford.units.slime.at=[3,13]";
    let shared = r#"--set abilities.blaze.effects=[{"damage":"12/targets"}]"#;
    assert_eq!(
        report(&format!("wizard goblin_1 --ability blaze {near} {shared}"))["defender"]["hp"],
        json!([[6, 1.0]])
    );
    let placed = report(&format!("wizard goblin_1 --ability blaze {near} {shared} --from 1,12"));
    assert_eq!((&placed["defender"]["hp"], &placed["distance"]), (&json!([[12, 1.0]]), &json!(2)));
}

#[test]
fn what_cannot_be_asked_says_why() {
    let asked = [
        "knigt goblin",
        "knight goblin --ability blaze",
        "knight goblin --ability strik",
        "shaman knight --ability call_wolf",
        "wizard goblin --ability blaze --set units.wizard.stats.mp=3",
        "ranger goblin --distance 1",
        "knight goblin --attacker-terrain river",
        "knight goblin --defender-hp 19",
        "knight goblin --defender-status asleep",
        "knight goblin --from 3,9",
        "knight goblin_1 --from 3,9",
        "knight goblin_1 --from 15,15",
        "knight bat_1 --from 3,9",
        "knight goblin --encounter fjord",
        "--matrix --distance 9",
    ];
    assert_snapshot!(asked.map(|words| format!("{words}\n{}", ford(words).expect(2).stderr)).join("\n"));
}
