//! A formula gives the same value from memory.

use serde_json::json;
use tiltyard_sim::Playbooks;

use crate::afresh::{assert_plays_as_afresh, hunt, merge};
use crate::compile;

#[test]
fn a_formula_gives_the_same_from_memory() {
    let formulas = [
        "rand(1, 9) + target.def",
        "rand(-3, 4) * if(chance(40), 3, 1)",
        "if(chance(40), 3, 1) * rand(1, 4)",
        "rand(0, 3) - rand(0, 2)",
        "if(target.def > 1, rand(1, 5), 1) + chance(50)",
        "chance(50) and chance(50)",
        "rand(0, 300) // 30",
        "rand(1, self.def + 2)",
        "6 / rand(0, 12)",
        "1 + target.terrain.cover + 2 * self.terrain.cover",
        "1 + target.terrain.cover",
        "1 + target.terrain.mire",
        "1 + 2 * target.tags.marked",
        "1 + distance + target.hp // 100",
        "1 + self.hp - target.hp - (self.hp - target.hp) // 5 * 5",
        "1 + round // 2 + rand(1, 4) - rand(1, 2)",
        "rand(0, 1) + rand(0, 2) + rand(0, 3)",
        "rand(distance, target.hp // 300) + chance(30 * self.def)",
        "rand(0, 200 * distance) // 50",
        "if(chance(50 * distance), 5, 1)",
        "if(chance(100 / 3 + distance / 7), 5, 1)",
        "rand(0, rand(1, 4))",
        "rand(0, 400 * distance) // 90",
        "rand(1, 20) + rand(1, 20) + target.hp - target.hp // 8 * 8",
        "if(chance(5), 6 / (distance - 1), 2)",
        "if(chance(20), 0 / (round - 2), 2)",
        "1 + 3 * target.triggers.hurt + self.triggers.hurt",
        "1 + target.mp - target.mp // 3 * 3 + self.mp // 2 - self.mp // 6 * 3",
    ];
    // A portrait shows an hp only below 1,048,575, and a key holds other stats only below 4,096.
    let sizes = [(900, 90), ((1 << 20) + 9, 4100)];
    for (formula, (hp, mp)) in formulas.into_iter().flat_map(|formula| sizes.map(|size| (formula, size))) {
        let mut pack = hunt(1, 2);
        let stats = json!({"stats": {"hp": hp, "mp": mp, "move": 2}, "ai": "roam"});
        let attack = json!({"do": "attack", "prefer": format!("abs({formula}) // 2 + rand(1, 9)")});
        let hurt = |key: &str| json!({"when": "chance(40)", "steps": [{"trigger": {key: "hurt", "on": "target"}}]});
        let values = json!({"cover": 2, "mire": {"foot": 3, "wing": 0}});
        let effects = json!([{"damage": formula}, {"damage": "rand(0, 1)"}, hurt("set"), hurt("clear")]);
        merge(
            &mut pack,
            json!({
                "rules": {"stats": ["def", "mp"]},
                "terrain": {"wood": {"symbol": "f", "cost": {"foot": 1, "wing": 1}, "values": values}, "grass": {"cost": {"wing": 1}}},
                "maps": {"road": {"rows": ["f..", ".f."]}},
                "abilities": {"bite": {"range": [1, 2], "cost": {"mp": 1}, "effects": effects}},
                "ai": {"roam": [{"do": "flee", "when": "chance(30)"}, attack]},
                "units": {"left": stats, "hunter": stats, "right": stats},
                "encounters": {"fight": {"max_rounds": 8}},
            }),
        );
        pack["units"]["right"]["movement"] = "wing".into();
        let twin = json!({"id": "twin", "unit": "left", "side": "enemy", "at": [1, 1], "tags": ["marked"]});
        pack["encounters"]["fight"]["units"].as_array_mut().unwrap().push(twin);
        assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
    }
}

#[test]
fn a_formula_with_more_cases_than_there_is_room_for_gives_the_same() {
    let stats = json!({"stats": {"hp": 255, "mp": 4000}, "ai": "hunt"});
    let effects = ["round // 599 + self.mp // 3999", "(self.hp + target.hp + round + rand(0, 99)) // 599"]
        .map(|by| json!({"damage": by}));
    let mut pack = hunt(1, 2);
    merge(
        &mut pack,
        json!({
            "rules": {"stats": ["def", "mp"]},
            "abilities": {"bite": {"cost": {"mp": 1}, "effects": effects}},
            "units": {"left": stats, "hunter": stats, "right": stats},
            "encounters": {"fight": {"max_rounds": 600}},
        }),
    );
    assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
}
