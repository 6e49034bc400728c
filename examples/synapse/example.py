"""From a log of simulated traffic to deployed tests that catch regressions, all on a real Synapse."""

import argparse
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import traffic
from homeserver import Homeserver
from releases import FIRST_STEP, LOST_REPORTS, SECOND_STEP, Regression, Release

HERE = Path(__file__).parent
LOG = "simulated-traffic.csv"
TESTS_WANTED = 10
MOST_ROUNDS = 6
RELIABILITY_RUNS = 1000
PAPERS_PASS_RATE = 0.9984


class Size(NamedTuple):
    cases: int
    #: Runs of each test in a round.
    repeat: int
    #: Added to mantic.toml.
    thresholds: str
    retries: int
    #: The regressions of each bad release.
    bad_releases: list[tuple[Regression, ...]]


FULL = Size(150, 17, "", 2, [(it,) for it in (*FIRST_STEP, LOST_REPORTS)])
SHORT = Size(20, 2, "staging.runs = 1\ndeployment.runs = 3\n", 0, [FIRST_STEP])


class Example:
    def __init__(self, folder: Path, size: Size) -> None:
        self.folder, self.size = folder, size
        self.server = Homeserver(folder / "synapse")
        # The user's own ledger and webhook have no part in an example.
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("MANTIC_")}
        self.releases = 0
        self.started = time.monotonic()

    def run(self) -> None:
        shutil.copy(HERE / "template.toml", self.folder)
        (self.folder / "mantic.toml").write_text((HERE / "mantic.toml").read_text() + self.size.thresholds)
        with self.release() as port:
            self.announce(f"Playing {self.size.cases} simulated cases, and logging what Synapse does")
            traffic.simulate(port, self.server.secret, self.size.cases, self.folder / LOG)
            self.show("ingest", LOG)
            self.infer()
            self.show("test", "--junit", self.junit())
        self.trace_second_steps()
        for regressions in self.size.bad_releases:
            with self.release(*regressions):
                self.catch(regressions)
        with self.release():
            self.show("test", "--junit", self.junit())
        self.show("status")
        self.show("report", "--output", "report.html")
        self.announce(f"Done. The log, the tests and report.html are in {self.folder}")

    def infer(self) -> None:
        for _ in range(MOST_ROUNDS):
            self.show("run", "--repeat", str(self.size.repeat))
            self.show("deploy")
            phases = self.ask("status")["phases"]
            if phases["deployment"]["tests"] >= TESTS_WANTED and phases["staging"]["tests"] == 0:
                return
        require(phases["deployment"]["tests"] >= TESTS_WANTED, f"fewer than {TESTS_WANTED} tests were deployed")

    def trace_second_steps(self) -> None:
        """Each release adds a regression and keeps the earlier ones, so each failure has a first bad version."""
        first_bad: dict[str, int] = {}
        for count, regression in enumerate(SECOND_STEP, 1):
            with self.release(*SECOND_STEP[:count]):
                first_bad[regression.cause] = self.releases
                for test in self.catch(SECOND_STEP[:count]):
                    bad, failure = first_bad.get(test["cause"], 0), test["failure"]
                    traced = [str(failure[end]).partition("+")[2] for end in ("last_good", "first_bad")]
                    require(traced == [f"r{bad - 1}", f"r{bad}"], f"{test['file']} was traced to {traced}")

    def catch(self, regressions: tuple[Regression, ...]) -> list[Any]:
        """Each regression must fail a test for the right cause, and no other test may fail. Gives the failed ones."""
        report = self.ask("test", "--retries", str(self.size.retries), "--junit", self.junit(), status=1)
        failed = [test for test in report["tests"] if test["verdict"] == "failed"]
        for test in failed:
            failure = test["failure"]
            print(f"{test['file']}, step {failure['step']}: {test['cause']}")
            since = f", with this cause since {failure['cause_since']}" if failure["cause_since"] else ""
            print(f"    last good {failure['last_good']}, first bad {failure['first_bad']}{since}")
            words = json.dumps(test["steps"])
            is_touched = any(f'"{word}"' in words for it in regressions for word in it.touches)
            require(is_touched, f"{test['file']} failed, although no regression touches it")
        for it in regressions:
            is_caught = any(it.cause in test["cause"] and test["failure"]["step"] == it.step for test in failed)
            require(is_caught, f"no test noticed that {it.name}")
            print(f"Caught: {it.name}")
        return failed

    def measure_reliability(self) -> None:
        tests = len(list((self.folder / "tests").glob("*.toml")))
        require(tests > 0, f"{self.folder} has no tests. Name the folder that an earlier run left.")
        with self.release():
            report = self.ask("test", "--repeat", str(math.ceil(RELIABILITY_RUNS / tests)), "--retries", "0")
        for test in report["tests"]:
            print(f"{test['passes']:4} of {test['runs']}  {test['file']}  {test['cause'] or ''}".rstrip())
        rate = report["passes"] / report["runs"]
        self.announce(f"{report['passes']} of {report['runs']} runs passed: {rate:.2%}")
        require(report["runs"] >= RELIABILITY_RUNS, "Synapse was unavailable for some runs")
        require(rate >= PAPERS_PASS_RATE, f"that is below the paper's {PAPERS_PASS_RATE:.2%}")

    @contextmanager
    def release(self, *regressions: Regression) -> Iterator[int]:
        self.releases += 1
        faults = "; ".join(it.name for it in regressions)
        self.announce(f"Starting release r{self.releases}, " + (f"in which {faults}" if faults else "a healthy one"))
        with self.server.running(Release(self.releases, regressions)) as port:
            self.environment |= {"SYNAPSE_URL": f"http://127.0.0.1:{port}", "SYNAPSE_SECRET": self.server.secret}
            yield port

    def junit(self) -> str:
        return f"junit/r{self.releases}.xml"

    def show(self, *arguments: str) -> None:
        self.mantic(arguments, 0, None)

    def ask(self, *arguments: str, status: int = 0) -> Any:
        return json.loads(self.mantic((*arguments, "--format", "json"), status, subprocess.PIPE))

    def mantic(self, arguments: tuple[str, ...], status: int, stdout: int | None) -> bytes:
        self.announce(f"mantic flows {' '.join(arguments)}")
        command = [os.environ["MANTIC"], "flows", "-C", str(self.folder), *arguments]
        ran = subprocess.run(command, env=self.environment, stdout=stdout, check=False)
        if ran.returncode != status:
            sys.stdout.buffer.write(ran.stdout or b"")
            sys.exit(f"error: mantic exited with {ran.returncode}, where {status} was expected")
        return ran.stdout

    def announce(self, what: str) -> None:
        minutes, seconds = divmod(round(time.monotonic() - self.started), 60)
        print(f"\n== {minutes}:{seconds:02} {what}", flush=True)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"error: {otherwise}")


def main() -> None:
    parser = argparse.ArgumentParser("examples/synapse/run", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="an empty folder to work in (default: a temporary one)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--short", action="store_true", help="few cases, low thresholds and fewer releases, for CI")
    form.add_argument("--reliability", action="store_true", help="run the tests of an earlier run's folder 1,000 times")
    options = parser.parse_args()
    # So that Synapse is stopped.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    if options.reliability and not options.folder:
        parser.error("--reliability needs the folder that an earlier run left")
    folder = (options.folder or Path(tempfile.mkdtemp(prefix="mantic-synapse-"))).absolute()
    example = Example(folder, SHORT if options.short else FULL)
    if options.reliability:
        example.measure_reliability()
    elif folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        parser.error(f"{folder} is in use. Name a new or empty folder.")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        example.run()


if __name__ == "__main__":
    main()
