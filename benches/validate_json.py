"""`validate --schema` beside other JSON Schema validators.

To install the peers, from the scratch folder (`target/benches` by default):

    mkdir -p bin
    npm install --prefix . @sourcemeta/jsonschema@16.11 ajv-cli@5
    python3 -m venv cjs && cjs/bin/pip install 'check-jsonschema==0.40.*'
    ln -s ../node_modules/.bin/ajv ../cjs/bin/check-jsonschema bin/
    ln -s ../node_modules/@sourcemeta/jsonschema/build/github-releases/jsonschema-linux-x86_64 bin/jsonschema

The last line picks the native program, without its Node wrapper. check-jsonschema is timed on the small files only,
since it takes half a minute over a large one, and Sourcemeta's is not timed on the large object, for the same reason.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from harness import SHARED, Bench, Command


def write_inputs(folder: Path) -> None:
    """The reference workloads, and the large one again with faults and as an object by id."""
    if not (folder / "big.json").exists():
        subprocess.run([sys.executable, SHARED / "reference/workloads.py", folder], check=True)
    if not (folder / "by-id.schema.json").exists():
        write_variants(folder)


def write_variants(folder: Path) -> None:
    text = (folder / "big.json").read_text()
    (folder / "one-fault.json").write_text('"amuont"'.join(text.rsplit('"amount"', 1)))
    (folder / "many-faults.json").write_text(re.sub(r'"amount": 7\b', '"amount": "7"', text))
    by_id = re.sub(r'(?m)^\{\n  "id": ("\w+")', r'\1: {\n  "id": \1', text.strip()[1:-1])
    (folder / "by-id.json").write_text(f"{{{by_id}}}")
    schema = json.loads((folder / "spells.schema.json").read_text())
    schema |= {"type": "object", "additionalProperties": schema["items"]}
    del schema["items"]
    (folder / "by-id.schema.json").write_text(json.dumps(schema))


def run(bench: Bench) -> None:
    folder = bench.scratch / "workloads"
    write_inputs(folder)
    sourcemeta, ajv, check_jsonschema = map(bench.peer, ["jsonschema", "ajv", "check-jsonschema"])
    jobs = [
        ("5,000 small files", "spell", "small", False),
        ("50 MB list", "spells", "big.json", False),
        ("50 MB object", "by-id", "by-id.json", False),
        ("50 MB list, one fault at its end", "spells", "one-fault.json", True),
        ("50 MB list, a fault in 1 record of 50", "spells", "many-faults.json", True),
    ]
    for job, schema_name, data_name, is_faulty in jobs:
        schema, data = folder / f"{schema_name}.schema.json", folder / data_name
        peers: dict[str, Command] = {}
        if sourcemeta and schema_name != "by-id":
            peers["Sourcemeta"] = [sourcemeta, "validate", schema, data]
        if ajv:
            # Without this it stops at the first fault.
            every_fault = ["--all-errors"] if is_faulty else []
            peers["ajv"] = [ajv, "validate", *every_fault, "-s", schema, "-d", data / "*.json" if data.is_dir() else data]
        if check_jsonschema and data.is_dir():
            peers["check-jsonschema"] = [check_jsonschema, "--schemafile", schema, *sorted(data.iterdir())]
        ours = bench.time([bench.tiltyard, "validate", "--schema", schema, data], [int(is_faulty)])
        if not peers:
            bench.report(job, ours)
        for peer, command in peers.items():
            bench.compare(job, ours, peer, bench.time(command, [1, 2] if is_faulty else [0]))
