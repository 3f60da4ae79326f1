//! Packs that keep to the core format.

use serde_json::{Value, json};

use crate::{expect, mage, summoning};

const GROWS: &str = "infinite grows mage";
const RELAYS: &str = "infinite relays mage";

fn on_terms(terms: Value, mp: i64) -> Value {
    mage(terms, json!({}), json!({"units": {"mage": {"stats": {"mp": mp}}}}))
}

fn when(condition: &str, terms: Value) -> Value {
    mage(terms, json!({"when": condition}), json!({}))
}

/// With `ahead` above the summon in its AI list.
fn after(ahead: Value, mp: i64, terms: Value) -> Value {
    let more = json!({
        "abilities": {
            "wolf": summoning(json!({"unit": "dummy"}), 5),
            "rest": {"target": "ally", "range": [0, 1], "effects": [{"heal": 1}]},
            "pray": {"target": "ally", "range": [0, 1], "cost": {"mp": 5}, "effects": [{"heal": 1}]},
        },
        "ai": {"mage": [ahead, {"do": "use", "ability": "call"}]},
        "units": {"mage": {"abilities": ["call", "wolf", "rest", "pray"], "stats": {"mp": mp}}},
    });
    mage(terms, json!({}), more)
}

#[test]
fn costs() {
    let free = json!({"abilities": {"call": {"cost": {"mp": 0}, "area": 2}}});
    let blood = |hp: i64, terms| mage(terms, json!({}), json!({"abilities": {"call": {"cost": {"mp": 0, "hp": hp}}}}));
    expect([
        (on_terms(json!({}), 4), GROWS),
        (on_terms(json!({}), 3), "bounded 0 mage"),
        (mage(json!({"bound": true}), json!({}), free), GROWS),
        (blood(10, json!({})), GROWS),
        (blood(11, json!({})), "bounded 0 mage"),
        (blood(3, json!({"bound": true})), GROWS),
        (blood(5, json!({"bound": true})), "unproven mage"),
    ]);
}

#[test]
fn lifetimes() {
    let shuffled = json!({"rules": {"turn_order": {"by": "self.agi + rand(0, 4)"}}});
    expect([
        (on_terms(json!({"turns": 1}), 4), RELAYS),
        (on_terms(json!({"turns": 3}), 8), GROWS),
        (on_terms(json!({"bound": true}), 400), GROWS),
        (on_terms(json!({"bound": true, "turns": 1}), 4), "bounded 2 mage"),
        (on_terms(json!({"bound": true, "turns": 3}), 4), "bounded 3 mage"),
        (mage(json!({"bound": true, "turns": 3}), json!({}), shuffled.clone()), "bounded 4 mage"),
        (on_terms(json!({"bound": true, "turns": 500}), 4), "bounded 500 mage"),
        // An enemy kills each maker before its upkeep falls due.
        (on_terms(json!({"upkeep": {"mp": 1}}), 4), RELAYS),
        (on_terms(json!({"upkeep": {"mp": 1}, "bound": true}), 4), "bounded 1 mage"),
        (mage(json!({"upkeep": {"mp": 1}, "bound": true}), json!({}), shuffled), "bounded 2 mage"),
        (on_terms(json!({"upkeep": {"mp": 1}, "bound": true}), 54), "bounded 51 mage"),
        (on_terms(json!({"upkeep": {"mp": 0}, "bound": true}), 4), GROWS),
    ]);
}

#[test]
fn rounds() {
    let even = "round // 2 * 2 == round";
    expect([
        (when("round > 500", json!({})), GROWS),
        (when("round >= 900000", json!({"turns": 1})), RELAYS),
        (when("round < 5", json!({})), "bounded 4 mage"),
        (when("round <= 5000", json!({})), "bounded 5000 mage"),
        (when("round > 10 and round < 50", json!({})), "bounded 39 mage"),
        (when("round == 3", json!({})), "bounded 1 mage"),
        (when("round != 3", json!({"turns": 1})), RELAYS),
        (when("round < 5 or round > 500", json!({})), GROWS),
        (when("round * round > 100", json!({})), GROWS),
        (when("100 / round > 2", json!({})), "bounded 49 mage"),
        (when("self.mp > round", json!({})), "bounded 3 mage"),
        (when("min(round, 9) - 9", json!({})), "bounded 8 mage"),
        (when(even, json!({"bound": true})), GROWS),
        (when(even, json!({"turns": 2})), RELAYS),
        (when(even, json!({"turns": 1})), "bounded 1 mage"),
        (when("round - 100 * floor(round / 100) == 7", json!({})), GROWS),
        (when(&format!("{even} and round < 9"), json!({})), "bounded 4 mage"),
        (after(json!({"do": "end_turn", "when": "round >= 4"}), 4, json!({})), "bounded 3 mage"),
        (after(json!({"do": "end_turn", "when": "round < 400"}), 4, json!({})), GROWS),
    ]);
}

#[test]
fn luck() {
    expect([
        (when("chance(0.01)", json!({"turns": 1})), RELAYS),
        (when("chance(0)", json!({})), "bounded 0 mage"),
        (when("chance(50) and not chance(99.9)", json!({"turns": 1})), RELAYS),
        (when("not chance(100)", json!({})), "bounded 0 mage"),
        (when("rand(1, 10000) == 777", json!({"turns": 1})), RELAYS),
        (when("rand(1, 6) + rand(1, 6) == 5", json!({"turns": 1})), RELAYS),
        (when("rand(1, 6) > 6", json!({})), "bounded 0 mage"),
        (when("chance(100 / round)", json!({})), GROWS),
        (when("chance(100 - round)", json!({})), "bounded 99 mage"),
        (when("rand(1, round) == 1", json!({})), GROWS),
        (after(json!({"do": "end_turn", "when": "chance(99.99)"}), 4, json!({"turns": 1})), RELAYS),
    ]);
}

#[test]
fn stats_triggers_and_regions() {
    let placed = json!({
        "player": {"hero": [0, 0]},
        "enemy": {"mage": [7, 0], "herald": {"at": [6, 0], "on_death": [{"trigger": {"set": "rage", "on": "mage"}}]}},
    });
    let regions = json!({"regions": [{"number": 2, "from": [3, 0], "to": [7, 0]}]});
    expect([
        (when("self.atk == 3 and self.max_mp >= 4", json!({})), GROWS),
        (when("self.atk > 3", json!({})), "bounded 0 mage"),
        (when("self.hp == self.max_hp", json!({"bound": true})), GROWS),
        (when("self.hp * 2 < self.max_hp", json!({})), GROWS),
        (when("self.hp > 10", json!({})), "bounded 0 mage"),
        (when("self.triggers.rage", json!({})), "bounded 0 mage"),
        (mage(json!({}), json!({"when": "self.triggers.rage"}), placed.clone()), "bounded 1 mage"),
        (mage(json!({}), json!({"when": "not self.triggers.rage"}), placed), GROWS),
        (mage(json!({}), json!({"when": "state >= 2"}), regions), GROWS),
    ]);
}

#[test]
fn ai_lists() {
    let using = |ability: &str| json!({"do": "use", "ability": ability});
    expect([
        (mage(json!({}), json!({"do": "attack", "ability": null}), json!({})), "bounded 0 mage"),
        (mage(json!({}), json!({}), json!({"units": {"mage": {"abilities": []}}})), ""),
        (after(json!({"do": "end_turn"}), 4, json!({})), "bounded 0 mage"),
        (after(json!({"do": "list", "list": "idle"}), 4, json!({})), "bounded 0 mage"),
        (after(json!({"do": "list", "list": "fight"}), 4, json!({"bound": true})), GROWS),
        (after(json!({"do": "flee"}), 4, json!({})), GROWS),
        (after(using("rest"), 4, json!({})), "bounded 0 mage"),
        (
            after(
                json!({"do": "use", "ability": "rest", "where": "target.hp < target.max_hp"}),
                4,
                json!({"bound": true}),
            ),
            GROWS,
        ),
        (after(using("pray"), 13, json!({})), "bounded 0 mage"),
        (after(using("pray"), 504, json!({})), GROWS),
        (after(using("wolf"), 10, json!({})), "bounded 1 mage"),
        (after(using("wolf"), 14, json!({"turns": 3})), RELAYS),
        (after(using("wolf"), 14, json!({"turns": 2})), "bounded 2 mage"),
    ]);
}

#[test]
fn deaths() {
    let spawn = |unit: &str, count: i64| json!({"on_death": [{"spawn": {"unit": unit, "count": count}}]});
    let egg = |terms: Value, when: &str| {
        let mut pack = mage(json!({"unit": "egg"}), json!({"when": when}), json!({"units": {"egg": spawn("mage", 1)}}));
        crate::support::merge(&mut pack["abilities"]["call"]["effects"][0]["summon"], terms);
        pack
    };
    let line = serde_json::Map::from_iter((0..50).map(|n| (format!("u{n}"), spawn(&format!("u{}", n + 1), 2))));
    let mut line = json!({"units": line});
    line["units"]["u50"] = json!({});
    assert!(crate::verdicts(line).starts_with("bounded 50 u0 u1 u2 "));
    expect([
        (json!({"units": {"phoenix": spawn("phoenix", 1)}}), "infinite relays phoenix"),
        (json!({"units": {"hydra": spawn("hydra", 4)}}), "infinite grows hydra"),
        (
            json!({"units": {"a": spawn("b", 1), "b": spawn("c", 1), "c": spawn("a", 1), "d": spawn("a", 1)}}),
            "infinite relays a b c",
        ),
        (json!({"units": {"slime": spawn("dummy", 4)}}), "bounded 1 slime dummy"),
        (egg(json!({"turns": 1, "bound": true}), "1"), "infinite grows egg mage"),
        (egg(json!({}), "round < 4"), "bounded 7 egg mage"),
        (
            mage(
                json!({"bound": true}),
                json!({}),
                json!({"units": {"mage": spawn("hydra", 3), "hydra": spawn("hydra", 3)}}),
            ),
            "infinite grows hydra; infinite grows mage",
        ),
    ]);
}

#[test]
fn placements() {
    let placed = |placement: Value, ai: &str| {
        let more = json!({"player": {"hero": [0, 0]}, "enemy": {"mage": placement}, "units": {"mage": {"ai": ai}}});
        mage(json!({}), json!({}), more)
    };
    expect([
        (placed(json!({"at": [7, 0], "ai": "mage"}), "idle"), "bounded 0 mage; bounded 1 mage"),
        (placed(json!({"at": [7, 0], "ai": "idle"}), "mage"), GROWS),
        (
            placed(json!({"at": [7, 0], "unit": "dummy", "on_death": [{"spawn": {"unit": "dummy"}}]}), "idle"),
            "bounded 1 dummy; bounded 0 mage",
        ),
    ]);
}

#[test]
fn cycles_through_several_units() {
    let pair = |there: Value, back: Value, mp: i64| {
        let mut pack = mage(
            json!({"unit": "imp"}),
            json!({}),
            json!({
                "terrain": {"sea": {"symbol": "~", "cost": {"fin": 1}}},
                "abilities": {"answer": summoning(json!({"unit": "mage"}), 1)},
                "ai": {"imp": [{"do": "use", "ability": "answer"}]},
                "units": {"imp": {"ai": "imp", "movement": "fin", "abilities": ["answer"], "stats": {"mp": mp, "agi": 1}}},
            }),
        );
        crate::support::merge(&mut pack["abilities"]["call"]["effects"][0]["summon"], there);
        crate::support::merge(&mut pack["abilities"]["answer"]["effects"][0]["summon"], back);
        pack
    };
    let unpaid = json!({"bound": true, "upkeep": {"mp": 9}});
    expect([
        (pair(json!({}), json!({}), 1), "infinite grows imp mage"),
        (pair(json!({}), json!({}), 0), "bounded 1 mage imp"),
        (pair(json!({"bound": true, "turns": 1}), json!({}), 1), "infinite grows imp mage"),
        (pair(json!({"bound": true, "turns": 1}), json!({"bound": true}), 1), "bounded 3 imp mage"),
        // The imp is quicker than its maker, and so acts before the upkeep falls due. The mage is not.
        (pair(unpaid.clone(), json!({}), 1), "infinite grows imp mage"),
        (pair(json!({}), unpaid, 1), "bounded 2 mage imp"),
    ]);
}

#[test]
fn populations() {
    let free = |terms: Value, action: Value| {
        let more = json!({"abilities": {"call": {"cost": {"mp": 0}, "area": 1}}});
        let mut pack = mage(json!({"unit": "dummy"}), action, more);
        crate::support::merge(&mut pack["abilities"]["call"]["effects"][0]["summon"], terms);
        pack
    };
    const ENDS: &str = "bounded 1 mage dummy";
    expect([
        (free(json!({}), json!({})), "bounded 1 mage dummy; swarm dummy 5"),
        (free(json!({"count": 2}), json!({"when": "chance(5)"})), "bounded 1 mage dummy; swarm dummy 2"),
        (free(json!({"turns": 9}), json!({})), ENDS),
        (free(json!({"upkeep": {"mp": 1}}), json!({})), ENDS),
        (free(json!({"limit": 3}), json!({})), ENDS),
        (free(json!({}), json!({"when": "round < 9"})), ENDS),
        (free(json!({}), json!({"when": "count(summons) < 9"})), ENDS),
    ]);
}
