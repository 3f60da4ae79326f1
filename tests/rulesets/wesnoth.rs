//! Wesnoth's fights and movement, through the `hex` starter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::starter::Starter;
use crate::{TOLERANCE, agree, distribution, for_each_case, items, text, whole, words};

/// Wesnoth stops predicting a berserk fight once a death is 99% certain.
const BERSERK_TOLERANCE: f64 = 0.01;
const IMPASSABLE: i64 = 99;
const SIDES: [&str; 2] = ["attacker", "defender"];

#[test]
fn fights() {
    let starter = Starter::new("hex");
    for_each_case("wesnoth-fights.json", "fights", |case| {
        let bonus = whole(&case["lawful_bonus"]);
        // A round at night, at dawn or by day.
        let round = [5, 1, 2][(bonus.signum() + 1) as usize];
        let range = SIDES.iter().find_map(|side| case[side]["weapon"]["range"].as_str()).unwrap_or("melee");
        let mut options = vec![format!("--round={round}"), format!("--ability={range}")];
        options.extend((bonus != 0).then(|| format!("--set=rules.constants.time_bonus={}", bonus.abs())));
        let mut content = json!({});
        for (side, symbol) in SIDES.into_iter().zip(["1", "2"]) {
            let given = &case[side];
            content["terrain"][side] =
                json!({"symbol": symbol, "cost": {"foot": 1}, "values": {"defence": given["defence"]}});
            content["units"][side] = unit(given);
            options.extend([format!("--{side}-terrain={side}"), format!("--{side}-hp={}", given["hp"])]);
            let statuses = ["slowed", "poisoned"].into_iter().filter(|status| given[status] == true);
            options.extend(statuses.map(|status| format!("--{side}-status={status}")));
        }
        let odds = starter.add(&content).odds(options)?;
        let is_berserk = SIDES.iter().any(|side| words(&case[side]["weapon"]["specials"]).contains(&"berserk"));
        let tolerance = if is_berserk { BERSERK_TOLERANCE } else { TOLERANCE };
        SIDES.into_iter().try_for_each(|side| {
            let (ours, theirs) = (&odds[side], &case["expected"][side]);
            let statuses = |chances: &Value| {
                BTreeMap::from(["slowed", "poisoned"].map(|status| (status, chances[status].as_f64().unwrap_or(0.0))))
            };
            agree(&distribution(&ours["hp"], 1), &distribution(&theirs["hp"], 1), tolerance)
                .and_then(|()| agree(&statuses(&ours["statuses"]), &statuses(theirs), tolerance))
                .map_err(|difference| format!("the {side}'s {difference}"))
        })
    });
}

fn unit(given: &Value) -> Value {
    let mut tags =
        Vec::from_iter(["undrainable", "unpoisonable"].map(String::from).into_iter().filter(|tag| given[tag] == true));
    let (mut stats, mut traits) = (given["resistances"].clone(), json!({"alignment": given["alignment"]}));
    stats["hp"] = given["max_hp"].clone();
    let weapon = &given["weapon"];
    if !weapon.is_null() {
        let range = text(&weapon["range"]);
        stats[format!("{range}_damage")] = weapon["damage"].clone();
        stats[format!("{range}_strikes")] = weapon["strikes"].clone();
        traits[format!("{range}_type")] = weapon["type"].clone();
        tags.extend(words(&weapon["specials"]).iter().map(|special| format!("{range}_{special}")));
    }
    json!({"extends": "recruit", "abilities": ["ranged"], "stats": stats, "traits": traits, "tags": tags})
}

#[test]
fn reach() {
    let starter = Starter::new("hex");
    for_each_case("wesnoth-reach.json", "cases", |case| {
        let reach = starter.add(&board(case)).json(&["reach", "mover"])?;
        let row = |tile: &Value| vec![whole(&tile["at"][0]) + 1, whole(&tile["at"][1]) + 1, whole(&tile["left"])];
        let ours = BTreeSet::from_iter(items(&reach["tiles"]).iter().map(row));
        let theirs =
            BTreeSet::from_iter(items(&case["expected"]).iter().map(|row| items(row).iter().map(whole).collect()));
        if ours == theirs { Ok(()) } else { Err(format!("{:?} in place of {:?}", &ours - &theirs, &theirs - &ours)) }
    });
}

fn board(case: &Value) -> Value {
    let (mut content, mover) = (json!({}), &case["mover"]);
    let from_zero = |at: &Value| [whole(&at[0]) - 1, whole(&at[1]) - 1];
    let mut costs = Vec::from_iter(items(&case["cost"]).iter().map(|row| Vec::from_iter(items(row).iter().map(whole))));
    // Nobody pays for the hex that they start on, but a pack may not start a unit where it is barred.
    let [x, y] = from_zero(&mover["at"]).map(|coordinate| coordinate as usize);
    costs[y][x] = costs[y][x].min(IMPASSABLE - 1);
    let symbol = |cost: i64| char::from_u32(0x100 + cost as u32).unwrap();
    for &cost in costs.iter().flatten() {
        let entering = if cost < IMPASSABLE { json!({"foot": cost, "wing": 1}) } else { json!({"wing": 1}) };
        content["terrain"][format!("cost_{cost}")] = json!({"symbol": symbol(cost), "cost": entering});
    }
    let rows = costs.iter().map(|row| String::from_iter(row.iter().copied().map(symbol)));
    content["maps"]["case"] = json!({"rows": Vec::from_iter(rows)});
    let tags: &[&str] = if mover["skirmisher"] == true { &["skirmisher"] } else { &[] };
    let mut units = vec![json!({
        "id": "mover", "unit": "recruit", "side": "player", "at": from_zero(&mover["at"]), "tags": tags,
        "with": {"stats": {"move": mover["points"]}},
    })];
    let allies = items(&case["allies"]).iter().map(|at| ("player", at, true));
    let enemies = items(&case["enemies"]).iter().map(|enemy| ("enemy", &enemy["at"], enemy["zone_of_control"] == true));
    units.extend(allies.chain(enemies).enumerate().map(|(index, (side, at, has_zone))| {
        let with = json!({"movement": "wing", "stats": {"level": i64::from(has_zone)}});
        json!({"id": format!("other_{index}"), "unit": "recruit", "side": side, "at": from_zero(at), "with": with})
    }));
    content["encounters"]["case"] = json!({"map": "case", "units": units, "objectives": {"rout": false}});
    content
}
