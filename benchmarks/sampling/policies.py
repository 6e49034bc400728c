#!/usr/bin/env python3
"""Compares the coverage that each policy of `mantic flows sample` reaches with the best that a budget allows.

LOG is a CSV file with the columns day, content_type, category, decision, actions and count. Coverage and its bound
are computed here, from the file. The exit status is 1 if the default policy is more than 5% below the bound.
The binary is $MANTIC, or target/release/mantic.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from common.mantic import MANTIC
from common.options import parser_for

BUDGETS = (5, 10, 20, 50, 100)
POLICIES = ("random", "paper", "pareto", "coverage")
BEST = "best possible"
BAR = 0.95
SEEDS = 30
ROUND = 5

SETTINGS = """
[flows.log]
time = "day"
separator = "|"
inputs = { content = "content_type", decision = "decision" }
sets = { tags = "category" }
"""

Pair = tuple[str, str]
# For each budget, how many violation types and pairs one day's tests have.
Counts = list[tuple[int, int]]
Table = dict[str, list[Counts]]


class Project:
    def __init__(self, folder: Path, log: Path, actions: set[str]) -> None:
        self.folder = folder
        (folder / "mantic.toml").write_text(SETTINGS)
        # The scores count runs whatever their outcome, so these need no service.
        observed = "".join(f'actions.{json.dumps(action)} = "false"\n' for action in sorted(actions))
        (folder / "flows").mkdir()
        (folder / "flows/template.toml").write_text(f'format = 1\ndeadline = "1ms"\n[[step]]\n{observed}')
        self.flows("ingest", log.resolve())

    def flows(self, *args: object) -> Any:
        command = [str(word) for word in (MANTIC, "flows", "-C", self.folder, *args, "--format", "json")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return json.loads(done.stdout)

    def sample(self, policy: str, *args: object) -> Counts:
        """Tests come in the order of their picking, so a smaller sample is the start of a larger one."""
        tests = self.flows("sample", "--policy", policy, "-n", max(BUDGETS), *args)["tests"]
        pairs = [(test["content"], "|".join(test["tags"])) for test in tests]
        return [variety(set(pairs[:budget])) for budget in BUDGETS]

    def rounds(self, day: str) -> Counts:
        """The paper's scores see the runs of the day's earlier rounds."""
        counts = []
        for spent in range(ROUND, max(BUDGETS) + 1, ROUND):
            told = self.flows("run", "--policy", "paper", "-n", ROUND, "--rate", 10000, "--day", day, "--run-day", day)
            if spent in BUDGETS:
                counts.append((told["coverage"]["violations"]["covered"], told["coverage"]["pairs"]["covered"]))
        return counts


def variety(pairs: set[Pair]) -> tuple[int, int]:
    return len({violation for _, violation in pairs}), len(pairs)


def best(pairs: set[Pair]) -> Counts:
    """A test has one violation type and one pair."""
    violations, both = variety(pairs)
    return [(min(budget, violations), min(budget, both)) for budget in BUDGETS]


def show(title: str, table: Table, everything: set[Pair]) -> float:
    """Gives the default policy's lowest share of the bound, over all days and budgets."""
    print(f"\n{title}\n\n| mu / nu | {' | '.join(map(str, BUDGETS))} |\n|{' --- |' * (len(BUDGETS) + 1)}")
    for name, days in table.items():
        cells = [
            " / ".join(f"{mean(day[at][axis] for day in days) / of:.3f}" for axis, of in enumerate(variety(everything)))
            for at in range(len(BUDGETS))
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    days_beside = zip(table["coverage"], table[BEST], strict=True)
    budgets_beside = (both for ours, bound in days_beside for both in zip(ours, bound, strict=True))
    return min(ours[axis] / bound[axis] for ours, bound in budgets_beside for axis in (0, 1))


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--every", type=int, default=40, help="run the paper's policy in rounds on each Nth day")
    args = parser.parse_args()
    with args.log.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    by_day: dict[str, set[Pair]] = defaultdict(set)
    for row in rows:
        by_day[row["day"]].add((row["content_type"], row["category"]))
    days, everything = sorted(by_day), set().union(*by_day.values())
    print("{} days, {} violation types, {} pairs".format(len(days), *variety(everything)))

    with tempfile.TemporaryDirectory() as folder:
        actions = {action for row in rows for action in row["actions"].split("|")}
        project = Project(Path(folder), args.log, actions)
        whole = {it: [project.sample(it, "--days", 65535, "--seed", seed) for seed in range(SEEDS)] for it in POLICIES}
        whole[BEST] = [best(everything)] * SEEDS
        worst = show(f"From the whole log, the mean of {SEEDS} seeds", whole, everything)

        daily = {it: [project.sample(it, "--day", day, "--seed", n) for n, day in enumerate(days)] for it in POLICIES}
        daily[BEST] = [best(by_day[day]) for day in days]
        worst = min(worst, show(f"From one log day, the mean of all {len(days)}", daily, everything))

        some = days[:: args.every]
        staged = {f"paper, in rounds of {ROUND}": [project.rounds(day) for day in some]}
        staged |= {name: daily[name][:: args.every] for name in ("paper", "coverage", BEST)}
        show(f"From one log day, the mean of {len(some)}", staged, everything)
    print(f"\nAt its worst day and budget, the default policy reaches {worst:.1%} of the best possible.")
    return int(worst < BAR)


if __name__ == "__main__":
    sys.exit(main())
