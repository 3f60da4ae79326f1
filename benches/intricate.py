"""Invented packs whose formulas are put together at random, and which use the rest of the core rules.

Few of their formulas are plain sums, and many read hp or distance, so most of the engine's shortcuts do not apply.
"""

import random

from invented import Json, invented


def initiative(dice: random.Random) -> str:
    base = dice.choice(["self.agi", "self.agi * 3 // 2", "self.agi + self.hp // 8", "max(self.agi, self.move)"])
    return base + dice.choice(["", " + rand(0, 3)", " + rand(1, 6) + rand(1, 6)", " + if(chance(25), 5, 0)"])


def hit(dice: random.Random) -> str:
    terms = ["- 4 * distance", "- target.terrain.cover", "+ 2 * (self.agi - target.agi)", "- if(self.hp * 2 < self.max_hp, 10, 0)"]
    return dice.choice(["{}", "clamp({}, 30, 98)", "min(95, {})"]).format(" ".join(["92", *dice.sample(terms, dice.randint(1, 3))]))


def damage(dice: random.Random) -> str:
    power = dice.choice(["self.atk", "self.atk * (self.hp + self.max_hp) // (2 * self.max_hp)", "self.atk + round // 3", "self.atk - distance"])
    armour = dice.choice([" - target.def", " - target.def // 2", " - target.def - target.terrain.cover // 10"])
    luck = dice.choice(["", " + rand(-1, 2)", " + rand(0, self.agi // 2)", " + rand(1, 4) - rand(1, 4)"])
    return f"max(1, {power}{armour}{luck})" + dice.choice(["", "", " * if(chance(self.agi), 2, 1)"])


def prefer(dice: random.Random) -> str:
    wishes = ["-target.hp", "-(target.hp * 100 // target.max_hp)", "if(target.hp <= self.atk - target.def, 100, 0)", "-abs(distance - 2)"]
    wishes += ["min(target.hp, self.atk - target.def)", "-target.terrain.cover", "target.atk * 2", "rand(0, 5)"]
    return " + ".join(dice.sample(wishes, dice.randint(1, 3)))


def where(dice: random.Random) -> str:
    tests = ["target.hp * 3 < target.max_hp * 2", "target.def < self.atk", "distance <= 4", "not target.triggers.shaken", "target.mp != 0"]
    return dice.choice([" and ", " or "]).join(dice.sample(tests, dice.randint(1, 2)))


def intricate(count: int, side: int, seed: int) -> Json:
    pack, dice = invented(count, side, seed), random.Random(f"intricate {count} {seed}")
    abilities, lists, units = pack["abilities"], pack["ai"], pack["units"]
    pack["rules"]["turn_order"]["by"] = initiative(dice)
    for name in "sword", "spear", "bow", "blast":
        abilities[name] |= {"hit": hit(dice), "effects": [{"damage": damage(dice)}]}
    abilities["spear"]["effects"].append({"damage": "if(chance(30), 2, 0)"})
    abilities["cure"]["effects"] = [{"heal": "min(target.max_hp - target.hp, self.atk) // 2 + rand(1, 4)"}]
    abilities["call"] |= {"cost": {"mp": 4}, "effects": [{"summon": {"unit": "imp", "upkeep": {"mp": 1}, "bound": dice.random() < 0.5}}]}
    for name in "brute", "soldier", "coward":
        next(action for action in lists[name] if action["do"] == "attack")["prefer"] = prefer(dice)
    lists["finisher"][0] |= {"where": where(dice), "prefer": prefer(dice)}
    lists["coward"][0]["when"] = "self.triggers.shaken and self.hp * 3 < self.max_hp and round < 12"
    units["brute_1"]["on_death"] = [{"spawn": {"unit": "imp"}}]
    placements = pack["encounters"]["fight"]["units"]
    for placement in placements[count + 1 :]:
        placement["tags"] = ["band"]
    placements[0]["vital"], placements[-1]["hidden"] = dice.random() < 0.5, dice.random() < 0.3
    placements[count]["on_death"] = [{"trigger": {"set": "shaken", "on": "band"}}, {"reveal": "band"}]
    return pack


def mighty(count: int, side: int, seed: int) -> Json:
    """The same with hp in the thousands, so that a formula which reads one seldom meets the same case twice."""
    pack = intricate(count, side, seed)
    for unit in pack["units"].values():
        unit["stats"] |= {stat: unit["stats"][stat] * 61 for stat in ("hp", "atk", "def")}
    return pack
