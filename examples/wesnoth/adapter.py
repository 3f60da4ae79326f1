#!/usr/bin/env python3
"""Lets `tiltyard --engine` play The Battle for Wesnoth 1.16, AI against AI. Side 1 is the player.

An encounter's id is that of a two-player scenario, such as Den_of_Onis. Set WESNOTH if the game is not where Debian
puts it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from typing import Any

Json = dict[str, Any]

WESNOTH = os.environ.get("WESNOTH", "/usr/games/wesnoth-1.16")
DEFAULTS: Json = {"faction": "Loyalists", "gold": 100, "enemy_faction": "Northerners", "enemy_gold": 100, "turns": 40}
OUTCOMES = {"1": "win", "2": "loss"}


def last(label: str, log: str) -> str | None:
    found: list[str] = re.findall(rf"ai/testing: {label}: (\S+)", log)
    return found[-1] if found else None


def play(request: Json, home: str) -> Json:
    values = DEFAULTS | request["values"]
    if "encounter" not in request or values.keys() != DEFAULTS.keys():
        return {"error": f"there are only encounters, and the values {', '.join(DEFAULTS)}"}
    command = [WESNOTH, "--userdata-dir", home, "--nogui", "--nosound", "--nodelay", "--exit-at-end", "--multiplayer"]
    command += [f"--scenario=multiplayer_{request['encounter']}", "--era=era_default", f"--turns={values['turns']}"]
    command += [f"--rng-seed={request['seed']}", "--log-debug=ai/testing"]
    for side, prefix in ((1, ""), (2, "enemy_")):
        command += [f"--controller={side}:ai", f"--side={side}:{values[prefix + 'faction']}"]
        command += [f"--parm={side}:gold:{values[prefix + 'gold']}"]
    # Standard input and output belong to the protocol, so Wesnoth gets neither.
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    game = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False)
    log = game.stderr.decode(errors="replace")
    turns = last("GAME_END_TURN", log)
    if game.returncode == 0 and last("TURN_START1", log) is None:
        return {"error": f"Wesnoth did not start the scenario: {log.strip().splitlines()[-1]}"}
    if turns is None:
        # Tiltyard counts this as a crash, and starts another adapter.
        sys.exit(f"Wesnoth ended with status {game.returncode}:\n{log[-2000:]}")
    figures = {
        "rounds": min(int(turns), values["turns"]),
        "army_worth": int(last("TURN_(?:START|END)_UNITS_COST 1", log) or 0),
        "enemy_army_worth": int(last("TURN_(?:START|END)_UNITS_COST 2", log) or 0),
    }
    return {"run": request["run"], "outcome": OUTCOMES.get(last("WINNER", log) or "", "timeout"), "figures": figures}


def main() -> None:
    # A folder of its own keeps each copy off the others' caches, and off your saves and preferences.
    with tempfile.TemporaryDirectory() as home:
        for line in sys.stdin:
            print(json.dumps(play(json.loads(line), home)), flush=True)


if __name__ == "__main__":
    main()
