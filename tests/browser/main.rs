//! The pages in real Chromium. `.ci/browser` installs what these need.

#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, repository, run};

/// Writes a page, has `visit.js` use it on a desktop and a phone, checks what holds of every page, and gives what
/// the desktop saw.
fn visit(name: &str, args: &[&str], status: i32) -> Value {
    let folder = Folder::with(&[]);
    let page = folder.path().join(name).with_extension("html");
    run(&[args, &["--html", page.to_str().unwrap()]].concat()).expect(status);
    let output = Command::new("node").arg(repository().join("tests/browser/visit.js")).arg(page).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    for device in ["desktop", "phone"] {
        assert_eq!(seen[device]["complaints"], serde_json::json!([]), "{device}");
        assert_eq!(seen[device]["overflows"], false, "{device}");
        assert_eq!(seen[device]["scripts"], 1, "{device}");
    }
    assert_ne!(seen["desktop"]["background"], seen["phone"]["background"], "light and dark");
    for film in seen["desktop"]["films"].as_array().unwrap() {
        for promise in ["rewinds", "isAtEnd", "boardChanged"] {
            assert_eq!(film[promise], true, "{promise} in {}", film["title"]);
        }
    }
    seen["desktop"].take()
}

#[track_caller]
fn assert_mentions(seen: &Value, words: &str) {
    assert!(seen.to_string().contains(words), "no `{words}` in {seen}");
}

/// The viewer ends with every placed unit as the engine left it.
fn watch_one(name: &str, args: &[&str]) -> Value {
    let args = [&["replay"], args].concat();
    let film = visit(name, &args, 0)["films"][0].take();
    let told = run(&[&args[..], &["--format=json"]].concat()).stdout;
    let result: Value = serde_json::from_str(told.lines().last().unwrap()).unwrap();
    for (id, shown) in film["roster"].as_object().unwrap().iter().filter(|(id, _)| !id.contains('#')) {
        let fate = &result["units"][id];
        let expected = if fate["died"] == true { "dead".to_owned() } else { format!("{}/", fate["hp_left"]) };
        assert!(shown.as_str().unwrap().starts_with(&expected), "{id}: {shown}, but {fate}");
    }
    assert_mentions(film["headings"].as_array().unwrap().last().unwrap(), result["outcome"].as_str().unwrap());
    film
}

#[test]
#[ignore = "needs Chromium"]
fn a_win_and_a_loss_step_to_their_ends() {
    let seen = visit("battle", &["battle", "fixtures/ford", "--runs=60"], 0);
    assert_mentions(&seen["films"][0]["log"], "the player wins");
    assert_mentions(&seen["films"][1]["log"], "the player loses");
    assert_mentions(&seen["films"][0]["reasons"], "when is false: self.triggers.afraid");
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_text() {
    const NAME: &str = "</script><b>";
    let pack = include_str!("../support/skirmish.json").replace(r#""rat""#, &format!("{NAME:?}"));
    let folder = Folder::with(&[("tiltyard.json", &pack.replace("cellar", "<img src=x>"))]);
    let seen = visit("names", &["battle", folder.path().to_str().unwrap(), "--runs=50"], 0);
    assert_mentions(&seen["text"], "The party wins <img src=x>");
    assert_mentions(&seen["text"], &format!(r"\n{NAME}\t"));
    assert_eq!(seen["films"][0]["roster"][NAME], "dead");
    assert_mentions(&seen["films"][0]["log"], &format!("{NAME} dies"));
}

#[test]
#[ignore = "needs Chromium"]
fn hexes() {
    watch_one("hex", &["cli/starters/hex"]);
    watch_one("hex-rows", &["fixtures/ford", "--set=rules.grid=hex_rows"]);
}

#[test]
#[ignore = "needs Chromium"]
fn duels() {
    assert_mentions(&watch_one("duels", &["fixtures/campaign", "--encounter=causeway"])["headings"], "duel · tick");
}

#[test]
#[ignore = "needs Chromium"]
fn stealth() {
    assert_mentions(
        &watch_one("stealth", &["fixtures/trench", "--encounter=roles", "--player=fight"])["headings"],
        "combat",
    );
}

#[test]
#[ignore = "needs Chromium"]
fn waves() {
    let seen = visit("waves", &["waves", "fixtures/road", "--level=salt_road", "--runs=5", "--cycles=1"], 0);
    assert_mentions(&seen["films"][0]["headings"], "Cycle 1 · wave 1 · travelling");
}

#[test]
#[ignore = "needs Chromium"]
fn comparisons_and_tuning() {
    let folder = Folder::with(&[("tiltyard.json", include_str!("../support/skirmish.json"))]);
    let (pack, attack) = (folder.path().to_str().unwrap(), "--vary=units.rat.stats.atk=1..5");
    assert_mentions(&visit("curve", &["battle", pack, "--runs=200", attack], 0)["text"], "as it stands");
    let grid = visit("grid", &["battle", pack, "--runs=200", attack, "--vary=units.rat.stats.hp=3..12"], 0);
    assert_mentions(&grid["text"], "over 50 variants");
    assert_mentions(&visit("tune", &["tune", pack, attack, "--goal=win_rate=..0.5"], 0)["text"], "2 → ");
}

#[test]
#[ignore = "needs Chromium"]
fn translations_and_check() {
    let pack = include_str!("../support/skirmish.json")
        .replace(
            r#""strip","#,
            r#""strip", "expect": [{"figure": "win_rate", "max": 0.1}, {"figure": "rounds", "max": 9}],"#,
        )
        .replace(r#""rat": {"#, r#""rat": {"name": "Rat", "on_death": [{"spawn": {"unit": "rat"}}],"#);
    let folder = Folder::with(&[("tiltyard.json", &pack), ("translations/de.json", r#"{"old": "Alt"}"#)]);
    let pack = folder.path().to_str().unwrap();
    assert_mentions(&visit("translations", &["translations", pack], 1)["text"], "de is 0% translated");
    let check = visit("check", &["check", pack], 1);
    assert_mentions(&check["text"], "2 of 2 expectations met");
    assert_mentions(&check["text"], "rat → rat");
}
