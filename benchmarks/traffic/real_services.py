#!/usr/bin/env python3
"""Has mantic infer tests for a real service from its traffic, and then seeds bugs. Run it from the project's root.

It fails if the tests catch fewer than 10 of 12 bugs, or pass fewer than 99.9% of their runs on the healthy service.
The binary is $MANTIC, or target/release/mantic. The services are installed from PyPI or npm, and listen on loopback.
"""

import contextlib
import json
import math
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import better_auth_trial
import ihatemoney_trial
import kinto_trial
from common.mantic import MANTIC
from common.options import parser_for
from harness import Service, free_port, install, running, seeded

SERVICES = {trial.SERVICE.name: trial.SERVICE for trial in [better_auth_trial, ihatemoney_trial, kinto_trial]}
LEAST_CAUGHT = 10
LEAST_PASS_RATE = 0.999


@contextlib.contextmanager
def database(service: Service) -> Iterator[dict[str, str]]:
    """Gives the variable that names a new PostgreSQL, if the service needs one."""
    if not service.needs_postgres:
        yield {}
        return
    programs, port = max(pathlib.Path("/usr/lib/postgresql").glob("*/bin")), free_port()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:

        def run(program: str, *args: str) -> None:
            command = [str(programs / program), "-D", "data", *args]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "trial", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k '' -c fsync=off -c timezone=UTC"
        run("pg_ctl", "-l", "log", "-o", settings, "start")
        try:
            yield {"DATABASE": f"postgresql://trial@127.0.0.1:{port}/postgres"}
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def flows(folder: pathlib.Path, variables: dict[str, str], *args: str) -> subprocess.CompletedProcess[str]:
    command = [MANTIC, "flows", *args]
    return subprocess.run(command, cwd=folder, env={**os.environ, **variables}, stdout=subprocess.PIPE, text=True)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("service", choices=SERVICES)
    parser.add_argument("--runs", type=int, default=2_000, help="on the healthy service, at least")
    parser.add_argument("--tests", help="explore only so many, all in the first round, to save time")
    parser.add_argument("--data", type=pathlib.Path, default="target/traffic-benchmark")
    args = parser.parse_args()
    service, data = SERVICES[args.service], args.data.resolve()
    installed, folder = data / service.name, data / f"{service.name}-trial"
    install(service, installed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    production = {"DATA": str(folder / "production"), "RECORD": str(folder / "traces.jsonl")}
    with database(service) as url, running(service, installed, {**production, **url}) as client:
        log = service.record(client, folder)

    with database(service) as url:
        instance = {"DATA": str(folder / "instance"), "OTLP_ADDRESS": f"127.0.0.1:{free_port()}", **url}
        with running(service, installed, instance) as client:
            variables = {**instance, **service.prepare(client), "SERVICE_URL": f"http://127.0.0.1:{client.port}"}
            limits = [["-n", count] if args.tests else [] for count in [args.tests, "0", "0", "0", "0"]]
            rounds = [["run", "--repeat", "11", *limit] for limit in limits]
            for command in [["init", *log], ["ingest", log[0]], *rounds, ["deploy"]]:
                ran = flows(folder, variables, *command)
                print(f"$ mantic flows {' '.join(command)}\n{ran.stdout}", flush=True)
                ran.check_returncode()
            tests = len(list(folder.glob("flows/tests/*.toml")))
            repeat = str(math.ceil(args.runs / max(tests, 1)))
            healthy = json.loads(flows(folder, variables, "test", "--repeat", repeat, "--format", "json").stdout)
        print(f"{tests} tests passed {healthy['passes']} of {healthy['runs']} healthy runs", flush=True)
        caught = 0
        for bug in service.bugs:
            with seeded(bug, installed), running(service, installed, instance) as client:
                variables["SERVICE_URL"] = f"http://127.0.0.1:{client.port}"
                causes = json.loads(flows(folder, variables, "test", "--retries", "1", "--format", "json").stdout)[
                    "causes"
                ]
            caught += bool(causes)
            print(f"{bug.name}: {causes[0]['cause'] if causes else 'MISSED'}", flush=True)
    print(f"caught {caught} of {len(service.bugs)}")
    return 0 if caught >= LEAST_CAUGHT and healthy["passes"] >= LEAST_PASS_RATE * healthy["runs"] else 1


if __name__ == "__main__":
    sys.exit(main())
