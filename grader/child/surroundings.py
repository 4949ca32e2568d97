"""The interpreter state that student code meets: the same for every case, whatever came before."""

import builtins
import io
import os
import sys
import warnings
from typing import Any, NoReturn

import numpy as np

from grader.child import chance, plots


class Capture(io.RawIOBase):
    """Keeps the start of what is printed and drops the rest. It cannot be closed."""

    name = "<stdout>"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if len(self.kept) < self.limit:
            self.kept += bytes(data[: self.limit - len(self.kept)])
        return len(data)

    def close(self) -> None:
        pass

    def fileno(self) -> int:
        return 1


class _Stream(io.TextIOWrapper):
    def close(self) -> None:
        pass

    def detach(self) -> Any:
        return self.buffer


class Surroundings:
    def __init__(self, output_bytes: int) -> None:
        self.folder = os.getcwd()  # noqa: PTH109
        self.capture = Capture(output_bytes)
        self.stream = _Stream(self.capture, "utf-8", "backslashreplace", write_through=True)
        chance.replace_entropy()
        self.recursion_limit = 1000
        sys.stdin = io.StringIO()
        sys.breakpointhook = lambda *args, **kwargs: None
        builtins.input = _no_input
        os._exit = sys.exit  # type: ignore[assignment]  # so that the report can give the line

    def before_check(self) -> None:
        np.seterr(all="warn", under="ignore")
        warnings.resetwarnings()
        warnings.simplefilter("ignore")
        os.chdir(self.folder)

    def catch_output(self) -> None:
        sys.stdout = sys.stderr = self.stream
        self.capture.kept = b""

    def before_case(self, case: bytes) -> None:
        self.catch_output()
        chance.seed_all(case)
        if case:  # not the top level
            plots.before_case()

    def after_statement(self) -> None:
        """Top-level code may raise the recursion limit for good, since its functions may need that."""
        self.recursion_limit = max(self.recursion_limit, sys.getrecursionlimit())
        self.after_case()

    def after_case(self) -> None:
        sys.setrecursionlimit(self.recursion_limit)

    @property
    def printed(self) -> str:
        return self.capture.kept.decode(errors="replace")


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() was called, and nobody can type during grading")
