#!/usr/bin/env python3
"""Runs `mantic diff` on the last commits that touch Java in each clone, and prints how much it explored.

Each commit's result is kept, so a run that was stopped goes on where it was. Remove the results to measure another
binary, which is $MANTIC or target/release/mantic. It fails on a crash, a false alarm, or too little explored.
"""

import argparse
import collections
import functools
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable

from common.mantic import MANTIC, Json
from common.options import parser_for
from common.processes import cpu_seconds
from witnesses import CACHE, claimed, replay_on

LEAST_EXPLORED = 0.8
EXPLORED = {"changed", "exhausted", "same"}
OPEN = {"unexplored", "flaky"}
UNABLE = 3
REASONS = {
    "could be built|building the arguments|no answer could": "An argument or the receiver could not be built",
    "ran the changed code": "Some of the changed code did not run, or only in calls that did not return",
    "both true and false": "A changed condition went only one way",
    "would notice|shows the call": "A fault planted in the changed code went unnoticed",
    "depends on|look for races|compares them|may be loaded": "It rests on something that is held fixed",
    "was (added to|removed from)|` became `": "An annotation or a modifier changed",
    "does not allow": "It needs files, processes or the network",
    "seems to": "A difference has no witness that replays",
    "two runs of one version": "It is flaky",
    "time ran out": "The time ran out",
    "every call|hangs": "No call ran to its end",
}
CHECKS = ["checkstyle", "enforcer", "jacoco", "spotless.check", "spring-javaformat"]
GRADLE_CLASS_PATH = """allprojects { plugins.withId('java') { tasks.register('printClassPath') { dependsOn 'classes'
    doLast { println((sourceSets.main.runtimeClasspath + sourceSets.main.compileClasspath).asPath) } } } }"""


def output_of(*command: str | pathlib.Path, cwd: pathlib.Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def commits_of(clone: pathlib.Path, count: int) -> list[str]:
    log = ["git", "log", "--no-merges", "--min-parents=1", f"--max-count={count}", "--format=%H", "--", "*.java"]
    return output_of(*log, cwd=clone).split()


def kept(file: pathlib.Path, make: Callable[[], Json]) -> Json:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(make()))
        draft.replace(file)
    result: Json = json.loads(file.read_text())
    return result


def edited_classes(clone: pathlib.Path, commit: str) -> list[str]:
    """Options that name the classes of each edited main source with a public one, which hold all edited members."""
    names = ["git", "diff", "--name-only", "--diff-filter=M", f"{commit}~1", commit, "--", "*src/main/*.java"]
    options = []
    for path in output_of(*names, cwd=clone).splitlines():
        source = subprocess.check_output(["git", "show", f"{commit}:{path}"], cwd=clone).decode(errors="replace")
        package = re.search(r"^package ([\w.]+);", source, re.M)
        if package and re.search(r"^public ", source, re.M):
            options.append(f"--class={package[1]}.{pathlib.Path(path).stem}*")
    return options


def diff(clone: pathlib.Path, commit: str, options: list[str]) -> Json:
    before = cpu_seconds()
    command = [MANTIC, "diff", "-C", str(clone), f"{commit}~1", commit, "--format", "json", *options]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    report = json.loads(ran.stdout) if ran.stdout else None
    return {"status": ran.returncode, "stderr": ran.stderr, "cpu_seconds": cpu_seconds() - before, "report": report}


def built_by_javac(folder: pathlib.Path, dependencies: list[str]) -> str:
    print("The build no longer works with today's tools, so javac alone builds src/main", file=sys.stderr)
    options = ["-encoding", "UTF-8", "-d", "classes", "-cp", os.pathsep.join(dependencies)]
    output_of("javac", *options, *folder.glob("src/main/**/*.java"), cwd=folder)
    return str(folder / "classes")


def built_by_gradle(folder: pathlib.Path) -> str:
    (folder / "print.gradle").write_text(GRADLE_CLASS_PATH)
    try:
        command = ["gradle", "--quiet", "--no-daemon", "-I", "print.gradle", "printClassPath"]
        return os.pathsep.join(output_of(*command, cwd=folder).splitlines())
    except subprocess.CalledProcessError:
        return built_by_javac(folder, [])


def built_by_maven(folder: pathlib.Path) -> str:
    maven = ["mvn", "--quiet", "--batch-mode", *(f"-D{check}.skip" for check in CHECKS)]
    listing = ["dependency:build-classpath", "-Dmdep.outputFile=target/class-path", "-DincludeScope=compile"]
    compiles = subprocess.run([*maven, "compile", *listing], cwd=folder, stdout=sys.stderr, check=False).returncode == 0
    if not compiles:
        output_of(*maven, *listing, cwd=folder)
    dependencies = [path for file in folder.glob("**/target/class-path") if (path := file.read_text().strip())]
    classes = map(str, folder.glob("**/target/classes")) if compiles else [built_by_javac(folder, dependencies)]
    return os.pathsep.join([*classes, *dependencies])


def built_by_its_tool(clone: pathlib.Path, revision: str, results: pathlib.Path) -> str:
    """The class path that the project's own Maven or Gradle gives a revision, with no part of mantic involved."""
    commit = output_of("git", "rev-parse", revision, cwd=clone).strip()
    folder = results / commit

    def build() -> Json:
        shutil.rmtree(folder, ignore_errors=True)
        output_of("git", "clone", "--quiet", "--shared", "--no-checkout", ".", folder, cwd=clone)
        output_of("git", "checkout", "--quiet", commit, cwd=folder)
        return {"class_path": built_by_maven(folder) if (folder / "pom.xml").exists() else built_by_gradle(folder)}

    return str(kept(results / f"{commit}.build.json", build)["class_path"])


def replayed(clone: pathlib.Path, commit: str, changed: list[Json], results: pathlib.Path) -> Json:
    witnesses = [member["witness"] for member in changed if "clock" not in member["witness"]]
    try:
        builds = [built_by_its_tool(clone, revision, results) for revision in (f"{commit}~1", commit)]
    except subprocess.CalledProcessError:
        return {"false_alarms": [], "not_replayed": len(witnesses)}
    gave = [replay_on(classes, witnesses) for classes in builds]
    outcomes = zip(witnesses, *gave, strict=True)
    return {"false_alarms": [{**it, "gave": both} for it, *both in outcomes if both != claimed(it)]}


def reason_of(member: Json) -> str:
    return next((words for sign, words in REASONS.items() if re.search(sign, member["reason"])), member["reason"])


def tally_of(clone: pathlib.Path, options: argparse.Namespace, reasons: collections.Counter[str]) -> Json:
    tally: Json = collections.defaultdict(int)
    for commit in commits_of(clone, options.commits):
        results = options.results.resolve() / clone.name
        classes = edited_classes(clone, commit) if options.edited_classes else []
        if options.edited_classes and not classes:
            tally["commits"] += 1
            continue
        run = kept(results / f"{commit}.json", functools.partial(diff, clone, commit, options.option + classes))
        members = run["report"]["members"] if run["report"] else []
        verdicts = collections.Counter(member["verdict"] for member in members)
        print(f"{clone.name} {commit[:8]} {run['cpu_seconds']:5.1f} s", dict(verdicts), file=sys.stderr)
        # The commit that brings the first sources has nothing to be compared with, and mantic says so.
        if run["report"] is None and "~1 has no Java sources" not in run["stderr"]:
            print(run["stderr"], file=sys.stderr)
            tally["not built" if run["status"] == UNABLE else "crashes"] += 1
        tally["commits"] += 1
        tally["cpu seconds"] += run["cpu_seconds"]
        tally["members"] += sum(verdicts[verdict] for verdict in EXPLORED | OPEN)
        tally["explored"] += sum(verdicts[verdict] for verdict in EXPLORED)
        edited = [member["verdict"] for member in members if member.get("edited")]
        tally["edited"] += len(edited)
        tally["edited and explored"] += sum(verdict in EXPLORED for verdict in edited)
        tally["changed"] += verdicts["changed"]
        reasons.update(reason_of(member) for member in members if member["verdict"] in OPEN)
        changed = [member for member in members if member["verdict"] == "changed"]
        if changed and not options.no_replay:
            replay = kept(results / f"{commit}.replay.json", lambda: replayed(clone, commit, changed, results))  # noqa: B023
            tally["false alarms"] += len(replay["false_alarms"])
            tally["not replayed"] += replay.get("not_replayed", 0)
            for alarm in replay["false_alarms"]:
                print(f"false alarm: {alarm!a}", file=sys.stderr)
    return tally


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("clones", nargs="+", type=lambda path: pathlib.Path(path).resolve())
    parser.add_argument("--commits", type=int, default=30, help="how many of each clone")
    parser.add_argument("--results", type=pathlib.Path, default=CACHE / "history", help="where results are kept")
    parser.add_argument("--option", action="append", default=[], help="for mantic, such as --option=--with-tests")
    parser.add_argument("--no-replay", action="store_true", help="do not replay witnesses on the project's own build")
    parser.add_argument("--edited-classes", action="store_true", help="run only the classes that a commit edits")
    options = parser.parse_args()

    reasons: collections.Counter[str] = collections.Counter()
    rows = {clone.name: tally_of(clone, options, reasons) for clone in options.clones}
    total = rows["All"] = collections.defaultdict(
        int, {key: sum(row[key] for row in rows.values()) for key in set().union(*rows.values())}
    )
    print(
        "| Project | Commits | Failed | Explored, of those edited | Of all reached | Changed | False alarms | CPU s |"
    )
    print("| --- " * 8 + "|")
    for name, row in rows.items():
        print(
            f"| {name} | {row['commits']} | {row['not built'] + row['crashes']} "
            f"| {share(row['edited and explored'], row['edited'])} | {share(row['explored'], row['members'])} "
            f"| {row['changed']} | {'not replayed' if options.no_replay else row['false alarms']} "
            f"| {row['cpu seconds']:.0f} |"
        )
    if total["not replayed"]:
        print(f"\n{total['not replayed']} witnesses were not replayed, as the project's own tool fails to build them.")
    print("\n| Why a member was not explored | Members |\n| --- | --- |")
    for reason, count in reasons.most_common():
        print(f"| {reason} | {count} |")
    is_thin = total["explored"] < LEAST_EXPLORED * total["members"] or not total["members"]
    sys.exit(bool(is_thin or total["crashes"] or total["not built"] or total["false alarms"]))


if __name__ == "__main__":
    main()
