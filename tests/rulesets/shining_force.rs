//! Shining Force II's exchanges, through the `initiative` starter.

use serde_json::{Map, Value, json};

use crate::starter::Starter;
use crate::{for_each_case, same_outcomes, text, whole};

#[test]
fn exchanges() {
    let starter = Starter::new("initiative");
    for_each_case("exchanges.json", "shining_force_2", |case| {
        let (mut content, mut options) = (json!({}), Vec::new());
        for side in ["attacker", "defender"] {
            let given = &case[side];
            let mut unit = unit(given);
            unit["attack"] = json!(side);
            content["abilities"][side] = attack(given);
            content["units"][side] = unit;
            options.push(format!("--{side}-hp={}", given["hp"]));
            options.extend(given["terrain"].as_str().map(|name| format!("--{side}-terrain={}", terrain(name))));
            options.extend(given["status"].as_str().map(|name| format!("--{side}-status={}", status(name))));
        }
        options.push(format!("--distance={}", case["distance"].as_i64().unwrap_or(1).max(1)));
        let action = &case["action"];
        if action["kind"] != "attack" {
            content["abilities"]["attacker"] = spell(action);
            let against = if action["kind"] == "desoul" { "spirit" } else { "fire" };
            if let Some(level) = case["defender"]["resistance"].as_str().and_then(|level| resistance(against, level)) {
                content["units"]["defender"]["traits"][against] = json!(level);
            }
        }
        if let Some(targets @ 2..) = action["targets"].as_i64() {
            crowd(&mut content, case, targets);
            options = vec!["--from=0,0".to_owned()];
        }
        same_outcomes(&starter.add(&content).odds(options)?, case)
    });
}

/// A unit as the tables and the two battles give it. Its `att` is final.
pub fn unit(given: &Value) -> Value {
    let move_type = given["move_type"].as_str().unwrap_or("regular");
    let numbers = [
        ("hp", given.get("max_hp").unwrap_or(&given["hp"])),
        ("mp", &given["mp"]),
        ("att", &given["att"]),
        ("def", &given["def"]),
        ("crit_in", &given["crit"]["one_in"]),
        ("double_in", &given["double_one_in"]),
        ("counter_in", &given["counter_one_in"]),
    ];
    let stats = Map::from_iter(numbers.map(|(name, value)| (name.to_owned(), json!(value.as_i64().unwrap_or(0)))));
    let tags = [
        ("archer", move_type.ends_with("archer") || move_type == "brass-gunner"),
        ("promoted", given["promoted"] == true),
    ];
    let mut traits = json!({"crit": given["crit"]["adds"].as_str().unwrap_or("half")});
    if let Some(ailment) = given["ailment_on_hit"]["ailment"].as_str() {
        traits["ailment"] = json!(status(ailment));
    }
    let tags = Vec::from_iter(tags.into_iter().filter(|tag| tag.1).map(|tag| tag.0));
    json!({"extends": "companion", "movement": movement(move_type), "stats": stats, "traits": traits, "tags": tags})
}

pub fn attack(given: &Value) -> Value {
    json!({"target": "enemy", "range": given.get("range").unwrap_or(&json!([1, 1])), "effects": [{"run": "exchange"}]})
}

fn spell(action: &Value) -> Value {
    let mut spell = match text(&action["kind"]) {
        "spell" => json!({"target": "enemy", "area": 99, "effects": [{"run": "spell"}], "values": {
            "power": action["power"], "element": "fire", "crit_in": action["crit_one_in"].as_i64().unwrap_or(0),
            "shared": i64::from(action["summon"] == true),
        }}),
        "heal" => {
            json!({"target": "ally", "area": 99, "values": {"power": power(&action["power"])}, "effects": [{"run": "healing"}]})
        }
        "desoul" => json!({"target": "enemy", "area": 99, "effects": [{"run": "doom"}]}),
        kind => panic!("unknown action `{kind}`"),
    };
    spell["range"] = json!([1, 99]);
    spell
}

/// Puts the defender on a board, among the spell's other targets.
fn crowd(content: &mut Value, case: &Value, targets: i64) {
    let side = if case["action"]["kind"] == "heal" { "player" } else { "enemy" };
    let mut units = vec![json!({"id": "attacker", "unit": "attacker", "side": "player", "at": [0, 0]})];
    for (id, x) in [("attacker", 0), ("defender", 1)] {
        content["units"][id]["start"] = json!({"hp": whole(&case[id]["hp"])});
        content["units"][id]["movement"] = json!("foot");
        units.extend((x > 0).then(|| json!({"id": id, "unit": id, "side": side, "at": [x, 0]})));
    }
    // Any roll kills these, so they add nothing to count.
    units.extend(
        (2..=targets).map(|x| json!({"id": format!("other_{x}"), "unit": "companion", "side": side, "at": [x, 0]})),
    );
    content["maps"]["row"] = json!({"rows": ["=".repeat(units.len())]});
    content["encounters"]["crowd"] = json!({"map": "row", "units": units, "objectives": {"rout": false}});
}

pub fn power(power: &Value) -> i64 {
    if power == "full" { 9999 } else { whole(power) }
}

pub fn resistance<'a>(against: &str, level: &'a str) -> Option<&'a str> {
    match level {
        "none" => None,
        // The game keeps weakness and immunity in one setting, which an ailment reads as immunity.
        "immunity" | "immune" | "weakness" => Some(if against == "spirit" { "immune" } else { "weakness" }),
        level => Some(level),
    }
}

fn movement(move_type: &str) -> &str {
    match move_type {
        "regular" | "archer" | "mage" | "healer" => "foot",
        "centaur" | "centaur-archer" => "hoof",
        "stealth" | "stealth-archer" => "paw",
        "brass-gunner" => "tread",
        "hovering" => "hover",
        "flying" => "wing",
        "aquatic" => "fin",
        _ => panic!("unknown move type `{move_type}`"),
    }
}

pub fn terrain(name: &str) -> &str {
    match name {
        "low-sky" => "chasm",
        "high-sky" => "peak",
        name => name,
    }
}

pub fn status(name: &str) -> &str {
    match name {
        "muddle-1" => "muddle",
        "muddle-2" => "frenzy",
        "attack" => "might",
        name => name,
    }
}
