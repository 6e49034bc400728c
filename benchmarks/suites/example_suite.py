"""The accepted examples as JUnit tests. Each is a few calls of its own, so no wrapped input could stand for it."""

import functools
import pathlib

from common.processes import joined, run
from generated_suite import export
from oracle_sets import count, once
from pit_runs import Mutant, junit, mutate
from subjects import Subject


def build(subjects: list[Subject], sets: pathlib.Path, to: pathlib.Path) -> None:
    library = subjects[0].library
    export(subjects, to / "sources", "--oracles", sets / "examples")
    options = ["-nowarn", "-encoding", "UTF-8", "-cp", joined([library / "classes", *junit(library)])]
    run("javac", *options, "-d", to / "classes", *(to / "sources").rglob("*.java"))
    print(f"{count(sets / 'formulas')} formulas and {count(sets / 'examples')} examples", flush=True)


def detected(subjects: list[Subject], sets: pathlib.Path) -> set[Mutant]:
    library = subjects[0].library
    suite = once(library / "examples", functools.partial(build, subjects, sets))
    class_path = [suite / "classes", *junit(library)]
    fates = mutate(subjects, suite / "mutations.xml", class_path, [], targetTests="*OraclesTest")
    return {mutant for mutant, fate in fates.items() if fate.is_detected()}
