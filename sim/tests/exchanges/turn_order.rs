//! Phases and extra turns.

use serde_json::{Value, json};
use tiltyard_sim::Next;

use crate::support::{battle, pack};

/// Who acts in the first round, in order.
fn order(turn_order: Value) -> String {
    let quick = |agi: i64, x: i64| json!({"at": [x, 0], "with": {"stats": {"agi": agi}}});
    let pack = pack(json!({
        "rules": {"turn_order": turn_order},
        "ally": {"friend": quick(9, 0)},
        "enemy": {"boss": quick(8, 1), "imp": quick(2, 2)},
        "player": {"slow": quick(1, 3), "fast": quick(5, 4)},
    }));
    let (mut battle, mut labels) = (battle(&pack, &[]), Vec::new());
    while let Next::Turn(unit) = battle.advance().unwrap() {
        labels.push(battle.world().label(unit.slot));
        battle.act();
    }
    labels.join(" ")
}

#[test]
fn phases_go_side_by_side_in_unit_order() {
    assert_eq!(order(json!({"kind": "phases", "by": null})), "slow fast boss imp friend");
}

#[test]
fn by_orders_each_phase_and_sides_left_out_follow() {
    assert_eq!(order(json!({"kind": "phases", "sides": ["enemy"]})), "boss imp fast slow friend");
}

#[test]
fn an_extra_turn_takes_its_own_place() {
    let extra = json!([{"when": "self.tags.boss", "by": "self.agi / 2"}]);
    assert_eq!(order(json!({"extra_turns": extra})), "friend boss fast boss imp slow");
    assert_eq!(order(json!({"kind": "phases", "extra_turns": extra})), "fast slow boss boss imp friend");
}
