"""Runs `mantic docs`."""

import json
import os
import shlex
import subprocess
from typing import Any

Json = dict[str, Any]


def members_of(*arguments: str) -> list[Json]:
    """The members in the report of $MANTIC, by default target/release/mantic."""
    command = [*shlex.split(os.environ.get("MANTIC", "target/release/mantic")), "docs", *arguments, "--format", "json"]
    members: list[Json] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["members"]
    return members
