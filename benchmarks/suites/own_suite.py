"""A library's own tests, as they are and with mantic's agent."""

import functools
import json
import pathlib
import re
import shutil
import subprocess

from common.mantic import MANTIC
from common.maven import jars
from common.processes import joined, run
from oracle_sets import count, once
from pit_runs import QUICK_START, Mutant, junit, mutate
from subjects import Subject

# What their POMs name, besides JUnit.
FOR_TESTS = ["org.hamcrest:hamcrest-all:1.3", "org.easymock:easymock:4.0.2", "org.apache.commons:commons-lang3:3.9"]
MOST_USERS = 3

WHOLE = """public class {name} {{ @org.junit.Test public void all() {{
  int failures = org.junit.runner.JUnitCore.runClasses({test}.class).getFailureCount();
  org.junit.Assert.assertTrue(failures <= {failures}); }} }}
"""


def tests_of(subject: Subject) -> list[str]:
    """Those that are named after it, or else the smallest that mention it."""
    root, path = subject.library / "tests", subject.name.replace(".", "/")
    files = list(root.glob(f"{path}Test.class"))
    if not files:
        mention = len(path).to_bytes(2) + path.encode()
        users = (it for it in root.rglob("*Test.class") if "Abstract" not in it.name and mention in it.read_bytes())
        files = sorted(users, key=lambda file: (file.stat().st_size, file))[:MOST_USERS]
    return [".".join(file.relative_to(root).with_suffix("").parts) for file in files]


def class_path(library: pathlib.Path) -> list[pathlib.Path]:
    return [library / "tests", *junit(library), *jars(library.parent / "for-tests", *FOR_TESTS)]


def run_junit(library: pathlib.Path, tests: list[str], *jvm: str) -> str:
    """A few of their tests fail on today's JDKs, or without the files of their repository."""
    path = joined([library / "classes", *class_path(library)])
    command = ["java", *QUICK_START, *jvm, "-cp", path, "org.junit.runner.JUnitCore", *tests]
    said = subprocess.run(command, cwd=library, capture_output=True, text=True, errors="replace")
    return said.stdout + said.stderr


def for_pit(library: pathlib.Path, test: str) -> str:
    """PIT finds no tests in a JUnit 3 suite that renames them, so such a suite runs as one test."""
    name, tests = f"Whole{test.rsplit('.', 1)[-1]}", library / "tests"
    if b"()Ljunit/framework/Test;" not in (tests / f"{test.replace('.', '/')}.class").read_bytes():
        return test
    if not (tests / f"{name}.class").exists():
        failures = re.search(r"Failures: (\d+)", run_junit(library, [test]))
        (tests / f"{name}.java").write_text(WHOLE.format(name=name, test=test, failures=failures[1] if failures else 0))
        run("javac", "-cp", joined([library / "classes", *class_path(library)]), tests / f"{name}.java")
    return name


def build_agent(subjects: list[Subject], sets: pathlib.Path, tests: list[str], to: pathlib.Path) -> None:
    """As in the paper, the oracles that fail on the original code are discarded."""
    library, oracles, findings = subjects[0].library, to / "oracles", to / "findings.jsonl"
    shutil.copytree(sets / "formulas", oracles)
    agent = [MANTIC, "agent", subjects[0].release, "-C", to]
    run(*agent, "--to", "agent.jar")
    jvm = [f"-javaagent:{to / 'agent.jar'}={library / 'tests'}", "-Dmantic.fail=false", f"-Dmantic.findings={findings}"]
    findings.touch()
    said = run_junit(library, tests, *jvm)
    (to / "tests.log").write_text(said)
    found = map(json.loads, findings.read_text().splitlines())
    failing = {(to / it["file"], it["line"]) for it in found if it["kind"] == "possible bug"}
    print(f"{said.splitlines()[-1]}; {len(failing)} of {count(oracles)} oracles are discarded", flush=True)
    for file in oracles.iterdir():
        lines = enumerate(file.read_text().splitlines(keepends=True), 1)
        file.write_text("".join(line for number, line in lines if (file, number) not in failing))
    run(*agent, "--to", "agent.jar")


def detected(subjects: list[Subject], sets: pathlib.Path) -> tuple[set[Mutant], set[Mutant]]:
    """Without the agent, and with it. The second run leaves out the methods whose mutants are all dead."""
    library = subjects[0].library
    tests = sorted({test for subject in subjects for test in tests_of(subject)})
    options = {"targetTests": ",".join(for_pit(library, test) for test in tests)}
    plain = mutate(subjects, library / "own-mutations.xml", class_path(library), [], **options)
    dead = {mutant for mutant, fate in plain.items() if fate.is_detected()}
    alive = {mutant[1] for mutant in plain.keys() - dead}
    options["excludedMethods"] = ",".join(sorted({mutant[1] for mutant in plain} - alive))
    folder = once(library / "agent", functools.partial(build_agent, subjects, sets, tests))
    jvm = [f"-javaagent:{folder / 'agent.jar'}={library / 'tests'}"]
    with_agent = mutate(subjects, folder / "mutations.xml", class_path(library), jvm, **options)
    # A mutant that the agent only slows down is no gain.
    return dead, dead | {mutant for mutant, fate in with_agent.items() if fate.status == "KILLED"}
