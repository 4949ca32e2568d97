"""The one place that holds the token. Every request passes through it, each hop of a redirect too."""

import os
import re
from time import sleep
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from grader import __version__
from grader.errors import GraderError, UsageError
from grader.report.text import clip, inert

_LOOPBACK = re.compile(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?/")
_TIMEOUT_SECONDS = 60
_PAUSES = (1, 2, 4, 8, 16, 32)  # seconds before each further try
_LONGEST_PAUSE = 120
_UNREACHED = "{} cannot be reached ({}). Check CANVAS_URL and your connection."
_NEW_TOKEN = "Canvas does not accept CANVAS_TOKEN. Make a new one under Account, Settings."


class CanvasRefusal(UsageError):
    """Canvas said no to one request, and changed nothing."""

    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


class Outage(GraderError):
    """There was no proper answer. Canvas may have done what was asked."""


def site_of(url: str) -> str:
    """The scheme, host and port of any address on the site."""
    match = re.match(r"(?:(https?)://)?([\w.:\[\]-]+)(?:/|$)", url.strip().lower())
    if not match:
        raise UsageError("Expected the address of a Canvas site, such as https://canvas.example.edu.")
    site = f"{match[1] or 'https'}://{match[2].removesuffix(':443')}"
    if not (site.startswith("https:") or _LOOPBACK.match(f"{site}/")):
        raise UsageError(f"{site} would carry the token unencrypted. Use https.")
    return site


def connect() -> tuple[str, requests.Session]:
    """To the site that the environment names."""
    # Taken out of the environment, so that no program that we start inherits it.
    url, token = os.environ.get("CANVAS_URL", ""), os.environ.pop("CANVAS_TOKEN", "").strip()
    if not (url and token):
        raise UsageError(
            "Set CANVAS_URL to the address of your Canvas site, and CANVAS_TOKEN to an access token. "
            "Canvas makes one under Account, Settings, New Access Token."
        )
    site = site_of(url)
    return site, open_session(site, token)


def open_session(site: str, token: str) -> requests.Session:
    if not re.fullmatch(r"[!-~]+", token):  # else the error of the HTTP library would quote it
        raise UsageError("CANVAS_TOKEN holds a space or an odd character. Copy it from Canvas again.")
    session = requests.Session()
    session.headers["User-Agent"] = f"ml-grader/{__version__}"
    session.trust_env = site.startswith("https:")  # a proxy could read plain http
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Gate(site, token))
    return session


class _Gate(HTTPAdapter):
    def __init__(self, site: str, token: str) -> None:
        super().__init__()
        self._home, self._token = f"{site}/", token
        self._has_answered = False  # until it has, a wrong address is likelier than an outage

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        url, request = request.url or "", request.copy()
        if not (url.startswith("https:") or (_LOOPBACK.match(url) and _LOOPBACK.match(self._home))):
            raise UsageError("Canvas points to an address that is not encrypted, so it was not followed.")
        is_home = url.startswith(self._home)
        is_upload = str(request.headers.get("Content-Type")).startswith("multipart/")  # signed in its form
        request.headers.pop("Authorization", None)
        if is_home and not is_upload:
            request.headers["Authorization"] = f"Bearer {self._token}"
        response = self._patiently(request, options | {"timeout": _TIMEOUT_SECONDS})
        api = f"{self._home}api/"
        if url.startswith(api):
            if response.is_redirect or not response.links.get("next", {"url": api})["url"].startswith(api):
                raise UsageError(
                    f"{self._home} sends the grader on to another address, which was not followed. "
                    "Set CANVAS_URL to the address that your browser shows in Canvas."
                )
            if response.status_code == 401 and "WWW-Authenticate" in response.headers:
                raise UsageError(_NEW_TOKEN)
        if not response.ok:
            raise CanvasRefusal(f"Canvas refused ({self._reason(response)}).", response.status_code)
        return response

    def _patiently(self, request: requests.PreparedRequest, options: dict[str, Any]) -> requests.Response:
        """A PUT adds a comment, so it is sent again only if it surely had no effect."""
        for pause in (*_PAUSES, 0):
            try:
                response = super().send(request, **options)
                body = response.content  # here, so that an answer that is cut short is tried again
            except requests.RequestException as error:  # its text may hold a signed address
                problem, is_throttled = type(error).__name__, False
                if not self._has_answered:
                    raise UsageError(_UNREACHED.format(self._home, problem)) from None
            else:
                self._has_answered = True
                status = response.status_code
                is_throttled = status == 429 or (status == 403 and b"Rate Limit Exceeded" in body)
                if status < 500 and not is_throttled:
                    return response
                problem, asked = self._reason(response), response.headers.get("Retry-After", "")
                if pause and asked.isdecimal():
                    pause = min(max(pause, int(asked)), _LONGEST_PAUSE)
            if not pause or (request.method == "PUT" and not is_throttled):
                break
            sleep(pause)
        raise Outage(f"Canvas gave no proper answer ({problem}). Run the command again to go on from here.")

    def _reason(self, response: requests.Response) -> str:
        text = "" if "html" in response.headers.get("Content-Type", "") else response.text
        text = " ".join(re.findall(r'"(?:message|error)": ?"([^"]*)"', text) or text.split())
        return inert(clip(f"{response.status_code} {text.replace(self._token, '...')}".strip(), 200))
