#!/usr/bin/env python3
"""Checks that every added or removed formula fails on its witness in one version, and holds in the other.

`mantic diff` runs on each changed case of ../changes. `mantic check --from` then compiles each formula with javac,
against each version, and runs it on the formula's own witness. Run it from the project's root.
"""

import pathlib
import sys
import tempfile

from common.cases import read_cases
from runs import is_chosen, oracles, outcome, parser_with_choice, run

# In the old version, and in the new.
EXPECTED = {"removed": ["held", "broken"], "added": ["broken", "held"]}


def main() -> None:
    options = parser_with_choice(__doc__).parse_args()
    cases = read_cases()
    right = count = 0
    with tempfile.TemporaryDirectory() as folder:
        delta, checked = pathlib.Path(folder, "delta.json"), pathlib.Path(folder, "checked.json")
        for case in (case for case in cases if case["verdict"] == "changed" and is_chosen(case["id"], options)):
            versions = [case["old"], case["new"]]
            scope = ["--class", case["class"], "--method", case["method"], "--seed", options.seed]
            if not list(oracles(run(delta, "diff", *versions, *scope))):
                print(f"no formula  {case['id']}", flush=True)
                continue
            sides = [oracles(run(checked, "check", version, "--from", delta)) for version in versions]
            formulas = [(said, old, new) for (said, old), (_, new) in zip(*sides, strict=True)]
            wrong = [it for it in formulas if [it[1]["status"], it[2]["status"]] != EXPECTED[it[1]["delta"]]]
            right, count = right + len(formulas) - len(wrong), count + len(formulas)
            print(f"{len(formulas) - len(wrong):2} of {len(formulas):2}    {case['id']}", flush=True)
            for said, old, new in wrong:
                print(
                    f"    {old['delta']} {said}\n        old: {outcome(old)}\n        new: {outcome(new)}", flush=True
                )
    print(f"{right} of {count} formulas fail on their witness in one version and hold in the other")
    sys.exit(count == 0 or right < count)


if __name__ == "__main__":
    main()
