#!/usr/bin/env python3
"""Counts the calls of `mantic diff` and of Jazzer per CPU second, with start-up. Run it on an idle Linux machine.

A call is one input, run on Commons Lang 3.5 and 3.6 and compared. It fails unless mantic makes twice as many.
"""

import json
import pathlib
import sys
import tempfile

from common import maven
from common.mantic import MANTIC
from common.options import parser_for
from common.processes import cpu_seconds, joined, measure, run

HERE = pathlib.Path(__file__).resolve().parent
VERSIONS = [f"org.apache.commons:commons-lang3:{version}" for version in ("3.5", "3.6")]
JAZZER = "com.code-intelligence:jazzer:0.24.0"
METHODS = {"capitalize": "StringUtils", "countMatches(CharSequence, char)": "StringUtils", "add": "Fraction"}


def rate_of_mantic(owner: str, method: str, calls: int) -> float:
    scope = ["--class", owner, "--method", method, "--formulas=0", "--fresh", "--format=json"]
    # This fills the cache: downloads are not measured.
    measure(MANTIC, "diff", *VERSIONS, *scope, "--calls=1")
    usage = measure(MANTIC, "diff", *VERSIONS, *scope, f"--calls={calls}")
    made: int = sum(member["calls"] for member in json.loads(usage.output)["members"])
    return made / usage.cpu_seconds


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--calls", type=int, default=2_000_000)
    calls = parser.parse_args().calls
    print("| Method | mantic | Jazzer | Ratio |\n| --- | --- | --- | --- |")
    ratios = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary)
        class_path = joined([folder, *maven.jars(folder / "jazzer", JAZZER)])
        run("javac", "-cp", class_path, "-d", folder, HERE / "BothVersions.java")
        jars = [maven.copy(artifact, folder / str(at)) for at, artifact in enumerate(VERSIONS)]
        for method, owner in METHODS.items():
            properties = [f"-Dold={jars[0]}", f"-Dnew={jars[1]}", f"-Dmethod={method.split('(')[0]}"]
            fuzzer = ["com.code_intelligence.jazzer.Jazzer", "--target_class=BothVersions", f"-runs={calls}", "-seed=1"]
            before = cpu_seconds()
            run("java", *properties, "-cp", class_path, *fuzzer, "--instrumentation_includes=org.apache.**", cwd=folder)
            theirs, ours = calls / (cpu_seconds() - before), rate_of_mantic(owner, method, calls)
            ratios.append(ours / theirs)
            print(
                f"| `{owner}.{method}` | {round(ours, -3):,.0f} | {round(theirs, -3):,.0f} | {ratios[-1]:.1f} |",
                flush=True,
            )
    if min(ratios) < 2:
        sys.exit("missed: twice Jazzer's calls on each method")


if __name__ == "__main__":
    main()
