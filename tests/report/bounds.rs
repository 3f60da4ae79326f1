//! No run and no map makes a large page.

use serde_json::{Value, json};

use crate::{Page, SKIRMISH};

const MOST_BYTES: usize = 2_000_000;

fn last_line(film: &Value) -> &Value {
    let log = film["frames"].as_array().unwrap().last().unwrap()["log"].as_array().unwrap();
    &film["lines"][log.last().unwrap().as_u64().unwrap() as usize][1]
}

#[test]
fn a_long_run_keeps_its_beginning_and_its_end() {
    let options = [
        "--set=units.rat.stats.hp=30000",
        "--set=units.knight.stats.hp=90000",
        "--set=encounters.cellar.max_rounds=90000",
    ];
    let page = Page::of(SKIRMISH, &[&["battle", "--runs=1"], &options[..]].concat(), 0);
    let film = &page.films()[0];
    let frames = film["frames"].as_array().unwrap();
    let [shown, skipped] = [
        frames.iter().filter(|frame| frame["turn"].is_object()).count() as u64,
        frames.iter().filter_map(|frame| frame["skipped"].as_u64()).sum(),
    ];
    assert!(page.0.len() < MOST_BYTES && skipped > shown);
    assert_eq!(film["turns"], shown + skipped);
    assert_eq!(last_line(film), "the player wins");
}

#[test]
fn a_runaway_on_a_huge_map() {
    let mut pack: Value = serde_json::from_str(SKIRMISH).unwrap();
    pack["maps"]["strip"]["rows"] = json!(vec![".".repeat(400); 400]);
    pack["units"]["rat"]["on_death"] = json!([{"spawn": {"unit": "rat", "count": 40}}]);
    pack["units"]["knight"]["stats"] = json!({"hp": 100_000, "move": 2, "atk": 9});
    pack["rules"]["max_generation"] = json!(3);
    let page = Page::of(&pack.to_string(), &["battle", "--runs=1"], 0);
    assert!(page.0.len() < MOST_BYTES && page.cards().contains(&"Runs that went wrong"));
    assert_eq!(page.data()[0]["scenes"][0]["width"], 256);
    assert_eq!(
        (&page.films()[0]["title"], last_line(&page.films()[0])),
        (&json!("Runaway"), &json!("a chain runs away"))
    );
}

#[test]
fn many_encounters_share_the_room() {
    let mut pack: Value = serde_json::from_str(SKIRMISH).unwrap();
    pack["units"]["rat"]["stats"]["hp"] = json!(9000);
    pack["units"]["knight"]["stats"]["hp"] = json!(9000);
    pack["encounters"]["cellar"]["max_rounds"] = json!(500);
    pack["encounters"] = (0..40).map(|number| (format!("e{number}"), pack["encounters"]["cellar"].clone())).collect();
    let page = Page::of(&pack.to_string(), &["battle", "--runs=1"], 0);
    assert!(page.0.len() < MOST_BYTES && page.0.contains("Only 12 have a section below."));
    assert!(page.films().iter().all(|film| last_line(film) == "time runs out"));
}

#[test]
fn long_names_cannot_swell_a_page() {
    let pack = SKIRMISH.replace(r#""id": "rat""#, &format!(r#""id": "{}""#, "r".repeat(1_500_000)));
    let page = Page::of(&pack.replace("cellar", &"<".repeat(1_000_000)), &["battle", "--runs=4"], 0);
    assert!(page.0.len() <= 4 << 20 && page.0.contains("This is too large for the page."), "{}", page.0.len());
    assert!(page.cards().contains(&"Outcomes"));
}
