#!/usr/bin/env python3
"""Scores `mantic diff COMMIT~1 COMMIT`, with default options, on labelled commits of the clones that you give it.

found        a labelled member is changed, or is among the causes of one that is
flagged      something changed or was not checked, but not that
ALL-CLEAR    no edit changes behaviour, and none was left unchecked
cleared      a refactoring with no such edit
doubted      a refactoring with an unchecked edit
FALSE ALARM  a refactoring with a changed member

Whether a witness shows what the commit meant takes reading, with --show.
"""

import collections
import json
import pathlib
import statistics
import subprocess
import sys

from common.mantic import MANTIC, Json
from common.options import parser_for
from common.processes import measure


def is_labelled(member: Json, label: Json) -> bool:
    names = [f"{member['class']}.{member['name']}", *(cause.split("(")[0] for cause in member.get("causes", []))]
    return any(name.endswith(f".{wanted}") for name in names for wanted in label["members"])


def outcome(label: Json, report: Json) -> str:
    changed = [member for member in report["members"] if member["verdict"] == "changed"]
    is_clear = not changed and all(edit["status"] not in ("changed", "unchecked") for edit in report["edits"])
    if label["kind"] == "refactoring":
        return "FALSE ALARM" if changed else "cleared" if is_clear else "doubted"
    return "found" if any(is_labelled(it, label) for it in changed) else "ALL-CLEAR" if is_clear else "flagged"


def show(label: Json, report: Json) -> None:
    print(f"    {label['what']} {label['members']}")
    for member in report["members"]:
        witness = member["witness"] or {}
        told = [member.get("reason"), *(witness.get(key) for key in ("summary", "short", "old", "new"))]
        if member["verdict"] not in ("same", "added", "removed"):
            name = f"{member['class'].split('.')[-1]}.{member['name']}"
            print(f"    {member['verdict']} {name}: " + " | ".join(it[:400] for it in told if it))
    for edit in report["edits"]:
        if edit["status"] == "unchecked":
            print(f"    unchecked: {edit['what'][:200]}: {edit.get('reason', '')[:200]}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("labels", type=pathlib.Path, help="a line of JSON for each commit")
    parser.add_argument("clones", type=pathlib.Path, help="a folder with a clone of each repository, by its name")
    parser.add_argument("--only", action="append", help="only labels that hold this text")
    parser.add_argument("--show", action="store_true", help="print each label with the witnesses and the reasons")
    options = parser.parse_args()

    tally: collections.Counter[str] = collections.Counter()
    usages = []
    for line in options.labels.read_text().splitlines():
        if options.only and not any(text in line for text in options.only):
            continue
        label = json.loads(line)
        clone, commit = options.clones.resolve() / label["repository"].split("/")[1], label["commit"]
        command = [MANTIC, "diff", "-C", str(clone / label.get("directory", "")), f"{commit}~1", commit]
        # This run only builds, so that the next is measured without that.
        built = subprocess.run([*command, "--exclude=*"], capture_output=True, text=True, check=False)
        if built.returncode != 0:
            tally["not built"] += 1
            print(f"{'not built':12} {clone.name} {commit[:8]}: {built.stderr[-1000:]}", flush=True)
            continue
        usages.append(measure(*command, "--fresh", "--format=json"))
        report = json.loads(usages[-1].output)
        result = outcome(label, report)
        tally[result] += 1
        print(f"{result:12} {clone.name} {commit[:8]} {usages[-1].cpu_seconds:.0f} s {usages[-1].megabytes:.0f} MB")
        if options.show:
            show(label, report)
        sys.stdout.flush()
    print(dict(tally))
    if usages:
        seconds = statistics.median(usage.cpu_seconds for usage in usages)
        megabytes = statistics.median(usage.megabytes for usage in usages)
        print(f"the median commit took {seconds:.1f} CPU s and {megabytes:.0f} MB")
    sys.exit(any(tally[fault] for fault in ("ALL-CLEAR", "FALSE ALARM", "not built")))


if __name__ == "__main__":
    main()
