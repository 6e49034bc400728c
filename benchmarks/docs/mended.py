#!/usr/bin/env python3
"""Counts the real disagreements between code and Javadoc that `mantic docs --verify` finds, and its real findings.

Each line of mended.jsonl names a tag that a later commit mended, and a release that has the fault. It counts as found
if that very tag of that member has a finding. Every finding in those classes is listed: it is real if it is a case or
findings.jsonl says so, and one with no label counts as false. Options after `--` go to mantic.
"""

import json
import pathlib
import re
import sys
from itertools import groupby

from common.mantic import Json, members_of
from common.options import parser_for
from translations import options_of

Place = tuple[str, str, str, str]
FEWEST_FOUND, FEWEST_REAL = 0.5, 0.8


def rows_of(name: str) -> list[Json]:
    return [json.loads(line) for line in pathlib.Path(__file__).with_name(name).read_text("utf-8").splitlines()]


def place_of(row: Json) -> Place:
    return row["artifact"], row["class"], row["member"], row["tag"]


def findings_in(artifact: str, classes: set[str], options: list[str]) -> dict[Place, str]:
    findings = {}
    for member in members_of("docs", artifact, "--verify", *(f"--class={name}" for name in sorted(classes)), *options):
        params = ", ".join(re.sub(r".*[.$]", "", param) for param in member["params"])
        for oracle in member["oracles"]:
            if oracle["status"] == "broken":
                tag = oracle["tag"] or {"name": oracle["source"]}
                name = f"{tag['name']} {tag.get('subject') or ''}".strip()
                place = artifact, member["class"], f"{member['name']}({params})", name
                findings[place] = f"{oracle['short']}, but {oracle['witness']['gives'][:80]}"
    return findings


def show(verdict: str, place: Place, is_aside: bool, remark: str) -> None:
    _, name, member, tag = place
    print(
        f"{verdict:10} {'aside' if is_aside else '':5} {name.rsplit('.', 1)[-1]}.{member} @{tag}: {remark}", flush=True
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--tuning", action="store_true", help="leave out the cases that are set aside")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the releases whose name contains this")
    own, for_mantic = options_of(parser)
    cases = [it for it in rows_of("mended.jsonl") if own.only in it["artifact"] and not (own.tuning and it["aside"])]
    labels = {place_of(row): bool(row["real"]) for row in rows_of("findings.jsonl")}
    labels |= {place_of(case): True for case in cases}
    # Both by whether they are set aside.
    found: dict[bool, list[bool]] = {False: [], True: []}
    real: dict[bool, list[bool]] = {False: [], True: []}
    for artifact, group in groupby(cases, key=lambda case: str(case["artifact"])):
        of_release = list(group)
        aside = {case["class"]: bool(case["aside"]) for case in of_release}
        findings = findings_in(artifact, set(aside), for_mantic)
        for case in of_release:
            is_found = place_of(case) in findings
            found[case["aside"]].append(is_found)
            show("found" if is_found else "missed", place_of(case), case["aside"], case["fault"])
        for place, finding in findings.items():
            is_aside = aside.get(place[1], all(aside.values()))
            real[is_aside].append(labels.get(place, False))
            show({True: "  real", False: "  false", None: "  no label"}[labels.get(place)], place, is_aside, finding)
    all_found, all_real = found[False] + found[True], real[False] + real[True]
    parts = ("for tuning", found[False], real[False]), ("set aside", found[True], real[True])
    for name, hits, truths in (*parts, ("in all", all_found, all_real)):
        print(f"{name}: {sum(hits)} of {len(hits)} found, {sum(truths)} of {len(truths)} findings real")
    sys.exit(sum(all_found) < FEWEST_FOUND * len(all_found) or sum(all_real) < FEWEST_REAL * len(all_real))


if __name__ == "__main__":
    main()
