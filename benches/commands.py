"""Every command in every output format, once on an input of a usual size and once on ten times as much."""

import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chains
import convert
import translations
import validate_pack
from battle import FORD, generated
from harness import REPOSITORY, Bench
from invented import Json

PLAIN = ["--format=text", "--format=json"]
PAGE = ["--html=$PAGE"]
RESULTS = [*PLAIN, "--format=csv"]
FAULTS = [*PLAIN, "--format=github", "--format=sarif", "--format=junit", "--format=markdown"]
ROAD = REPOSITORY / "fixtures/road"


@dataclass(frozen=True)
class Input:
    noun: str
    usual: int
    write: Callable[[Bench, Path, int], object] = lambda *_: None
    """Fills a folder with an input of some size."""

    def sizes(self, bench: Bench) -> Iterator[tuple[int, Path]]:
        for size in self.usual, 10 * self.usual:
            folder = bench.scratch / "commands" / f"{size} {self.noun}"
            if not folder.exists():
                folder.parent.mkdir(exist_ok=True)
                self.write(bench, folder, size)
            yield size, folder


def save(folder: Path, files: dict[str, object]) -> None:
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


def armies(_: Bench, folder: Path, units: int) -> None:
    """As crowded at any size as 200 v 200 on 256 x 256, with the input with which `play` and `serve` see it through."""
    turns = 50 * units
    requests = '{"op": "start", "encounter": "fight"}\n' + '{"op": "act"}\n' * turns
    pack = generated(units, round(256 * (units / 200) ** 0.5), seed=1)
    save(folder, {"tiltyard.json": pack, "play": "auto\n" * turns, "serve": requests})


def encounters(_: Bench, folder: Path, count: int) -> None:
    ford: Json = FORD["encounters"]["ford"] | {"expect": [{"figure": "win_rate", "min": 0.1}]}
    save(folder, {"tiltyard.json": FORD | {"encounters": {f"ford_{number}": ford for number in range(count)}}})


def kinds(_: Bench, folder: Path, pairs: int) -> None:
    more = {f"u{n}": {"extends": "goblin", "stats": {"hp": 9 + n % 20}} for n in range(round(pairs**0.5) - len(FORD["units"]))}
    save(folder, {"tiltyard.json": FORD | {"units": FORD["units"] | more}})


def cutscene(_: Bench, folder: Path, steps: int) -> None:
    there, back = ({"move": "knight", "to": [x, 9], "move_on": True} for x in (3, 1))
    commands = [there, {"speak": "knight", "text": "Keep to the stones."}, back, {"wait": "all"}] * (steps // 4)
    save(folder, {"tiltyard.json": FORD | {"cutscenes": {"walk": {"encounter": "ford", "commands": commands}}}})


def shards(bench: Bench, folder: Path, count: int) -> None:
    sweep: list[str | Path] = [bench.tiltyard, "battle", REPOSITORY / "fixtures/ford", f"--runs={count}", "--vary=units.goblin.stats.mp=1..100"]
    save(folder, {f"{n}.shard": subprocess.check_output([*sweep, f"--shard={n}/{count}"], text=True) for n in range(1, count + 1)})


def text(_: Bench, folder: Path, megabytes: int) -> None:
    megabyte = "".join(map(convert.record, range(10_000)))[:1_000_000].rpartition("name:")[0]
    save(folder, {"records.txt": megabyte * megabytes})


def rows(_: Bench, folder: Path, count: int) -> None:
    """One row in ten breaks the schema."""
    table = [{"name": f"rat {n}", "hp": n % 10} for n in range(count)]
    lines = "name,hp\n" + "".join(f"{row['name']},{row['hp']}\n" for row in table)
    save(folder, {"rows.json": json.dumps(table, indent=1), "rows.csv": lines, "schema.json": {"items": {"properties": {"hp": {"minimum": 1}}}}})


ARMIES = Input("units a side", 20, armies)
ENCOUNTERS = Input("encounters", 100, encounters)
DEFINITIONS = Input("definitions", 10_000, lambda _, folder, size: validate_pack.write_pack(folder, size))
MISTAKES = Input("misspelt definitions", 2000, lambda _, folder, size: validate_pack.write_pack(folder, size, ('"movement"', '"movemnt"')))
SUMMONERS = Input("summoners", 500, lambda _, folder, size: chains.write_pack(folder, size, chains.tangled))
LANGUAGES = Input("languages", 4, lambda _, folder, size: translations.generated(folder, size, 50_000))
ROWS = Input("rows", 20_000, rows)

# In a command line, $IN is the input's folder and $SIZE its size. `play` and `serve` read the file of their name there.
JOBS: list[tuple[str, Input, list[str]]] = [
    ("validate $IN", DEFINITIONS, [""]),
    ("validate $IN", MISTAKES, FAULTS),
    ("validate $IN/rows.json --schema $IN/schema.json", ROWS, FAULTS),
    ("convert $IN/rows.csv --schema $IN/schema.json", ROWS, FAULTS),
    ("convert $IN/records.txt", Input("MB", 50, text), [""]),
    ("translations $IN", LANGUAGES, FAULTS + PAGE),
    ("battle $FORD --runs $SIZE", Input("runs", 2000), RESULTS + PAGE),
    ("battle $FORD --runs 10 --vary units.goblin.stats.mp=1..$SIZE", Input("variants", 100), RESULTS + PAGE),
    ("battle $IN --runs 2", ARMIES, [*RESULTS, *PAGE, "--ai"]),
    ("battle $IN --runs 10", ENCOUNTERS, [*RESULTS, *PAGE, "--ai", "--against=$IN", "--vary=units.goblin.stats.mp=1..4", "--shard=1/1"]),
    ("battle $IN --runs 10 --encounter ford_0", DEFINITIONS, ["--sensitivity"]),
    ("waves $ROAD --runs $SIZE", Input("runs", 20), RESULTS + PAGE),
    ("waves $ROAD --runs 2 --set units.drover.stats.hp=1000000000 --cycles $SIZE", Input("cycles", 10), RESULTS + PAGE),
    ("chains $IN", SUMMONERS, PLAIN),
    ("tune $IN --encounter ford_0 --vary units.goblin.stats.atk=8..16 --goal win_rate=0.5..0.7 --runs 2000", ENCOUNTERS, PLAIN + PAGE),
    ("check $IN --runs 20", ENCOUNTERS, FAULTS + PAGE),
    ("check $IN --runs 2", ARMIES, ["", *PAGE]),
    ("check $IN", SUMMONERS, ["", *PAGE]),
    ("odds player_0 enemy_0 $IN", ARMIES, PLAIN),
    ("odds --matrix $IN --encounter fight", ARMIES, PLAIN),
    ("odds --matrix $IN", Input("pairs", 2500, kinds), PLAIN),
    ("reach player_0 $IN", ARMIES, PLAIN),
    ("cutscene walk $IN", Input("steps", 1000, cutscene), PLAIN),
    ("replay $IN", ARMIES, PLAIN + PAGE),
    ("replay $ROAD --set units.drover.stats.hp=1000000000 --cycles $SIZE", Input("cycles", 10), PLAIN + PAGE),
    ("play $IN", ARMIES, [""]),
    ("serve $IN", ARMIES, [""]),
    ("merge $IN/*.shard", Input("shards", 10, shards), RESULTS),
]
# These have no input.
FIXED = ["init $NEW", "schema", "explain", "explain too-large", "completions bash"]


def arguments(line: str, values: dict[str, object]) -> Iterator[str | Path]:
    for word in shlex.split(line):
        word = re.sub(r"\$([A-Z]+)", lambda name: str(values[name[1]]), word)
        yield from sorted(Path(word).parent.glob(Path(word).name)) if "*" in word else [word]


def run(bench: Bench) -> None:
    values: dict[str, object] = {"FORD": REPOSITORY / "fixtures/ford", "ROAD": ROAD, "PAGE": bench.scratch / "report.html"}
    for line, subject, options in JOBS:
        wanted = [option for option in options if re.search(bench.only, f"{line} {option} {subject.noun}")]
        if wanted:
            print(f"{line}: {subject.usual:,} and {10 * subject.usual:,} {subject.noun}")
        for option in wanted:
            usual, large = (
                bench.once(
                    [bench.tiltyard, *arguments(f"{line} {option}", values | {"IN": folder, "SIZE": size})],
                    statuses=(0, 1),
                    stdin=next(folder.glob(line.split()[0]), None),
                )
                for size, folder in subject.sizes(bench)
            )
            growth = f"{large.cpu / usual.cpu:5.1f}x the CPU time in {large.mebibytes / usual.mebibytes:.1f}x the memory"
            print(f"  {option[:18]:<18} {usual!s:>30}  {large!s:>32}  {growth}", flush=True)
    for line in filter(re.compile(bench.only).search, FIXED):
        with tempfile.TemporaryDirectory() as folder:
            bench.report(line, bench.once([bench.tiltyard, *arguments(line, {"NEW": folder})]))
