"""The board's local server.

Any web page that the user visits can send requests to a local port. So it listens on 127.0.0.1
alone, needs the secret of its link, checks `Host` and `Origin`, and changes nothing on a GET.
"""

import secrets
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from socketserver import TCPServer, ThreadingMixIn
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import click
from bottle import Bottle, HTTPError, abort, request, response, static_file

from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.windows import is_windows
from blotbook.cli.board.app import App
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.board.view import TEMPLATES, page

MOST_BYTES = 32_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Handler(WSGIRequestHandler):
    # A client that stops halfway through a request does not keep its thread.
    timeout = 10
    disable_nagle_algorithm = True

    def log_message(self, *_: Any) -> None:
        """Every request has the secret in it."""


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads, request_queue_size = True, 64
    # On Windows it would let another program share the port.
    allow_reuse_address = not is_windows()

    def server_bind(self) -> None:
        """Without looking up the machine's name, which can take seconds."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = "127.0.0.1", self.socket.getsockname()[1]
        self.setup_environ()

    def handle_error(self, *_: Any) -> None:
        """Only a broken connection gets this far."""


def _number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        abort(400, "A whole number was expected.")
    return int(text)


def _form() -> dict[str, str]:
    length = _number(request.environ.get("CONTENT_LENGTH", ""))
    if length > MOST_BYTES:
        abort(413, f"A request may have at most {MOST_BYTES:,} bytes.")
    try:
        text = request.environ["wsgi.input"].read(length).decode()
        form = dict(parse_qsl(text, keep_blank_values=True, strict_parsing=True, errors="strict"))
    except (ValueError, OSError):
        form = {}
    if not {"act", "step"} <= form.keys():
        abort(400, "An action is a form in UTF-8, with the fields `act` and `step`.")
    return form


def _routes(app: App, port: int, secret: str) -> Any:
    routes = Bottle()

    def guard() -> None:
        host, origin = request.environ.get("HTTP_HOST"), request.environ.get("HTTP_ORIGIN")
        # Browsers leave port 80 out.
        names = [name + ("" if port == 80 else f":{port}") for name in ("127.0.0.1", "localhost")]
        if host not in names or origin not in (None, f"http://{host}"):
            abort(403, "This board answers only its own page.")
        given = request.environ["bottle.raw_path"][: len(secret) + 2]
        if not secrets.compare_digest(given.encode(), f"/{secret}/".encode()):
            abort(403, "Open the whole link that `blotbook play` has printed.")

    def refuse(error: HTTPError) -> str:
        response.content_type = "text/plain; charset=utf-8"
        return "There is no such page." if error.status_code == 404 else str(error.body)

    def script(name: str) -> Any:
        return static_file(name, TEMPLATES, "text/javascript", headers=_HEADERS)

    def view() -> dict[str, object]:
        after = request.query.get("after")
        return app.view(None if after is None else _number(after))

    routes.add_hook("before_request", guard)
    routes.add_hook("after_request", lambda: response.headers.update(_HEADERS))
    routes.default_error_handler = refuse
    routes.get(f"/{secret}/", callback=page)
    routes.get(f"/{secret}/<name:re:[a-z]+\\.js>", callback=script)
    routes.get(f"/{secret}/view", callback=view)
    routes.get(
        f"/{secret}/film", callback=lambda: app.film(_number(request.query.get("after", "")))
    )
    routes.post(f"/{secret}/act", callback=lambda: app.act(_form()))
    return routes


@contextmanager
def serving(app: App, port: int) -> Iterator[str]:
    """Gives the link. Port 0 is any that is free."""
    try:
        server = _Server(("127.0.0.1", port), _Handler)
    except OSError as error:
        raise Failure(f"port {port} cannot be used: {error.strerror}") from error
    secret = secrets.token_hex(16)
    server.set_app(_routes(app, server.server_port, secret))
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_port}/{secret}/"
        finally:
            server.shutdown()


def run(app: App, first: Callable[[], Sitting | None], port: int, no_browser: bool) -> None:
    """Serves the board until Ctrl-C. `first` is called only once the port is had."""
    with serving(app, port) as link, suppress(KeyboardInterrupt):
        app.open(first())
        click.echo(f"The board is at {link}")
        click.echo("Press Ctrl-C here to stop.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        app.think()
