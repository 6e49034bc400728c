"""As much of a Matrix client as the simulated users need."""

import hmac
import json
import secrets
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

CLIENT = "/_matrix/client/v3"
ADMIN = "/_synapse/admin/v1"
ADMIN_2 = "/_synapse/admin/v2"


def exchange(port: int, method: str, path: str, headers: dict[str, str], body: bytes | None) -> tuple[int, bytes]:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()


def unique() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class User:
    port: int
    id: str = ""
    token: str = ""

    def attempt(self, method: str, path: str, body: object = None) -> tuple[int, Any]:
        """A reply that is not JSON reads as an empty object."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        status, answer = exchange(self.port, method, path, headers, sent)
        return status, json.loads(answer) if answer.startswith(b"{") else {}

    def do(self, method: str, path: str, body: object = None) -> Any:
        status, answer = self.attempt(method, path, body)
        if status != 200:
            raise RuntimeError(f"{method} {path} answered {status}: {answer}")
        return answer


def register(port: int, shared_secret: str, *, is_admin: bool = False) -> User:
    nobody, name, password = User(port), f"user-{unique()}", unique()
    nonce = nobody.do("GET", f"{ADMIN}/register")["nonce"]
    signed = "\0".join([nonce, name, password, "admin" if is_admin else "notadmin"])
    mac = hmac.new(shared_secret.encode(), signed.encode(), "sha1").hexdigest()
    form = {"nonce": nonce, "username": name, "password": password, "admin": is_admin, "mac": mac}
    made = nobody.do("POST", f"{ADMIN}/register", form)
    return User(port, made["user_id"], made["access_token"])
