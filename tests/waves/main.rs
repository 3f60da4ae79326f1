//! `tiltyard waves`, and levels in the other commands.

#[path = "../support/mod.rs"]
mod support;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{Folder, run, words};

/// No dice. The hero takes 4 ticks to a tile, and each `rat` takes `cycle` hp from it on dying.
fn trail(hp: i64, change: impl FnOnce(&mut Value)) -> Folder {
    let wave = |count| json!({"distance": 3, "subwaves": [[{"unit": "rat", "count": count}]]});
    let mut pack = json!({
        "format": 1,
        "rules": {"stats": ["toll"], "turn_order": {"kind": "clock", "ticks": 12}},
        "terrain": {"road": {"symbol": ".", "cost": {"foot": 1}}},
        "maps": {"screen": {"rows": ["........."]}},
        "abilities": {"bolt": {"target": "enemy", "range": [1, 9], "wind_up": 6, "recovery": 6, "effects": [{"damage": 1}]}},
        "ai": {"shoot": [{"do": "attack"}]},
        "units": {
            "hero": {"movement": "foot", "stats": {"hp": hp, "move": 3}, "ai": "shoot", "attack": "bolt"},
            "rat": {"movement": "foot", "stats": {"hp": 1}, "roll": {"toll": "cycle"}, "ai": "shoot", "on_death": [{"damage": "self.toll"}]},
        },
        "levels": {"trail": {
            "map": "screen", "units": [{"id": "hero", "unit": "hero", "side": "player", "at": [4, 0]}],
            "waves": [wave(1), wave(1), wave(4), wave(1)],
        }},
    });
    change(&mut pack);
    Folder::with(&[("tiltyard.json", &format!("{pack:#}"))])
}

fn report(folder: &Folder, options: &str) -> Value {
    folder.run(&words(&format!("waves --format json {options}"))).expect(0).json()["levels"]["trail"].take()
}

#[test]
fn the_report_gives_the_curve_each_waves_cost_its_spikes_and_the_travel() {
    assert_snapshot!(trail(22, |_| {}).run(&words("waves --runs 20")).transcript());
}

#[test]
fn json_has_the_order_and_the_runs_that_reached_and_cleared_each_wave() {
    let level = report(&trail(10, |_| {}), "--runs 3");
    let rows = level["waves"].as_array().unwrap().iter();
    let rows = rows.map(|wave| ["cycle", "index", "reached", "cleared"].map(|key| wave[key].as_u64().unwrap()));
    assert_eq!(
        Vec::from_iter(rows),
        [[1, 0, 3, 3], [1, 1, 3, 3], [1, 2, 3, 3], [1, 3, 3, 3], [2, 1, 3, 3], [2, 2, 3, 0]]
    );
    assert_eq!((&level["runs"], &level["order"]), (&json!(3), &json!([0, 1, 2, 3, 1, 2])));
    assert_eq!(level["outcomes"], json!({"win": 0, "loss": 3, "stalled": 0, "runaway": 0}));
}

#[test]
fn later_cycles_are_grouped() {
    let level = report(&trail(1 << 40, |_| {}), "--runs 1 --cycles 400");
    let groups = level["waves"].as_array().unwrap().iter().filter(|wave| wave["index"] == 1).skip(19);
    let groups = groups
        .map(|wave| ["cycle", "last_cycle", "fights", "reached", "cleared"].map(|key| wave[key].as_u64().unwrap()));
    let expected = [[20, 20, 1], [21, 40, 20], [41, 80, 40], [81, 160, 80], [161, 320, 160], [321, 400, 80]];
    assert_eq!(Vec::from_iter(groups), expected.map(|[first, last, fights]| [first, last, fights, 1, 1]));
    assert_eq!((level["order"].as_array().unwrap().len(), &level["cycles_cleared"]["max"]), (1000, &json!(400)));
}

#[test]
fn a_stall_names_its_wave_and_unit_and_fails_check() {
    let folder = trail(99, |pack| {
        pack["units"]["ghost"] = json!({"extends": "rat", "stats": {"hp": 9999}});
        pack["levels"]["trail"]["waves"][3]["subwaves"][0][0]["unit"] = json!("ghost");
    });
    let level = report(&folder, "--runs 2");
    assert_eq!(level["outcomes"]["stalled"], 2);
    assert_eq!(level["incidents"][0]["message"], "in wave 3, subwave 0, a `ghost` was never beaten");
    assert_snapshot!(folder.run(&words("check --runs 2")).transcript());
}

#[test]
fn check_holds_a_level_to_its_expectations() {
    let folder = trail(10, |pack| {
        pack["levels"]["trail"]["expect"] =
            json!([{"figure": "waves.1.3.survival", "min": 0.5}, {"figure": "wave_reached", "min": 8}]);
    });
    assert_snapshot!(folder.run(&["check"]).transcript());
}

#[test]
fn a_level_has_no_figures_for_summons() {
    let folder =
        trail(10, |pack| pack["levels"]["trail"]["expect"] = json!([{"figure": "summons.rat.made", "max": 0}]));
    assert!(folder.run(&["check"]).expect(1).stdout.contains("unknown-figure"));
}

#[test]
fn tune_finds_the_least_hp_that_clears_two_cycles() {
    let line =
        "tune --cycles 3 --runs 40 --vary units.hero.stats.hp=10..30 --goal cycles_cleared=1.5..2.5 --format json";
    assert_eq!(trail(10, |_| {}).run(&words(line)).expect(0).json()["values"], json!({"units.hero.stats.hp": 20}));
}

#[test]
fn many_runs_of_the_road_reach_later_cycles_and_a_slow_player_does_worse() {
    let line = "waves fixtures/road --runs 12 --cycles 6 --player sharp,slow --format json";
    let players = run(&words(line)).expect(0).json()["levels"]["salt_road"]["players"].take();
    let [sharp, slow] = ["sharp", "slow"].map(|player| &players[player]);
    assert!(sharp["cycles_cleared"]["p5"].as_u64().unwrap() >= 3, "{sharp}");
    assert!(sharp["damage_taken"]["high"].as_f64() < slow["damage_taken"]["low"].as_f64(), "{players}");
}

#[test]
fn jobs_and_shards_change_nothing() {
    let line = "waves fixtures/road --runs 6 --cycles 2 --vary units.drover.stats.hp=20,40";
    let stdout = |more: &str| run(&words(&format!("{line} {more}"))).expect(0).stdout;
    let shards = Folder::with(&[("1", &stdout("--shard 1/2")), ("2", &stdout("--shard 2/2"))]);
    assert_eq!(shards.run(&words("merge 1 2 --format json")).expect(0).stdout, stdout("--format json --jobs 1"));
}

#[test]
fn precision_is_that_of_the_waves_cleared() {
    let folder = trail(10, |pack| pack["units"]["rat"]["roll"]["toll"] = json!("rand(0, 4)"));
    let level = report(&folder, "--cycles 2 --precision 0.1 --jobs 1");
    assert_eq!(level, report(&folder, "--cycles 2 --precision 0.1 --jobs 3"));
    let [low, high] = ["low", "high"].map(|end| level["waves_cleared"][end].as_f64().unwrap());
    assert!(level["precise"] == true && (0.18..=0.2).contains(&(high - low)), "{level}");
}

#[test]
fn against_shows_what_more_hp_clears() {
    let folder = trail(10, |_| {});
    let change = |hp| {
        let options = format!("--runs 5 --against . --set units.hero.stats.hp={hp}");
        report(&folder, &options)["difference"]["waves_cleared"].take()
    };
    // With 10 hp the hero clears 5 waves, and with 20 it clears 7.
    assert_eq!([change(10), change(20)], [0.0, 2.0].map(|by| json!({"value": by, "low": by, "high": by})));
}

#[test]
fn tuning_a_level_shows_what_it_does_to_an_encounter() {
    let folder = trail(10, |pack| {
        let units = json!([
            {"id": "hero", "unit": "hero", "side": "player", "at": [0, 0]},
            {"id": "foe", "unit": "hero", "side": "enemy", "at": [1, 0], "with": {"stats": {"hp": 15}}},
        ]);
        pack["encounters"] = json!({"mirror": {"map": "screen", "units": units}});
    });
    let line = "tune -l trail -n 40 --vary units.hero.stats.hp=10,20 --goal waves_cleared=6.. --write --format json";
    let effect = folder.run(&words(line)).expect(0).json()["elsewhere"][0].take();
    assert_eq!(
        json!([effect["tuned"]["id"], effect["today"]["value"], effect["tuned"]["value"]]),
        json!(["mirror", 0.0, 1.0])
    );
}

#[test]
fn battle_points_to_waves_for_a_level() {
    let refusals = ["battle", "battle trail"].map(|line| trail(10, |_| {}).run(&words(line)).expect(2).stderr);
    assert_snapshot!(refusals.concat(), @r"
    error: the pack has no encounters to play; `tiltyard waves` plays its levels
    error: `trail` is one of this pack's levels, not a pack; choose it as in `tiltyard waves --level trail`
    ");
}
