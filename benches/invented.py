"""Packs of the core rules in which everything is drawn at random: ground, formulas, abilities, AI lists and units.

They share nothing with ford, so they show the engine on content that it was not tuned to. They stay within what
`reference/native.py` can compile.
"""

import random
from typing import Any

Json = dict[str, Any]

INITIATIVE = ["self.agi", "self.agi + rand(0, 5)", "self.agi * 2 + rand(1, 20)", "rand(1, 6) + self.agi - self.def // 2"]
HIT = [None, "85", "80 + self.agi - target.agi", "90 - target.terrain.cover", "clamp(75 + 3 * (self.agi - target.agi), 20, 95)"]
DAMAGE = [
    "max(1, self.atk - target.def)",
    "max(1, self.atk - target.def + rand(-2, 2))",
    "rand(1, 6) + self.atk // 2",
    "max(1, (self.atk * rand(85, 115)) // 100 - target.def // 2)",
    "max(0, self.atk * if(chance(10), 2, 1) - target.def) + 1",
    "self.atk * 10 // (10 + target.def + target.terrain.cover // 5)",
]
PREFER = [None, "-target.hp", "target.atk - target.hp", "-target.def * 10 - distance", "(target.max_hp - target.hp) * 2 + target.atk"]
PURSUIT: list[Json] = [{}, {}, {"within": 14}, {"prefer": "-walk * 2 - target.hp"}, {"when": "round > 2"}, {"when": "state >= 2 or round > 6"}]


def without_none(definition: Json) -> Json:
    return {key: value for key, value in definition.items() if value is not None}


def terrain(dice: random.Random) -> Json:
    def ground(symbol: str, foot: int, horse: int, cover: int) -> Json:
        return {"symbol": symbol, "cost": without_none({"foot": foot, "horse": horse or None, "wing": 1}), "values": {"cover": cover}}

    wall = {"symbol": "#", "cost": {}}
    return {"grass": ground(".", 1, 1, 0), "wood": ground("f", 2, 3, 15), "hill": ground("^", dice.randint(2, 3), 0, 25), "wall": wall}


def abilities(dice: random.Random) -> Json:
    def attack(low: int, high: int) -> Json:
        effects = [{"damage": dice.choice(DAMAGE)}]
        return without_none({"target": "enemy", "range": [low, high], "hit": dice.choice(HIT), "effects": effects})

    summon = {"unit": "imp", "turns": 3, "bound": True}
    return {
        "sword": attack(1, 1),
        "spear": attack(1, 2),
        "bow": attack(2, dice.randint(3, 5)),
        "blast": attack(1, 3) | {"area": dice.randint(1, 2), "cost": {"mp": 4}},
        "cure": {"target": "ally", "range": [0, 2], "cost": {"mp": 3}, "effects": [{"heal": "self.atk // 2 + rand(2, 6)"}]},
        "call": {"target": "empty", "range": [1, 2], "cost": {"mp": 12}, "effects": [{"summon": summon}]},
    }


def lists(dice: random.Random) -> Json:
    def soldier() -> list[Json]:
        return [without_none({"do": "attack", "prefer": dice.choice(PREFER)}), {"do": "approach"} | dice.choice(PURSUIT), {"do": "end_turn"}]

    then = {"do": "list", "list": "brute"}
    return {
        "brute": [without_none({"do": "attack", "prefer": dice.choice(PREFER)}), {"do": "approach"}],
        "soldier": soldier(),
        "coward": [{"do": "flee", "when": "self.hp * 4 < self.max_hp and chance(50)"}, *soldier()],
        "finisher": [{"do": "attack", "where": "target.hp <= self.atk - target.def", "prefer": "target.atk"}, then],
        "mage": [without_none({"do": "use", "ability": "blast", "where": dice.choice([None, "caught >= 2"]), "prefer": "caught"}), then],
        "priest": [{"do": "use", "ability": "cure", "where": "target.hp + 8 <= target.max_hp", "prefer": "-target.hp"}, then],
        "caller": [{"do": "use", "ability": "call", "when": "round >= 2"}, then],
    }


def units(dice: random.Random) -> Json:
    toughness = dice.choice([1, 1, 2, 4])

    def unit(ai: str, ability: str | None = None) -> Json:
        stats = {"hp": toughness * dice.randint(14, 32), "move": dice.randint(3, 7), "mp": 12}
        stats |= {"atk": dice.randint(8, 14), "def": dice.randint(1, 6), "agi": dice.randint(1, 10)}
        movement, attack = dice.choice(["foot", "foot", "horse", "wing"]), dice.choice(["sword", "sword", "spear", "bow"])
        return {"movement": movement, "stats": stats, "attack": attack, "abilities": [ability] if ability else [], "ai": ai}

    plain = {f"{ai}_{number}": unit(ai) for number, ai in enumerate(["brute", "brute", "soldier", "soldier", "coward", "finisher"])}
    return plain | {"mage": unit("mage", "blast"), "priest": unit("priest", "cure"), "caller": unit("caller", "call"), "imp": unit("brute")}


def field(dice: random.Random, kinds: tuple[list[str], list[str]], count: int, side: int, depth: int) -> Json:
    """The `maps` and `encounters` of a fight on random ground, with the armies within `depth` columns of opposite edges."""
    rows = [dice.choices(".f^#", weights=[76, 12, 5, 7], k=side) for _ in range(side)]
    placements: list[Json] = []
    for name, army, columns in ("player", kinds[0], range(depth)), ("enemy", kinds[1], range(side - depth, side)):
        for number, (x, y) in enumerate(dice.sample([(x, y) for x in columns for y in range(side)], count)):
            rows[y][x] = "."
            placements.append({"id": f"{name}_{number}", "unit": dice.choice(army), "side": name, "at": [x, y]})
    regions = [{"number": 2, "from": [side // 3, 0], "to": [side - 1, side - 1]}]
    maps = {"field": {"rows": ["".join(row) for row in rows], "regions": regions}}
    return {"maps": maps, "encounters": {"fight": {"map": "field", "units": placements}}}


def invented(count: int, side: int, seed: int) -> Json:
    dice = random.Random(f"{count} {seed}")
    rules = {"stats": ["mp", "atk", "def", "agi"], "turn_order": {"kind": "initiative", "by": dice.choice(INITIATIVE)}}
    pack: Json = {"format": 1, "rules": rules, "terrain": terrain(dice), "abilities": abilities(dice), "ai": lists(dice), "units": units(dice)}
    kinds = [kind for kind in pack["units"] if kind != "imp"]
    return pack | field(dice, (kinds, kinds), count, side, side // 4)
