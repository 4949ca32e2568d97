"""Who may ask: only our own page, on this machine, with the token that was printed."""

import hmac
import secrets

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NOTHING_RUNS = "default-src 'none'; frame-ancestors 'none'; sandbox"


class Guard:
    """No cookie is used, as a browser would send it to every other port of this machine too."""

    def __init__(self, app: Flask) -> None:
        self.token = secrets.token_urlsafe(24)
        # For the browser's command line, which other users can read. It works once.
        self.ticket: str | None = secrets.token_urlsafe(24)
        app.before_request(self._admit)
        app.after_request(_harden)

    def signed(self, path: str) -> str:
        """An address for one student's file. A PDF can read its own, so that must not hold the token."""
        return f"{path}?key={self._key(path)}"

    def _key(self, path: str) -> str:
        return hmac.new(self.token.encode(), path.encode(), "sha256").hexdigest()[:32]

    def _admit(self) -> AnyResponse | None:
        # Another name for this address is a website's, whose scripts must not be let in.
        if request.host.partition(":")[0] not in (HOST, "localhost"):
            abort(403, f"The marking page answers only as {HOST} or localhost.")
        if request.headers.get("Origin") not in (None, f"http://{request.host}"):
            abort(403, "The marking page does not answer other pages.")
        given, wanted = request.headers.get("X-Token", ""), self.token
        if request.endpoint == "file":
            given, wanted = request.args.get("key", ""), self._key(request.path)
        elif request.endpoint == "page":
            if self.ticket and _matches(request.args.get("ticket", ""), self.ticket):
                self.ticket = None
                return redirect(f"/?token={self.token}")
            given = request.args.get("token", "")
        if not _matches(given, wanted):
            abort(403, "Open the address that `grader mark` printed. It is new each time the command starts.")
        return None


def _matches(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(), wanted.encode())


def _harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", _NOTHING_RUNS)
    return response
