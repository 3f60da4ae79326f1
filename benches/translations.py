"""`tiltyard translations` beside msgfmt, poexam and i18n-check.

The real set is Cataclysm: DDA's, as PO files in the scratch folder's `cataclysm/`: run `msgunfmt` on each catalogue
of Debian's `cataclysm-dda-data`. The JSON set is made from the same lines. Without them, only generated sets are timed.
"""

import gettext
import json
import random
import subprocess
from pathlib import Path

from harness import Bench

LANGUAGES = (
    "af ar be bg ca cs da de el eo es et eu fa fi fr gl he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sv th tr uk zh"
).split()
WORDS = "the knight strikes a burning gate and takes %d gold from %s under old tower [b]now[/b] with every spell".split()
FOUND_FAULTS = (0, 1)


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2), encoding="utf-8")


def generated(folder: Path, languages: int, lines: int) -> Path:
    """Nested JSON in which each language lacks one line in a thousand."""
    if not folder.exists():
        dice = random.Random(8)
        texts = [" ".join(dice.choices(WORDS, k=dice.randint(1, 12))) for _ in range(lines)]
        for language in ["en", *LANGUAGES[:languages]]:
            groups: dict[str, dict[str, str]] = {}
            for index, text in enumerate(texts):
                if language == "en" or dice.random() > 0.001:
                    line = text if language == "en" else text.replace("e", "é").replace("a", "ä") + "!"
                    groups.setdefault(f"scene{index // 50}", {})[f"line{index}"] = line
            write_json(folder / f"{language}.json", groups)
    return folder


def as_json(catalogues: Path, folder: Path, msgfmt: str) -> Path:
    """The lines of the fullest languages, keyed by id; each keeps those that all of them have."""
    if not folder.exists():
        folder.mkdir()
        languages: dict[str, dict[object, str]] = {}
        for path in sorted(catalogues.glob("*.po"), key=lambda path: -path.stat().st_size)[:3]:
            subprocess.run([msgfmt, "-o", folder / "mo", path], check=True)
            with open(folder / "mo", "rb") as compiled:
                languages[path.stem] = vars(gettext.GNUTranslations(compiled))["_catalog"]
        (folder / "mo").unlink()
        first, *others = languages.values()
        keys = [key for key in first if key and isinstance(key, str) and all(key in other for other in others)]
        write_json(folder / "en/game.json", {f"line{index}": key.split("\4")[-1] for index, key in enumerate(keys)})
        for language, lines in languages.items():
            write_json(folder / language / "game.json", {f"line{index}": lines[key] for index, key in enumerate(keys)})
    return folder


def size(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.rglob('*') if path.is_file()) / 1e6:.1f} MB"


def beside_i18n_check(bench: Bench, name: str, folder: Path) -> None:
    if peer := bench.peer("i18n-check"):
        ours = bench.time([bench.tiltyard, "translations", folder], FOUND_FAULTS)
        theirs = bench.time([peer, "-l", folder, "-s", "en", "-f", "i18next", "-r", "summary"], FOUND_FAULTS)
        bench.compare(f"{name} JSON, {size(folder)}", ours, "i18n-check", theirs)


def run(bench: Bench) -> None:
    catalogues = bench.scratch / "cataclysm"
    if not catalogues.exists():
        bench.report("cataclysm", "not in the scratch folder, so no real set is timed")
    elif msgfmt := bench.peer("msgfmt"):
        job = f"real PO, {size(catalogues)}"
        ours = bench.time([bench.tiltyard, "translations", catalogues], FOUND_FAULTS)
        each = 'for file in "$1"/*.po; do "$0" --check --statistics -o /dev/null "$file"; done'
        bench.compare(job, ours, "msgfmt", bench.time(["sh", "-c", each, msgfmt, catalogues], FOUND_FAULTS))
        if poexam := bench.peer("poexam"):
            bench.compare(job, ours, "poexam", bench.time([poexam, "check", "-q", catalogues], FOUND_FAULTS))
        beside_i18n_check(bench, "real", as_json(catalogues, bench.scratch / "cataclysm-json", msgfmt))

    for languages, lines in [(4, 500), (4, 50_000), (40, 50_000)]:
        folder = generated(bench.scratch / f"translations-{languages}x{lines}", languages, lines)
        if (languages, lines) == (4, 50_000):
            beside_i18n_check(bench, "generated", folder)
        for style in ("text", "json"):
            cost = bench.time([bench.tiltyard, "translations", folder, "--format", style], FOUND_FAULTS)
            bench.report(f"{languages} languages of {lines:,} lines, {size(folder)}, as {style}", cost)
