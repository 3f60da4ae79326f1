"""What every benchmark shares: timing commands side by side, and printing the ratios."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = REPOSITORY.parent / "shared"
GNU_TIME = shutil.which("gtime") or shutil.which("time") or sys.exit("the benchmarks need GNU time")

Command = Sequence[str | Path | int]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.wall:.3f} s, {self.cpu:.3f} CPU s, {self.mebibytes:.0f} MiB"


def reap(child: subprocess.Popen[bytes], statuses: Sequence[int] = (0,)) -> float:
    """Waits for it, and returns its CPU seconds."""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        sys.exit(f"exit status {child.returncode} from: {child.args!r}")
    return usage.ru_utime + usage.ru_stime


def cpu_on_one_core(commands: Sequence[Command]) -> list[float]:
    def pin() -> None:
        if sys.platform == "linux":
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    children = [subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, preexec_fn=pin) for command in commands]
    return [reap(child) for child in children]


@dataclass(frozen=True)
class Bench:
    tiltyard: Path
    scratch: Path
    """Generated inputs and installed peers stay here between runs."""
    repeats: int
    only: str
    """A pattern for the jobs of `commands` that are wanted."""

    def once(self, command: Command, statuses: Sequence[int] = (0,), stdin: Path | None = None) -> Cost:
        words = [str(word) for word in command]
        with open(stdin or os.devnull, "rb") as source, tempfile.NamedTemporaryFile("r") as kibibytes:
            # A child's peak memory starts at that of its parent, so the parent must be smaller than Python.
            launcher = [GNU_TIME, "--quiet", "--format=%M", f"--output={kibibytes.name}"]
            start = time.perf_counter()
            child = subprocess.Popen(launcher + words, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            cpu = reap(child, statuses)
            return Cost(time.perf_counter() - start, cpu, int(kibibytes.read()) / 1024)

    def time(self, command: Command, statuses: Sequence[int] = (0,), stdin: Path | None = None) -> Cost:
        """The fastest of several runs, since noise only ever adds time."""
        return min((self.once(command, statuses, stdin) for _ in range(self.repeats)), key=lambda cost: cost.wall)

    def share_a_core(self, commands: Sequence[Command]) -> list[float]:
        """The CPU seconds of commands that run at once on one core, so that a busy machine slows them all alike.

        The last one's is its best, and each other's follows from its median ratio to that one.
        """
        rounds = [cpu_on_one_core(commands) for _ in range(self.repeats)]
        best = min(times[-1] for times in rounds)
        return [best * statistics.median(times[index] / times[-1] for times in rounds) for index in range(len(commands))]

    def peer(self, program: str) -> str | None:
        """Finds a peer under the scratch folder's `bin` or on PATH, and says so if it is absent."""
        found = shutil.which(program, path=f"{self.scratch / 'bin'}{os.pathsep}{os.environ['PATH']}")
        if not found:
            self.report(program, "not installed, so not compared")
        return found

    def report(self, job: str, result: object) -> None:
        print(f"{job:<58} {result}", flush=True)

    def compare(self, job: str, ours: Cost, peer: str, theirs: Cost) -> None:
        memory = ours.mebibytes / theirs.mebibytes
        speed = f"{theirs.wall / ours.wall:.1f}x the speed of {peer}"
        self.report(job, f"{speed} in {memory:.2f}x its memory ({ours}; against {theirs})")
