"""`validate` on packs: start-up, how time grows with size, and a pack that is all faults."""

import json
from pathlib import Path
from typing import Any

from harness import REPOSITORY, Bench, Cost

FORD = REPOSITORY / "fixtures/ford"
FILES = 100


def chapter(ford: dict[str, Any], number: int) -> dict[str, dict[str, Any]]:
    """Ford's map, abilities, AI lists, units and encounter again, under ids of their own."""
    collections = {name: ford[name] for name in ("maps", "abilities", "ai", "units", "encounters")}
    references = {"map", "ability", "abilities", "attack", "ai", "list", "unit"}

    def rename(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {inner: rename(member, inner) for inner, member in value.items()}
        if isinstance(value, list):
            return [rename(item, key) for item in value]
        return f"{value}_{number}" if key in references else value

    return {
        name: {f"{id_}_{number}": rename(definition, "") for id_, definition in definitions.items()}
        for name, definitions in collections.items()
    }


def write_pack(folder: Path, definitions: int, mistake: tuple[str, str] = ("", "")) -> Path:
    ford = json.loads((FORD / "tiltyard.json").read_text())
    per_chapter = sum(map(len, chapter(ford, 0).values()))
    files: list[dict[str, dict[str, Any]]] = [{} for _ in range(FILES)]
    for number in range(-(-definitions // per_chapter)):
        for name, members in chapter(ford, number).items():
            files[number % FILES].setdefault(name, {}).update(members)
    (folder / "content").mkdir(parents=True, exist_ok=True)
    (folder / "tiltyard.json").write_text(json.dumps({key: ford[key] for key in ("format", "rules", "terrain")}))
    for index, content in enumerate(files):
        (folder / f"content/part_{index}.json").write_text(json.dumps(content, indent=1).replace(*mistake))
    return folder


def run(bench: Bench) -> None:
    def validate(pack: Path, *options: str, status: int = 0) -> Cost:
        return bench.time([bench.tiltyard, "validate", pack, *options], statuses=(status,))

    bench.report("ford", validate(FORD))
    small = validate(write_pack(bench.scratch / "pack-10k", 10_000), "--deny-warnings")
    bench.report("10,000 definitions", small)
    large = validate(write_pack(bench.scratch / "pack-100k", 100_000), "--deny-warnings")
    bench.report("100,000 definitions", f"{large}; {large.wall / small.wall:.1f}x the time of 10,000")
    misspelt = write_pack(bench.scratch / "pack-misspelt", 100_000, ('"movement"', '"movemnt"'))
    for form in ("text", "json", "github", "sarif", "junit"):
        bench.report(f"the same with a misspelt key in each unit, as {form}", validate(misspelt, "--format", form, status=1))
    dangling = write_pack(bench.scratch / "pack-dangling", 100_000, ('"attack": "strike', '"attack": "strke'))
    bench.report("the same with a misspelt reference in most units", validate(dangling, status=1))
