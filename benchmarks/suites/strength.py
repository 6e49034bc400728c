#!/usr/bin/env python3
"""Measures with PIT what oracles add to test suites, on ten classes of each of three libraries.

Run it from the project's root. The binary is $MANTIC, or target/release/mantic. Each step leaves its result in the
work folder, and a later run goes on from there: delete a result, and those after it, to have it made again.
"""

import collections
import pathlib
import sys

import example_suite
import generated_suite
import oracle_sets
import own_suite
from common.options import parser_for
from subjects import RELEASES, Subject, subjects_of

LEAST_GAIN_OF_JAVADOC = 7
LEAST_WITH_ALL = 75
QUICK_CALLS = 1000

# Each with the columns of the generated suite whose kills it unites.
GENERATED = {
    "No assertions": ["bare"],
    "Javadoc oracles": ["bare", "javadoc"],
    "All formulas": ["bare", "formulas"],
    "and examples": ["bare", "formulas"],
    "Regression assertions": ["regression"],
    "and Javadoc oracles": ["regression", "javadoc"],
    "and all formulas": ["regression", "formulas"],
}
ALL_THAT_IS_KEPT = "and examples"
OWN = ["Own suite", "and all formulas "]
Tally = collections.Counter[str]


def tallies(subjects: list[Subject], is_quick: bool) -> dict[str, Tally]:
    """For each class, its mutants and those that each column detects."""
    sets = subjects[0].library / "oracles"
    oracle_sets.write_sets(subjects, sets, trains=not is_quick)
    generated = generated_suite.fates(subjects, sets, covers=not is_quick)
    by_examples = example_suite.detected(subjects, sets)
    by_own, with_agent = (set(), set()) if is_quick else own_suite.detected(subjects, sets)
    counts: dict[str, Tally] = {subject.simple_name: Tally() for subject in subjects}
    for mutant, fate in generated.items():
        name = mutant[0].rsplit(".", 1)[-1]
        detected = {"Mutants": True, "Reached": fate.status != "NO_COVERAGE", "Stopped": fate.is_stopped()}
        for column, parts in GENERATED.items():
            tests = tuple(f"{part}_{name}_" for part in parts)
            detected[column] = fate.is_stopped() or any(killer.startswith(tests) for killer in fate.killers)
        detected[ALL_THAT_IS_KEPT] |= mutant in by_examples
        detected |= zip(OWN, [mutant in by_own, mutant in with_agent], strict=True)
        counts[name].update(column for column, is_so in detected.items() if is_so)
    return counts


def score(tally: Tally, column: str) -> float:
    return 100 * tally[column] / max(tally["Mutants"], 1)


def row(name: str, tally: Tally, columns: list[str]) -> str:
    return f"| {name} | {tally['Mutants']:,} | " + " | ".join(f"{score(tally, it):.1f}%" for it in columns) + " |"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--work", type=pathlib.Path, default="target/suites", help="(default: target/suites)")
    parser.add_argument("--only", default="", metavar="TEXT", help="the libraries whose name contains this")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="make fewer calls, train no scorer, and leave out the own suites and the inputs that only cover code",
    )
    options = parser.parse_args()
    columns = ["Reached", *GENERATED, *([] if options.quick else OWN)]
    work = options.work.resolve() / ("quick" if options.quick else "whole")
    rows, total = [], Tally()
    for release in (release for release in RELEASES if options.only in release):
        print(release, flush=True)
        counts = tallies(subjects_of(release, work, QUICK_CALLS if options.quick else None), options.quick)
        rows += [row(f"`{name}`", tally, columns) for name, tally in counts.items()]
        rows.append(row(f"**{release.split(':')[1]}**", sum(counts.values(), Tally()), columns))
        total = sum(counts.values(), total)
    print(
        f"\n| Class | Mutants | {' | '.join(map(str.strip, columns))} |", "| --- " * (len(columns) + 2) + "|", sep="\n"
    )
    print(*rows, row("**All**", total, columns), sep="\n")
    print(f"\n{total['Stopped']} mutants hang on the generated inputs, and count in each of their columns.")
    gain = score(total, "Javadoc oracles") - score(total, "No assertions")
    bars = {
        f"more than {LEAST_GAIN_OF_JAVADOC} points from Javadoc": gain > LEAST_GAIN_OF_JAVADOC,
        f"{LEAST_WITH_ALL}% with all that is accepted": score(total, ALL_THAT_IS_KEPT) >= LEAST_WITH_ALL,
    }
    if missed := [bar for bar, is_met in bars.items() if not is_met]:
        sys.exit(f"missed: {', and '.join(missed)}")


if __name__ == "__main__":
    main()
