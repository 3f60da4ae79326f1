//! Random packs that use all of the core rules.

use serde_json::{Map, Value, json};
use tiltyard_sim::SeededDice;
use tiltyard_sim::dice::Dice;

const MOVEMENTS: [&str; 3] = ["foot", "horse", "wing"];
const TAGS: [&str; 2] = ["guards", "ambush"];
const KINDS: usize = 6;
const ABILITIES: usize = 8;
const LISTS: usize = 5;

pub struct Generator {
    dice: SeededDice,
    has_dice: bool,
    /// Costs and moves are multiples of this, give or take, so that every way of finding reach gets its turn.
    scale: i64,
}

impl Generator {
    pub fn new(seed: u64, has_dice: bool) -> Self {
        let mut generator = Self { dice: SeededDice::new(seed, 0), has_dice, scale: 1 };
        generator.scale = generator.pick(&[1, 1, 1, 1, 2, 10, 100_000]);
        generator
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.dice.rand(low, high)
    }

    fn maybe(&mut self, percent: u8) -> bool {
        self.dice.chance(percent.into())
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() as i64 - 1) as usize].clone()
    }

    fn id(&mut self, prefix: &str, count: usize) -> String {
        format!("{prefix}{}", self.between(0, count as i64 - 1))
    }

    fn several(
        &mut self,
        prefix: &str,
        count: usize,
        mut make: impl FnMut(&mut Self, usize) -> Value,
    ) -> Map<String, Value> {
        (0..count).map(|index| (format!("{prefix}{index}"), make(self, index))).collect()
    }

    /// A pack with the one encounter `fight`, on a map of any size up to `longest` a side.
    pub fn pack(&mut self, longest: i64) -> Value {
        let (width, height) = (self.between(2, longest), self.between(1, longest));
        let units = self.between(2, (width * height).min(14));
        self.pack_of(width, height, units)
    }

    pub fn pack_of(&mut self, width: i64, height: i64, units: i64) -> Value {
        let symbols = self.pick(&["....f^#", "..ff^^~#", ".", "......~"]);
        let symbols = Vec::from_iter(symbols.chars());
        let mut rows = Vec::from_iter((0..height).map(|_| Vec::from_iter((0..width).map(|_| self.pick(&symbols)))));
        let mut tiles = Vec::new();
        while (tiles.len() as i64) < units {
            let tile = [self.between(0, width - 1), self.between(0, height - 1)];
            rows[tile[1] as usize][tile[0] as usize] = '.';
            tiles.extend((!tiles.contains(&tile)).then_some(tile));
        }
        let regions = Vec::from_iter((0..self.between(0, 3)).map(|_| {
            let from = [self.between(0, width - 1), self.between(0, height - 1)];
            let to = [self.between(from[0], width - 1), self.between(from[1], height - 1)];
            json!({"number": self.between(0, 4), "from": from, "to": to})
        }));
        let placements = Vec::from_iter(tiles.iter().enumerate().map(|(index, &at)| self.placement(index, at)));
        json!({
            "format": 1,
            "rules": {
                "stats": ["mp", "atk", "def"],
                "turn_order": {"kind": "initiative", "by": self.number(&["self"], 2)},
                "max_generation": self.between(1, 5),
            },
            "terrain": self.terrain(),
            "maps": {"field": {"rows": Vec::from_iter(rows.iter().map(String::from_iter)), "regions": regions}},
            "abilities": self.several("ability", ABILITIES, Self::ability),
            "ai": self.several("list", LISTS, Self::list),
            "units": self.several("kind", KINDS, Self::unit),
            "encounters": {"fight": {"map": "field", "max_rounds": self.between(3, 14), "units": placements}},
        })
    }

    fn cost(&mut self, steps: i64) -> i64 {
        steps * self.scale + if self.scale > 2 { self.between(0, 3) } else { 0 }
    }

    fn terrain(&mut self) -> Value {
        json!({
            "grass": {"symbol": ".", "cost": {"foot": self.cost(1), "horse": self.cost(1), "wing": self.cost(1)}},
            "forest": {"symbol": "f", "cost": {"foot": self.cost(2), "horse": self.cost(3), "wing": self.cost(1)}, "values": {"cover": 2}},
            "hill": {"symbol": "^", "cost": {"foot": self.cost(5), "wing": self.cost(2)}, "values": {"cover": 1.5}},
            "river": {"symbol": "~", "cost": {"wing": self.cost(1)}},
            "wall": {"symbol": "#", "cost": {}},
        })
    }

    /// A formula over these units, which cannot fail.
    fn number(&mut self, units: &[&str], depth: u8) -> String {
        if depth == 0 || self.maybe(25) {
            let field = self.pick(&["hp", "hp", "max_hp", "atk", "def", "mp", "terrain.cover", "triggers.afraid"]);
            return match self.between(0, 9) {
                0 => self.pick(&["round", "state"]).to_owned(),
                1 | 2 => self.pick(&["1", "2", "3", "0.5", "7"]).to_owned(),
                3 if units.len() > 1 => "distance".to_owned(),
                4 if self.has_dice => self.pick(&["rand(-2, 3)", "chance(40)"]).to_owned(),
                _ => format!("{}.{field}", self.pick(units)),
            };
        }
        let [a, b, c] = [(); 3].map(|()| self.number(units, depth - 1));
        match self.between(0, 9) {
            0 => format!("if({a}, {b}, {c})"),
            1 => format!("clamp({a}, {b}, {c})"),
            2 => format!("{}({a}, {b}, {c})", self.pick(&["min", "max"])),
            3 => format!("{}({a} / 3)", self.pick(&["abs", "floor", "ceil", "-"])),
            4 => format!("({a} {} (1 + abs({b})))", self.pick(&["/", "//"])),
            5 => format!("({a} {} {b})", self.pick(&["<", "<=", ">", ">=", "==", "!=", "and", "or", "and not"])),
            _ => format!("({a} {} {b} {} {c})", self.pick(&["+", "-", "*"]), self.pick(&["+", "-", "*"])),
        }
    }

    fn price(&mut self) -> Value {
        let (stat, most) = self.pick(&[("mp", 4), ("mp", 2), ("hp", 3), ("move", 1)]);
        json!({stat: self.between(0, most)})
    }

    /// The first three hurt, the next two heal, and the rest summon.
    fn ability(&mut self, index: usize) -> Value {
        let low = self.pick(&[0, 1, 1, 1, 2]);
        let mut ability =
            json!({"range": [low, low + self.pick(&[0, 0, 1, 2, 3, 40])], "area": self.pick(&[0, 0, 1, 2])});
        if index > 0 && self.maybe(70) {
            ability["cost"] = self.price();
        }
        if index >= 5 {
            let mut summon = json!({"unit": self.id("kind", KINDS), "bound": self.maybe(50)});
            if self.maybe(50) {
                summon["turns"] = self.between(1, 3).into();
            }
            if self.maybe(50) {
                summon["upkeep"] = self.price();
            }
            ability["area"] = self.pick(&[0, 0, 1]).into();
            ability["cost"] = json!({"mp": self.between(3, 6)});
            (ability["target"], ability["effects"]) = ("empty".into(), json!([{"summon": summon}]));
            return ability;
        }
        let (target, verb, other) = if index < 3 { ("enemy", "damage", "heal") } else { ("ally", "heal", "damage") };
        let mut effects =
            vec![json!({verb: format!("self.atk - target.def + {}", self.number(&["self", "target"], 1))})];
        if self.maybe(25) {
            effects.push(json!({other: self.number(&["self", "target"], 1)}));
        }
        if self.maybe(30) {
            let hit = if self.has_dice { "80 - distance" } else { "if(distance + target.hp > 4, 100, 0)" };
            ability["hit"] = hit.into();
        }
        (ability["target"], ability["effects"]) = (target.into(), effects.into());
        ability
    }

    fn list(&mut self, index: usize) -> Value {
        let mut actions = Vec::from_iter((0..self.between(0, 3)).map(|_| match self.between(0, 9) {
            0 => json!({"do": "flee", "when": "self.hp * 2 < self.max_hp"}),
            1 if index > 0 => json!({"do": "list", "list": self.id("list", index)}),
            2 => json!({"do": "end_turn", "when": "round == 2"}),
            _ => json!({"do": "use", "ability": self.id("ability", ABILITIES)}),
        }));
        actions.extend([json!({"do": "attack"}), json!({"do": "approach"})]);
        for action in &mut actions {
            if self.maybe(15) {
                action["when"] = self.number(&["self"], 2).into();
            }
            let extra = match action["do"].as_str() {
                Some("approach") => "walk",
                Some("attack") => "caught",
                Some("use") if action["ability"].as_str() < Some("ability5") => "caught",
                _ => continue,
            };
            if self.maybe(20) {
                action["where"] = self.number(&["self", "target"], 2).into();
            }
            if self.maybe(40) {
                action["prefer"] =
                    format!("{} {} {extra}", self.number(&["self", "target"], 2), self.pick(&["+", "-", "+ 0 *"]))
                        .into();
            }
            if extra == "walk" && self.maybe(25) {
                action["within"] = (self.between(0, 20) * self.scale).into();
            }
        }
        actions.into()
    }

    fn on_death(&mut self) -> Value {
        let effects = (0..self.pick(&[0, 0, 1, 2])).map(|_| match self.between(0, 2) {
            0 => json!({"spawn": {"unit": self.id("kind", KINDS), "count": self.between(1, 3)}}),
            1 => json!({"reveal": self.pick(&TAGS)}),
            _ => json!({"trigger": {"set": "afraid", "on": self.pick(&TAGS)}}),
        });
        Vec::from_iter(effects).into()
    }

    fn unit(&mut self, _: usize) -> Value {
        let mut unit = json!({
            "movement": self.pick(&MOVEMENTS),
            "stats": {
                "hp": self.between(1, 25), "move": self.pick(&[0, 2, 3, 4, 5, 7, 8, 12, 19]) * self.scale,
                "mp": self.between(0, 9), "atk": self.between(3, 9), "def": self.between(-1, 4),
            },
            "ai": self.id("list", LISTS),
            "abilities": Vec::from_iter((0..self.between(0, 4)).map(|_| self.id("ability", ABILITIES))),
            "on_death": self.on_death(),
        });
        if self.maybe(90) {
            unit["attack"] = self.id("ability", 3).into();
        }
        unit
    }

    fn placement(&mut self, index: usize, at: [i64; 2]) -> Value {
        let mut placement = json!({
            "id": format!("unit{index}"), "unit": self.id("kind", KINDS), "at": at,
            "side": if index == 0 || (index > 1 && self.maybe(50)) { "player" } else { "enemy" },
            "tags": [TAGS[index % 2]], "vital": self.maybe(5), "hidden": index >= 2 && self.maybe(20),
            "on_death": self.on_death(),
        });
        if self.maybe(20) {
            placement["ai"] = self.id("list", LISTS).into();
        }
        placement
    }
}
