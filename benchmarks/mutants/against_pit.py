#!/usr/bin/env python3
"""Runs the mutants of the same classes on the same calls with mantic and with PIT. Run it from the project's root.

It fails unless mantic tries five times as many mutants in a CPU second on each class. The binaries are $MANTIC and
$MUTANTS, or target/release/mantic and target/release/examples/mutants.
"""

import collections
import csv
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass

from common.mantic import MANTIC
from common.maven import jars
from common.options import parser_for
from common.processes import cpu_seconds, joined

HERE = pathlib.Path(__file__).resolve().parent
MUTANTS = os.environ.get("MUTANTS", "target/release/examples/mutants")
TOOLS = ["org.pitest:pitest-command-line:1.20.3", "junit:junit:4.13.2"]
SUBJECTS = {
    "org.apache.commons.lang3.math.NumberUtils": "org.apache.commons:commons-lang3:3.6",
    "org.apache.commons.lang3.text.WordUtils": "org.apache.commons:commons-lang3:3.6",
    "org.apache.commons.math3.util.ArithmeticUtils": "org.apache.commons:commons-math3:3.6.1",
}
CALLS_OF_A_METHOD = 100
LEAST_RATIO = 5

# PIT waits four seconds for an endless mutant unless it is told otherwise, which would flatter mantic.
PIT_TIMEOUT_MILLISECONDS = 500
PIT_FATES = {"KILLED": "killed", "SURVIVED": "survived", "NO_COVERAGE": "unreached"}


@dataclass
class Result:
    mutants: list[tuple[int, str]]
    """The line and the fate of each."""
    cpu_seconds: float

    def count(self, *fates: str) -> int:
        return sum(fate in fates for _, fate in self.mutants)

    def tried(self) -> int:
        return len(self.mutants) - self.count("unreached")

    def rate(self) -> float:
        return self.tried() / self.cpu_seconds

    def verdicts(self) -> collections.Counter[tuple[int, str]]:
        """Whether a mutant dies of its result or of a limit depends on the order of the calls."""
        return collections.Counter((line, "killed" if fate == "stopped" else fate) for line, fate in self.mutants)


def run(*command: object) -> tuple[str, float]:
    """The output of a command that must succeed, and its CPU seconds with those of its JVMs."""
    before = cpu_seconds()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=1800)
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout, cpu_seconds() - before


def prepare(subject: str, folder: pathlib.Path, junit: list[pathlib.Path]) -> int:
    """Writes `classes`, `calls.tsv` and `tests`, which has one test for each method. Gives the number of calls."""
    classes, calls, tests = folder / "classes", folder / "calls.tsv", folder / "tests"
    with zipfile.ZipFile(jars(folder / "jars", SUBJECTS[subject])[0]) as jar:
        jar.extractall(classes)
    run("javac", "-d", tests, HERE / "Calls.java")
    calls.write_text(run("java", "-cp", joined([classes, tests]), "Calls", subject, CALLS_OF_A_METHOD)[0])
    count = len(calls.read_text().splitlines())
    methods = (
        f"@org.junit.Test public void from{start}() throws Exception {{"
        f" Calls.check({subject}.class, {json.dumps(str(calls))}, {start}, {start + CALLS_OF_A_METHOD}); }}"
        for start in range(0, count, CALLS_OF_A_METHOD)
    )
    (folder / "CallsTest.java").write_text("\n".join(["public class CallsTest {", *methods, "}"]))
    run("javac", "-cp", joined([classes, tests, *junit]), "-d", tests, folder / "CallsTest.java")
    return count


def with_pit(subject: str, folder: pathlib.Path, tools: list[pathlib.Path]) -> Result:
    # PIT brings a Commons Lang of its own, so the tests must not share its class path.
    for_tests = [jar for jar in tools if jar.name.startswith(("junit", "hamcrest", "pitest-1"))]
    options = {
        "classPath": ",".join(map(str, [folder / "classes", folder / "tests", *for_tests])),
        "includeLaunchClasspath": "false",
        "reportDir": folder / "pit",
        "sourceDirs": folder,
        "mutableCodePaths": folder / "classes",
        "targetClasses": subject,
        "targetTests": "CallsTest",
        "outputFormats": "CSV",
        "timeoutConst": PIT_TIMEOUT_MILLISECONDS,
    }
    main = "org.pitest.mutationtest.commandline.MutationCoverageReport"
    _, seconds = run("java", "-cp", joined(tools), main, *(f"--{name}={value}" for name, value in options.items()))
    rows = csv.reader((folder / "pit/mutations.csv").read_text().splitlines())
    return Result([(int(row[4]), PIT_FATES.get(row[5], "stopped")) for row in rows], seconds)


def with_mantic(subject: str, folder: pathlib.Path) -> Result:
    command = (MUTANTS, folder / "classes", subject, folder / "calls.tsv")
    # The first run may have to compile the worker, which a user pays for only once.
    run(*command)
    output, seconds = run(*command)
    rows = (line.split("\t") for line in output.splitlines())
    return Result([(int(line), fate) for line, _, fate in rows], seconds)


def with_whole_command(subject: str) -> Result:
    command = (MANTIC, "mutate", SUBJECTS[subject], "--format", "json")
    run(*command, "--exclude", "*")
    output, seconds = run(*command, "--class", subject)
    return Result([(it["line"], it["status"]) for it in json.loads(output)["mutation"]["mutants"]], seconds)


def print_row(name: str, tool: str, result: Result, pit: Result) -> None:
    counts = [len(result.mutants), result.tried(), result.count("killed"), result.count("stopped")]
    speed = [f"{result.cpu_seconds:.1f}", f"{result.rate():.1f}", f"{result.rate() / pit.rate():.1f}"]
    print("| " + " | ".join(map(str, [name, tool, *counts, *speed])) + " |", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", default="", help="the classes whose name contains this")
    parser.add_argument("--whole", action="store_true", help="also run `mantic mutate`, with its search and inference")
    options = parser.parse_args()
    subjects = [subject for subject in SUBJECTS if options.only in subject]
    if not subjects or not shutil.which(MUTANTS):
        parser.error(f"no class matches, or {MUTANTS} is missing: run `cargo build --release --bins --examples`")

    print(
        "| Class | Tool | Mutants | Tried | Killed | Stopped | CPU s | Tried per CPU s | Ratio |\n" + "| --- " * 9 + "|"
    )
    ratios, remarks = [], []
    with tempfile.TemporaryDirectory() as temporary:
        tools = jars(pathlib.Path(temporary, "tools"), *TOOLS)
        for subject in subjects:
            folder, name = pathlib.Path(temporary, subject), subject.rsplit(".", 1)[-1]
            calls = prepare(subject, folder, tools)
            pit, mantic = with_pit(subject, folder, tools), with_mantic(subject, folder)
            print_row(f"`{name}`, {calls:,} calls", "PIT", pit, pit)
            print_row("", "mantic", mantic, pit)
            if options.whole:
                print_row("", "all of `mantic mutate`", with_whole_command(subject), pit)
            ratios.append(mantic.rate() / pit.rate())
            shared = (pit.verdicts() & mantic.verdicts()).total()
            remarks.append(
                f"{name}: for {shared} of PIT's {len(pit.mutants)} mutants, mantic has the same line and fate"
            )
            for tool, own, other in (("PIT", pit, mantic), ("mantic", mantic, pit)):
                if alone := sorted((own.verdicts() - other.verdicts()).elements()):
                    remarks.append(f"    only {tool}: " + ", ".join(f"{line} {fate}" for line, fate in alone))
    print("", *remarks, sep="\n")
    if min(ratios) < LEAST_RATIO:
        sys.exit(f"missed: {LEAST_RATIO} times PIT's mutants per CPU second")


if __name__ == "__main__":
    main()
