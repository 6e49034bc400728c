#!/usr/bin/env python3
"""Measures `mantic diff` beside an earlier release of it, on Linux. Run it from the project's root on an idle machine.

It fails if the median case takes over 0.6 of that one's CPU time, or all of Commons Lang 3.5 to 3.6 over half, or
either takes more memory, or a change is lost. A run after an unrelated commit may take a fifth of the first.
"""

import json
import pathlib
import statistics
import sys
import tempfile
import zipfile

from common import maven
from common.cases import read_cases
from common.mantic import MANTIC
from common.options import parser_for
from common.processes import Usage, measure, run

GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "commit.gpgSign=false"]
SOURCES = "src/main/java"
UNRELATED = ("org/apache/commons/lang3/BitField.java", "(holder & _mask) != 0", "(holder & _mask) > 0")


def diff(binary: str, *arguments: str, is_fresh: bool = True) -> Usage:
    """The earlier release keeps no results."""
    fresh = ["--fresh"] if binary == MANTIC and is_fresh else []
    return measure(binary, "diff", *arguments, *fresh, "--jobs=2", "--format=json")


def verdicts(usage: Usage) -> dict[str, str]:
    members = json.loads(usage.output)["members"]
    return {f"{it['class']}.{it['name']}({', '.join(it['params'])})": it["verdict"] for it in members}


def changed(usage: Usage) -> set[str]:
    return {name for name, verdict in verdicts(usage).items() if verdict == "changed"}


def compare(name: str, earlier: list[Usage], present: list[Usage], most: float) -> bool:
    """Prints a row for the median run, and tells whether it meets the targets."""
    cpu = [statistics.median(it.cpu_seconds for it in runs) for runs in (earlier, present)]
    memory = [statistics.median(it.megabytes for it in runs) for runs in (earlier, present)]
    lost = [member for was, now in zip(earlier, present, strict=True) for member in sorted(changed(was) - changed(now))]
    found = [sum(len(changed(it)) for it in runs) for runs in (earlier, present)]
    print(f"{name}: {cpu[0]:.1f} -> {cpu[1]:.1f} CPU s ({cpu[1] / cpu[0]:.2f}), {memory[0]:.0f} -> {memory[1]:.0f} MB")
    print(f"  {found[0]} -> {found[1]} changed members; lost: {', '.join(lost) or 'none'}", flush=True)
    return cpu[1] <= most * cpu[0] and memory[1] <= memory[0] and not lost


def on_cases(earlier: str) -> bool:
    cases, binaries = read_cases(), [earlier, MANTIC]
    # This fills the cache: downloads are not measured.
    for versions in {(case["old"], case["new"]) for case in cases}:
        for binary in binaries:
            diff(binary, *versions, "--exclude=*")
    runs = [
        [diff(it, c["old"], c["new"], "--class", c["class"], "--method", c["method"]) for it in binaries] for c in cases
    ]
    return compare("The median case", [both[0] for both in runs], [both[1] for both in runs], 0.6)


def commit(repository: pathlib.Path) -> None:
    for command in (["init", "--quiet"], ["add", "--all"], ["commit", "--message=change"]):
        run(*GIT, *command, cwd=repository)


def history_of_lang(folder: pathlib.Path) -> pathlib.Path:
    """A repository with the sources of 3.5, those of 3.6, and one more commit."""
    repository = folder / "lang"
    for version in ("3.5", "3.6"):
        with zipfile.ZipFile(
            maven.copy(f"org.apache.commons:commons-lang3:{version}:jar:sources", folder / version)
        ) as jar:
            jar.extractall(repository / SOURCES, [name for name in jar.namelist() if name.endswith(".java")])
        commit(repository)
    path, old, new = UNRELATED
    file = repository / SOURCES / path
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    commit(repository)
    return repository


def on_lang(earlier: str, repeats: bool) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        old = ["-C", str(history_of_lang(pathlib.Path(folder))), "HEAD~2"]
        for binary in (earlier, MANTIC):
            diff(binary, *old, "HEAD~1", "--exclude=*")
        was, first = diff(earlier, *old, "HEAD~1"), diff(MANTIC, *old, "HEAD~1")
        is_met = compare("Commons Lang 3.5 to 3.6", [was], [first], 0.5)
        second = diff(MANTIC, *old, "HEAD", is_fresh=False)
        share, news = second.cpu_seconds / first.cpu_seconds, sorted(changed(second) ^ changed(first))
        print(
            f"After an unrelated commit, with its build: {second.cpu_seconds:.1f} CPU s ({share:.2f}); new: {news}",
            flush=True,
        )
        again = verdicts(diff(MANTIC, *old, "HEAD~1") if repeats else first)
    varying = [
        f"{name} {verdict} or {again.get(name)}"
        for name, verdict in verdicts(first).items()
        if again.get(name) != verdict
    ]
    if repeats:
        print(f"Of {len(again)} verdicts, {len(varying)} vary: {varying}")
    return is_met and share <= 0.2 and not varying


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("earlier", help="the binary of that release")
    parser.add_argument("--only", choices=["cases", "lang"])
    parser.add_argument("--twice", action="store_true", help="also fail if a second fresh run of Commons Lang differs")
    options = parser.parse_args()
    met = [
        options.only == "lang" or on_cases(options.earlier),
        options.only == "cases" or on_lang(options.earlier, options.twice),
    ]
    if not all(met):
        sys.exit("a target is missed")


if __name__ == "__main__":
    main()
