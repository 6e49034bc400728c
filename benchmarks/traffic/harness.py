"""What the trials on real services share: a service in a process of its own, its clients, and its seeded bugs."""

import base64
import contextlib
import datetime
import http.client
import json
import os
import pathlib
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

Account = tuple[str, str]


@dataclass
class Bug:
    name: str
    # Below the folder of the installed packages.
    file: str
    old: str
    new: str


@dataclass
class Browser:
    """A person who is known by a session cookie, and not by Basic authentication."""

    cookie: str = ""


@dataclass
class Client:
    """Keeps what it sends and gets, as the entries of a HAR."""

    port: int
    entries: list[dict[str, Any]] = field(default_factory=list)

    def send(self, account: Account | Browser | None, method: str, path: str, body: object = None) -> Any:
        headers = {} if body is None else {"Content-Type": "application/json"}
        if isinstance(account, Browser):
            headers |= {"Origin": f"http://127.0.0.1:{self.port}"} if body is not None else {}
            headers |= {"Cookie": account.cookie} if account.cookie else {}
        elif account:
            headers["Authorization"] = "Basic " + base64.b64encode(":".join(account).encode()).decode()
        sent = "" if body is None else json.dumps(body)
        started = datetime.datetime.now(datetime.timezone.utc).isoformat()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, sent or None, headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        if isinstance(account, Browser):
            account.cookie = reply.getheader("Set-Cookie", account.cookie).split(";")[0]
        request = {
            "method": method,
            "url": f"http://127.0.0.1:{self.port}{path}",
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "postData": {"mimeType": "application/json", "text": sent},
        }
        response = {
            "status": reply.status,
            "headers": [{"name": name, "value": value} for name, value in reply.getheaders()],
            "content": {"mimeType": reply.getheader("Content-Type", ""), "text": text},
        }
        self.entries.append({"startedDateTime": started, "request": request, "response": response})
        return json.loads(text) if text and "json" in reply.getheader("Content-Type", "") else None


@dataclass
class Service:
    name: str
    packages: list[str]
    # A script that serves on the port in $PORT. Its data lie in $DATA, and it is production if $RECORD is set.
    program: str
    # Drives production, and gives the arguments of `mantic flows init`.
    record: Callable[[Client, pathlib.Path], list[str]]
    bugs: list[Bug]
    # Prepares the test instance, and gives the variables that mantic asks for.
    prepare: Callable[[Client], dict[str, str]] = lambda _: {}
    needs_postgres: bool = False
    # From npm, and not from PyPI.
    is_node: bool = False


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def install(service: Service, folder: pathlib.Path) -> None:
    if service.is_node:
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--omit=optional", "--omit=peer", "--prefix"]
        subprocess.run([*npm, folder, *service.packages], check=True)
        return
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([python, *pip, *service.packages], check=True)


@contextlib.contextmanager
def running(service: Service, folder: pathlib.Path, environment: dict[str, str]) -> Iterator[Client]:
    port, log = free_port(), pathlib.Path(environment["DATA"], "service.log")
    log.parent.mkdir(exist_ok=True)
    with log.open("w") as output:
        environment = {**environment, "PORT": str(port), "PATH": os.environ["PATH"]}
        runtime = ["node", "--input-type=module", "-e"] if service.is_node else [str(folder / "bin" / "python"), "-c"]
        command = [*runtime, service.program]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        while not is_open(port):
            if process.poll() is not None:
                sys.exit(f"{service.name} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Client(port)
    finally:
        process.terminate()
        process.wait()


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def seeded(bug: Bug, folder: pathlib.Path) -> Iterator[None]:
    file = next(folder.glob("lib/*/site-packages"), folder / "node_modules") / bug.file
    healthy = file.read_text()
    if bug.old not in healthy:
        sys.exit(f"{bug.file} has no place for the bug: {bug.name}")
    try:
        file.write_text(healthy.replace(bug.old, bug.new, 1))
        yield
    finally:
        file.write_text(healthy)
