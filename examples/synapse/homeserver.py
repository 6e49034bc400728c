"""Starts and stops Synapse. It is a separate process that listens on loopback, and is only spoken to over HTTP."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from matrix import exchange
from proxy import swallowing_proxy
from releases import Release

SYNAPSE = [sys.executable, "-m", "synapse.app.homeserver", "-c", "homeserver.yaml"]
STRIKES = 2
SECONDS_TO_START = 180

UNLIMITED = {"per_second": 10000, "burst_count": 10000}
PLAIN_LIMITS = (
    "message", "registration", "room_creation", "reports", "joins_per_room", "admin_redaction", "media_create",
    "profile",
)  # fmt: skip

# The generated configuration alone would federate, and trust a key server on the internet.
SETTINGS: dict[str, object] = {
    "federation_domain_whitelist": [],
    "send_federation": False,
    "trusted_key_servers": [],
    "report_stats": False,
    "url_preview_enabled": False,
    "presence": {"enabled": False},
    "push": {"enabled": False},
    "bcrypt_rounds": 4,
    "background_updates": {"sleep_enabled": False},
    "rc_login": dict.fromkeys(["address", "account", "failed_attempts"], UNLIMITED),
    "rc_joins": dict.fromkeys(["local", "remote"], UNLIMITED),
    "rc_invites": dict.fromkeys(["per_room", "per_user", "per_issuer"], UNLIMITED),
    **{f"rc_{name}": UNLIMITED for name in PLAIN_LIMITS},
}


class Homeserver:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        #: With which actors register.
        self.secret = secrets.token_hex(16)

    @contextmanager
    def running(self, release: Release) -> Iterator[int]:
        """Gives the port on which the release answers. All releases share one database."""
        is_new = not self.folder.exists()
        if is_new:
            self.folder.mkdir()
            generate = [*SYNAPSE, "--server-name", "localhost", "--generate-config", "--report-stats=no"]
            subprocess.run(generate, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        port = free_port()
        (self.folder / "release.yaml").write_text(json.dumps(self.settings(release, port), indent=2))
        with ExitStack() as stack:
            process = stack.enter_context(self.process())
            self.wait(process, lambda: is_healthy(port))
            if is_new:
                # They change what quarantine does, and only the log says reliably that they have ended.
                self.wait(process, lambda: "No more background updates" in (self.folder / "homeserver.log").read_text())
            swallowed = [it.swallowed for it in release.regressions if it.swallowed]
            yield stack.enter_context(swallowing_proxy(port, swallowed)) if swallowed else port

    def settings(self, release: Release, port: int) -> dict[str, object]:
        strikes = max(it.strikes or STRIKES for it in release.regressions) if release.regressions else STRIKES
        modules = [{"module": "scam_filter.ScamFilter", "config": {"strikes": strikes}}]
        modules += [{"module": f"seeded.{it.module}", "config": {}} for it in release.regressions if it.module]
        listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
        return {
            **SETTINGS,
            "listeners": [listener],
            "public_baseurl": f"http://127.0.0.1:{port}/",
            "registration_shared_secret": self.secret,
            "extra_well_known_client_content": {"org.example.release": f"r{release.number}"},
            "modules": modules,
            **{key: value for it in release.regressions for key, value in it.settings.items()},
        }

    @contextmanager
    def process(self) -> Iterator[subprocess.Popen[bytes]]:
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent / "modules")}
        with (self.folder / "output.log").open("ab") as output:
            command = [*SYNAPSE, "-c", "release.yaml"]
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=output, stderr=output)
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(timeout=30)
            except subprocess.TimeoutExpired:
                process.kill()

    def wait(self, process: subprocess.Popen[bytes], is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Synapse did not start. See the logs in {self.folder}")
            time.sleep(0.1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_healthy(port: int) -> bool:
    try:
        return exchange(port, "GET", "/health", {}, None)[0] == 200
    except OSError:
        return False
