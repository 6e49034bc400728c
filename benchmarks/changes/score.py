#!/usr/bin/env python3
"""Scores `mantic diff` on real changes between Maven releases. Run it from the project's root.

found        reported as changed, with a witness that calls the member and replays here on both releases
explained    found, with an added or removed formula about the outcome whose own witness replays;
             whether it is the right formula takes reading: see --show
ALL-CLEAR    a change for which every overload is called the same, or none is listed
false alarm  any member reported as changed whose witness does not replay
A refactoring is cleared by the verdict `same`, after real calls. One with a witness that replays was mislabelled.
"""

import argparse
import collections
import pathlib
import re
import statistics
import sys
import time

from common.cases import CASES, read_cases
from common.formula import parsed
from common.mantic import Json, members_of
from common.options import parser_for
from witnesses import class_path, replayed


def confirm(old: str, new: str, members: list[Json]) -> None:
    """Marks each changed member, and each of its oracles, as `confirmed` or not by replaying its witness."""
    claims = [
        (member, claim)
        for member in members
        if member["verdict"] == "changed"
        for claim in [member, *member.get("oracles", [])]
        if claim.get("witness")
    ]
    held = replayed([class_path(old), class_path(new)], [claim["witness"] for _, claim in claims])
    for member, claim in claims:
        name = member["class"].rsplit(".", 1)[-1] if member["name"] == "<init>" else member["name"]
        claim["confirmed"] = name in claim["witness"]["java"] and claim["witness"] in held


def explains(oracle: Json) -> bool:
    about_outcome = oracle["kind"] == "throws" or re.search(r"\b(result|this|old|throws)\b", oracle["expr"])
    is_delta = oracle.get("delta") in ("added", "removed")
    return bool(is_delta and oracle.get("confirmed") and about_outcome and parsed(oracle["expr"]))


def formulas(members: list[Json], delta: str) -> list[str]:
    return [
        oracle["expr"] for member in members for oracle in member.get("oracles", []) if oracle.get("delta") == delta
    ]


def outcome(case: Json, members: list[Json]) -> str:
    confirmed = [member for member in members if member.get("confirmed")]
    if case["verdict"] == "same":
        if confirmed:
            return "mislabelled"
        common = [member for member in members if member["verdict"] not in ("added", "removed")]
        cleared = all(member["verdict"] == "same" for member in common) and any(
            member.get("calls") for member in common
        )
        return "cleared" if cleared else "not cleared"
    if not confirmed:
        is_denied = all(member["verdict"] in ("same", "added", "removed") for member in members)
        return "ALL-CLEAR" if is_denied else "missed"
    explained = any(explains(oracle) for member in confirmed for oracle in member.get("oracles", []))
    return "explained" if explained else "found"


def parse_options() -> argparse.Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("cases", nargs="?", type=pathlib.Path, default=CASES)
    parser.add_argument("--whole", action="store_true", help="diff whole releases, naming no class or method")
    parser.add_argument("--only", default="", help="the cases whose id contains this")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--show", action="store_true", help="print the reference formulas beside the reported ones")
    parser.add_argument("--found", type=float, default=0, help="fail below this share of the changes")
    parser.add_argument("--explained", type=float, default=0, help="fail below this share of the changes")
    parser.add_argument("--cleared", type=float, default=0, help="fail below this share of the refactorings")
    parser.add_argument("--all-clears", type=int, default=sys.maxsize, help="fail above this many")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    cases = [case for case in read_cases(options.cases) if options.only in case["id"]]
    runs: dict[tuple[str, ...], list[Json]] = {}
    tally: collections.Counter[str] = collections.Counter()
    seconds = []
    for case in cases:
        scope = () if options.whole else ("--class", case["class"], "--method", case["method"])
        run = (case["old"], case["new"], *scope)
        if run not in runs:
            started = time.monotonic()
            runs[run] = members_of("diff", *run, "--seed", options.seed)
            seconds.append(time.monotonic() - started)
            confirm(case["old"], case["new"], runs[run])
        members = [m for m in runs[run] if (m["class"], m["name"]) == (case["class"], case["method"])]
        result = outcome(case, members)
        tally[result] += 1
        print(f"{result:12} {case.get('difficulty') or '':7} {case['id']}")
        for sign, delta in (("-", "removed"), ("+", "added")) if options.show else ():
            print(*(f"    reference {sign} {expr}\n" for expr in case[delta]), sep="", end="")
            print(*(f"    reported  {sign} {expr}\n" for expr in formulas(members, delta)), sep="", end="")

    alarms = [m for members in runs.values() for m in members if m["verdict"] == "changed" and not m.get("confirmed")]
    for member in alarms:
        print(f"false alarm  {member['class']}.{member['name']}: {member.get('witness')!a}")
    changes = sum(case["verdict"] == "changed" for case in cases)
    refactorings = len(cases) - changes - tally["mislabelled"]
    found = tally["found"] + tally["explained"]
    print(
        f"found {found}/{changes}, explained {tally['explained']}/{changes}, "
        f"cleared {tally['cleared']}/{refactorings}, false all-clears {tally['ALL-CLEAR']}, "
        f"false alarms {len(alarms)}, median {statistics.median(seconds or [0]):.1f} s a run"
    )
    sys.exit(
        not cases
        or bool(alarms)
        or tally["ALL-CLEAR"] > options.all_clears
        or found < options.found * changes
        or tally["explained"] < options.explained * changes
        or tally["cleared"] < options.cleared * refactorings
    )


if __name__ == "__main__":
    main()
