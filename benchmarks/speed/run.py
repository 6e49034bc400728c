#!/usr/bin/env python3
"""Measures the speed and memory of `mantic diff`, on Linux. Run it from the project's root on an idle machine.

It fails if a figure misses its target. The binary is $MANTIC, or target/release/mantic.
"""

import json
import os
import pathlib
import statistics
import sys
import tempfile

from common import maven
from common.cases import read_cases
from common.mantic import MANTIC
from common.options import parser_for
from common.processes import Usage, measure

HERE = pathlib.Path(__file__).resolve().parent
OLD, NEW = (f"org.apache.commons:commons-lang3:{version}" for version in ("3.5", "3.6"))
CHEAP_METHODS = ["CharUtils.isAsciiAlpha", "StringUtils.isEmpty", "StringUtils.capitalize", "BitField.getValue"]
CALLS = 2_000_000
BARE_CALLS = 200_000_000

LEAST_CALLS_PER_CPU_SECOND = 100_000
MOST_MEDIAN_SECONDS = 4.0
MOST_MEGABYTES = 700


def diff(*arguments: str) -> Usage:
    return measure(MANTIC, "diff", *arguments, "--fresh", "--format", "json")


def calls_per_cpu_second() -> float:
    """Prints a row for each cheap method, and gives the lowest rate."""
    print("| Method | mantic, calls per CPU s | Bare loop | Ratio |\n| --- | --- | --- | --- |")
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        maven.copy(NEW, pathlib.Path(folder))
        class_path = os.pathsep.join([folder, f"{folder}/*"])
        measure("javac", "-cp", class_path, "-d", folder, str(HERE / "BareLoop.java"))
        for method in CHEAP_METHODS:
            owner, name = method.split(".")
            usage = diff(OLD, NEW, "--class", owner, "--method", name, "--calls", str(CALLS))
            rate = sum(member["calls"] for member in json.loads(usage.output)["members"]) / usage.cpu_seconds
            bare = BARE_CALLS / measure("java", "-cp", class_path, "BareLoop", method, str(BARE_CALLS)).cpu_seconds
            print(
                f"| `{method}` | {round(rate, -3):,.0f} | {round(bare, -6):,.0f} | 1 : {round(bare / rate, -1):,.0f} |"
            )
            rates.append(rate)
    return min(rates)


def run_cases() -> list[Usage]:
    cases = read_cases()
    for versions in {(case["old"], case["new"]) for case in cases}:
        diff(*versions, "--exclude", "*")
    return [diff(case["old"], case["new"], "--class", case["class"], "--method", case["method"]) for case in cases]


def main() -> None:
    parser_for(__doc__).parse_args()
    # This comes first, since it fills the cache: downloads are not measured.
    cases = run_cases()
    whole_class = diff(OLD, NEW, "--class", "StringUtils", "--jobs", "2")
    rate = calls_per_cpu_second()

    print("\n| Run | Wall s | CPU s | Peak MB, with the JVMs |\n| --- | --- | --- | --- |")
    columns = [[it.wall_seconds for it in cases], [it.cpu_seconds for it in cases], [it.megabytes for it in cases]]
    rows = {
        f"The median of the {len(cases)} cases": [statistics.median(column) for column in columns],
        "The largest of each column": [max(column) for column in columns],
        "All of `StringUtils`, 3.5 to 3.6": [whole_class.wall_seconds, whole_class.cpu_seconds, whole_class.megabytes],
    }
    for name, (wall, cpu, megabytes) in rows.items():
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {megabytes:.0f} |")

    targets = {
        f"at least {LEAST_CALLS_PER_CPU_SECOND:,} calls per CPU second": rate >= LEAST_CALLS_PER_CPU_SECOND,
        f"a median of at most {MOST_MEDIAN_SECONDS} s": statistics.median(columns[0]) <= MOST_MEDIAN_SECONDS,
        f"at most {MOST_MEGABYTES} MB": max(*columns[2], whole_class.megabytes) <= MOST_MEGABYTES,
    }
    missed = [target for target, is_met in targets.items() if not is_met]
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
