use serde_json::json;

use crate::packs::{coin, coin_with, json_of, number};
use crate::support::{Folder, words};

const AIM: &str = "tune -n 1500 --vary units.hero.stats.aim=0..100:10";

#[test]
fn it_prefers_the_smallest_change() {
    let folder = coin_with(|_| {});
    for (goal, aim) in
        [("win_rate=0.15..0.45", 40), ("win_rate>=75%", 80), ("units.hero.death_rate=..0.5", 60), ("turns>1.65", 30)]
    {
        let report = json_of(&folder, &format!("{AIM} --vary units.foe.stats.speed=1..3 --goal {goal}"));
        assert_eq!(report["values"], json!({ "units.hero.stats.aim": aim, "units.foe.stats.speed": 1 }), "{goal}");
        assert_eq!((&report["met"], &report["exhaustive"]), (&json!(true), &json!(true)));
    }
}

#[test]
fn a_goal_cannot_be_met_by_misspelling_a_summon() {
    let refusal = coin_with(|_| {}).run(&words(&format!("{AIM} --goal summons.fo.made<=0.5"))).expect(2).stderr;
    assert!(refusal.contains("there is no unit called `fo`"), "{refusal}");
}

#[test]
fn the_answer_is_confirmed_on_fresh_dice() {
    let folder = coin_with(|_| {});
    let line = format!("{AIM} --goal win_rate=0.25..0.35");
    let report = json_of(&folder, &format!("{line} --jobs 1"));
    assert_eq!(report, json_of(&folder, &format!("{line} --jobs 4")));
    let again = json_of(&folder, "battle -n 1500 --seed 2 --set units.hero.stats.aim=30");
    assert_eq!(
        (&report["seed"], &report["goals"][0]["value"]),
        (&json!(2), &again["encounters"]["duel"]["win_rate"]["value"])
    );
    insta::assert_snapshot!(folder.run(&words(&line)).transcript());
}

#[test]
fn a_goal_out_of_reach_shows_the_nearest_and_writes_nothing() {
    let folder = coin_with(|_| {});
    let before = folder.read("tiltyard.json");
    let line = "tune -n 500 --vary units.hero.stats.aim=0..70:10 --goal win_rate=0.9.. --write --format json";
    let report = folder.run(&words(line)).expect(1).json();
    assert_eq!((&report["met"], &report["values"]["units.hero.stats.aim"]), (&json!(false), &json!(70)));
    assert_eq!(folder.read("tiltyard.json"), before);
}

#[test]
fn a_large_space_is_searched_by_guesses() {
    // Only `b` matters much, so the least change leaves the others nearly alone.
    let folder = coin_with(|pack| {
        pack["rules"]["stats"] = json!(["aim", "speed", "a", "b", "c"]);
        pack["abilities"]["strike"]["effects"][0]["damage"] =
            json!("if(self.aim == 100, 5, (self.a + 10 * self.b - self.c) // 2000)");
        pack["abilities"]["strike"]["hit"] = json!(100);
    });
    let axes = ["a", "b", "c"].map(|stat| format!("--vary units.hero.stats.{stat}=0..1000")).join(" ");
    let values = &json_of(&folder, &format!("tune -n 20 {axes} --goal win_rate=0.5.."))["values"];
    let change: f64 = values.as_object().unwrap().values().map(number).sum();
    assert!((600.0..650.0).contains(&change), "{values}");
}

#[test]
fn goals_span_encounters_and_players_and_default_to_the_expectations() {
    let folder = coin_with(|pack| {
        pack["ai"]["idle"] = json!([{ "do": "end_turn" }]);
        pack["players"] = json!({ "sleeper": { "ai": { "fight": "idle" } } });
        pack["encounters"]["rematch"] = pack["encounters"]["duel"].clone();
        pack["encounters"]["rematch"]["expect"] = json!([{ "figure": "win_rate", "max": 0.25 }]);
    });
    let report = json_of(&folder, &format!("{AIM} --goal duel:win_rate=0.75.. --goal sleeper:win_rate=..0.1"));
    let bouts: Vec<_> =
        report["goals"].as_array().unwrap().iter().map(|goal| json!([goal["id"], goal["player"]])).collect();
    assert_eq!(json!(bouts), json!([["duel", "scripted"], ["duel", "sleeper"], ["rematch", "sleeper"]]));
    assert_eq!(json_of(&folder, AIM)["values"]["units.hero.stats.aim"], 20);
}

#[test]
fn ai_weights_can_be_tuned_and_invalid_candidates_are_skipped() {
    let folder = coin_with(|pack| {
        pack["ai"]["moody"] = json!([{ "do": "pick", "among": [{ "do": "attack" }, { "do": "end_turn" }] }]);
        pack["units"]["hero"]["ai"] = json!("moody");
    });
    let line =
        "tune -n 2000 --vary ai.moody.0.among.1.weight=0..5 --vary units.foe.stats.hp=0..3 --goal win_rate=0.16..0.24";
    let report = json_of(&folder, line);
    assert_eq!(report["values"], json!({ "ai.moody.0.among.1.weight": 2, "units.foe.stats.hp": 3 }));
}

#[test]
fn bad_goals_are_refused() {
    let folder = coin_with(|_| {});
    let goals = [
        "win_rate",
        "win_rate=0.6",
        "win_rate=58..62",
        "win_rate=0.7..0.6",
        "winrate=0.5..",
        "dule:win_rate=0.5..",
        "turns.p95=..2",
    ];
    let refusals = goals.map(|goal| folder.run(&words(&format!("{AIM} --goal {goal}"))).expect(2).stderr);
    insta::assert_snapshot!(refusals.concat() + &folder.run(&words(AIM)).expect(2).stderr);
}

#[test]
fn write_changes_only_the_values() {
    let mut manifest = coin();
    let units = manifest.as_object_mut().unwrap().shift_remove("units").unwrap();
    let text = |aim: &str, more: &str, last: &str| {
        format!(
            "\u{feff}// Héros\r\n{{ \"units\": {{\r\n\t\"foe\": {},\r\n\t\"hero\": {{\r\n\t\t\"extends\": \"foe\",\r\n\t\t\
             \"stats\": {{ \"aim\" :  {aim} /* tuned */, \"speed\": 9{more} }},\r\n\t\t\"name\": \"Hero\"{last}\r\n\t}}\r\n}} }}",
            units["foe"]
        )
    };
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()];
    for encode in encodings {
        let folder = Folder::with(&[("tiltyard.json", &manifest.to_string())]);
        folder.write("content/units.json", encode(text("60", "", "")));
        let line = format!(
            "{AIM} --vary units.hero.stats.hp=4 --vary units.hero.tags=[[\"a\"]] --goal win_rate=0.75.. --write"
        );
        assert_eq!(json_of(&folder, &line)["written"], json!(["content/units.json"]));
        let written = std::fs::read(folder.path().join("content/units.json")).unwrap();
        assert!(
            written == encode(text("80", ", \"hp\": 4", ",\r\n\t\t\"tags\": [\"a\"]")),
            "{}",
            String::from_utf8_lossy(&written)
        );
        assert_eq!(folder.read("tiltyard.json"), manifest.to_string());
    }
}

#[test]
fn write_shows_what_else_the_values_move() {
    let folder = coin_with(|pack| {
        pack["units"]["twin"] = pack["units"]["hero"].clone();
        for id in ["rematch", "casual", "apart"] {
            pack["encounters"][id] = pack["encounters"]["duel"].clone();
        }
        pack["encounters"]["apart"]["units"][0]["unit"] = json!("twin");
        pack["encounters"]["duel"]["expect"] = json!([{ "figure": "turns", "max": 2 }]);
        pack["encounters"]["rematch"]["expect"] =
            json!([{ "figure": "win_rate", "max": 0.7 }, { "figure": "rounds", "max": 2 }]);
    });
    insta::assert_snapshot!(folder.run(&words(&format!("{AIM} --goal duel:win_rate=0.75.. --write"))).transcript());
    folder.run(&["check"]).expect(1);
}

#[test]
fn values_that_fail_elsewhere_are_not_written() {
    let folder = coin_with(|pack| {
        pack["encounters"]["rematch"] = pack["encounters"]["duel"].clone();
        pack["encounters"]["rematch"]["units"][0]["with"] = json!({ "stats": { "speed": 80 } });
        pack["abilities"]["strike"]["hit"] = json!("self.aim + 1 / (self.aim - self.speed)");
    });
    let before = folder.read("tiltyard.json");
    let refusal = folder.run(&words(&format!("{AIM} --goal duel:win_rate=0.75.. --write"))).expect(2).stderr;
    assert!(refusal.contains("nothing was written") && refusal.contains("`rematch`"), "{refusal}");
    assert_eq!(folder.read("tiltyard.json"), before);
}

#[test]
fn a_budget_is_never_passed() {
    let folder = coin_with(|_| {});
    for (budget, goal) in
        [4, 50, 700, 4000].into_iter().flat_map(|budget| ["0.2..0.22", "2%..2.1%"].map(|goal| (budget, goal)))
    {
        let line = format!("tune -n 1500 --vary units.hero.stats.aim=10..100 --goal win_rate={goal} --budget {budget}");
        let report = folder.run(&words(&format!("{line} --format json"))).json();
        assert!(report["runs"].as_u64().unwrap() <= budget && report["budget_spent"] == true, "{line}: {report}");
    }
    let refusal = folder.run(&words(&format!("{AIM} --goal win_rate=0.5.. --budget 3"))).expect(2).stderr;
    assert_eq!(refusal, "error: these goals need a --budget of at least 4\n");
}

#[test]
fn it_says_what_to_try_next() {
    let folder = coin_with(|_| {});
    let tune = |rest: &str| folder.run(&words(&format!("tune -n 500 --vary units.hero.stats.aim={rest}")));
    let short = tune("0..70:10 --goal win_rate=0.9.. --write").expect(1);
    assert!(short.stdout.contains("Widen the range of units.hero.stats.aim"), "{}", short.stdout);
    assert!(short.stderr.contains("Nothing was written."));
    assert!(tune("0,40,100 --goal win_rate=0.25..0.3").expect(1).stdout.contains("finer steps"));
    assert!(!tune("0..100:10 --goal win_rate=0.2..0.4").expect(0).stdout.contains("edge"));
    let found = json_of(&folder, "battle -n 500 --seed 2 --set units.hero.stats.aim=70");
    let least = found["encounters"]["duel"]["win_rate"]["value"].as_f64().unwrap() - 0.01;
    assert!(tune(&format!("0,70 --goal win_rate={least}..")).expect(0).stdout.contains("on the edge of a goal"));
    for (goal, range) in [("win_rate=35%", "0.33..0.37"), ("win_rate=1", "0.98..1"), ("rounds=8", "7.6..8.4")] {
        assert!(tune(&format!("0..9 --goal {goal}")).expect(2).stderr.trim_end().ends_with(range), "{goal}");
    }
}

#[test]
fn runs_are_counted_as_people_write_them() {
    let folder = coin_with(|_| {});
    for runs in ["1,000", "1_000", "1k"] {
        assert!(folder.run(&["battle", "-n", runs]).expect(0).stdout.contains("1,000 runs"), "{runs}");
    }
    for runs in ["0", "1,5", "1.5k", "k", "2000000m"] {
        assert!(folder.run(&["battle", "-n", runs]).expect(2).stderr.contains("as in 5000 or 5k"), "{runs}");
    }
}
