"""Sweeps, pairing, `tune`, `check` and many encounters, beside plain `battle`."""

import copy
import json
import statistics
import subprocess
import sys

from battle import FORD, battle, output, write
from harness import REPOSITORY, SHARED, Bench, Command

PACK = REPOSITORY / "fixtures/ford"
TWO_VALUES = ["goblin.stats.atk=8..16", "goblin.stats.hp=10..30"]
SIX_VALUES = [*TWO_VALUES, "chief.stats.atk=10..20", "chief.stats.hp=20..50", "wolf.stats.atk=7..15", "knight.stats.def=3..11"]


def vary(axes: list[str]) -> list[str]:
    return [word for axis in axes for word in ("--vary", f"units.{axis}")]


def grid(bench: Bench) -> None:
    # These stats only break ties or go unused, so every variant is about as much work as the pack itself.
    axes = vary(["goblin.stats.mp=0..9", "slinger.stats.mp=0..9", "chief.stats.mp=0..9"])
    plain, swept = bench.once(battle(bench, PACK, 1_000_000)), bench.once(battle(bench, PACK, 1000, *axes))
    bench.report("1,000 variants of 1,000 runs", f"{plain.wall / swept.wall:.0%} of plain battle's runs a second ({swept})")


def pairing(bench: Bench) -> None:
    for axis in "goblin.stats.atk=10,12", "goblin.stats.hp=17,19", "bat.stats.atk=10,12":
        variants = output(battle(bench, PACK, 20_000, *vary([axis])))["variants"]
        gain = statistics.mean(variant["encounters"]["ford"]["pairing_gain"] for variant in variants)
        bench.report(f"shared dice, {axis}", f"{gain:.1f}x fewer runs for the same interval")


def tune(bench: Bench, name: str, axes: list[str]) -> None:
    command: Command = [bench.tiltyard, "tune", PACK, *vary(axes), "--goal", "win_rate=0.58..0.62", "--jobs", 2, "--format", "json"]
    cost, answer, tuned = bench.once(command), output(command), copy.deepcopy(FORD)
    for path, value in answer["values"].items():
        _, unit, _, stat = path.split(".")
        tuned["units"][unit]["stats"][stat] = value
    pack = write(bench, "tuned", tuned)
    subprocess.run([sys.executable, SHARED / "reference/native.py", pack, "ford", pack.with_name("native")], check=True)
    theirs = output([pack.with_name("native"), 100_000])
    search = f"{answer['candidates']} candidates, {answer['runs']:,} runs"
    bench.report(name, f"{cost}; {search}; {json.dumps(answer['values'])}; the native program gives {theirs['outcomes']['win'] / theirs['runs']:.3f}")


def many_encounters(bench: Bench) -> None:
    pack = copy.deepcopy(FORD)
    pack["encounters"] = {f"ford_{number}": FORD["encounters"]["ford"] for number in range(1000)}
    path = write(bench, "thousand", pack)
    plain, many = bench.time(battle(bench, PACK, 100_000)), bench.time(battle(bench, path, 100))
    bench.report("1,000 encounters of 100 runs", f"{plain.wall / many.wall:.0%} of plain battle's runs a second ({many})")
    bench.report("100 variants of one of them", bench.time(battle(bench, path, 1000, "-e", "ford_7", *vary(["goblin.stats.mp=1..100"]))))


def run(bench: Bench) -> None:
    bench.report("ford with no options", bench.time([bench.tiltyard, "battle", PACK]))
    grid(bench)
    pairing(bench)
    tune(bench, "tune two values", TWO_VALUES)
    tune(bench, "tune six values", SIX_VALUES)
    many_encounters(bench)
    expert = bench.once(battle(bench, SHARED / "packs/tower", 60, "--player", "expert", "--jobs", "1"))
    bench.report("--player expert on the tower pack", f"{60 / expert.wall:.0f} battles a second on one core")
