#!/usr/bin/env python3
"""Times `mantic check` on 500 oracles for Commons Lang: the templates in this folder, filled in for each type.

Run it from the project's root on an idle machine. The binary is $MANTIC, or target/release/mantic.
"""

import collections
import json
import pathlib
import statistics
import string
import subprocess
import sys
import tempfile
import time

from common.mantic import MANTIC
from common.options import parser_for
from common.processes import cpu_seconds

RELEASE = "org.apache.commons:commons-lang3:3.6"
HERE = pathlib.Path(__file__).resolve().parent
INTEGRAL = ["byte", "short", "int", "long"]
RUNS = 3
MOST_SECONDS = 10


def write_oracles(folder: pathlib.Path) -> None:
    head, members = (HERE / "ArrayUtils.template").read_text().split("\n\n", 1)
    filled = [string.Template(members).substitute(type=type) for type in [*INTEGRAL, "char", "boolean"]]
    (folder / "ArrayUtils.oracles").write_text("\n".join([head, *filled]))
    mutable = string.Template((HERE / "Mutable.template").read_text())
    for type in INTEGRAL:
        name = f"Mutable{type.title()}"
        (folder / f"{name}.oracles").write_text(mutable.substitute(type=type, name=name))


def check(folder: str, *options: str) -> tuple[float, float, str]:
    """Its wall time, its CPU time with that of its JVMs, and what it found."""
    started, cpu = time.monotonic(), cpu_seconds()
    command = [MANTIC, "check", RELEASE, "--oracles", folder, "--format", "json", *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=600)
    wall = time.monotonic() - started
    report = json.loads(done.stdout)
    entries = report["classes"] + report["members"]
    tally = collections.Counter(oracle["status"] for entry in entries for oracle in entry["oracles"])
    found = ", ".join(f"{count} {status}" for status, count in tally.most_common())
    calls = sum(member["calls"] for member in report["members"])
    return wall, cpu_seconds() - cpu, f"{found}; {len(report['members'])} members, {calls:,} calls"


def main() -> None:
    parser_for(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_oracles(pathlib.Path(folder))
        check(folder, "--method", "isEmpty", "--calls", "1")  # Fills the cache.
        fixed, fixed_cpu, _ = check(folder, "--calls", "1")
        runs = [check(folder) for _ in range(RUNS)]
    wall, cpu = (statistics.median(times) for times in ([run[0] for run in runs], [run[1] for run in runs]))
    print(runs[0][2])
    print(f"{wall:.1f} s, {cpu:.1f} CPU s; with one call a member {fixed:.1f} s, {fixed_cpu:.1f} CPU s")
    sys.exit(wall > MOST_SECONDS)


if __name__ == "__main__":
    main()
