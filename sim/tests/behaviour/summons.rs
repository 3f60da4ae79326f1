use insta::assert_snapshot;
use serde_json::json;

use crate::support::play;

#[test]
fn an_on_death_effect_that_hurts_its_owner_kills_it_once() {
    let pack = json!({
        "units": {"bomb": {"stats": {"hp": 3}, "on_death": [{"damage": 5, "to": "self"}, {"damage": 2}]}},
        "player": {"fighter": [0, 0]},
        "enemy": {"bomb": [2, 0]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter moves to [1, 0]
    fighter uses strike on bomb
    bomb loses 3 hp
    bomb dies
    event units.bomb.on_death
    fighter loses 2 hp
    win
    ");
}
