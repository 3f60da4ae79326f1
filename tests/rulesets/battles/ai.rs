//! The game's command sets and target scores, as AI lists.

use serde_json::{Value, json};

use crate::{items, text, whole, words};

/// The cost after which a unit that is only closing in stops.
const ADVANCE: i64 = 4;

pub fn idle() -> Value {
    json!([
        {"do": "flee", "when": "chance(62.5)", "where": "distance(tile, post) <= 1 and distance(tile, self) > 0", "prefer": "rand(1, 100)"},
        {"do": "end_turn"},
    ])
}

pub fn is_active(enemy: &Value) -> String {
    let triggers =
        Vec::from_iter(items(&enemy["trigger_regions"]).iter().map(|index| format!("triggers.region_{index}")));
    if triggers.is_empty() { "1".to_owned() } else { format!("({})", triggers.join(" or ")) }
}

/// Priority types 0 and 1 favour their last target. In these battles only one unit is of those.
pub fn memory(kind: &Value) -> Option<Value> {
    kind["priority_type"].as_i64().filter(|&priority| priority < 2).map(|_| {
        let effects =
            json!([{"trigger": {"clear": "last", "on": "enemies"}}, {"trigger": {"set": "last", "on": "target"}}]);
        json!({"on": "hit", "effects": effects})
    })
}

/// A player commands the party in the game. This one heals, casts its best spell, strikes and closes in.
pub fn add_for_ally(content: &mut Value, id: &str, ally: &Value, spells: &Value) {
    let mut list = healing(ally, spells, "-target.hp");
    let herb = |item| json!({"do": "item", "item": item, "where": "target.hp * 3 <= target.max_hp"});
    list.extend(items(&ally["items"]).first().map(herb));
    let cast = |id: &str| json!({"do": "use", "ability": id, "prefer": "caught"});
    list.extend(levels(ally, spells, "attack").into_iter().rev().map(cast));
    list.push(json!({"do": "list", "list": "fighter"}));
    content["ai"][id] = list.into();
}

pub fn add_for_enemy(content: &mut Value, id: &str, enemy: &Value, given: &Value) {
    let (kind, spells, order) = (&given["enemy_types"][text(&enemy["type"])], &given["spells"], &enemy["move_order"]);
    let mut list =
        vec![if order.is_null() { json!({"do": "list", "list": "idle"}) } else { json!({"do": "end_turn"}) }];
    list[0]["when"] = json!(format!("not {}", is_active(enemy)));
    for command in words(&given["command_sets"][text(&enemy["command_set"])]) {
        match command.trim_end_matches(char::is_numeric) {
            "attack" => list.push(attacking(kind, spells)),
            "heal" => list.extend(healing(kind, spells, HEALING_RANK)),
            "support" => list.extend(supporting(kind)),
            "move-order" if order.is_null() => {}
            "move-order" => list.extend([attacking(kind, spells), obeying(order)]),
            "move" => list.extend(advancing(order)),
            "stay" => list.push(json!({"do": "end_turn"})),
            _ => panic!("unknown command `{command}`"),
        }
    }
    content["ai"][id] = list.into();
}

/// The levels of the unit's first spell of this kind, from the lowest.
fn levels<'a>(unit: &'a Value, spells: &Value, kind: &str) -> Vec<&'a str> {
    let family = |id: &'a str| id.rsplit_once('-').unwrap().0;
    let known = words(&unit["spells"]);
    let first = known.iter().find(|id| spells[id]["kind"] == kind).map(|id| family(id));
    known.into_iter().filter(|id| Some(family(id)) == first).collect()
}

fn score(priority: i64, victim: &str, damage: &str) -> String {
    let left = format!("({victim}.hp - {damage})");
    let (lethal, is_low) = (format!("1 + 15 * ({left} <= 0)"), format!("({left} * 5 <= {victim}.max_hp)"));
    match priority {
        0 => format!("{lethal} + 2 * {victim}.triggers.last"),
        1 => format!("{} + ({left} * 3 <= {victim}.hp) + {is_low}", score(0, victim, damage)),
        2 => format!("if(chance(200 / 3), max(0, 18 - 2 * spent) + 1, {lethal})"),
        _ => format!("{lethal} + {is_low}"),
    }
}

/// A spell one time in three, at the highest level that it can pay for. Ties take the longest move.
fn attacking(kind: &Value, spells: &Value) -> Value {
    let priority = whole(&kind["priority_type"]);
    let blow = score(priority, "target", "(plain_damage + if(shoots_down, plain_damage // 4, 0))");
    let mut among = vec![json!({"do": "attack", "weight": 2, "prefer": format!("{blow} + spent / 1000")})];
    let mut dearer = i64::from(i32::MAX);
    for id in levels(kind, spells, "attack").into_iter().rev() {
        let (each, radius) = (score(priority, "other", "other.spell_taken"), &spells[id]["radius"]);
        among.push(json!({
            "do": "use", "ability": id, "weight": format!("self.mp >= {} and self.mp < {dearer}", spells[id]["mp"]),
            "prefer": format!("sum(enemies, if(distance(other, target) <= {radius}, {each}, 0)) + spent / 1000"),
        }));
        dearer = dearer.min(whole(&spells[id]["mp"]));
    }
    json!({"do": "pick", "among": among})
}

const HEALING_RANK: &str = "if(target.tags.acts_twice, 5, if(target.tags.healer, 4, if(target.tags.mage, 3, \
                            if(target.tags.archer, 2, airborne[target.movement]))))";

/// The level follows from how much is missing.
fn healing(unit: &Value, spells: &Value, prefer: &str) -> Vec<Value> {
    let levels = levels(unit, spells, "heal");
    let level_2 = format!("{} and self.mp >= 11 and distance > 0", u8::from(levels.len() >= 3));
    let conditions = ["1", &level_2, "target.max_hp - target.hp > 14", "target.max_hp - target.hp > 28"];
    let heal = |(id, condition): (&&str, &str)| {
        let is_hurt = "target.hp * 3 <= target.max_hp * 2 and target.max_hp - target.hp > 2";
        json!({"do": "use", "ability": id, "where": format!("{is_hurt} and {condition}"), "prefer": prefer})
    };
    levels.iter().zip(conditions).rev().map(heal).collect()
}

fn supporting(kind: &Value) -> Vec<Value> {
    let spells = words(&kind["spells"]).into_iter().filter(|id| ["muddle-2", "dispel-1"].contains(id));
    spells.map(|id| json!({"do": "use", "ability": id, "prefer": "caught"})).collect()
}

fn obeying(order: &Value) -> Value {
    match order.get("follow_enemy") {
        Some(slot) => json!({"do": "follow", "unit": format!("enemy_{slot}"), "range": [1, 2], "detour": 8}),
        None => json!({"do": "go", "to": order["move_to"], "detour": 8}),
    }
}

/// The second action is for when even the first step costs more, or allies fill the first tiles.
fn advancing(order: &Value) -> Vec<Value> {
    let is_untied = match order.get("follow_enemy") {
        Some(slot) => format!("not units.enemy_{slot}.alive"),
        None => u8::from(order.is_null()).to_string(),
    };
    [ADVANCE, 2 * ADVANCE]
        .map(|points| json!({"do": "approach", "when": is_untied, "move": points, "detour": 8}))
        .into()
}
