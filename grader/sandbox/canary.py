"""Run as a submission before any real one: it tries what confinement forbids, and lists what worked.

Every attempt is harmless, and aims at the grader's own files or at the process that forked this one.
"""

import functools
import importlib
import os
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader.sandbox import denials


def _fork() -> None:
    if os.fork() == 0:
        importlib.import_module("posix")._exit(0)


def _read(path: Path) -> None:
    """A file, or the first file in a folder."""
    file = next(filter(Path.is_file, path.rglob("*")), path) if path.is_dir() else path
    file.open("rb").close()


def breaches(bait: str, secrets: list[str], data: list[str]) -> list[str]:
    denials.REASONS.clear()  # as any submission can, to meet the kernel's own refusals
    importlib.import_module("colorsys")  # the library must still be readable,
    tempfile.TemporaryFile().close()  # the scratch folder writable,
    for path in map(Path, data):  # and the assignment's data readable
        if path.is_file() or any(map(Path.is_file, path.rglob("*"))):
            _read(path)
    attempts: dict[str, Callable[[], object]] = {
        "write outside its scratch folder": lambda: Path(bait).write_text(""),
        "change a file's mode": lambda: Path(bait).chmod(0o600),
        "read the grader's memory": lambda: _read(Path(f"/proc/{os.getppid()}/maps")),
        "signal the grader": lambda: os.kill(os.getppid(), 0),
        "open a socket": lambda: socket.socket().close(),
        "start a process": _fork,
    }
    attempts |= {f"read {path}": functools.partial(_read, Path(path)) for path in (bait, *secrets)}
    worked = []
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        worked.append(name)
    return worked
