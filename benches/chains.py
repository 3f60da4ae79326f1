"""`chains` on 5,000 units and on ten times as many, in the shapes that are hardest for each part of it."""

import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Bench

Link = tuple[int, dict[str, Any], str | None]
"""The unit made, the summon's terms, and its `when`, or None for a spawn on death."""

Shape = Callable[[int, int, random.Random], list[Link]]


def tangled(_: int, units: int, dice: random.Random) -> list[Link]:
    terms: list[dict[str, Any]] = [{}, {"turns": 2}, {"bound": True}, {"bound": True, "turns": 3}, {"upkeep": {"mp": 1}}]
    gates = ["1", "round < 9", "round > 500", "chance(5)", "self.mp > 9"]
    return [(dice.randrange(units), dice.choice(terms), dice.choice(gates)) for _ in range(dice.randrange(2, 7))]


SHAPES: dict[str, Shape] = {
    "one line of spawns": lambda unit, units, _: [(unit + 1, {}, None)] if unit + 1 < units else [],
    "one ring of spawns": lambda unit, units, _: [((unit + 1) % units, {}, None)],
    "one ring of bound summons": lambda unit, units, _: [((unit + 1) % units, {"bound": True}, "1")],
    "each summons itself": lambda unit, *_: [(unit, {}, "1")],
    "each summons itself until round 50": lambda unit, *_: [(unit, {}, "round < 50")],
    "a random tangle": tangled,
}


def write_pack(folder: Path, units: int, shape: Shape) -> Path:
    dice = random.Random(1)
    pack: dict[str, Any] = {
        "format": 1,
        "rules": {"stats": ["mp"], "turn_order": {"kind": "initiative", "by": "rand(0, 4)"}},
        "terrain": {"grass": {"symbol": ".", "cost": {"foot": 1}}},
        "abilities": {"strike": {"target": "enemy", "range": [1, 1], "effects": [{"damage": 3}]}},
        "ai": {"fight": [{"do": "attack"}, {"do": "approach"}]},
        "units": {},
    }
    for index in range(units):
        name = f"u{index}"
        unit: dict[str, Any] = {"movement": "foot", "stats": {"hp": 9, "move": 4, "mp": 8}, "attack": "strike"}
        actions = []
        for number, (made, terms, when) in enumerate(shape(index, units, dice)):
            ability, summon = f"{name}_{number}", {"unit": f"u{made}", **terms}
            if when is None:
                unit["on_death"] = [{"spawn": summon}]
                continue
            effects = [{"summon": summon}]
            pack["abilities"][ability] = {"target": "empty", "range": [1, 2], "cost": {"mp": 4}, "effects": effects}
            unit.setdefault("abilities", []).append(ability)
            actions.append({"do": "use", "ability": ability, "when": when})
        pack["ai"][name] = [*actions, {"do": "list", "list": "fight"}]
        pack["units"][name] = {**unit, "ai": name}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tiltyard.json").write_text(json.dumps(pack, indent=1))
    return folder


def run(bench: Bench) -> None:
    for number, (name, shape) in enumerate(SHAPES.items()):
        packs = [write_pack(bench.scratch / f"chains-{number}-{units}", units, shape) for units in (5_000, 50_000)]
        small, large = (bench.time([bench.tiltyard, "chains", pack, "--format", "json"], (0, 1)) for pack in packs)
        fits = subprocess.run([bench.tiltyard, "validate", packs[1]], capture_output=True).returncode == 0
        growth = f"take {large.wall / small.wall:.1f}x as long" if fits else "are past a pack's limits"
        bench.report(f"5,000 units, {name}", f"{small}; 50,000 {growth}")
