"""Counting the steps of a run, so that an endless one is stopped at the same point on any machine."""

import contextlib
import signal
import sys
import types
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

CALL_STEPS = 3  # a line of the student's is one step, and a call to a library counts as this many
_OURS = str(Path(__file__).parents[2])  # calls within the harness are not counted
# The clock stops only what steps cannot: one line that takes for ever, or a bare `except` in a loop.
_LEAST_SECONDS = 0.1
_SECONDS_A_STEP = 2e-5


class OutOfSteps(BaseException):
    """Not an `Exception`, which the student's code might catch."""


def _stop(*_: object) -> NoReturn:
    raise OutOfSteps


class StepCounter:
    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.lines = self.calls = self.fees = self.limit = 0
        self.line_tracer = self.on_line  # bound once

    @property
    def steps(self) -> int:
        return self.lines + CALL_STEPS * self.calls + self.fees

    @contextlib.contextmanager
    def counting(self, limit: int) -> Iterator[None]:
        self.lines, self.calls, self.fees, self.limit = 0, 0, 0, limit
        _set_clock(_LEAST_SECONDS + limit * _SECONDS_A_STEP)
        sys.settrace(self.on_call)
        try:
            yield
        finally:
            sys.settrace(None)
            _set_clock(0)

    def on_call(self, frame: types.FrameType, event: str, value: Any) -> Any:
        if (file := frame.f_code.co_filename) in self.files:
            return self.line_tracer
        self.calls += not file.startswith(_OURS)
        return None

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        self.lines += 1
        if self.lines > self.limit:
            raise OutOfSteps
        return self.line_tracer


def at_a_fee(function: Callable[..., Any], fee: int) -> Callable[..., Any]:
    """Another task's function runs unwatched, so that its code has no bearing on this task's search."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if (tracer := sys.gettrace()) is None:  # one such function has called another
            return function(*args, **kwargs)
        if isinstance(counter := getattr(tracer, "__self__", None), StepCounter):
            arguments = (*args, *kwargs.values())
            size = sum(value.size for value in arguments if type(value) is np.ndarray)
            counter.fees += fee + min(size, 100 + size // 10)  # large arrays are seldom walked item by item
        sys.settrace(None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(tracer)

    return call


def prepare_clock(files: Collection[str]) -> None:
    def stop_if_theirs(_: int, frame: types.FrameType | None) -> None:
        while frame:
            if frame.f_code.co_filename in files:
                _stop()
            frame = frame.f_back

    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, stop_if_theirs)


def _set_clock(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.01 if seconds else 0)
