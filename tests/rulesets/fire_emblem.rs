//! Fire Emblem's exchanges, through the `triangle` starter.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::starter::Starter;
use crate::{for_each_case, same_outcomes, text, words};

#[test]
fn exchanges() {
    let starter = Starter::new("triangle");
    let slays = text(&starter.manifest()["rules"]["formulas"]["slays"]).to_owned();
    for_each_case("exchanges.json", "fire_emblem_gba", |case| {
        let (mut content, mut options) = (json!({}), vec![format!("--distance={}", case["distance"])]);
        for (side, symbol) in [("attacker", "1"), ("defender", "2")] {
            let (given, ground) = (&case[side], &case[side]["terrain"]);
            let values = json!({"avoid": ground["avoid"], "def": ground["def"], "res": ground["res"]});
            content["terrain"][side] = json!({"symbol": symbol, "cost": {"foot": 1}, "values": values});
            content["units"][side] = unit(given);
            if let Some(weapon) = given.get("weapon").filter(|weapon| !weapon.is_null()) {
                content["units"][side]["equipment"] = json!([side]);
                content["equipment"][side] = equipment(weapon, side);
                content["abilities"][side] =
                    json!({"target": "enemy", "range": weapon["range"], "effects": [{"run": "exchange"}]});
            }
            options.extend([format!("--{side}-terrain={side}"), format!("--{side}-hp={}", given["hp"])]);
            options.extend((given["asleep"] == true).then(|| format!("--{side}-status=sleep")));
        }
        options.push(format!("--set=rules.formulas.slays={slays}{}", more_classes(case, &slays)));
        same_outcomes(&starter.add(&content).odds(options)?, case)
    });
}

fn name(word: &str) -> String {
    word.to_lowercase().replace(['-', ' '], "_")
}

fn unit(given: &Value) -> Value {
    let stats = ["power", "skill", "speed", "luck", "def", "res", "con"];
    let mut stats = Map::from_iter(stats.map(|stat| (stat.to_owned(), given[stat].clone())));
    stats.insert("hp".to_owned(), given["max_hp"].clone());
    let flags = [("crit_bonus", "deadly"), ("s_rank", "mastery")].into_iter().filter(|flag| given[flag.0] == true);
    let tags = Vec::from_iter(words(&given["tags"]).into_iter().chain(flags.map(|flag| flag.1)).map(name));
    json!({"extends": "soldier", "stats": stats, "tags": tags})
}

fn equipment(weapon: &Value, attack: &str) -> Value {
    let traits = words(&weapon["traits"]).into_iter().map(|word| match name(word).as_str() {
        "devil" => "cursed".to_owned(),
        "siege" => "uncounterable".to_owned(),
        known @ ("brave" | "drain" | "ignores_guard" | "reaver" | "sacred" | "uncounterable") => known.to_owned(),
        _ => panic!("unknown weapon trait `{word}`"),
    });
    let slays = words(&weapon["effective_against"]).into_iter().map(|class| format!("slays_{}", name(class)));
    json!({
        "attack": attack, "traits": {"weapon": weapon["type"]}, "tags": Vec::from_iter(traits.chain(slays)),
        "stats": {"might": weapon["might"], "hit": weapon["hit"], "crit": weapon["crit"], "weight": weapon["weight"], "uses": 99},
    })
}

/// What a designer would add to the starter's `slays` for classes that it lacks.
fn more_classes(case: &Value, slays: &str) -> String {
    let of_both = |list: fn(&Value) -> &Value| {
        BTreeSet::from_iter(["attacker", "defender"].into_iter().flat_map(|side| words(list(&case[side]))).map(name))
    };
    let classes = &of_both(|unit| &unit["tags"]) & &of_both(|unit| &unit["weapon"]["effective_against"]);
    let lacking = classes.iter().filter(|class| !slays.contains(&format!("slays_{class} ")));
    lacking.map(|class| format!(" or self.tags.slays_{class} and target.tags.{class}")).collect()
}
