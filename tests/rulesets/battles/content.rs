//! A battle's map, spells, units and encounter.

use serde_json::{Value, json};

use super::ai;
use crate::shining_force::{attack, power, resistance, terrain, unit};
use crate::{items, text, whole};

/// From this agility up, the game gives a second turn and takes it off again.
const ACTS_TWICE: i64 = 128;

pub fn content(given: &Value, manifest: &Value) -> Value {
    let mut content = json!({"maps": {"battle": map(given, manifest)}, "ai": {"idle": ai::idle()}});
    for (id, given) in given["spells"].as_object().unwrap() {
        content["abilities"][id] = spell(id, given);
    }
    for (id, item) in given["items"].as_object().into_iter().flatten() {
        content["abilities"][id] =
            json!({"target": "ally", "range": item["range"], "effects": [{"heal": item["heals"]}]});
        content["items"][id] = json!({"ability": id});
    }
    let mut placements = Vec::new();
    for ally in items(&given["allies"]) {
        let id = text(&ally["name"]);
        add_unit(&mut content, id, ally);
        ai::add_for_ally(&mut content, id, ally, &given["spells"]);
        placements.push(
            json!({"id": id, "unit": id, "side": "player", "at": ally["start"], "ai": id, "vital": id == "Bowie"}),
        );
    }
    for (id, kind) in given["enemy_types"].as_object().unwrap() {
        add_unit(&mut content, id, kind);
    }
    for enemy in items(&given["enemies"]) {
        let (id, is_leader) = (format!("enemy_{}", enemy["slot"]), enemy["command_set"] == "LEADER");
        ai::add_for_enemy(&mut content, &id, enemy, given);
        placements.push(json!({
            "id": id, "unit": enemy["type"], "side": "enemy", "at": enemy["start"], "ai": id, "vital": is_leader,
            "hidden": enemy["spawn"] == "hidden",
        }));
    }
    content["encounters"]["battle"] =
        json!({"map": "battle", "max_rounds": 200, "units": placements, "events": events(given)});
    content
}

fn map(given: &Value, manifest: &Value) -> Value {
    let symbol = |theirs: char| {
        let name = text(&given["legend"][theirs.to_string()]).split(' ').next().unwrap();
        text(&manifest["terrain"][terrain(name)]["symbol"])
    };
    let rows = items(&given["terrain"]).iter().map(|row| String::from_iter(text(row).chars().map(symbol)));
    let region = |(index, corners)| json!({"id": format!("region_{index}"), "corners": corners});
    json!({"rows": Vec::from_iter(rows), "regions": Vec::from_iter(items(&given["regions"]).iter().enumerate().map(region))})
}

/// As a round begins, regions are checked, and then hidden enemies come out.
fn events(given: &Value) -> Vec<Value> {
    let checks = (0..items(&given["regions"]).len()).map(|index| {
        let name = format!("region_{index}");
        json!({"on": "round", "once": true, "when": format!("regions.{name}"), "effects": [{"trigger": {"set": name}}]})
    });
    let spawns = items(&given["enemies"]).iter().filter(|enemy| enemy["spawn"] == "hidden").map(|enemy| {
        let is_taken =
            format!("count(everyone, other.x == {} and other.y == {})", enemy["start"][0], enemy["start"][1]);
        let when = format!("{} and not {is_taken}", ai::is_active(enemy));
        json!({"on": "round", "once": true, "when": when, "effects": [{"reveal": format!("enemy_{}", enemy["slot"])}]})
    });
    checks.chain(spawns).collect()
}

fn add_unit(content: &mut Value, id: &str, given: &Value) {
    let (mut unit, weapon, agility) = (unit(given), format!("weapon of {id}"), whole(&given["agi"]));
    content["abilities"][&weapon] = attack(given);
    unit["extends"] = json!(if given["table_att"].is_null() { "companion" } else { "monster" });
    unit["attack"] = json!(weapon);
    unit["abilities"] = given["spells"].clone();
    unit["items"] = given["items"].clone();
    unit["stats"]["att"] = given.get("table_att").unwrap_or(&given["base_att"]).clone();
    unit["stats"]["weapon"] = json!(given["weapon"]["att"].as_i64().unwrap_or(0));
    unit["stats"]["agi"] = json!(agility % ACTS_TWICE);
    unit["stats"]["move"] = json!(2 * whole(&given["mov"]));
    let tags = unit["tags"].as_array_mut().unwrap();
    tags.extend((agility >= ACTS_TWICE).then(|| json!("acts_twice")));
    tags.extend(["healer", "mage"].into_iter().filter(|&class| given["move_type"] == class).map(Value::from));
    for (element, level) in given["resistance"].as_object().unwrap() {
        let against = if element == "status" { "spirit" } else { element };
        unit["traits"][against] = json!(resistance(against, text(level)));
    }
    let gifts = &given["weapon"]["other_effects"];
    let hp = gifts["hp-recovery"].as_i64().map(|amount| json!({"on": "turn_end", "effects": [{"heal": amount}]}));
    let mp = gifts["mp-recovery"].as_i64().map(|amount| {
        json!({"on": "turn_end", "effects": [{"change": {"mp": format!("min({amount}, self.max_mp - self.mp)")}}]})
    });
    unit["events"] = hp.into_iter().chain(mp).chain(ai::memory(given)).collect();
    content["units"][id] = unit;
}

fn spell(id: &str, given: &Value) -> Value {
    let afflicting = |hit: Value, status: &str| json!({"hit": hit, "effects": [{"apply": status}]});
    let mut spell = match id.rsplit_once('-').unwrap() {
        ("egress", _) => json!({"effects": [{"end": "loss"}]}),
        ("detox", "1") => json!({"effects": [{"cure": "poison"}]}),
        ("detox", _) => json!({"effects": [{"cure": "poison"}, {"cure": "stun"}]}),
        ("attack", _) => json!({"effects": [{"apply": "might"}]}),
        ("desoul", _) => json!({"effects": [{"run": "doom"}]}),
        ("sleep", _) => afflicting(json!("ailment_chance"), "sleep"),
        ("dispel", _) => afflicting(json!("ailment_chance"), "silence"),
        ("muddle", "1") => afflicting(json!(37.5), "muddle"),
        ("muddle", _) => afflicting(json!("ailment_chance"), "frenzy"),
        ("slow", _) => afflicting(json!("if(target.spirit, ailment_chance, 100)"), "slow"),
        _ if given["kind"] == "heal" => json!({"effects": [{"run": "healing"}]}),
        _ => json!({"effects": [{"run": "spell"}]}),
    };
    spell["values"] = json!({"power": power(&given["power"]), "crit_in": given["crit_one_in"].as_i64().unwrap_or(0)});
    if given["element"] != "neutral" && given["element"] != "status" {
        spell["values"]["element"] = given["element"].clone();
    }
    spell["target"] = json!(if given["targets"] == "teammates" { "ally" } else { "enemy" });
    spell["range"] = given["range"].clone();
    spell["area"] = given["radius"].clone();
    spell["cost"] = json!({"mp": given["mp"]});
    spell["tags"] = if given["blocked_by_silence"] == true { json!(["spell"]) } else { json!([]) };
    spell
}
