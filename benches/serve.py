"""`serve`, the library under it, and `--engine`."""

import json
import subprocess
import sys
import time
from pathlib import Path

from harness import REPOSITORY, Bench
from invented import Json

FORD = REPOSITORY / "fixtures/ford"
ECHO = """import json, sys
for line in sys.stdin:
    print('{"run": %d, "outcome": "win", "figures": {"gold": 1.5}}' % json.loads(line)["run"], flush=True)
"""


def armies(folder: Path) -> Path:
    """Ford's rules, 200 v 200 on 256 x 256."""
    pack = json.loads((FORD / "tiltyard.json").read_text())
    pack["maps"] = {"ford": {"rows": ["." * 256] * 256}}
    pack["encounters"]["ford"]["units"] = [
        {"id": f"{side}_{n}", "unit": "warrior", "side": side, "at": [x + n % 2, 28 + n]}
        for side, x in (("player", 118), ("enemy", 136))
        for n in range(200)
    ]
    folder.mkdir(exist_ok=True)
    (folder / "tiltyard.json").write_text(json.dumps(pack))
    return folder


def start(bench: Bench, pack: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen([bench.tiltyard, "serve", pack], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def exchange(server: subprocess.Popen[bytes], line: bytes) -> bytes:
    assert server.stdin and server.stdout
    server.stdin.write(line)
    server.stdin.flush()
    return server.stdout.readline()


def script(bench: Bench, pack: Path, length: int) -> list[bytes]:
    """Whole battles as `apply` requests: an attack where there is one, and else the farthest move."""
    server = start(bench, pack)
    lines: list[bytes] = []

    def ask(request: Json, keep: bool = True) -> Json:
        line = json.dumps(request).encode() + b"\n"
        lines.extend([line] if keep else [])
        reply: Json = json.loads(exchange(server, line))
        assert reply["ok"], reply
        return reply

    while len(lines) < length:
        reply = ask({"op": "start", "encounter": "ford", "run": len(lines)})
        while reply["status"] == "turn" and len(lines) < length:
            commands = ask({"op": "commands"}, keep=False)["commands"]
            attacks = [command for command in commands if command["do"] == "attack"]
            eastmost = max(commands, key=lambda command: (command["to"][0], command["do"] == "wait"))
            reply = ask({"op": "apply", "command": attacks[0] if attacks else eastmost})
    server.communicate()
    return lines


def run(bench: Bench) -> None:
    for name, pack in (("ford", FORD), ("200 v 200", armies(bench.scratch / "serve-armies"))):
        lines = script(bench, pack, 2000) * 5
        requests = bench.scratch / "serve-requests.jsonl"
        requests.write_bytes(b"".join(lines))
        cost = bench.time([bench.tiltyard, "serve", pack], stdin=requests)
        bench.report(f"serve, {name}, commands sent in bulk", f"{len(lines) / cost.wall:,.0f} a second ({cost})")

        server = start(bench, pack)
        began = time.perf_counter()
        for line in lines:
            exchange(server, line)
        rate = len(lines) / (time.perf_counter() - began)
        server.communicate()
        bench.report(f"serve, {name}, each reply awaited", f"{rate:,.0f} a second")

    library = REPOSITORY / "target" / bench.tiltyard.parent.name / "examples/speed"
    if not library.exists():
        subprocess.run(["cargo", "build", "--release", "--locked", "--example", "speed"], cwd=REPOSITORY, check=True)
        library = REPOSITORY / "target/release/examples/speed"
    for line in subprocess.check_output([library, FORD / "tiltyard.json"]).splitlines():
        job, result = line.decode().split(": ")
        bench.report(f"library, ford, {job}", result)

    game = bench.scratch / "serve-echo.py"
    game.write_text(ECHO)
    runs = 10_000
    engine = f'"{sys.executable}" "{game}"'
    cost = bench.time([bench.tiltyard, "battle", FORD, "--runs", runs, "--jobs", 1, "--engine", engine])
    bench.report("--engine, a Python game that does nothing", f"{runs / cost.wall:,.0f} runs a second ({cost})")
