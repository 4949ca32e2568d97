"""A test beside the student's code. This is a probe: it runs in the student's process, and judges nothing."""

import contextlib
import importlib
import traceback
import types
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack

from grader.data import wire
from grader.pytests.comparisons import Claim
from grader.pytests.running import CompiledTest, Ending, OpenTest
from grader.sandbox.messages import Probe, bytecode_of

_PROBE = """
from grader.pytests.inside import InsideRun

run = InsideRun({!r}).put
"""
_REHEARSAL = """
import numpy as np
import pytest

@pytest.mark.parametrize("size", [1, 2])
def test_usual(size):
    np.testing.assert_allclose(np.random.default_rng(0).normal(size=size), 0, atol=9)
    assert [size] == pytest.approx([1])
"""


class InsideRequest(Struct):
    """All that the student's process is told of a test."""

    test: CompiledTest
    main_module: str
    data: dict[str, bytes]  # the files that the test names, to be written to the scratch folder
    folder: str | None = None  # where they are already, for a student who runs it outside any sandbox


class InsideAnswer(Struct):
    """The probe's answer to a case."""

    ending: Ending
    claims: list[Claim]


def prepare() -> None:
    """For the process that students' processes fork from, so that none pays for pytest's first test."""
    file = "test_rehearsal.py"
    test = CompiledTest(file, "test_usual", {file: bytecode_of(_REHEARSAL)}, student_modules=[])
    error = OpenTest(test, Path(), importlib.import_module).run(wire.encode({"number": 0}))
    if error:
        raise error


def probe_for(request: InsideRequest) -> Probe:
    return Probe("run", bytecode_of(_PROBE.format(msgpack.encode(request))))


class InsideRun:
    def __init__(self, request: bytes) -> None:
        self.request = msgpack.decode(request, type=InsideRequest)
        self.folder = Path(self.request.folder or Path.cwd())
        self.open: OpenTest | None = None
        self.student: types.ModuleType | None = None
        self.done: set[bytes] = set()
        for name, content in self.request.data.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    def put(self, student: types.ModuleType, /, **arguments: Any) -> bytes:
        """What the student's own code raises is raised again, as by any probe."""
        case = wire.encode(arguments)
        # In a student's own kernel this lasts, so new code or a repeated case must start the test afresh.
        if self.open is None or student is not self.student or case in self.done:
            self.student, self.done = student, set()
            self.open = OpenTest(self.request.test, self.folder, self.module, keeps_claims=True)
        self.done.add(case)
        with contextlib.chdir(self.folder):
            error = self.open.run(case)
        if error and self.is_students(error):
            raise error
        claims = [] if error else list(self.open.comparisons.claims)
        return msgpack.encode(InsideAnswer(self.open.ending(error), claims))

    def module(self, name: str) -> Any:
        return self.student if name == self.request.main_module else importlib.import_module(name)

    def is_students(self, error: BaseException) -> bool:
        """Whether it came through their code. In a notebook's kernel, that is in `__main__`."""
        assert self.student
        own = {*self.request.test.student_modules, self.student.__name__, "__main__"}
        frames = traceback.walk_tb(error.__traceback__)
        is_exhausted = isinstance(error, MemoryError | RecursionError)
        return is_exhausted or any(frame.f_globals.get("__name__") in own for frame, _ in frames)
