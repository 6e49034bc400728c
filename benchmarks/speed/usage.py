"""Measures what a command and its descendants use, on Linux."""

import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

MANTIC = os.environ.get("MANTIC", "target/release/mantic")


@dataclass
class Usage:
    output: str
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


def resident_megabytes(pid: int) -> float:
    """Of a process and its descendants. Pages that they share count for each."""
    process = pathlib.Path("/proc", str(pid))
    try:
        pages = int((process / "statm").read_text().split()[1])
        children = [int(word) for task in process.glob("task/*") for word in (task / "children").read_text().split()]
    except OSError:
        return 0
    return pages * resource.getpagesize() / 1e6 + sum(map(resident_megabytes, children))


def measure(*command: str) -> Usage:
    """Runs a command that must succeed. Its CPU time includes that of the JVMs that it starts."""
    with tempfile.TemporaryFile("w+") as output:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=output)
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.02)
        wall = time.monotonic() - started
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
        output.seek(0)
        return Usage(output.read(), wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak)
