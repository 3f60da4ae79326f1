"""The starter rulesets beside ford, which has only the core rules, and `odds` on them."""

import json
from pathlib import Path

from battle import battle, output, warm_cpu
from harness import REPOSITORY, Bench

STARTERS = [REPOSITORY / "cli/starters" / name for name in ("initiative", "triangle", "hex")]
FORD = REPOSITORY / "fixtures/ford"
TURNS = 400_000


def turns_a_second(bench: Bench, pack: Path) -> float:
    (encounter,) = output(battle(bench, pack, 2000))["encounters"].values()
    turns: float = encounter["turns"]["mean"]
    return turns / warm_cpu(bench, [lambda runs: battle(bench, pack, runs, "--jobs", "1")], int(TURNS / turns))[0]


def slowest_odds(bench: Bench, pack: Path) -> None:
    """Every pair once, and then the slowest again with care. The times include start-up and loading."""
    pairs = [(pair["attacker"], pair["defender"]) for pair in output([bench.tiltyard, "odds", "--matrix", pack, "--format", "json"])["pairs"]]
    slowest = max(pairs, key=lambda pair: bench.once([bench.tiltyard, "odds", *pair, pack]).cpu)
    cost = bench.time([bench.tiltyard, "odds", *slowest, pack])
    bench.report(f"odds, the slowest of {len(pairs)} pairs in {pack.name}", f"{cost} ({' on '.join(slowest)})")
    bench.report(f"odds --matrix on {pack.name}", bench.time([bench.tiltyard, "odds", "--matrix", pack]))


def run(bench: Bench) -> None:
    ford = turns_a_second(bench, FORD)
    for pack in STARTERS:
        rate = turns_a_second(bench, pack)
        bench.report(f"battles of {pack.name}", f"{rate / ford:.2f}x ford's unit-turns a second ({rate / 1e6:.1f} million)")
    for pack in STARTERS:
        slowest_odds(bench, pack)
    too_large = {
        "rand(1, 1000000)": [{"damage": "rand(1, 1000000)"}],
        "six rolls of 1 to 1000": [{"damage": " + ".join(["rand(1, 1000)"] * 6)}],
        "a loop with no end": [{"repeat": 1e15, "heal": "rand(0, 1)"}],
    }
    for name, effects in too_large.items():
        changed = f"abilities.strike.effects={json.dumps(effects)}"
        bench.report(f"odds of {name}, sampled", bench.time([bench.tiltyard, "odds", "knight", "goblin", FORD, "--set", changed]))
    bench.report("reach on ford", bench.time([bench.tiltyard, "reach", "knight", FORD]))
