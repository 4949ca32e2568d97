"""Serving the page on loopback until the command is stopped."""

import contextlib
import logging
import signal
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import click
from werkzeug.serving import make_server

from grader.errors import UsageError
from grader.marking.app import MarkingApp
from grader.marking.guard import HOST

# With the same port, a tab that was open during a kill can save its last mark after a restart.
_USUAL_PORT = 8642


@contextlib.contextmanager
def serving(app: MarkingApp, port: int | None) -> Iterator[str]:
    """Yields the address. Afterwards the folder's files hold every mark."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log of requests would hold the token
    with _listener(port) as listener:
        server = make_server(HOST, 0, app, threaded=True, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    app.publisher.start()
    try:
        yield f"http://{HOST}:{server.socket.getsockname()[1]}/"
    finally:
        server.shutdown()
        app.close()
        app.publisher.finish()


def serve(root: Path, port: int | None, *, hide_names: bool, open_browser: bool) -> None:
    app = MarkingApp(root, hide_names)
    for stop in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
        signal.signal(stop, signal.default_int_handler)
    with serving(app, port) as address, contextlib.suppress(KeyboardInterrupt):
        click.echo(f"Mark at {address}?token={app.guard.token}")
        click.echo("Each mark is saved at once. Press Ctrl-C when you have finished.")
        if open_browser:
            ticketed = f"{address}?ticket={app.guard.ticket}"
            threading.Thread(target=webbrowser.open, args=[ticketed], daemon=True).start()
        while True:
            time.sleep(3600)
    click.echo(f"\nThe files in {root} hold every mark.")


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise UsageError(f"Port {port} cannot be used ({error.strerror}). Choose another --port.") from None
