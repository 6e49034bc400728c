"""The binary that is measured, and its JSON reports."""

import json
import os
import pathlib
import shlex
import shutil
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

_NAMED = os.environ.get("MANTIC", "target/release/mantic")
# Absolute, since some benchmarks start it in another folder.
MANTIC = str(pathlib.Path(shutil.which(_NAMED) or _NAMED).absolute())


def members_of(*arguments: str) -> list[Json]:
    """A run that fails reports no members, so that a scorer counts it as a miss and goes on."""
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
