//! Chains through overrides, events, statuses, items, scripts and the clock.

use serde_json::{Value, json};

use crate::{expect, mage};

fn on(moment: &str, when: &str, terms: Value) -> Value {
    let mut spawn = json!({"unit": "ooze"});
    crate::support::merge(&mut spawn, terms);
    json!({"units": {"ooze": {"stats": {"mp": 60}, "events": [{"on": moment, "when": when, "effects": [{"spawn": spawn}]}]}}})
}

#[test]
fn overrides() {
    let with = |with: Value| mage(json!({"with": with}), json!({}), json!({}));
    let smaller = json!({"with": {"roll": {"mp": "maker.mp - 1"}}});
    expect([
        (with(json!({"stats": {"mp": 3}})), "bounded 0 mage; bounded 1 mage"),
        (with(json!({"ai": "idle"})), "bounded 0 mage; bounded 1 mage"),
        (with(json!({"roll": {"mp": "rand(0, 4)"}})), "infinite grows mage"),
        (with(json!({"roll": {"mp": "maker.mp + 4"}})), "infinite grows mage"),
        (on("death", "self.mp > 0", smaller), "bounded 0 ooze; bounded 60 ooze"),
    ]);
}

#[test]
fn events() {
    expect([
        (on("appear", "1", json!({})), "infinite instant ooze"),
        (on("appear", "self.generation < 100", json!({})), "bounded 100 ooze"),
        (on("death", "1", json!({"bound": true})), "infinite instant ooze"),
        (on("death", "chance(1)", json!({})), "infinite relays ooze"),
        (on("death", "round < 5", json!({})), "unproven ooze"),
        (on("damaged", "1", json!({})), "infinite grows ooze"),
        (on("round", "round < 5", json!({})), "bounded 4 ooze"),
        (on("turn_end", "self.turns == 2", json!({"turns": 3})), "infinite grows ooze"),
        (on("turn_start", "count(allies) < 9", json!({})), "infinite grows ooze"),
        (on("turn_start", "count(allies) < 9", json!({"bound": true})), "unproven ooze"),
        (on("turn_start", "self.generation != 3", json!({})), "bounded 3 ooze; swarm ooze 1"),
    ]);
}

#[test]
fn encounters() {
    let haunted = |of: &str, once: bool| {
        let event =
            json!({"on": "death", "of": of, "once": once, "effects": [{"spawn": {"unit": "ghost", "side": "enemy"}}]});
        json!({"units": {"ghost": {}}, "player": {"hero": [0, 0]}, "enemy": {"foe": [7, 0]}, "encounter": {"events": [event]}})
    };
    expect([
        (haunted("enemy", false), "infinite relays ghost"),
        (haunted("enemy", true), "bounded 1 dummy ghost; bounded 1 ghost"),
        (haunted("player", false), "bounded 1 dummy ghost"),
    ]);
}

#[test]
fn what_a_unit_can_come_by() {
    let poor = |more: Value| {
        let mut pack = mage(json!({}), json!({}), json!({"units": {"mage": {"stats": {"mp": 0}}}}));
        crate::support::merge(&mut pack, more);
        pack
    };
    let regains = json!({"events": [{"on": "turn_end", "effects": [{"change": {"mp": 1}}]}]});
    let call = json!({"do": "use", "ability": "call"});
    let idle = |more: Value| {
        let mut pack = mage(json!({}), json!({}), json!({"units": {"mage": {"ai": "idle"}}}));
        crate::support::merge(&mut pack, more);
        pack
    };
    const GROWS: &str = "infinite grows mage";
    expect([
        (poor(json!({"units": {"mage": regains}})), GROWS),
        (poor(json!({"units": {"monk": regains}})), "bounded 0 mage"),
        (
            poor(
                json!({"abilities": {"gift": {"target": "ally", "range": [1, 1], "effects": [{"change": {"mp": 4}}]}}}),
            ),
            "unproven mage",
        ),
        (idle(json!({"statuses": {"trance": {"ai": "mage"}}, "units": {"mage": {"statuses": ["trance"]}}})), GROWS),
        (
            idle(
                json!({"scripts": {"rite": {"phases": [{"moves": [{"do": "end_turn"}, call]}]}}, "units": {"mage": {"script": "rite"}}}),
            ),
            GROWS,
        ),
        (
            idle(json!({"ai": {"idle": [{"do": "pick", "among": [{"do": "end_turn"}, call, {"do": "end_turn"}]}]}})),
            GROWS,
        ),
        (
            idle(json!({
                "items": {"horn": {"ability": "call"}},
                "ai": {"idle": [{"do": "item", "item": "horn"}]},
                "units": {"mage": {"items": ["horn"], "abilities": []}},
            })),
            GROWS,
        ),
    ]);
}

#[test]
fn a_chain_that_is_meant_hides_no_other() {
    let also_splits = json!({"units": {"mage": {"on_death": [{"spawn": {"unit": "mage"}}]}}});
    let found = crate::verdicts(mage(json!({"intended": true}), json!({}), also_splits));
    assert_eq!(found, "infinite relays mage; infinite grows intended mage");
}

#[test]
fn other_turn_orders() {
    let under = |order: Value, terms: Value, mp: i64| {
        let mut pack =
            mage(terms, json!({}), json!({"units": {"mage": {"stats": {"mp": mp}}}, "abilities": {"call": {}}}));
        if order["kind"] == "clock" {
            pack["abilities"]["call"]["wind_up"] = json!(7);
        }
        pack["rules"] = json!({"turn_order": order});
        pack
    };
    let clock = || json!({"kind": "clock", "by": null});
    expect([
        (under(json!({"kind": "phases"}), json!({"turns": 1}), 4), "infinite relays mage"),
        (under(json!({"extra_turns": [{"when": 1, "by": 0}]}), json!({"turns": 1}), 4), "infinite relays mage"),
        (under(clock(), json!({}), 4), "infinite grows mage"),
        (under(clock(), json!({"bound": true}), 4), "infinite grows mage"),
        (under(clock(), json!({"turns": 2}), 4), "infinite relays mage"),
        (under(clock(), json!({}), 3), "bounded 0 mage"),
        // The first summon lives for under 180 ticks, and each generation takes at least 8.
        (under(clock(), json!({"bound": true, "turns": 2}), 4), "bounded 23 mage"),
        (under(clock(), json!({"bound": true, "upkeep": {"mp": 1}}), 4), "bounded 8 mage"),
    ]);
}

#[test]
fn rounds_under_the_clock() {
    let gated = |to_begin: &str, to_land: &str| {
        let call = json!({"wind_up": 59, "effects": [{"summon": {"unit": "mage"}, "when": to_land}]});
        let more = json!({"rules": {"turn_order": {"kind": "clock", "by": null}}, "abilities": {"call": call}});
        mage(json!({}), json!({"when": to_begin}), more)
    };
    expect([
        (gated("round < 5", "1"), "bounded 4 mage"),
        (gated("1", "round < 5"), "bounded 4 mage"),
        (gated("round == 1", "round == 2"), "bounded 1 mage"),
        (gated("round > 5", "1"), "infinite grows mage"),
    ]);
}

#[test]
fn makers_that_wind_up_together_do_not_hinder_their_heir() {
    let call = json!({"wind_up": 1, "recovery": 1, "cost": {"mp": 0}});
    let more = json!({"rules": {"turn_order": {"kind": "clock", "by": null, "ticks": 1}}, "abilities": {"call": call}});
    expect([(mage(json!({"bound": true}), json!({"when": "round > 3"}), more), "infinite grows mage")]);
}
