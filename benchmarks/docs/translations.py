"""Runs `mantic docs`."""

import argparse
import json
import os
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

MANTIC = os.environ.get("MANTIC", "target/release/mantic")


def options_of(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[str]]:
    """The script's own, and those after `--`, which go to mantic."""
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    return parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]


def members_of(*arguments: str) -> list[Json]:
    """The members in the report of $MANTIC, by default target/release/mantic."""
    command = [MANTIC, "docs", *arguments, "--format", "json"]
    members: list[Json] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["members"]
    return members
