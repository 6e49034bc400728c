#!/usr/bin/env python3
"""Scores `mantic docs` against labelled Javadoc tags. Run it from the project's root.

An oracle is right if it is logically equivalent to the label. A wrong or incomplete one counts against both precision
and recall. Only labelled tags are scored. Options after `--` go to mantic.
"""

import json
import pathlib
from collections import Counter, defaultdict

from common.mantic import Json
from common.options import parser_for
from equivalence import equivalent
from translations import members_of, options_of

FRACTIONAL = {"float", "double", "Float", "Double"}

Place = tuple[str, str, tuple[str, ...], str, str | None, int]


def simple_names(types: list[str]) -> tuple[str, ...]:
    return tuple(name.rsplit(".", 1)[-1] for name in types)


def by_tag(members: list[Json]) -> dict[Place, str]:
    return {
        (member["class"], member["name"], simple_names(member["params"]), tag["name"], tag["subject"], tag["nth"]): expr
        for member in members
        for tag, expr in ((oracle["tag"], oracle["expr"]) for oracle in member["oracles"])
        if tag
    }


def is_right(label: Json, oracle: str | None) -> bool:
    fractional = any(name.rstrip("[]") in FRACTIONAL for name in simple_names(label["params"]))
    answers = [label["oracle"], *label.get("also", [])]
    return any(oracle and answer and equivalent(oracle, answer, fractional) for answer in answers)


def line(name: str, tally: Counter[str]) -> str:
    right, given, labelled = tally["right"], tally["given"], tally["labelled"]
    return (
        f"{name:28} precision {right / (given or 1):.2f} recall {right / (labelled or 1):.2f} "
        f"F1 {2 * right / (given + labelled or 1):.2f} ({right} right of {given} given, {labelled} labelled)"
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("labels", type=pathlib.Path)
    parser.add_argument("--only", default="", help="the artifacts whose coordinate contains this")
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    options, for_mantic = options_of(parser)

    by_artifact: dict[str, list[Json]] = defaultdict(list)
    for label in map(json.loads, options.labels.read_text(encoding="utf-8").splitlines()):
        if label["artifact"] and options.only in label["artifact"]:
            by_artifact[label["artifact"]].append(label)

    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for artifact, labels in by_artifact.items():
        given = by_tag(members_of(artifact, *for_mantic))
        for label in labels:
            params = simple_names(label["params"])
            oracle = given.get((label["class"], label["method"], params, label["tag"], label["subject"], label["nth"]))
            right = is_right(label, oracle)
            for group in (artifact.split(":")[1], "@" + label["tag"], "all"):
                tallies[group].update(given=int(bool(oracle)), labelled=int(bool(label["oracle"])), right=int(right))
            if options.show and not right and (oracle or label["oracle"]):
                print(f"{label['class']}.{label['method']} @{label['tag']} {label['subject'] or ''}")
                print(f"    label {label['oracle']}\n    given {oracle}")

    total = tallies.pop("all", Counter())
    print(*(line(name, tallies[name]) for name in sorted(tallies)), line("all", total), sep="\n")


if __name__ == "__main__":
    main()
