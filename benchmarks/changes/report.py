"""Runs mantic and reads its JSON report."""

import json
import os
import shlex
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

MANTIC = os.environ.get("MANTIC", "target/release/mantic")


def members_of(*arguments: str) -> list[Json]:
    """Runs $MANTIC (default target/release/mantic). A run that fails reports no members."""
    command = [MANTIC, *arguments, "--format", "json"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=1800)
        members: list[Json] = json.loads(done.stdout)["members"]
        return members
    except (OSError, subprocess.TimeoutExpired) as error:
        problem = str(error)
    except (ValueError, KeyError):
        problem = f"exit {done.returncode}: {done.stderr.strip()[-300:]}"
    print(f"no report from {shlex.join(command)[:200]}: {problem}", file=sys.stderr)
    return []
