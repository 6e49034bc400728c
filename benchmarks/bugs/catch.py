#!/usr/bin/env python3
"""Measures whether accepted oracles hold, and how many ordinary bugs they and the exported tests catch.

Each class here has bugs in comments: `// bug: LINE` stands for the line above it. This runs `infer --accept`,
`check` with five seeds and `export`, and then `check` and the exported tests on each bug. No class uses another, so
one run has a bug in each.
The classes in tuning/ may guide changes to mantic, and those in test/ and fresh/ may not.
"""

import itertools
import json
import pathlib
import shutil
import subprocess
import sys
import tempfile
from typing import NamedTuple
from xml.etree import ElementTree

from common import maven
from common.mantic import MANTIC
from common.options import parser_for
from common.processes import joined, run

HERE = pathlib.Path(__file__).resolve().parent
JUNIT = "org.junit.platform:junit-platform-console-standalone:1.10.2"
MARK = "// bug: "
LEAST_CAUGHT = 0.85
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class Bug(NamedTuple):
    name: str
    title: str
    source: str


def bugs_of(file: pathlib.Path) -> list[Bug]:
    lines, bugs = file.read_text().splitlines(), []
    for at, line in enumerate(lines):
        if MARK in line:
            bug, above = line.split(MARK)[1], "\n".join(lines[:at]).rstrip().splitlines()
            bugs.append(Bug(file.stem, f"{file.name}:{len(above)} {bug}", "\n".join([*above[:-1], bug, *lines[at:]])))
    return bugs


def javac(classes: pathlib.Path, *arguments: object) -> pathlib.Path:
    run("javac", *(f"-J{option}" for option in QUICK_START), "-g", "-encoding", "UTF-8", "-d", classes, *arguments)
    return classes


def compiled(folder: pathlib.Path, sources: dict[str, str]) -> pathlib.Path:
    folder.mkdir(parents=True)
    for name, source in sources.items():
        (folder / f"{name}.java").write_text(source)
    return javac(folder / "classes", *folder.glob("*.java"))


def judged(*command: object) -> str:
    """What it printed. Any status but 0 and 1 is a fault of the run, and no verdict."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace", timeout=3600)
    if done.returncode not in (0, 1):
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-3000:]}")
    return done.stdout


def mantic(command: str, classes: pathlib.Path, *more: object) -> list[object]:
    """Counterexamples are remembered for each folder of oracles, so each version has its own."""
    return [MANTIC, command, classes, "--oracles", classes.parent / "oracles", *more]


def failing_check(classes: pathlib.Path, *more: object) -> set[str]:
    """The outermost classes with an oracle that did not hold."""
    report = json.loads(judged(*mantic("check", classes, "--format", "json", *more)))
    entries = report["classes"] + report["members"]
    return {it["class"].split(".")[1] for it in entries if any(oracle["status"] != "held" for oracle in it["oracles"])}


def failing_tests(classes: pathlib.Path, tests: pathlib.Path, junit: pathlib.Path) -> set[str]:
    """The classes with a test that fails."""
    options = ["--class-path", joined([classes, tests]), "--scan-class-path", tests, "--reports-dir", classes.parent]
    judged("java", *QUICK_START, "-ea", "-jar", junit, "execute", "--fail-if-no-tests", *options)
    cases = ElementTree.parse(classes.parent / "TEST-junit-jupiter.xml").iter("testcase")
    failed = (case for case in cases if case.find("failure") is not None or case.find("error") is not None)
    return {case.attrib["classname"].split(".")[1].removesuffix("OraclesTest") for case in failed}


def measure(files: list[pathlib.Path], work: pathlib.Path, jobs: list[str], seed: int, seeds: int) -> bool:
    """Tells whether the aims are met."""
    junit = maven.copy(JUNIT, work / "junit")
    sources = {file.stem: file.read_text() for file in files}
    right = compiled(work / "right", sources)
    run(*mantic("infer", right, "--accept", "--seed", seed, *jobs))
    unsteady = {name for other in range(1, seeds + 1) for name in failing_check(right, "--seed", other, *jobs)}
    print(f"check passes on {seeds} seeds for {len(files) - len(unsteady)} of {len(files)} classes", *unsteady)
    run(*mantic("export", right, "--to", work / "exported", "--seed", seed, *jobs))
    exported = sorted((work / "exported").rglob("*.java"))
    tests = javac(work / "tests", "-cp", joined([right, junit]), *exported)
    unsound = failing_tests(right, tests, junit)
    print(f"the exported tests pass for {len(files) - len(unsound)} of {len(files)} classes", *unsound)
    lines = [line for path in exported for line in path.read_text().splitlines()]
    count, long = sum("@Test" in line for line in lines), sum(len(line) > 120 for line in lines)
    print(f"{count} tests in {len(lines)} lines, of which {long} are over 120 characters", flush=True)

    caught: dict[str, tuple[bool, bool]] = {}
    for number, each in enumerate(itertools.zip_longest(*map(bugs_of, files))):
        bugs = [bug for bug in each if bug]
        wrong = compiled(work / f"bugs{number}", sources | {bug.name: bug.source for bug in bugs})
        shutil.copytree(right.parent / "oracles", wrong.parent / "oracles")
        # What also fails on the right code catches nothing.
        by_check, by_tests = failing_check(wrong, *jobs) - unsteady, failing_tests(wrong, tests, junit) - unsound
        caught |= {bug.title: (bug.name in by_check, bug.name in by_tests) for bug in bugs}
    for title, (is_checked, is_tested) in sorted(caught.items()):
        print("check" if is_checked else "-----", "tests" if is_tested else "-----", title)
    checked, tested = (sum(column) for column in zip(*caught.values(), strict=True))
    print(f"of {len(caught)} bugs, check catches {checked} and the exported tests {tested}")
    return not unsteady and not unsound and min(checked, tested) >= LEAST_CAUGHT * len(caught)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("classes", nargs="*", default=["*/*"], help="patterns such as 'test/*' or tuning/Hex")
    parser.add_argument("--jobs", default="1", help="for mantic")
    parser.add_argument("--seed", type=int, default=1, help="of infer and export")
    parser.add_argument("--seeds", type=int, default=5, help="on which check must pass")
    parser.add_argument("--keep", type=pathlib.Path, help="a new folder in which the oracles and tests stay")
    options = parser.parse_args()
    files = sorted(file for pattern in options.classes for file in HERE.glob(f"{pattern}.java"))
    if not files:
        sys.exit("no class matches")
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.keep or pathlib.Path(temporary)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        sys.exit(not measure(files, work, ["--jobs", options.jobs], options.seed, options.seeds))


if __name__ == "__main__":
    main()
