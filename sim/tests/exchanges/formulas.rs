//! Constants, named formulas, traits, tables, equipment and terrain values.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::ids::{Slot, StatId};

use crate::support::{battle, merge, pack, play};

/// A formula's value for `fighter`, a rider with an axe, against `foe`, who walks with a sword. Both are in a wood.
fn value(formula: &str) -> i64 {
    let mut fragment: Value = json!({
        "rules": {
            "traits": {"weapon": ["sword", "axe", "bow"]},
            "constants": {"bonus": 7},
            "formulas": {"lead": "self.atk - target.atk", "doubled": "2 * lead"},
            "tables": {"beats": {"axe": {"sword": -1}, "sword": {"axe": "self.atk"}}, "mounted": {"hoof": 1}},
        },
        "terrain": {"wood": {"cost": {"hoof": 3}, "values": {"cover": {"foot": 20}, "shade": 5}}},
        "equipment": {"axe": {"stats": {"atk": 6}, "traits": {"weapon": "axe"}, "tags": ["heavy"]}},
        "units": {
            "fighter": {"movement": "hoof", "traits": {"weapon": "bow"}, "equipment": ["axe"]},
            "foe": {"traits": {"weapon": "sword"}, "stats": {"hp": 1000}},
        },
        "rows": ["ff"],
        "player": {"fighter": [0, 0]},
        "enemy": {"foe": [1, 0]},
    });
    let strike =
        json!({"values": {"power": 4, "kind": "sword"}, "effects": [{"damage": format!("500 + ({formula})")}]});
    merge(&mut fragment, json!({"abilities": {"strike": strike}}));
    let pack = pack(fragment);
    let mut battle = battle(&pack, &[]);
    battle.play().unwrap();
    500 - battle.world().stat(Slot(1), StatId::HP)
}

#[test]
fn each_kind_of_name_gives_its_value() {
    for (formula, expected) in [
        ("bonus", 7),
        ("self.atk + self.max_atk", 18),
        ("lead", 6),
        ("target.lead", -6),
        ("target.doubled", -12),
        ("sum(everyone, other.lead)", -6),
        ("self.weapon == 'axe'", 1),
        ("self.tags.heavy - target.tags.heavy", 1),
        ("beats[self.weapon, target.weapon]", -1),
        ("beats[target.weapon, self.weapon]", 9),
        ("beats['bow', self.weapon] + beats[self.weapon, self.weapon]", 0),
        ("beats[ability.kind, 'axe'] + ability.power", 13),
        ("2 * mounted[self.movement] + mounted[target.movement]", 2),
        ("target.terrain.cover - self.terrain.cover + self.terrain.shade", 25),
        ("10 * target.attack.low + target.attack.high", 11),
        ("targets + countering", 1),
    ] {
        assert_eq!(value(formula), expected, "{formula}");
    }
}

/// The fighter has 9 `atk` and its foe 3.
#[test]
fn sums_bounds_and_roundings_of_stats_give_their_values() {
    for (formula, expected) in [
        ("7 - (self.atk - 2 * target.atk) * -3 + self.atk", 25),
        ("self.atk + self.atk - target.atk + self.atk * 2", 33),
        ("(self.atk * 100 * 100 + target.atk) // 1000", 90),
        ("self.atk * 0.5 + target.atk * 0.5", 6),
        ("-self.atk // 2", -5),
        ("ceil(-self.atk / 2) + ceil(self.atk / 2) + floor(self.atk / 3)", 4),
        ("floor(self.atk * 1e15 + 1) - self.atk * 1e15", 1),
        ("max(1, target.atk - self.atk) + min(self.atk, 4)", 5),
        ("clamp(self.atk + target.terrain.cover, 0, 25)", 25),
        ("clamp(self.atk, 12, 10)", 12),
        ("min(max(self.atk, 12), 10)", 10),
        ("self.atk * 4000 // target.max_hp + self.atk // max(2, target.atk - self.atk)", 40),
    ] {
        assert_eq!(value(formula), expected, "{formula}");
    }
}

#[test]
fn a_divisor_with_a_floor_of_zero_or_less_can_still_be_zero() {
    for divisor in ["max(0, self.atk - target.atk)", "max(-1, self.atk - target.atk)"] {
        let pack = pack(json!({
            "abilities": {"strike": {"effects": [{"damage": format!("1 / {divisor}")}]}},
            "rows": [".."],
            "player": {"fighter": [0, 0]},
            "enemy": {"foe": [1, 0]},
        }));
        let fault = battle(&pack, &[]).play().unwrap_err().to_string();
        assert!(fault.contains("divides by zero"), "{fault}");
    }
}

#[test]
fn spent_is_the_cost_of_the_move_to_strike() {
    let pack = json!({
        "ai": {"fight": [{"do": "attack", "where": "spent <= 3", "prefer": "spent"}]},
        "units": {"fighter": {"stats": {"move": 9}}},
        "rows": ["........", ".f......"],
        "player": {"fighter": [2, 1]},
        "enemy": {"beside": [2, 0], "past_the_wood": [0, 1], "far": [7, 0], "open": [4, 1]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    fighter moves to [1, 1]
    fighter uses strike on past_the_wood
    past_the_wood loses 3 hp
    ");
}
