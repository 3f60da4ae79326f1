//! Each warning is raised when it should be, and not when the pack has a way round it.

use serde_json::{Value, json};

use crate::diagnostics;
use crate::support::Folder;

/// A hero and a foe at the ends of a road, with `changes` merged in.
fn duel(changes: &[Value]) -> Value {
    let unit = json!({ "movement": "foot", "stats": { "hp": 5, "move": 2 }, "attack": "jab", "ai": "brawl" });
    let mut pack = json!({
        "format": 1,
        "rules": { "stats": ["mp"], "turn_order": { "kind": "initiative", "by": 1 } },
        "terrain": {
            "grass": { "symbol": ".", "cost": { "foot": 1, "wing": 1 } },
            "lake": { "symbol": "~", "cost": { "wing": 1 } },
            "bog": { "symbol": "%", "cost": { "foot": 3 } },
        },
        "maps": { "road": { "rows": ["......"] } },
        "abilities": { "jab": { "target": "enemy", "range": [1, 1], "effects": [{ "damage": 1 }] } },
        "ai": { "brawl": [{ "do": "attack" }, { "do": "approach" }] },
        "units": { "hero": unit, "foe": unit },
        "encounters": { "duel": { "map": "road", "units": [
            { "id": "hero", "unit": "hero", "side": "player", "at": [0, 0] },
            { "id": "foe", "unit": "foe", "side": "enemy", "at": [5, 0] },
        ] } },
    });
    changes.iter().for_each(|change| merge(&mut pack, change));
    pack
}

/// Objects merge, and lists are added to, except for a map's rows and a range.
fn merge(into: &mut Value, change: &Value) {
    match (into, change) {
        (Value::Object(into), Value::Object(changes)) => {
            changes.iter().for_each(|(key, change)| merge(into.entry(key).or_insert(Value::Null), change));
        }
        (Value::Array(into), Value::Array(more)) if more[0].is_object() => into.extend(more.iter().cloned()),
        (into, _) => *into = change.clone(),
    }
}

#[track_caller]
fn assert_warns(code: &str, times: usize, changes: &[Value]) {
    let pack = Folder::with(&[("tiltyard.json", &format!("{:#}", duel(changes)))]);
    let mut found = diagnostics(&pack.run(&["validate", "--format", "json"]).expect(0));
    found.retain(|found| found["code"] == code);
    assert_eq!(found.len(), times, "{found:#?}");
}

fn unit(id: &str, change: Value) -> Value {
    json!({ "units": { id: change } })
}

fn jab(change: Value) -> Value {
    json!({ "abilities": { "jab": change } })
}

#[test]
fn unreachable_enemy() {
    let road = |row: &str| json!({ "maps": { "road": { "rows": [row] } } });
    let warns = |times, changes: &[Value]| assert_warns("unreachable-enemy", times, changes);
    let lake = || road("..~~..");
    warns(0, &[]);
    warns(1, &[lake()]);
    warns(1, &[lake(), jab(json!({ "range": [1, 2] }))]);
    warns(0, &[lake(), jab(json!({ "range": [1, 3] }))]);
    warns(0, &[lake(), unit("hero", json!({ "movement": "wing" }))]);
    warns(0, &[lake(), unit("foe", json!({ "movement": "wing" }))]);
    warns(
        1,
        &[
            lake(),
            unit("foe", json!({ "movement": "wing", "ai": "idle" })),
            json!({ "ai": { "idle": [{ "do": "end_turn" }] } }),
        ],
    );
    warns(0, &[lake(), unit("hero", json!({ "events": [{ "on": "round", "effects": [{ "move": [4, 0] }] }] }))]);
    warns(0, &[lake(), json!({ "encounters": { "duel": { "objectives": { "survive": 5 } } } })]);
    warns(1, &[road("..%%..")]);
    warns(0, &[road("..%%.."), unit("hero", json!({ "stats": { "move": 3 } }))]);
    let corner = || json!({ "maps": { "road": { "rows": ["..~~..", "~~..~~"] } } });
    warns(1, &[corner()]);
    warns(0, &[corner(), json!({ "rules": { "grid": "eight_way" } })]);
}

#[test]
fn unaffordable_ability() {
    let warns =
        |times, change| assert_warns("unaffordable-ability", times, &[jab(json!({ "cost": { "mp": 3 } })), change]);
    warns(2, json!({}));
    warns(1, unit("hero", json!({ "stats": { "mp": 3 } })));
    warns(1, unit("hero", json!({ "roll": { "mp": "rand(0, 9)" } })));
    warns(
        1,
        json!({ "equipment": { "ring": { "stats": { "mp": 3 } } }, "units": { "hero": { "equipment": ["ring"] } } }),
    );
    warns(
        0,
        unit("hero", json!({ "events": [{ "on": "round", "effects": [{ "change": { "max_mp": 1, "mp": 1 } }] }] })),
    );
}

#[test]
fn dead_action() {
    let warns = |times, first| {
        assert_warns(
            "dead-action",
            times,
            &[json!({ "ai": { "idle": [{ "do": "end_turn" }], "it": [first, { "do": "flee" }] } })],
        )
    };
    warns(1, json!({ "do": "end_turn" }));
    warns(0, json!({ "do": "end_turn", "when": "round > 3" }));
    warns(1, json!({ "do": "list", "list": "idle" }));
    warns(0, json!({ "do": "list", "list": "brawl" }));
    warns(1, json!({ "do": "pick", "among": [{ "do": "attack" }, { "do": "end_turn" }] }));
}

#[test]
fn unset_trigger() {
    let warns = |times, read: &str, trigger| {
        assert_warns("unset-trigger", times, &[jab(json!({ "hit": read, "effects": [{ "trigger": trigger }] }))]);
    };
    warns(0, "self.triggers.angry", json!({ "set": "angry", "on": "foe" }));
    warns(1, "self.triggers.angry", json!({ "clear": "angry", "on": "foe" }));
    warns(1, "self.triggers.angry", json!({ "set": "angry" }));
    warns(1, "triggers.angry + triggers.sad", json!({ "set": "angry" }));
}

#[test]
fn never_revealed() {
    let hidden = |id: &str, x: u8, reveals: &str| json!({ "id": id, "unit": "foe", "side": "enemy", "at": [x, 0], "hidden": true, "on_death": [{ "reveal": reveals }] });
    let pair = || json!({ "encounters": { "duel": { "units": [hidden("a", 2, "b"), hidden("b", 3, "a")] } } });
    assert_warns("never-revealed", 2, &[pair()]);
    assert_warns(
        "never-revealed",
        0,
        &[
            pair(),
            json!({ "encounters": { "duel": { "events": [{ "on": "round", "effects": [{ "reveal": "a" }] }] } } }),
        ],
    );
}

#[test]
fn unused_content() {
    let warns = |times: usize, change| {
        assert_warns("unused-content", times, &[json!({ "maps": { "road": { "rows": ["..~%.."] } } }), change])
    };
    warns(0, json!({}));
    warns(1, json!({ "maps": { "road": { "rows": ["..~..."] } } }));
    warns(1, json!({ "maps": { "hero": { "rows": ["."] } } }));
    warns(1, json!({ "units": { "ooze": { "extends": "foe", "on_death": [{ "spawn": { "unit": "ooze" } }] } } }));
    warns(1, json!({ "units": { "base": { "extends": "foe" }, "elite": { "extends": "base" } } }));
}

/// The only diagnostic of the duel with this change, as JSON text.
fn sole_diagnostic(change: Value) -> String {
    let folder = Folder::with(&[("tiltyard.json", &duel(&[change]).to_string())]);
    let mut found = diagnostics(&folder.run(&["validate", "--format", "json"]));
    found.retain(|diagnostic| diagnostic["code"] != "unused-content");
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0].to_string()
}

#[test]
fn using_an_ability_that_nobody_has_is_a_dead_action() {
    let found = sole_diagnostic(json!({
        "abilities": { "kick": { "target": "enemy", "range": [1, 1], "effects": [{ "damage": 1 }] } },
        "ai": { "brawl": [{ "do": "use", "ability": "kick" }, { "do": "use", "ability": "jab" }] },
    }));
    assert!(found.contains("dead-action") && found.contains("no unit has `kick`"), "{found}");
}

#[test]
fn a_slip_in_an_effect_gets_one_message_with_its_cure() {
    for (effect, cure) in [
        (json!({ "damage": 1, "chance": 25 }), "chance(25)"),
        (json!({ "damage": 1, "chang": 25 }), "unknown key `chang`"),
        (json!({ "damage": "1d4" }), "`rand(1, 4)`"),
        (json!({ "damage": "2d6 + 1" }), "`rand(1, 6) + rand(1, 6)`"),
    ] {
        let found = sole_diagnostic(json!({ "abilities": { "jab": { "effects": [effect] } } }));
        assert!(found.contains(cure), "{found}");
    }
}

#[test]
fn a_value_of_the_wrong_form_gets_one_message_with_its_cure() {
    for (change, cure) in [
        (jab(json!({ "range": 3 })), "`[1, 3]`"),
        (jab(json!({ "effects": [{ "summon": "foe" }] })), r#"`{\"unit\": \"foe\"}`"#),
        (jab(json!({ "effects": [{ "heal": -2 }] })), r#"`{\"damage\": 2}`"#),
        (jab(json!({ "effects": [{ "damage": 1, "when": "chance(0.07)" }] })), "for 7%, write 7"),
        (json!({ "statuses": { "burn": { "ends": 0.5 } } }), "for 50%, write 50"),
        (json!({ "players": { "shaky": { "mistakes": 0.2 } } }), "for 20%, write 20"),
        (json!({ "statuses": { "burn": { "damage": "target.hp // 10" } } }), "bears it as `self`"),
    ] {
        let found = sole_diagnostic(change);
        assert!(found.contains(cure), "{found}");
    }
}

#[test]
fn a_stand_in_is_not_taken_for_a_fraction() {
    let mut shared = jab(json!({ "values": { "aim": 90 }, "hit": "if(lands, 100, 0)" }));
    merge(&mut shared, &json!({ "rules": { "formulas": { "lands": "chance(ability.aim / 2)" } } }));
    assert_warns("fraction-as-percent", 0, &[shared]);
    assert!(sole_diagnostic(jab(json!({ "hit": "nonsense / 2" }))).contains("unknown-name"));
}

#[test]
fn the_stand_in_for_a_faulty_named_formula_is_not_taken_for_a_negative_amount() {
    let mut pack = jab(json!({ "hit": "power", "effects": [{ "damage": "power - 5" }] }));
    merge(&mut pack, &json!({ "rules": { "formulas": { "power": "strenght" } } }));
    assert!(sole_diagnostic(pack).contains("unknown-name"));
}

#[test]
fn a_warning_hides_no_error() {
    let call = json!({ "target": "empty", "range": [1, 1], "effects": [{ "heal": -1 }] });
    let pack = duel(&[json!({ "abilities": { "call": call } })]).to_string();
    assert_eq!(crate::codes(&Folder::with(&[("tiltyard.json", &pack)])), ["missing-key", "negative-amount"]);
}

#[test]
fn an_error_of_meaning_hides_no_warning_that_it_cannot_have_caused() {
    let lists = json!({
        "a": [{ "do": "end_turn" }, { "do": "flee", "when": "triggers.panic" }],
        "b": [{ "do": "list", "list": "b" }, { "do": "flee" }],
    });
    let pack = Folder::with(&[("tiltyard.json", &duel(&[json!({ "ai": lists })]).to_string())]);
    assert_eq!(crate::codes(&pack), ["dead-action", "unset-trigger", "circular-reference"]);
}
