#!/usr/bin/env python3
"""Checks that exported tests pass under Maven Surefire, every time, in random order, on each JDK.

It runs `mantic infer --accept` and `mantic export` on the classes of classes.txt, into one Maven project. With
--regressions it exports the witnesses of the changes in ../changes instead, each of which must pass on the new release
and fail on the old. Run it from the project's root.
"""

import argparse
import collections
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile

from common.cases import read_cases
from common.mantic import MANTIC
from common.maven import dependencies
from runs import chosen_classes, is_chosen, parser_with_choice

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>benchmark</groupId><artifactId>exported</artifactId><version>0</version>
<properties><maven.compiler.release>8</maven.compiler.release></properties>
<dependencies>{}</dependencies>
<build><plugins>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
</plugins></build></project>"""
JUNIT = "org.junit.jupiter:junit-jupiter-engine:5.10.2"
RANDOM_ORDER = [
    "-Dsurefire.runOrder=random",
    "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
]


def surefire(project: pathlib.Path, releases: set[str], goal: str, jdk: str | None = None) -> tuple[int, int]:
    """How many tests ran, and how many of them passed."""
    (project / "pom.xml").write_text(POM.format(dependencies(sorted(releases | {JUNIT}))))
    environment = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1"} | ({"JAVA_HOME": jdk} if jdk else {})
    command = ["mvn", "-B", goal, *RANDOM_ORDER]
    said = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=1800).stdout
    (project / "maven.log").write_text(said)
    total = re.search(r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$", said, re.MULTILINE)
    if not total:
        sys.exit("no test ran:\n" + said[-3000:])
    ran, *others = map(int, total.groups())
    return ran, ran - sum(others)


def mantic(options: argparse.Namespace, project: pathlib.Path, *arguments: str) -> str:
    effort = ["--seed", str(options.seed), *(["--calls", options.calls] if options.calls else [])]
    command = [MANTIC, *arguments, "-C", str(project), *effort]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed: {done.stderr.strip()[-500:]}")
    return done.stdout


def oracles_pass(options: argparse.Namespace, project: pathlib.Path) -> bool:
    classes = chosen_classes(options)
    releases = {release for release, _ in classes}
    for release in sorted(releases):
        scope = [release, *(f"--class={name}" for own, name in classes if own == release)]
        mantic(options, project, "infer", "--accept", *scope)
        print(release, mantic(options, project, "export", *scope), sep="\n", flush=True)
    tested = len(list(project.glob("src/**/*OraclesTest.java")))
    is_sound = tested == len(classes)
    for jdk in options.jdk or [None]:
        shutil.rmtree(project / "target", ignore_errors=True)
        passes = 0
        for run in range(options.runs):
            ran, passed = surefire(project, releases, "surefire:test" if run else "test", jdk)
            passes += ran == passed
            if ran != passed:
                print(*re.findall(r"^\[ERROR\]   .+", (project / "maven.log").read_text(), re.MULTILINE), sep="\n")
        print(f"{ran} tests of {tested} classes: {passes} of {options.runs} runs pass on {jdk or 'the default JDK'}")
        sys.stdout.flush()
        is_sound &= passes == options.runs
    return is_sound


def regressions_tell(options: argparse.Namespace, work: pathlib.Path) -> bool:
    """The cases of two releases share one diff."""
    pairs: dict[tuple[str, str], list[str]] = collections.defaultdict(list)
    for case in read_cases():
        if case["verdict"] == "changed" and is_chosen(case["id"], options):
            pairs[case["old"], case["new"]] += [f"--class={case['class']}", f"--method={case['method']}"]
    is_sound = True
    for (old, new), scope in pairs.items():
        project = pathlib.Path(tempfile.mkdtemp(dir=work))
        mantic(options, project, "diff", old, new, *scope, "--formulas=0", "--format=json", "--output=diff.json")
        print(f"{old} to {new}:", mantic(options, project, "export", new, "--from=diff.json"), end="")
        if (project / "src").exists():
            (ran, on_new), (_, on_old) = surefire(project, {new}, "test"), surefire(project, {old}, "surefire:test")
            print(f"    {on_new} of {ran} pass on the new release, and {on_old} on the old", flush=True)
            is_sound &= (on_new, on_old) == (ran, 0)
    return is_sound


def main() -> None:
    parser = parser_with_choice(__doc__)
    parser.add_argument("--runs", type=int, default=20, help="on each JDK (default: 20)")
    parser.add_argument("--jdk", action="append", metavar="HOME", help="repeatable (default: Maven's own)")
    parser.add_argument("--calls", metavar="N", help="for each member (default: mantic's own)")
    parser.add_argument("--regressions", action="store_true", help="test the witnesses of diffs instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as project:
        is_sound = (regressions_tell if options.regressions else oracles_pass)(options, pathlib.Path(project))
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
