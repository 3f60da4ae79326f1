use serde_json::{Value, json};

use crate::packs::{coin, coin_with, json_of, number};
use crate::support::{run, words};

fn duel(report: &Value) -> &Value {
    &report["encounters"]["duel"]
}

#[test]
fn a_variant_plays_as_the_same_value_set() {
    let folder = coin_with(|_| {});
    // More variants than share one trial.
    let sweep = json_of(&folder, "battle --runs 40 --vary units.hero.stats.aim=1..70");
    for aim in [1, 64, 65, 70] {
        let (mut variant, set) = (
            sweep["variants"][aim - 1].clone(),
            json_of(&folder, &format!("battle --runs 40 --set units.hero.stats.aim={aim}")),
        );
        let gain = number(&duel(&variant)["win_rate"]["value"]) - number(&duel(&sweep)["win_rate"]["value"]);
        assert!((number(&duel(&variant)["difference"]["win_rate"]["value"]) - gain).abs() < 1e-12);
        variant["encounters"]["duel"]
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "difference" && key != "pairing_gain");
        assert_eq!(duel(&variant), duel(&set));
    }
    assert_eq!(duel(&sweep), duel(&json_of(&folder, "battle --runs 40")));
}

#[test]
fn a_variant_may_bring_in_what_the_encounter_did_not_name() {
    let folder = coin_with(|pack| pack["units"]["giant"] = json!({ "extends": "foe", "stats": { "hp": 50 } }));
    let sweep = json_of(&folder, "battle --runs 40 --vary encounters.duel.units.foe.unit=foe,giant");
    let [same, giant] = [0, 1].map(|index| &duel(&sweep["variants"][index])["win_rate"]["value"]);
    assert_eq!((same, giant), (&duel(&sweep)["win_rate"]["value"], &json!(0.0)));
}

#[test]
fn variants_of_part_of_a_pack_play_as_the_whole() {
    let line = "battle fixtures/campaign -e belfry -n 20 --vary encounters.belfry.name=x --format json";
    let report = run(&words(line)).expect(0).json();
    let differences = report["variants"][0]["encounters"]["belfry"]["difference"].as_object().unwrap();
    assert!(differences.len() > 10 && differences.values().all(|change| change["value"] == 0.0));
}

#[test]
fn values_come_as_ranges_lists_or_json() {
    let folder = coin_with(|_| {});
    for (path, values, expected) in [
        ("abilities.strike.hit", "-1..1", json!([-1, 0, 1])),
        ("abilities.strike.hit", "10..35:10", json!([10, 20, 30])),
        ("abilities.strike.hit", "0.1..0.3", json!([0.1, 0.2, 0.3])),
        ("abilities.strike.hit", "0..1:0.25", json!([0, 0.25, 0.5, 0.75, 1])),
        ("abilities.strike.hit", "5,max(1,self.aim)", json!([5, "max(1,self.aim)"])),
        ("encounters.duel.units.foe.at", "[[2,0],[3,0]]", json!([[2, 0], [3, 0]])),
        ("ai.fight", r#"[[{"do":"flee"}]]"#, json!([[{ "do": "flee" }]])),
    ] {
        let sweep = json_of(&folder, &format!("battle --runs 1 --vary {path}={values}"));
        let tried: Value =
            sweep["variants"].as_array().unwrap().iter().map(|variant| variant["values"][path].clone()).collect();
        assert_eq!(tried, expected);
    }
}

#[test]
fn bad_variants_are_refused() {
    let folder = coin_with(|_| {});
    let slips = [
        "hp=9..3",
        "hp=70-90",
        "hp=1..x",
        "hp=1..5:0",
        "hp=",
        "hp",
        "hp=[1,",
        "hp=0..2",
        "aym=1,2",
        "hp=1..20000",
        "hp=1,2 --vary units.hero.stats.hp=3",
    ];
    let refusals =
        slips.map(|slip| folder.run(&words(&format!("battle --vary units.hero.stats.{slip}"))).expect(2).stderr);
    insta::assert_snapshot!(refusals.map(|refusal| refusal.lines().next().unwrap().to_owned()).join("\n"));
}

#[test]
fn a_grid_for_people_and_for_spreadsheets() {
    let folder = coin_with(|_| {});
    let grid = |format| {
        let line = format!(
            "battle -n 200 --vary units.hero.stats.aim=50,60 --vary abilities.strike.hit=self.aim,-1*self.aim --format {format}"
        );
        folder.run(&words(&line)).expect(0).stdout
    };
    insta::assert_snapshot!(grid("text") + &grid("csv"));
}

#[test]
fn a_pack_differs_from_itself_by_exactly_zero() {
    let report = run(&words("battle fixtures/ford --against fixtures/ford --runs 40 --format json")).expect(0).json();
    let differences = report["encounters"]["ford"]["difference"].as_object().unwrap();
    assert!(differences.contains_key("win_rate") && differences.contains_key("units.knight.death_rate"));
    assert!(differences.values().all(|change| *change == json!({ "value": 0.0, "low": 0.0, "high": 0.0 })));
}

#[test]
fn only_an_unchanged_pack_has_an_interval_of_no_width() {
    let folder = coin_with(|pack| pack["units"]["hero"]["stats"]["aim"] = json!(61));
    folder.write("old/tiltyard.json", coin().to_string());
    let is_open = |report: &Value| {
        ["win_rate", "turns", "rounds"].map(|figure| {
            let change = &duel(report)["difference"][figure];
            assert_eq!(change["value"], 0.0);
            number(&change["low"]) < -0.1 && number(&change["high"]) > 0.1
        })
    };
    assert_eq!(is_open(&json_of(&folder, "battle --against old -n 10")), [true; 3]);
    let sweep = json_of(&folder, "battle -n 10 --vary units.hero.stats.aim=60,61");
    assert_eq!([0, 1].map(|index| is_open(&sweep["variants"][index])), [[true; 3], [false; 3]]);
}

#[test]
fn a_precision_in_percent_without_its_sign_is_refused() {
    let refusal = coin_with(|_| {}).run(&words("battle --precision 5")).expect(2).stderr;
    assert!(refusal.contains("for 5%, write 0.05"), "{refusal}");
}

#[test]
fn against_shows_what_this_pack_changes() {
    let folder = coin_with(|pack| {
        pack["units"]["hero"]["stats"]["aim"] = json!(80);
        pack["encounters"]["new"] = pack["encounters"]["duel"].clone();
    });
    folder.write("old/tiltyard.json", coin().to_string());
    let change = &json_of(&folder, "battle --against old -n 1000")["encounters"]["duel"]["difference"]["win_rate"];
    assert!(number(&change["low"]) < 0.2 && 0.2 < number(&change["high"]) && number(&change["low"]) > 0.15, "{change}");
    insta::assert_snapshot!(folder.run(&words("battle --against old -n 1000")).transcript());
}

#[test]
fn sensitivity_ranks_every_stat_that_takes_part() {
    let folder = coin_with(|pack| {
        pack["units"]["ghost"] = json!({ "extends": "foe", "stats": { "hp": 5 } });
        pack["units"]["bystander"] = json!({ "extends": "foe" });
        pack["units"]["foe"]["on_death"] = json!([{ "when": "0", "spawn": { "unit": "ghost" } }]);
        pack["units"]["hero"]["stats"]["hp"] = json!(5);
    });
    let report = json_of(&folder, "battle --sensitivity -n 500");
    let paths: Vec<_> =
        report["sensitivity"].as_array().unwrap().iter().map(|lever| lever["path"].as_str().unwrap()).collect();
    assert_eq!(paths[..2], ["units.hero.stats.hp", "units.hero.stats.aim"]);
    assert!(paths.len() == 12 && paths.contains(&"units.ghost.stats.aim"), "{paths:?}");
}

#[test]
fn precision_stops_at_the_same_run_for_any_jobs() {
    let folder = coin_with(|_| {});
    for (comparison, interval) in [
        ("", "/encounters/duel/win_rate"),
        (" --vary units.hero.stats.aim=70", "/variants/0/encounters/duel/difference/win_rate"),
    ] {
        let play = |jobs| json_of(&folder, &format!("battle --precision 0.02 --jobs {jobs}{comparison}"));
        let report = play(1);
        assert_eq!(report, play(5));
        let interval = report.pointer(interval).unwrap();
        let margin = (number(&interval["high"]) - number(&interval["low"])) / 2.0;
        assert!((0.018..=0.02).contains(&margin), "{margin}");
    }
    let capped = json_of(&folder, "battle --precision 0.1% --runs 300");
    assert_eq!((&duel(&capped)["runs"], &duel(&capped)["precise"]), (&json!(300), &json!(false)));
}

#[test]
fn several_players_give_a_difficulty_table() {
    let folder = coin_with(|pack| {
        pack["ai"]["idle"] = json!([{ "do": "end_turn" }]);
        pack["players"] = json!({ "sleeper": { "ai": { "fight": "idle" } } });
        pack["encounters"]["rematch"] = pack["encounters"]["duel"].clone();
    });
    let report = json_of(&folder, "battle -n 100 --player scripted --player sleeper");
    assert_eq!(duel(&report)["players"]["sleeper"]["win_rate"]["value"], 0.0);
    assert_eq!(&duel(&report)["players"]["scripted"], duel(&json_of(&folder, "battle -n 100")));
    insta::assert_snapshot!(folder.run(&words("battle -n 100 --player sleeper,scripted")).transcript());
}
