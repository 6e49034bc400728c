"""Runs `mantic docs`."""

import argparse
import json
import subprocess
import sys

from common.mantic import MANTIC, Json


def options_of(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[str]]:
    """The script's own, and those after `--`, which go to mantic."""
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    return parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]


def members_of(*arguments: str) -> list[Json]:
    """A run that fails ends the benchmark."""
    command = [MANTIC, "docs", *arguments, "--format", "json"]
    members: list[Json] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["members"]
    return members
