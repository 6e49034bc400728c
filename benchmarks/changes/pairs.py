#!/usr/bin/env python3
"""Scores `mantic diff` on small old/new pairs (README.md has the format). Run it from the project's root.

found        a change reported as changed, with a witness that replays here and matches the case's pattern
flagged      a change that is listed and not called the same, but has no such witness
ALL-CLEAR    a change that is called the same, or is not listed
cleared      a refactoring called the same
FALSE ALARM  a refactoring called changed, or any changed member whose witness does not replay
"""

import argparse
import collections
import dataclasses
import os
import pathlib
import re
import subprocess
import sys
import tempfile

from common.mantic import Json, members_of
from common.maven import dependencies
from common.options import parser_for
from witnesses import HERE, class_path, replayed

PACKAGES = "io math nio.charset nio.file time util util.concurrent util.function util.stream"
IMPORTS = "".join(f"import java.{name}.*; " for name in PACKAGES.split())
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>pairs</groupId><artifactId>pairs</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies>{}</dependencies></project>"""
SIDES = {"old": r"\1", "new": r"\2"}


@dataclasses.dataclass
class Case:
    package: str
    truth: str
    member: str
    pattern: str


def lay_out(text: str, root: pathlib.Path, libraries: list[str]) -> list[Case]:
    cases = []
    for group in re.split(r"^=== ", text, flags=re.M)[1:]:
        head, *files = re.split(r"^--- ", group, flags=re.M)
        package = head.split()[0]
        cases += [Case(package, *found) for found in re.findall(r"^\? (\w+) (\S+)(?: ~ (\S+))?", head, re.M)]
        for name, body in (file.split("\n", 1) for file in files):
            is_java = name.endswith(".java")
            for side, choice in SIDES.items():
                path = root / side / "src/main" / ("java" if is_java else "resources") / package / name
                path.parent.mkdir(parents=True, exist_ok=True)
                content = re.sub("«(.*?)¦(.*?)»", choice, body, flags=re.S)
                path.write_text(f"package {package}; {IMPORTS}\n" * is_java + content, encoding="utf-8")
    for side in SIDES:
        (root / side / "pom.xml").write_text(POM.format(dependencies(libraries)))
    return cases


def compiled(project: pathlib.Path, libraries: list[str]) -> str:
    classes = project.with_name(project.name + "-classes")
    path = os.pathsep.join([str(classes), str(project / "src/main/resources"), *map(class_path, libraries)])
    options = ["-nowarn", "-encoding", "UTF-8", "-d", str(classes), "-cp", path]
    subprocess.run(["javac", *options, *project.rglob("*.java")], check=True)
    return path


def witnesses_of(member: Json) -> list[Json]:
    """Without those that need a clock, which plain Java cannot set."""
    witnesses = [member["witness"], *member["other_witnesses"]] if member["verdict"] == "changed" else []
    return [witness for witness in witnesses if "clock" not in witness]


def outcome(case: Case, members: list[Json], held: list[Json]) -> str:
    verdicts = {member["verdict"] for member in members}
    if case.truth == "same":
        return "FALSE ALARM" if "changed" in verdicts else "cleared" if verdicts <= {"same"} else "doubted"
    if verdicts <= {"same"}:
        return "ALL-CLEAR"
    witnesses = [it for member in members for it in witnesses_of(member) if it in held]
    is_shown = any(re.search(case.pattern, f"{it['java']} {it['old']} {it['new']}") for it in witnesses)
    return "found" if is_shown or case.truth == "noted" else "flagged"


def score(cases: list[Case], root: pathlib.Path, paths: list[str], seed: str) -> list[str]:
    members = members_of("diff", str(root / "old"), str(root / "new"), "--seed", seed)
    outcomes = [] if members else ["NO REPORT"]
    claimed = [witness for member in members for witness in witnesses_of(member)]
    held = replayed(paths, claimed)
    for witness in (it for it in claimed if it not in held):
        outcomes.append("FALSE ALARM")
        print(f"FALSE ALARM  {witness!a}")
    for case in cases:
        name = f"{case.package}.{case.member}"
        own = [member for member in members if f"{member['class']}.{member['name']}" == name]
        outcomes.append(outcome(case, own, held))
        print(f"{outcomes[-1]:12} {name} ({', '.join(member['verdict'] for member in own) or 'not listed'})")
    return outcomes


def parse_options() -> argparse.Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("files", nargs="*", type=pathlib.Path, default=sorted((HERE / "pairs").rglob("*.pairs")))
    parser.add_argument("--keep", type=pathlib.Path, help="lay the projects out in this new folder, and leave them")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--found", type=float, default=0, help="fail below this share of the changes")
    parser.add_argument("--cleared", type=float, default=0, help="fail below this share of the refactorings")
    parser.add_argument("--all-clears", type=int, default=0, help="fail above this many")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    tally: collections.Counter[str] = collections.Counter()
    changes = refactorings = 0
    with tempfile.TemporaryDirectory() as scratch:
        for file in options.files:
            text = file.read_text(encoding="utf-8")
            root = (options.keep or pathlib.Path(scratch)).resolve() / file.stem
            libraries = re.findall(r"^! (\S+)$", text, re.M)
            cases = lay_out(text, root, libraries)
            tally.update(score(cases, root, [compiled(root / side, libraries) for side in SIDES], options.seed))
            refactorings += sum(case.truth == "same" for case in cases)
            changes += sum(case.truth != "same" for case in cases)
    print(
        f"found {tally['found']}/{changes}, false all-clears {tally['ALL-CLEAR']}, "
        f"cleared {tally['cleared']}/{refactorings}, false alarms {tally['FALSE ALARM']}"
    )
    sys.exit(
        bool(tally["FALSE ALARM"] or tally["NO REPORT"])
        or tally["ALL-CLEAR"] > options.all_clears
        or tally["found"] < options.found * changes
        or tally["cleared"] < options.cleared * refactorings
    )


if __name__ == "__main__":
    main()
