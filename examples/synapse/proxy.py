"""A faulty proxy in front of Synapse: it says that some requests succeeded, and never passes them on."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from matrix import exchange


@contextmanager
def swallowing_proxy(upstream_port: int, swallowed: list[str]) -> Iterator[int]:
    """Gives its port."""

    class Handler(BaseHTTPRequestHandler):
        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.command == "POST" and any(part in self.path for part in swallowed):
                status, answer = 200, b"{}"
            else:
                status, answer = exchange(upstream_port, self.command, self.path, dict(self.headers), body or None)
            self.send_response(status)
            self.send_header("Content-Length", str(len(answer)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(answer)

        do_GET = do_POST = do_PUT = do_DELETE = relay

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
