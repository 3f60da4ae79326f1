"""`convert`: the 50 MB table beside Miller, and the rate of every other shape."""

import itertools
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from harness import SHARED, Bench

MEGABYTES = 50
WORDS = "fire ice storm rat goblin elder cursed blade of the deep north ward bolt".split()


def words(count: int) -> str:
    return " ".join(random.choices(WORDS, k=count))


def pairs(separator: str) -> str:
    stats = "".join(f"{key}{separator}{random.randrange(200)}\n" for key in ("speed", "hit-points", "armor", "depth"))
    return f"{stats}rate{separator}{random.random():.2f}\ndesc{separator}{words(8)}\n"


def record(index: int) -> str:
    blows = f"blow:HIT:HURT:{random.randrange(1, 9)}d6\n" * random.randrange(1, 4)
    return f"name:{words(2)} {index}\n{pairs(':')}{blows}flags:MALE | EVIL\nflags:OPEN_DOOR\n\n"


def commands(index: int) -> str:
    return (
        f"if met_{index}\n  move {words(1)} to ({random.randrange(99)}, {random.randrange(99)}) and move on\n"
        f"  wait 0.5\n  speak {words(1)}: {words(8)}\nend\n"
    )


BLOW = {"as": "blows[]", "split": ":", "fields": {"method": "text", "effect": "text?", "damage": "text?"}}
KEYS = {"blow": BLOW, "flags": {"split": "|", "repeated": "merge"}, "speed": {"as": "stats.speed", "type": "int"}}
BRANCH = {"sequence": {"if": "if {}", "then": {"repeat": "command", "until": "end"}}}
COMMAND = ["move {who} to ({at.0:int}, {at.1:int}){on? and move on}", "wait {wait:number}", "speak {who}: {text}", BRANCH]
SPELL = {"name": "text", "cost": "int", "power": "int", "range": "int", "holy": "bool", "text": "text"}

# Each shape's text, by the number of its record, and its layout if it needs one.
SHAPES: dict[str, tuple[Callable[[int], str], dict[str, object] | None]] = {
    "records": (record, None),
    "sections": (lambda index: f"[unit_{index}]\n{pairs(' = ')}\n", None),
    "grid of characters": (lambda _: "".join(random.choices("#..~T", k=200)) + "\n", None),
    "grid of numbers": (lambda _: ",".join(map(str, random.choices(range(120), k=200))) + "\n", None),
    "records, reshaped": (record, {"read": {"repeat": {"record": ":", "opens": "name", "other": "keep", "keys": KEYS}}}),
    "one value a line": (
        lambda index: f"{words(2)}\n{index % 90}\n{index % 300}\n{index % 7}\ntrue\n{words(4)}\n",
        {"read": {"repeat": {"sequence": SPELL}}},
    ),
    "nested commands": (commands, {"define": {"command": {"one_of": COMMAND}}, "read": {"repeat": "command"}}),
}


def fill(path: Path, parts: Iterable[str], megabytes: int = MEGABYTES) -> Path:
    if not path.exists():
        with path.open("w") as file:
            size = 0
            for part in parts:
                if (size := size + file.write(part)) >= megabytes * 1_000_000:
                    break
    return path


def run(bench: Bench) -> None:
    random.seed(1)
    table = bench.scratch / "workloads/big.tsv"
    if not table.exists():
        subprocess.run([sys.executable, SHARED / "reference/workloads.py", table.parent], check=True)
    ours = bench.time([bench.tiltyard, "convert", table])
    if miller := bench.peer("mlr"):
        bench.compare("50 MB table", ours, "Miller", bench.time([miller, "--itsv", "--ojson", "cat", table]))

    folder = bench.scratch / "convert"
    folder.mkdir(exist_ok=True)
    for name, (part, layout) in SHAPES.items():
        text = fill(folder / f"{name}.txt", map(part, itertools.count()))
        command: list[str | Path] = [bench.tiltyard, "convert", text]
        if layout:
            text.with_suffix(".json").write_text(json.dumps(layout))
            command += ["--layout", text.with_suffix(".json")]
        cost = bench.time(command)
        bench.report(f"{MEGABYTES} MB of {name}", f"{text.stat().st_size / 1e6 / cost.wall:.0f} MB/s ({cost})")

    small = folder / "small"
    small.mkdir(exist_ok=True)
    with table.open() as lines:
        heading = next(lines)
        for number in range(3000):
            (small / f"{number}.tsv").write_text(heading + "".join(itertools.islice(lines, 50)))
    one, two = (bench.time([bench.tiltyard, "convert", small, "--jobs", jobs]) for jobs in "12")
    bench.report("3,000 small tables", f"{one.wall / two.wall:.1f}x the speed of one core ({two})")

    large = folder / "large.tsv"
    if not large.exists():
        text_of_table = table.read_text()
        large.write_text(text_of_table + text_of_table.partition("\n")[2] * 9)
    cost = bench.time([bench.tiltyard, "convert", large])
    bench.report("500 MB table", f"{cost.wall / ours.wall:.1f}x the time of 50 MB ({cost})")

    rows = "".join(",".join(random.choices("0123456789", k=20)) + "\n" for _ in range(1000))
    header = ",".join(f"c{column}" for column in range(20)) + "\n"
    digits = fill(folder / "digits.csv", itertools.chain([header], itertools.repeat(rows)), 10 * MEGABYTES)
    bench.report("500 MB table of one-digit cells", bench.once([bench.tiltyard, "convert", digits]))
