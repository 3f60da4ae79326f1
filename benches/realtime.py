"""Real time on one core: decisions a second in waves, squads and duels, and memory over a very long run."""

from typing import Any

from battle import output
from harness import REPOSITORY, Bench, Command

FIXTURES = REPOSITORY / "fixtures"
# A hero who never falls, against enemies who grow no harder than in the third cycle.
ENDLESS = [
    f"--set=units.{path}={value}"
    for path, value in {
        "drover.stats.hp": 10**12,
        "jackal.roll.hp": 9,
        "droplet.roll.hp": 6,
        "brine.roll.hp": 15,
        "golem.roll.hp": 74,
        "jackal.roll.atk": 4,
        "golem.roll.atk": 20,
    }.items()
]


def rates(bench: Bench, job: str, words: Command) -> float:
    """Reports one case's speed, start-up included, and returns its memory."""
    command = [bench.tiltyard, *words, "--jobs", 1, "--format", "json"]
    result = output(command)
    case: dict[str, Any]
    (case,) = (result.get("levels") or result["encounters"]).values()
    cost = bench.time(command)
    runs = case["runs"] / cost.cpu
    cycles = f", {runs * case['cycles_cleared']['mean']:,.0f} cycles" if "cycles_cleared" in case else ""
    bench.report(job, f"{runs * case['turns']['mean']:,.0f} decisions{cycles} and {runs:,.1f} runs a second ({cost})")
    return cost.mebibytes


def run(bench: Bench) -> None:
    road: Command = ["waves", FIXTURES / "road"]
    rates(bench, "waves on road", [*road, "--runs", 200])
    for encounter in "discovery", "punishing", "perimeter", "roles", "roles_tuned":
        rates(bench, f"battle on trench, {encounter}", ["battle", FIXTURES / "trench", "-e", encounter, "--runs", 1000])
    rates(bench, "battle with duels", ["battle", FIXTURES / "campaign", "-e", "causeway", "--runs", 5000])
    short, long = (
        rates(bench, f"one run of {cycles:,} cycles", [*road, *ENDLESS, "--runs", 1, "--cycles", cycles])
        for cycles in (100, 100_000)
    )
    bench.report("memory at 100,000 cycles", f"{long / short:.2f}x that at 100")
