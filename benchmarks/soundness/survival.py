#!/usr/bin/env python3
"""Measures the share of inferred formulas that survive ten times the calls with another seed.

`mantic infer` runs on each class of classes.txt. `mantic check` then compiles every formula as Java and searches for
a counterexample, with ten times the calls that inference made for the class's average member. A formula survives only
if it held: one that was not reached, or does not type-check, counts against the share. Run it from the project's root.
"""

import collections
import pathlib
import statistics
import sys
import tempfile

from runs import chosen_classes, oracles, outcome, parser_with_choice, run

FACTOR = 10


def main() -> None:
    parser = parser_with_choice(__doc__)
    parser.add_argument("--least", type=float, default=0.98, help="fail below this share (default: 0.98)")
    options = parser.parse_args()
    total: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        inferred, checked = pathlib.Path(folder, "inferred.json"), pathlib.Path(folder, "checked.json")
        for release, name in chosen_classes(options):
            members = run(inferred, "infer", release, "--class", name, "--seed", options.seed)["members"]
            calls = statistics.mean(member["calls"] for member in members if member["oracles"])
            effort = ["--seed", options.seed + 1000, "--calls", round(FACTOR * calls)]
            found = list(oracles(run(checked, "check", release, "--from", inferred, *effort)))
            tally = collections.Counter(oracle["status"] for _, oracle in found)
            total += tally
            print(f"{tally['held']:4} of {len(found):4}  {name}", flush=True)
            for said, oracle in found:
                if oracle["status"] != "held":
                    print(f"    {said}\n        {outcome(oracle)}", flush=True)
    share = total["held"] / max(total.total(), 1)
    counts = f"{total['broken']} broken, {total['untested']} untested"
    print(f"{total['held']} of {total.total()} formulas survive, {share:.1%}; {counts}")
    sys.exit(share < options.least)


if __name__ == "__main__":
    main()
