"""Runs commands, and measures what they and their descendants use, on Linux."""

import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class Usage:
    output: str
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


def run(*command: object, cwd: pathlib.Path | None = None) -> str:
    """What a command that must succeed printed."""
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout + done.stderr


def joined(paths: Iterable[pathlib.Path]) -> str:
    """As a class path."""
    return os.pathsep.join(map(str, paths))


def cpu_seconds() -> float:
    """Of all child processes that have ended, with theirs."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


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
        before = cpu_seconds()
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=output)
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.02)
        wall = time.monotonic() - started
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
        output.seek(0)
        return Usage(output.read(), wall, cpu_seconds() - before, peak)
