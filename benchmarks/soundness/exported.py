#!/usr/bin/env python3
"""Checks that exported tests pass under Maven Surefire, every time, in random order, on each JDK.

For each class of classes.txt it runs `mantic infer --accept` and `mantic export` into one Maven project. Run it from
the project's root.
"""

import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

from runs import chosen_classes, parser_for

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>benchmark</groupId><artifactId>exported</artifactId><version>0</version>
<properties><maven.compiler.release>8</maven.compiler.release></properties>
<dependencies>{}</dependencies>
<build><plugins>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
</plugins></build></project>"""
DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
JUNIT = "org.junit.jupiter:junit-jupiter-engine:5.10.2"
RANDOM_ORDER = [
    "-Dsurefire.runOrder=random",
    "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
]


def passes(project: str, jdk: str | None, goal: str) -> bool:
    environment = {**os.environ, "JAVA_HOME": jdk} if jdk else None
    command = ["mvn", "-B", goal, *RANDOM_ORDER]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=1800)
    if done.returncode != 0:
        print(*re.findall(r"^\[ERROR\] .+", done.stdout, re.MULTILINE)[:12], sep="\n")
    return done.returncode == 0 and re.search(r"Tests run: [1-9]", done.stdout) is not None


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--runs", type=int, default=20, help="on each JDK (default: 20)")
    parser.add_argument("--jdk", action="append", metavar="HOME", help="repeatable (default: Maven's own)")
    options = parser.parse_args()
    classes = chosen_classes(options)
    failures = 0
    with tempfile.TemporaryDirectory() as project:
        releases = sorted({release for release, _ in classes} | {JUNIT})
        dependencies = "".join(DEPENDENCY.format(*release.split(":")) for release in releases)
        pathlib.Path(project, "pom.xml").write_text(POM.format(dependencies))
        for release, name in classes:
            scope = [release, "-C", project, "--class", name, "--seed", str(options.seed)]
            for command in (["infer", "--accept"], ["export"]):
                done = subprocess.run([*shlex.split(options.mantic), *command, *scope], capture_output=True, text=True)
                if done.returncode != 0:
                    sys.exit(f"{command[0]} failed on {name}: {done.stderr.strip()[-500:]}")
            print(name, *done.stdout.splitlines(), sep="\n    ", flush=True)
        for jdk in options.jdk or [None]:
            passed = sum(passes(project, jdk, "surefire:test" if run else "test") for run in range(options.runs))
            print(f"{passed} of {options.runs} runs pass on {jdk or 'the default JDK'}", flush=True)
            failures += options.runs - passed
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
