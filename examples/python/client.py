#!/usr/bin/env python3
"""Plays a battle through `tiltyard serve`, as a game in any language would.

Usage: client.py PACK [ENCOUNTER]. Set TILTYARD if the program is not on PATH.
"""

import json
import os
import subprocess
import sys
from typing import Any

Json = dict[str, Any]


class Refused(Exception):
    """The request was bad. The battle is as it was."""


class Tiltyard:
    def __init__(self, pack: str) -> None:
        command = [os.environ.get("TILTYARD", "tiltyard"), "serve", pack]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def ask(self, op: str, **fields: object) -> Json:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"op": op, **fields}), file=self.process.stdin, flush=True)
        reply: Json = json.loads(self.process.stdout.readline())
        if not reply.get("ok"):
            raise Refused(reply.get("error", reply))
        return reply

    def close(self) -> None:
        self.process.communicate()


def choose(engine: Tiltyard) -> Json:
    """Stands in for a person: takes an attack that is likely to kill, and leaves any other turn to the AI."""
    commands: list[Json] = engine.ask("commands")["commands"]
    for command in commands:
        if command["do"] == "attack" and engine.ask("odds", command=command)["target"]["dies"] > 0.75:
            return command
    return {"do": "auto"}


def main(pack: str, encounter: str | None = None) -> None:
    engine = Tiltyard(pack)
    reply = engine.ask("start", encounter=encounter or engine.ask("list")["encounters"][0], seed=7)
    while True:
        for event in reply["events"]:
            print(event["text"])
        if reply["status"] in ("over", "fault"):
            break
        if reply["status"] == "running":
            reply = engine.ask("advance", ticks=1)
        else:
            reply = engine.ask("apply", command=choose(engine))
    engine.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
