"""`convert` on large Tiled maps. No peer does the same job, so the figures are rates."""

import random
from pathlib import Path

from harness import Bench

SIDE = 1000
LAYERS = 4
OBJECTS = 50_000


def write_map(path: Path, layers: int, objects: int) -> None:
    dice = random.Random(1)
    size = f'width="{SIDE}" height="{SIDE}"'
    with path.open("w") as out:
        out.write(f'<map {size} tilewidth="16" tileheight="16"><tileset firstgid="1" name="ground"/>\n')
        for layer in range(layers):
            rows = (",".join(map(str, dice.choices(range(1, 200), k=SIDE))) for _ in range(SIDE))
            out.write(f'<layer name="L{layer}" {size}><data encoding="csv">\n')
            out.write(",\n".join(rows) + "</data></layer>\n")
        out.write('<objectgroup name="Things">\n')
        for number in range(objects):
            place = f'x="{dice.randrange(SIDE * 16)}" y="{dice.randrange(SIDE * 16)}" width="16" height="16"'
            properties = '<properties><property name="gold" type="int" value="3"/></properties>'
            out.write(f'<object id="{number + 1}" type="chest" {place}>{properties}</object>\n')
        out.write("</objectgroup></map>\n")


def run(bench: Bench) -> None:
    tiles, objects, mapping = (bench.scratch / name for name in ["tiles.tmx", "objects.tmx", "any.terrain.json"])
    if not mapping.exists():
        write_map(tiles, LAYERS, 0)
        write_map(objects, 0, OBJECTS)
        mapping.write_text('{"terrain": {".": "*"}}')
    jobs: list[tuple[str, Path, list[str | Path]]] = [
        (f"{LAYERS} CSV layers of {SIDE} x {SIDE}", tiles, []),
        ("the same, to terrain", tiles, ["--terrain", mapping]),
        (f"{OBJECTS:,} objects", objects, []),
    ]
    for job, path, options in jobs:
        cost = bench.time([bench.tiltyard, "convert", path, *options])
        bench.report(job, f"{path.stat().st_size / 1e6 / cost.wall:.0f} MB/s ({cost})")
