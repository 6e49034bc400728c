#!/usr/bin/env python3
"""Times `mantic check` on the 500 oracles in this folder, which `mantic infer --accept` wrote for Commons Lang.

Run it from the project's root on an idle machine. The binary is $MANTIC, or target/release/mantic.
"""

import collections
import json
import os
import pathlib
import resource
import statistics
import subprocess
import sys
import time

RELEASE = "org.apache.commons:commons-lang3:3.6"
ORACLES = pathlib.Path(__file__).resolve().with_name("oracles")
RUNS = 3
MOST_SECONDS = 10


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(*options: str) -> tuple[float, float, str]:
    """Its wall time, its CPU time with that of its JVMs, and what it found."""
    mantic = os.environ.get("MANTIC", "target/release/mantic")
    started, cpu = time.monotonic(), cpu_seconds()
    command = [mantic, "check", RELEASE, "--oracles", str(ORACLES), "--format", "json", *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=600)
    wall = time.monotonic() - started
    report = json.loads(done.stdout)
    entries = report["classes"] + report["members"]
    tally = collections.Counter(oracle["status"] for entry in entries for oracle in entry["oracles"])
    found = ", ".join(f"{count} {status}" for status, count in tally.most_common())
    calls = sum(member["calls"] for member in report["members"])
    return wall, cpu_seconds() - cpu, f"{found}; {len(report['members'])} members, {calls:,} calls"


def main() -> None:
    check("--calls", "1")  # Fills the cache.
    fixed, fixed_cpu, _ = check("--calls", "1")
    runs = [check() for _ in range(RUNS)]
    wall, cpu = (statistics.median(times) for times in ([run[0] for run in runs], [run[1] for run in runs]))
    print(runs[0][2])
    print(f"{wall:.1f} s, {cpu:.1f} CPU s; with one call a member {fixed:.1f} s, {fixed_cpu:.1f} CPU s")
    sys.exit(wall > MOST_SECONDS)


if __name__ == "__main__":
    main()
