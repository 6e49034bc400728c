#!/usr/bin/env python3
"""Times `mantic docs` on all of commons-lang3, with the transformer and, as the baseline, with the built-in scorer.

It exits with 1 if the transformer takes more than 60 s or 1 GB. Run it from the project's root.
"""

import json
import sys

from common.mantic import MANTIC
from common.options import parser_for
from common.processes import measure

COMMAND = [MANTIC, "docs", "org.apache.commons:commons-lang3:3.14.0", "--format=json"]
MOST_SECONDS = 15
MOST_MEGABYTES = 1000


def main() -> None:
    parser_for(__doc__).parse_args()
    # Downloads are not timed.
    measure(*COMMAND, "--class=CharUtils")
    for name, options in [("built-in", ["--model=built-in"]), ("transformer", [])]:
        usage = measure(*COMMAND, *options)
        report = json.loads(usage.output)
        if report["warnings"]:
            sys.exit("\n".join(report["warnings"]))
        oracles = sum(len(member["oracles"]) for member in report["members"])
        print(
            f"{name:12}{usage.wall_seconds:6.1f} s, {usage.cpu_seconds:5.1f} s of CPU, {usage.megabytes:4.0f} MB: "
            f"{oracles} oracles for {len(report['members'])} members"
        )
    sys.exit(usage.wall_seconds > MOST_SECONDS or usage.megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
