//! Tiny packs whose results can be worked out by hand.

use serde_json::{Value, json};

use crate::support::{Folder, words};

/// The hero strikes first, and kills `aim` times in 100. Otherwise the foe kills the hero. So `aim` is the win rate.
pub fn coin() -> Value {
    let unit = |aim: i64, speed: i64| {
        let stats = json!({ "hp": 3, "move": 1, "aim": aim, "speed": speed });
        json!({ "movement": "foot", "stats": stats, "attack": "strike", "ai": "fight" })
    };
    json!({
        "format": 1,
        "rules": { "stats": ["aim", "speed"], "turn_order": { "kind": "initiative", "by": "self.speed" } },
        "terrain": { "grass": { "symbol": ".", "cost": { "foot": 1 } } },
        "maps": { "road": { "rows": ["......"] } },
        "abilities": { "strike": { "target": "enemy", "range": [1, 1], "hit": "self.aim", "effects": [{ "damage": 5 }] } },
        "ai": { "fight": [{ "do": "attack" }, { "do": "approach" }, { "do": "end_turn" }] },
        "units": { "hero": unit(60, 9), "foe": unit(100, 1) },
        "encounters": { "duel": { "map": "road", "max_rounds": 30, "units": [
            { "id": "hero", "unit": "hero", "side": "player", "at": [0, 0] },
            { "id": "foe", "unit": "foe", "side": "enemy", "at": [1, 0] }
        ] } }
    })
}

/// A folder with the coin pack, once `change` has had its way.
pub fn coin_with(change: impl FnOnce(&mut Value)) -> Folder {
    let mut pack = coin();
    change(&mut pack);
    Folder::with(&[("tiltyard.json", &format!("{pack:#}"))])
}

#[track_caller]
pub fn json_of(folder: &Folder, line: &str) -> Value {
    folder.run(&words(&format!("{line} --format json"))).expect(0).json()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
