"""Running the author's code in this process, where its calls and objects can be seen."""

import contextlib
import ctypes
import io
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from grader.authoring.checks import Check, Options
from grader.authoring.judging import Unclear
from grader.child.calls import put_case
from grader.child.chance import fixed_chance
from grader.course.bank.determined import require_determined
from grader.data import wire
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import Outcome


@contextlib.contextmanager
def running_in(folder: Path) -> Iterator[None]:
    """Code runs there without printing, asking, opening a window or leaving caches, and alike each time."""
    with (
        contextlib.chdir(folder),
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, MPLBACKEND="agg", HYPOTHESIS_STORAGE_DIRECTORY=scratch),
        mock.patch.multiple(
            sys,
            argv=["solution"],
            stdin=io.StringIO(),
            stdout=io.StringIO(),
            stderr=io.StringIO(),
            dont_write_bytecode=True,
        ),
        warnings.catch_warnings(action="ignore"),
        _without_libraries_output(),
        fixed_chance(b"examples"),
    ):
        yield


@contextlib.contextmanager
def _without_libraries_output() -> Iterator[None]:
    """LAPACK, for one, complains of a drawn case straight to the terminal."""
    kept = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in kept:
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        if sys.platform != "win32":
            ctypes.CDLL(None).fflush(None)  # what C still holds would come out later
        for descriptor, original in kept.items():
            os.dup2(original, descriptor)
            os.close(original)


@dataclass(frozen=True)
class SolutionProbe:
    """The lines of a probe, run on the solution."""

    lines: Sequence[str]  # statements, and then the expression that gives the answer
    namespace: Mapping[str, Any]  # the solution's globals
    given: Sequence[str] = ()  # the classes whose objects an answer may hold
    seconds: float = 20  # for one case
    files: Sequence[str] = ()  # whose lines a fault is to list

    def value(self, case: Mapping[str, Any]) -> Any:
        """The object itself. The case is not copied, and what the solution raises is not caught."""
        namespace = {**self.namespace, **dict(case)}
        exec("\n".join(self.lines[:-1]), namespace)
        return eval(self.lines[-1], namespace)

    def ask(self, arguments: bytes, chance: bytes | None = None) -> Outcome:
        started = time.process_time()
        try:
            with (
                fixed_chance(chance or arguments),
                np.errstate(all="warn", under="ignore"),
                warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as warned,
                cpu_limit(self.seconds),
            ):
                outcome = put_case(self.value, arguments, self.given)
            outcome.warned = any(issubclass(each.category, RuntimeWarning) for each in warned)
        except (Exception, SystemExit, OutOfTime) as error:
            outcome = Outcome(fault=fault_of(error, list(self.files)))
        outcome.seconds = time.process_time() - started
        return outcome

    def is_determined(self, arguments: bytes, outcome: Outcome, *, allow_nan: bool) -> bool:
        """Whether a bank would keep this case."""
        check = Check("task", "tried", "It is tried.", [{}], Options(allow_nan=allow_nan), "")
        try:
            require_determined(check, self.ask, arguments, outcome)
        except Unclear:
            return False
        return True

    def least_seconds(self, arguments: bytes) -> float:
        """Of the lines alone, without the work of carrying the case and its answer."""
        code = compile("\n".join(self.lines), "<probe>", "exec")
        times = []
        for _ in range(5):
            namespace = {**self.namespace, **wire.decode_case(arguments)}
            started = time.process_time()
            exec(code, namespace)
            times.append(time.process_time() - started)
        return min(times)
