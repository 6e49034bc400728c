#!/usr/bin/env python3
"""Repeats RQ3 and RQ4 of the DeltaSpec paper on real changes: how well added assertions kill relevant mutants.

Run it from the project's root. The binary is $MANTIC, or target/release/mantic.
"""

import collections
import json
import pathlib
import random
import statistics
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from common.cases import read_cases
from common.mantic import MANTIC, Json
from common.options import parser_for
from ranks import compare

Pool = list[frozenset[int]]
"""For each assertion, the relevant mutants that it kills."""

SIZES = range(1, 11)
DRAWS = 100
LEAST_CHANGES = 15


@dataclass
class Change:
    name: str
    mutants: list[Json]
    added: Pool
    preserved: Pool
    falsifying: frozenset[int]
    """The mutants that make an added formula false, rather than throw or hang where it promises a result."""

    def score(self, assertions: Iterable[frozenset[int]]) -> float:
        return len(killed_by(assertions)) / len(self.mutants)


def killed_by(assertions: Iterable[frozenset[int]]) -> frozenset[int]:
    return frozenset[int]().union(*assertions)


def report_of(case: Json, seed: str, saved: pathlib.Path | None) -> Json:
    file = saved / f"{case['id']}-{seed}.json" if saved else None
    if file and file.exists():
        text = file.read_text(encoding="utf-8")
    else:
        scope = ["--class", case["class"], "--method", case["method"], "--seed", seed]
        command = [MANTIC, "mutate", case["new"], "--since", case["old"], *scope, "--all-formulas", "--format", "json"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=1800)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
        text = done.stdout
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
    report: Json = json.loads(text)
    return report


def change_of(name: str, report: Json) -> Change:
    mutants = report["mutation"]["mutants"]
    deltas = {
        f"/{part}/{at}/oracles/{nth}": oracle["delta"]
        for part in ("members", "classes")
        for at, owner in enumerate(report[part])
        for nth, oracle in enumerate(owner["oracles"])
    }
    kills = [(at, kill) for at, mutant in enumerate(mutants) for kill in mutant["killed_by"]]
    victims = collections.defaultdict(set)
    for at, kill in kills:
        victims[kill["oracle"]].add(at)
    added, preserved = (
        [frozenset(victims[oracle]) for oracle in deltas if deltas[oracle] == delta] for delta in ("added", "preserved")
    )
    falsifying = frozenset(at for at, kill in kills if deltas[kill["oracle"]] == "added" and kill["by"] == "formula")
    return Change(name, mutants, added, preserved, falsifying)


def print_table(head: list[str], rows: Iterable[list[object]]) -> None:
    table: list[Iterable[object]] = [head, ["---"] * len(head), *rows]
    for row in table:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def print_all_added(changes: list[Change]) -> float:
    """Prints and gives the mean share of the relevant mutants that all added assertions kill."""

    def row(change: Change) -> list[object]:
        scores = (change.score(pool) for pool in (change.added, change.preserved, change.added + change.preserved))
        sizes = (len(change.mutants), len(change.added), len(change.preserved))
        return [change.name, *sizes, *(f"{score:.0%}" for score in scores)]

    head = ["Change", "Relevant mutants", "Added", "Preserved", "All added kill", "All preserved", "All valid"]
    print_table(head, map(row, changes))
    share = statistics.mean(change.score(change.added) for change in changes)
    killed = sum(len(killed_by(change.added)) for change in changes)
    total = sum(len(change.mutants) for change in changes)
    falsified = statistics.mean(len(change.falsifying) / len(change.mutants) for change in changes)
    valid = statistics.mean(change.score(change.added + change.preserved) for change in changes)
    print(f"All added assertions kill {share:.1%} of the relevant mutants, as a mean over {len(changes)} changes")
    print(f"({killed} of {total} in all). By a false formula alone: {falsified:.1%}. All valid ones: {valid:.1%}.")
    left = collections.Counter(mutant["status"] for change in changes for mutant in missed(change))
    print("The others: " + ", ".join(f"{count} {status}" for status, count in left.most_common()), end=".\n\n")
    return share


def missed(change: Change) -> list[Json]:
    """The mutants that no added assertion kills. The status `killed` then means: by a preserved one."""
    killed = killed_by(change.added)
    return [mutant for at, mutant in enumerate(change.mutants) if at not in killed]


def print_rq3(changes: list[Change], chance: random.Random) -> None:
    def row(size: int) -> list[object]:
        added, preserved = [], []
        for change in changes:
            drawn = min(size, len(change.added), len(change.preserved))
            added.append([change.score(chance.sample(change.added, drawn)) for _ in range(DRAWS)])
            preserved.append([change.score(chance.sample(change.preserved, drawn)) for _ in range(DRAWS)])
        draws = [[score for scores in side for score in scores] for side in (added, preserved)]
        of_draws = compare(*draws)
        # The draws of one change are not independent, so the test is repeated on one mean for each.
        of_means = compare(*(list(map(statistics.mean, side)) for side in (added, preserved)))
        means = (f"{statistics.mean(side):.1%}" for side in draws)
        return [size, *means, f"{of_draws.u:,.0f}", f"{of_draws.p:.1g}", f"{of_draws.a12:.2f}", f"{of_means.p:.2g}"]

    print(f"RQ3: the relevant mutation score of equally many assertions, on {len(changes)} changes\n")
    print_table(["Assertions", "Added", "Preserved", "U", "p", "A12", "p of the changes' means"], map(row, SIZES))


def needed(pool: Pool, goal: int, chance: random.Random) -> int:
    """How many assertions are drawn until they kill `goal` mutants."""
    killed: set[int] = set()
    for count, victims in enumerate(chance.sample(pool, len(pool)), 1):
        killed |= victims
        if len(killed) >= goal:
            return count
    raise ValueError("the pool cannot reach the goal")


def print_rq4(changes: list[Change], chance: random.Random) -> None:
    counts: dict[str, list[int]] = {"Added": [], "Valid": [], "Preserved": []}
    goals = [(it, min(len(killed_by(it.added)), len(killed_by(it.preserved)))) for it in changes]
    goals = [(change, goal) for change, goal in goals if goal > 0]
    for change, goal in goals:
        for name, pool in zip(counts, (change.added, change.added + change.preserved, change.preserved), strict=True):
            counts[name] += [needed(pool, goal, chance) for _ in range(DRAWS)]

    def row(name: str) -> list[object]:
        against = compare(counts[name], counts["Added"])
        test = [f"{against.u:,.0f}", f"{against.p:.1g}", f"{against.a12:.2f}"] if name != "Added" else [""] * 3
        return [name, f"{statistics.mean(counts[name]):.2f}", *test]

    print(f"RQ4: the assertions drawn to reach the highest score that every pool can, on {len(goals)} changes\n")
    print_table(["Pool", "Assertions", "U against added", "p", "A12"], map(row, counts if goals else []))


def print_missed(change: Change) -> None:
    for mutant in missed(change):
        place = f"{mutant['method']}:{mutant['line']}"
        print(f"{change.name} {mutant['status']} {mutant['relevance']} {place} {mutant['description']}")
        print(f"    {mutant['code'] or ''}")
        if witness := mutant["witness"]:
            print(f"    {witness['short']!a}: {witness['old']!a}, the mutant {witness['new']!a}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", default="", help="the cases whose id contains this")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--reports", type=pathlib.Path, help="keep mantic's reports in this folder, and reuse them")
    parser.add_argument("--show", action="store_true", help="print the mutants that no added assertion kills")
    parser.add_argument("--killed", type=float, default=0, help="fail if all added assertions kill a lower share")
    options = parser.parse_args()

    cases = read_cases()
    changes = []
    for case in (case for case in cases if case["verdict"] == "changed" and options.only in case["id"]):
        change = change_of(case["id"], report_of(case, options.seed, options.reports))
        if change.mutants and change.added:
            changes.append(change)
        else:
            print(f"Left out: {change.name}, which has no {'added assertion' if change.mutants else 'relevant mutant'}")
        if options.show:
            print_missed(change)
    if not changes:
        sys.exit("no change is left to measure")

    print()
    share = print_all_added(changes)
    comparable = [change for change in changes if change.preserved]
    if comparable:
        chance = random.Random(options.seed)
        print_rq3(comparable, chance)
        print_rq4(comparable, chance)
    if len(comparable) < LEAST_CHANGES and not options.only:
        sys.exit(f"fewer than {LEAST_CHANGES} changes have both added and preserved assertions")
    sys.exit(share < options.killed)


if __name__ == "__main__":
    main()
