//! Events that set each other off within one turn.

use serde_json::{Value, json};

use crate::expect;

fn when_damaged(effects: Value) -> Value {
    json!({"events": [{"on": "damaged", "effects": effects}]})
}

#[test]
fn reflected_damage() {
    let thorns = when_damaged(json!([{"damage": "dealt"}]));
    let echo = when_damaged(json!([{"heal": "dealt", "to": "self"}, {"damage": "dealt"}, {"change": {"agi": 1}}]));
    let tiring = when_damaged(
        json!([{"heal": 1, "to": "self", "when": "self.mp < 9"}, {"change": {"mp": 1}, "to": "self"}, {"damage": 1}]),
    );
    let mut giant = thorns.clone();
    giant["stats"] = json!({"hp": 1_000_000_000});
    let mut once = echo.clone();
    once["events"][0]["once"] = json!(true);
    expect([
        (json!({"units": {"a": thorns, "b": giant}}), "bounded 0 a b"),
        (json!({"units": {"a": thorns, "troll": when_damaged(json!([{"heal": 1, "to": "self"}]))}}), "bounded 0 a"),
        (json!({"units": {"a": echo, "b": thorns}}), "infinite instant a"),
        (json!({"units": {"a": tiring}}), "unproven a"),
        (json!({"units": {"a": once}}), ""),
        (json!({"statuses": {"mirror": echo}}), "infinite instant "),
    ]);
}

#[test]
fn hits_deaths_and_regions() {
    let follow_up = |damage: i64| {
        let event = json!({"on": "hit", "when": "chance(10)", "effects": [{"strike": [{"damage": damage}]}]});
        json!({"units": {"monk": {"ai": "fight", "events": [event]}}})
    };
    let field = |foe: Value, events: Value| {
        json!({
            "regions": [{"id": "west", "from": [2, 0], "to": [2, 0]}, {"id": "east", "from": [5, 0], "to": [5, 0]}],
            "player": {"hero": [0, 0]}, "enemy": {"foe": {"at": [7, 0], "events": foe}}, "encounter": {"events": events},
        })
    };
    let pad = |from: &str, to: &str| json!({"on": "enter", "region": from, "effects": [{"move": to}]});
    let doomed = json!([
        {"on": "death", "effects": [{"respawn": "foe"}]},
        {"on": "appear", "when": "self.turns > 0", "effects": [{"damage": 99}]},
    ]);
    expect([
        (follow_up(1), "bounded 0 monk"),
        (follow_up(0), "infinite instant monk"),
        (field(json!([]), json!([pad("west", "east"), pad("east", "west")])), "infinite instant "),
        (field(json!([]), json!([pad("west", "east")])), ""),
        (field(json!([doomed[0]]), json!([])), ""),
        (field(json!([doomed[0], {"on": "appear", "effects": [{"damage": 99}]}]), json!([])), "infinite instant dummy"),
        (field(doomed, json!([])), "unproven "),
    ]);
}

#[test]
fn an_arena_in_which_nobody_wakes_is_given_up() {
    let mut sleep = when_damaged(json!([{"heal": 1, "to": "self", "when": "self.mp > 9"}, {"damage": 1}]));
    sleep["skips_turn"] = json!(true);
    expect([(json!({"statuses": {"sleep": sleep}}), "unproven ")]);
}
