use serde_json::json;

use crate::packs::{coin_with, json_of};
use crate::support::{run, words};

#[test]
fn each_action_has_its_tries_wins_and_reasons() {
    let folder = coin_with(|pack| {
        pack["ai"]["fight"].as_array_mut().unwrap().insert(0, json!({ "do": "flee", "when": "round > 9" }));
        pack["encounters"]["duel"]["units"][1]["at"] = json!([5, 0]);
        pack["units"]["hero"]["stats"]["aim"] = json!(100);
    });
    // The hero steps twice and the foe once, which brings the hero within the foe's reach.
    let ai = &json_of(&folder, "battle --runs 10 --ai")["encounters"]["duel"]["ai"];
    let expected = json!([
        { "path": "ai.fight.0", "do": "flee", "tried": 40, "won": 0, "failed": { "when_is_false": 40 } },
        { "path": "ai.fight.1", "do": "attack", "tried": 40, "won": 10, "failed": { "out_of_range": 30 } },
        { "path": "ai.fight.2", "do": "approach", "tried": 30, "won": 30, "failed": {} },
        { "path": "ai.fight.3", "do": "end_turn", "tried": 0, "won": 0, "failed": {} }
    ]);
    assert_eq!(ai["actions"], expected);
    assert_eq!(ai["never_ran"], json!(["ai.fight.0", "ai.fight.3"]));
}

#[test]
fn timeouts_name_who_stalls_and_who_paces() {
    let folder = coin_with(|pack| {
        pack["ai"]["fight"] = json!([{ "do": "flee", "when": "round // 2 * 2 == round" }, { "do": "approach" }]);
        pack["ai"]["idle"] = json!([{ "do": "end_turn" }]);
        pack["units"]["foe"]["ai"] = json!("idle");
        pack["encounters"]["duel"]["units"][1]["at"] = json!([5, 0]);
    });
    insta::assert_snapshot!(folder.run(&words("battle --runs 3 --ai")).transcript());
}

#[test]
fn watching_the_ai_changes_no_battle() {
    for pack in ["fixtures/ford", "fixtures/campaign"] {
        let play =
            |option: &str| run(&words(&format!("battle {pack} --runs 20 --format json{option}"))).expect(0).json();
        let mut watched = play(" --ai");
        for encounter in watched["encounters"].as_object_mut().unwrap().values_mut() {
            encounter.as_object_mut().unwrap().shift_remove("ai").unwrap();
        }
        assert_eq!(watched, play(""));
    }
}
