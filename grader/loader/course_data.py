"""The course's data for code that looks for it where its author kept it: on Drive, or in a Windows folder."""

import builtins
import functools
import io
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

_SEPARATOR = re.compile(r"[/\\]+")


class CourseData:
    def __init__(self, names: Sequence[str], on_redirect: Callable[[str, str], None]) -> None:
        """`names` are the files and folders, relative to the current one."""
        self.home = os.getcwd()  # noqa: PTH109
        self.names, self.on_redirect = names, on_redirect

    @functools.cached_property
    def files(self) -> dict[str, list[str]]:
        """The relative names of the files, by their last part."""
        found: dict[str, list[str]] = {}
        for name in self.names:
            inside = [
                os.path.relpath(f"{folder}/{file}", self.home).replace(os.sep, "/")
                for folder, _, files in os.walk(f"{self.home}/{name}")
                for file in files
            ]
            for path in sorted(inside) or [name]:
                found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def meant_by(self, path: str) -> str | None:
        """The one file of that name. Among several, the folders that lead to it decide."""
        parts = _SEPARATOR.split(path)
        candidates, length = self.files.get(parts[-1], []), 1
        while len(candidates) > 1 and length < len(parts):
            length += 1
            candidates = [name for name in candidates if name.split("/")[-length:] == parts[-length:]]
        return candidates[0] if len(candidates) == 1 else None

    def redirect_reads(self) -> None:
        """For the rest of this process. NumPy's readers do not go through `open`."""
        if not self.names:
            return
        vars(builtins)["open"] = vars(io)["open"] = self.retrying(open, is_reading=_opens_to_read)
        vars(os)["stat"] = self.retrying(os.stat, is_reading=lambda *args, **kwargs: True, is_told=False)
        for name in ("loadtxt", "genfromtxt", "fromfile"):
            setattr(np, name, self.retrying(getattr(np, name), is_reading=lambda *args, **kwargs: True))

    def retrying(
        self, function: Callable[..., Any], *, is_reading: Callable[..., bool], is_told: bool = True
    ) -> Callable[..., Any]:
        @functools.wraps(function)
        def retry(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except OSError:
                path = os.fspath(args[0]) if args and isinstance(args[0], str | os.PathLike) else None
                name = self.meant_by(path) if isinstance(path, str) and is_reading(*args, **kwargs) else None
                if path is None or name is None:
                    raise
            if is_told:
                self.on_redirect(path, name)
            return function(f"{self.home}/{name}", *args[1:], **kwargs)

        return retry

    def upload(self, *args: object, **kwargs: object) -> dict[str, bytes]:
        """What Colab's `files.upload()` gives to one who picks the course's files."""
        uploaded = {}
        for name, paths in self.files.items():
            with open(f"{self.home}/{paths[0]}", "rb") as file:  # noqa: PTH123
                uploaded[name] = file.read()
        return uploaded


def _opens_to_read(file: object, mode: str = "r", *args: object, **kwargs: object) -> bool:
    return set(mode) <= set("rbt")
