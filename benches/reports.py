"""What `--html` adds to a batch, and how large its pages grow."""

from battle import generated, write
from harness import REPOSITORY, Bench, Command

FIXTURES = REPOSITORY / "fixtures"


def run(bench: Bench) -> None:
    page = bench.scratch / "report.html"
    crowd = write(bench, "crowd", generated(200, 256, seed=1))
    batches: dict[str, Command] = {
        "ford, a million runs": ["battle", FIXTURES / "ford", "--runs", 1_000_000],
        "ford, 2,000 runs": ["battle", FIXTURES / "ford", "--runs", 2000],
        "campaign, 2,000 runs each": ["battle", FIXTURES / "campaign", "--runs", 2000],
        "trench, 200 runs each": ["battle", FIXTURES / "trench", "--runs", 200],
        "road, 200 runs": ["waves", FIXTURES / "road", "--runs", 200],
        "200 v 200 on 256 x 256, 2 runs": ["battle", crowd, "--runs", 2],
    }
    for name, batch in batches.items():
        plain = bench.time([bench.tiltyard, *batch])
        paged = bench.time([bench.tiltyard, *batch, "--html", page])
        size = page.stat().st_size / 1e6
        bench.report(f"--html: {name}", f"adds {paged.wall - plain.wall:.3f} s to {plain.wall:.3f} s; {size:.2f} MB")
