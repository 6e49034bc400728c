#!/usr/bin/env python3
"""Measures how many candidate formulas `mantic infer` tries in a CPU second. Run it from the project's root.

The CPU time is all of mantic's and its JVMs', so it includes the calls, the mutants and the refinement. Start-up is
measured by a run with no member, and taken off. The binary is $MANTIC, or target/release/mantic.
"""

import json
import sys

from common.mantic import MANTIC
from common.options import parser_for
from common.processes import Usage, measure

MATH = "org.apache.commons:commons-math3:3.6.1"
LANG = "org.apache.commons:commons-lang3:3.6"
CLASSES = [(MATH, "Vector3D"), (MATH, "Complex"), (MATH, "Precision"), (LANG, "Fraction"), (LANG, "CharSetUtils")]
LEAST_RATE = 1_000_000


def infer(release: str, *arguments: str) -> Usage:
    return measure(MANTIC, "infer", release, *arguments, "--jobs", "1", "--format", "json")


def main() -> None:
    parser_for(__doc__).parse_args()
    print("| Class | Members | Candidates a member | The most for one | CPU s a member | Candidates per CPU s |")
    print("| --- | --- | --- | --- | --- | --- |")
    candidates, seconds = 0, 0.0
    for release, name in CLASSES:
        # The first run fills the cache.
        start_up = [infer(release, "--exclude", "*") for _ in range(2)][-1].cpu_seconds
        usage = infer(release, "--class", name)
        counts = [member.get("candidates", 0) for member in json.loads(usage.output)["members"]]
        spent = usage.cpu_seconds - start_up
        figures = [round(sum(counts) / len(counts), -3), round(max(counts), -3)]
        row = (
            f"{figures[0]:,.0f} | {figures[1]:,.0f} | {spent / len(counts):.2f} | {round(sum(counts) / spent, -4):,.0f}"
        )
        print(f"| `{name}` | {len(counts)} | {row} |", flush=True)
        candidates, seconds = candidates + sum(counts), seconds + spent
    print(f"{round(candidates / seconds, -4):,.0f} candidates per CPU second in all")
    sys.exit(candidates / seconds < LEAST_RATE)


if __name__ == "__main__":
    main()
