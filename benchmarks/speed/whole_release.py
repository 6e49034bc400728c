#!/usr/bin/env python3
"""Measures `mantic diff` on a whole release and on growing parts of it, on Linux. Run it on an idle machine.

It fails if the whole takes too long or too much memory, or if a member costs more as there are more of them.
The binary is $MANTIC, or target/release/mantic.
"""

import collections
import json
import sys

from common.mantic import MANTIC
from common.options import parser_for
from common.processes import Usage, measure

OLD, NEW = (f"org.apache.commons:commons-lang3:{version}" for version in ("3.5", "3.6"))
MOST_SECONDS = 180
MOST_MEGABYTES = 1_500

# Members differ a hundredfold in cost, so only an even sample of them can be set beside the whole.
PARTS = [4, 2]
CALLS_OF_EACH = 2_000
MOST_GROWTH = 1.5


def diff(*options: str) -> tuple[Usage, collections.Counter[str]]:
    """With how many of the members that were run have each verdict."""
    usage = measure(MANTIC, "diff", OLD, NEW, "--fresh", "--jobs", "2", "--format", "json", *options)
    verdicts = [member["verdict"] for member in json.loads(usage.output)["members"]]
    return usage, collections.Counter(verdict for verdict in verdicts if verdict not in ("added", "removed"))


def growth() -> float:
    """Prints a row for each part, and gives how much more a member costs in the whole than in the smallest."""
    print("\n| Part | Members | CPU s | CPU ms a member |\n| --- | --- | --- | --- |")
    costs = []
    for count in [*PARTS, 1]:
        usage, verdicts = diff("--calls", str(CALLS_OF_EACH), "--formulas", "0", "--shard", f"1/{count}")
        costs.append(1_000 * usage.cpu_seconds / verdicts.total())
        print(f"| 1/{count} | {verdicts.total()} | {usage.cpu_seconds:.1f} | {costs[-1]:.0f} |")
    return costs[-1] / costs[0]


def main() -> None:
    parser_for(__doc__).parse_args()
    # This fills the cache: downloads are not measured.
    diff("--class", "StringUtils", "--method", "isAnyEmpty")
    whole, verdicts = diff()
    print(f"{verdicts.total()} members:", ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    print(f"{whole.wall_seconds:.0f} s, {whole.cpu_seconds:.0f} CPU s, {whole.megabytes:.0f} MB with the JVMs")
    targets = {
        f"at most {MOST_SECONDS} s": whole.wall_seconds <= MOST_SECONDS,
        f"at most {MOST_MEGABYTES} MB": whole.megabytes <= MOST_MEGABYTES,
        f"at most {MOST_GROWTH} times the cost of a member": growth() <= MOST_GROWTH,
    }
    missed = [target for target, is_met in targets.items() if not is_met]
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
