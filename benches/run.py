#!/usr/bin/env python3
"""Runs the benchmarks beside their peers. docs/performance.md gives the method."""

import argparse
import importlib
import subprocess
from pathlib import Path

from harness import REPOSITORY, Bench

AREAS = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in ("run", "harness", "invented", "intricate"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(AREAS)}; all by default")
    parser.add_argument("--binary", type=Path, help="time this program instead of a fresh release build")
    parser.add_argument("--scratch", type=Path, default=REPOSITORY / "target/benches")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", metavar="REGEX", help="of the area `commands`, only the jobs that match")
    options = parser.parse_args()
    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    options.scratch.mkdir(parents=True, exist_ok=True)
    binary = options.binary or REPOSITORY / "target/release/tiltyard"
    bench = Bench(binary.resolve(), options.scratch.resolve(), options.repeats, options.only)
    for area in options.areas or AREAS:
        print(f"\n# {area}")
        importlib.import_module(area).run(bench)


if __name__ == "__main__":
    main()
