"""Runs mantic, and walks the oracles of its JSON reports."""

import argparse
import json
import pathlib
import shlex
import subprocess
import sys
from collections.abc import Iterator

from common.mantic import MANTIC, Json
from common.options import parser_for


def parser_with_choice(description: str | None) -> argparse.ArgumentParser:
    parser = parser_for(description)
    parser.add_argument("--only", action="append", metavar="TEXT", help="those whose name contains this; repeatable")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def is_chosen(name: str, options: argparse.Namespace) -> bool:
    return any(text in name for text in options.only or [""])


def chosen_classes(options: argparse.Namespace) -> list[list[str]]:
    """Each as its release and its name."""
    lines = pathlib.Path(__file__).with_name("classes.txt").read_text().splitlines()
    return [line.split() for line in lines if is_chosen(line, options)]


def run(output: pathlib.Path, *arguments: object) -> Json:
    """The report, which stays in `output`. A run that gives none ends the benchmark."""
    command = [MANTIC, *map(str, arguments), "--format", "json", "--output", str(output)]
    output.unlink(missing_ok=True)
    done = subprocess.run(command, capture_output=True, text=True, timeout=3600)
    if not output.exists():
        sys.exit(f"no report from {shlex.join(command)}: {done.stderr.strip()[-500:]}")
    report: Json = json.loads(output.read_text(encoding="utf-8"))
    return report


def oracles(report: Json) -> Iterator[tuple[str, Json]]:
    """Each oracle, after a line that says what it is about and what it says."""
    for entry in report["classes"] + report["members"]:
        place = entry["class"].rsplit(".", 1)[-1]
        if "name" in entry:
            place += f".{entry['name']}({', '.join(param.rsplit('.', 1)[-1] for param in entry['params'])})"
        for oracle in entry["oracles"]:
            thrown = f" {oracle['exception'].rsplit('.', 1)[-1]} if" if oracle["exception"] else ""
            yield f"{place}  {oracle['kind']}{thrown} {oracle['short']}", oracle


def outcome(oracle: Json) -> str:
    """What `mantic check` made of it."""
    parts = [oracle["status"], oracle.get("reason")]
    if witness := oracle["witness"]:
        parts += [f"{witness['short']} gives {witness['gives']}", *(" is ".join(pair) for pair in witness["values"])]
    return ascii("; ".join(filter(None, parts)))[1:-1]
