"""Refusing in plain words what confinement would refuse with an error number.

This protects nothing, as any submission can switch it off. It makes a kit fail what grading will, and in
the same words.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any

from grader.sandbox.messages import Fault

PROCESS = "Graded code cannot start another process or program. Use a loop, or threads."
NETWORK = "Graded code cannot use the network."
OUTSIDE = (
    "Graded code can use only the files that you hand in, those of the assignment and those that it writes "
    "itself, each by a relative name."
)
DATA = "Graded code can read the assignment's data, but not change it. Write to another name."
OTHER = "Graded code cannot change a file's mode, owner or times, make a link, or send a signal."
_UNKNOWN = "The system refused this. Graded code can only compute, and use the files in its own folder."

_EVENTS = {
    PROCESS: """os.fork os.forkpty os.exec os.spawn os.posix_spawn os.system os.startfile subprocess.Popen
        _winapi.CreateProcess _posixsubprocess.fork_exec""",
    NETWORK: "socket.__new__ socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo",
    OUTSIDE: "open os.listdir os.scandir os.mkdir os.remove os.rmdir os.rename",
    OTHER: "os.chmod os.chown os.utime os.link os.symlink os.kill os.killpg",
}
REASONS = {event: reason for reason, events in _EVENTS.items() for event in events.split()}  # by audit event
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC

if sys.platform != "win32":
    import _posixsubprocess

    _fork_exec: Any = _posixsubprocess.fork_exec

    def _audited_fork_exec(*arguments: object) -> object:
        """multiprocessing starts processes with this, which has no audit event of its own."""
        sys.audit("_posixsubprocess.fork_exec")
        return _fork_exec(*arguments)


class NotAllowed(PermissionError, FileNotFoundError):
    """Both, since code that falls back on another file expects the one or the other."""


def explain_denial(fault: Fault) -> str | None:
    """For student and staff: what the sandbox refused, if that is the fault. The words are always our own."""
    for reason in _EVENTS.keys() | {DATA}:
        if reason in fault.message:  # a library may have wrapped the error in its own
            return reason
    is_refusal = fault.type == "PermissionError" and fault.message.startswith(("[Errno 1]", "[Errno 13]"))
    return _UNKNOWN if is_refusal else None


class _Files:
    def __init__(self, libraries: list[str], data: Iterable[str]) -> None:
        self.home = os.getcwd()  # noqa: PTH109
        self.libraries, self.data = libraries, [self.home + os.sep + name for name in data]

    def check(self, path: Any, *, is_change: bool) -> None:
        if isinstance(path, int):
            return
        name = os.fsdecode(path or ".")
        try:
            full = os.path.abspath(name)  # noqa: PTH100
        except OSError:  # the current folder is gone, or too deep to name
            return
        if is_change and _is_within(full, self.data):
            raise NotAllowed(f"{name!r} cannot be changed. {DATA}")
        places = [self.home] if is_change else [self.home, *self.libraries, "/dev/urandom"]
        if name == os.devnull or _is_within(full, places):
            return
        if not _is_within(os.path.realpath(full), map(os.path.realpath, places)):
            raise NotAllowed(f"{name!r} is out of reach. {OUTSIDE}")


def _is_within(path: str, places: Iterable[str]) -> bool:
    path = os.path.normcase(path) + os.sep
    return any(path.startswith(os.path.normcase(place) + os.sep) for place in places)


def watch(libraries: list[str], data: Iterable[str]) -> None:
    """From now on, with the current folder as the scratch folder."""
    files = _Files(libraries, data)

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in REASONS:
            return
        if event == "open":
            files.check(arguments[0], is_change=bool(arguments[2] & _WRITING))
        elif event == "os.mkdir" and os.path.isdir(arguments[0]):  # noqa: PTH112
            return  # it fails as it would anywhere
        elif event == "os.rename":
            files.check(arguments[0], is_change=True)
            files.check(arguments[1], is_change=True)
        elif REASONS[event] is OUTSIDE:
            files.check(arguments[0], is_change=event not in ("os.listdir", "os.scandir"))
        elif not (event == "socket.__new__" and _is_making_pair()):
            raise NotAllowed(REASONS[event])

    sys.addaudithook(refuse)
    if sys.platform != "win32":
        vars(_posixsubprocess)["fork_exec"] = _audited_fork_exec


def _is_making_pair() -> bool:
    """Two sockets that reach only each other, as asyncio needs."""
    caller = sys._getframe(2)
    for _ in range(3):
        if caller.f_code.co_name.endswith("socketpair"):
            return True
        caller = caller.f_back or caller
    return False
