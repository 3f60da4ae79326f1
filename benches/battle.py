"""`tiltyard battle` beside `reference/native.py`, which compiles one encounter into a specialised program."""

import copy
import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from harness import REPOSITORY, SHARED, Bench, Command
from intricate import intricate, mighty
from invented import Json, field, invented

FORD: Json = json.loads((REPOSITORY / "fixtures/ford/tiltyard.json").read_text(encoding="utf-8"))
PARTY = ["captain", "knight", "warrior", "ranger", "priest", "wizard"]
HORDE = ["chief", "goblin", "goblin", "slinger", "bat", "wolf"]
# Units a side, and tiles a side.
SIZES = [(3, 12), (6, 16), (12, 24), (20, 40)]
# The same for invented packs, and their seeds. Small battles vary the most.
INVENTED = [(3, 8, range(200, 208)), (3, 12, range(208, 224)), (4, 12, range(200, 208)), (6, 16, range(200, 204))]
INVENTED += [(12, 24, range(200, 203)), (20, 40, range(200, 203))]
INTRICATE = [(3, 8, range(800, 804)), (3, 12, range(804, 812)), (4, 12, range(800, 804)), (6, 16, range(800, 804))]
INTRICATE += [(12, 24, range(800, 802)), (20, 40, range(800, 802))]
MIGHTY = [(3, 12, range(804, 808)), (6, 16, range(800, 802))]


def generated(units: int, side: int, seed: int, depth: int | None = None) -> Json:
    """Ford's rules and units on random ground, with the armies within `depth` columns of opposite edges."""
    dice = random.Random(seed)
    pack: Json = FORD | field(dice, (PARTY, HORDE), units, side, depth or side // 4)
    for placement in pack["encounters"]["fight"]["units"][units:]:
        if dice.random() < 0.7:
            placement["ai"] = "fighter"
    return pack


def stand_off() -> Json:
    """Guards who never meet, so that a turn is nothing but the engine's own overhead."""
    pack = generated(3, 40, 1)
    for placement in pack["encounters"]["fight"]["units"]:
        placement["ai"] = "guard"
    return pack


def pursuit(prefer: str) -> Json:
    """Two large armies far apart, who choose whom to approach by this formula."""
    pack = copy.deepcopy(generated(200, 256, 1, 8))
    for actions in pack["ai"].values():
        for action in actions:
            if action["do"] == "approach":
                action["prefer"] = prefer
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


def warm_cpu(bench: Bench, programs: list[Callable[[int], Command]], runs: int) -> list[float]:
    """Each program's CPU seconds for one run, from two run counts, so that start-up and cold caches drop out."""
    few, many = (bench.share_a_core([program(count) for program in programs]) for count in (runs, 3 * runs))
    return [(long - short) / (2 * runs) for short, long in zip(few, many)]


def against_native(bench: Bench, name: str, pack: Json) -> None:
    path, (encounter,) = write(bench, name.replace(" ", "_"), pack), pack["encounters"]
    native = path.with_name("native")
    subprocess.run([sys.executable, SHARED / "reference/native.py", path, encounter, native], check=True)
    # The mean turns of both show that they did the same work.
    their_turns = output([native, 2000])["turns"]["mean"]
    our_turns = output(battle(bench, path, 2000))["encounters"][encounter]["turns"]["mean"]
    runs = int(500_000 / their_turns)
    ours, theirs = warm_cpu(bench, [lambda count: battle(bench, path, count, "--jobs", "1"), lambda count: [native, count]], runs)
    rate = f"{1 / ours:,.0f} battles and {our_turns / ours / 1e6:.1f} million turns a second"
    bench.report(name, f"{ours / theirs:.2f}x the native CPU time ({rate}; {our_turns:.1f} turns against {their_turns:.1f})")


def run(bench: Bench) -> None:
    against_native(bench, "ford", FORD)
    for units, side in SIZES:
        for seed in 1, 2:
            against_native(bench, f"ford's units, {units} v {units} on {side} x {side} no. {seed}", generated(units, side, seed))
    for make, sizes in (invented, INVENTED), (intricate, INTRICATE), (mighty, MIGHTY):
        for units, side, seeds in sizes:
            for seed in seeds:
                against_native(bench, f"{make.__name__}, {units} v {units} on {side} x {side} no. {seed}", make(units, side, seed))
    against_native(bench, "a stand-off", stand_off())

    ford = REPOSITORY / "fixtures/ford"
    one, two = (bench.time(battle(bench, ford, 100_000, "--jobs", jobs)) for jobs in "12")
    bench.report("ford on two cores", f"{one.wall / two.wall:.2f}x the speed of one")
    bench.report("ford, one run", bench.time(battle(bench, ford, 1)))
    bench.report("ford, a million runs", bench.once(battle(bench, ford, 1_000_000)))
    for units, side, depth in (200, 256, 8), (200, 256, 100), (5000, 1024, 256):
        pack = write(bench, f"{units}_{depth}", generated(units, side, 1, depth))
        bench.report(f"one battle, {units} v {units} on {side} x {side}, {depth} deep", bench.once(battle(bench, pack, 1)))
    for number, prefer in enumerate(["rand(0, 3) - walk", "-walk - target.hp / target.atk", "rand(1, 100)"]):
        pack = write(bench, f"pursuit_{number}", pursuit(prefer))
        bench.report(f"one battle, 200 v 200, approaching by {prefer}", bench.once(battle(bench, pack, 1)))
