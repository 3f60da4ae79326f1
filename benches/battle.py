"""`tiltyard battle` beside `reference/native.py`, which compiles one encounter into a specialised program."""

import copy
import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import REPOSITORY, SHARED, Bench, Command

Json = dict[str, Any]

FORD: Json = json.loads((REPOSITORY / "fixtures/ford/tiltyard.json").read_text(encoding="utf-8"))
PARTY = ["captain", "knight", "warrior", "ranger", "priest", "wizard"]
HORDE = ["chief", "goblin", "goblin", "slinger", "bat", "wolf"]
# Units a side, and tiles a side.
SIZES = [(3, 12), (6, 16), (12, 24), (20, 40)]


def generated(units: int, side: int, seed: int, depth: int | None = None) -> Json:
    """Ford's rules and units on random ground, with the armies within `depth` columns of opposite edges."""
    dice = random.Random(seed)
    rows = [dice.choices(".f^#", weights=[76, 12, 5, 7], k=side) for _ in range(side)]
    placements: list[Json] = []
    depth = depth or side // 4
    for name, kinds, columns in ("player", PARTY, range(depth)), ("enemy", HORDE, range(side - depth, side)):
        for number, (x, y) in enumerate(dice.sample([(x, y) for x in columns for y in range(side)], units)):
            rows[y][x] = "."
            placement: Json = {"id": f"{name}_{number}", "unit": dice.choice(kinds), "side": name, "at": [x, y]}
            placements.append(placement | ({"ai": "fighter"} if name == "enemy" and dice.random() < 0.7 else {}))
    pack = copy.deepcopy(FORD)
    regions = [{"number": 2, "from": [side // 3, 0], "to": [side - 1, side - 1]}]
    pack["maps"] = {"field": {"rows": ["".join(row) for row in rows], "regions": regions}}
    pack["encounters"] = {"fight": {"map": "field", "units": placements}}
    return pack


def write(bench: Bench, name: str, pack: Json) -> Path:
    path = bench.scratch / "battle" / name / "tiltyard.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(pack), encoding="utf-8")
    return path


def battle(bench: Bench, pack: Path, runs: int, *options: str) -> Command:
    return [bench.tiltyard, "battle", pack, "--runs", runs, "--format", "json", *options]


def output(command: Command) -> Json:
    result: Json = json.loads(subprocess.run([str(word) for word in command], check=True, capture_output=True).stdout)
    return result


def warm_cpu(bench: Bench, command: Callable[[int], Command], runs: int) -> float:
    """CPU seconds for one run, from two run counts, so that start-up and cold caches drop out."""
    few, many = (min(bench.once(command(count)).cpu for _ in range(bench.repeats)) for count in (runs, 3 * runs))
    return (many - few) / (2 * runs)


def against_native(bench: Bench, name: str, pack: Json) -> None:
    path, (encounter,) = write(bench, name.replace(" ", "_"), pack), pack["encounters"]
    native = path.with_name("native")
    subprocess.run([sys.executable, SHARED / "reference/native.py", path, encounter, native], check=True)
    # The mean turns of both show that they did the same work.
    their_turns = output([native, 2000])["turns"]["mean"]
    our_turns = output(battle(bench, path, 2000))["encounters"][encounter]["turns"]["mean"]
    runs = int(1_000_000 / their_turns)
    ours = warm_cpu(bench, lambda count: battle(bench, path, count, "--jobs", "1"), runs)
    theirs = warm_cpu(bench, lambda count: [native, count], runs)
    rate = f"{1 / ours:,.0f} battles and {our_turns / ours / 1e6:.1f} million turns a second"
    bench.report(name, f"{ours / theirs:.2f}x the native CPU time ({rate}; {our_turns:.1f} turns against {their_turns:.1f})")


def run(bench: Bench) -> None:
    against_native(bench, "ford", FORD)
    for units, side in SIZES:
        for seed in 1, 2:
            against_native(bench, f"{units} v {units} on {side} x {side} no. {seed}", generated(units, side, seed))

    ford = REPOSITORY / "fixtures/ford"
    one, two = (bench.time(battle(bench, ford, 100_000, "--jobs", jobs)) for jobs in "12")
    bench.report("ford on two cores", f"{one.wall / two.wall:.2f}x the speed of one")
    bench.report("ford, one run", bench.time(battle(bench, ford, 1)))
    bench.report("ford, a million runs", bench.once(battle(bench, ford, 1_000_000)))
    for units, side, depth in (200, 256, 8), (200, 256, 100), (5000, 1024, 256):
        pack = write(bench, f"{units}_{depth}", generated(units, side, 1, depth))
        bench.report(f"one battle, {units} v {units} on {side} x {side}, {depth} deep", bench.once(battle(bench, pack, 1)))
