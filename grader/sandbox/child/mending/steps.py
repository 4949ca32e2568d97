"""Counting the steps of a run, so that an endless one is stopped at the same point on any machine."""

import contextlib
import numbers
import signal
import sys
import types
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any, NoReturn

import numpy as np

from grader.sandbox.child.mending.functions import Key, key_of
from grader.sandbox.child.messages import framed

CALL_STEPS = 3  # a line of the student's is one step, and a call to a library counts as this many
_CROSSING, _CALLS_A_CROSSING = framed.__code__, 300  # a message to a stand-in's process
# The clock stops only what steps cannot: one line that takes for ever, or a bare `except` in a loop.
_LEAST_SECONDS = 0.1
_SECONDS_A_STEP = 2e-5


class OutOfSteps(BaseException):
    """Not an `Exception`, which the student's code might catch."""


def _stop(*_: object) -> NoReturn:
    raise OutOfSteps


class Counter:
    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.lines = self.calls = self.limit = 0
        self.line_tracer = self.on_line  # bound once

    @property
    def steps(self) -> int:
        return self.lines + CALL_STEPS * self.calls

    @contextlib.contextmanager
    def counting(self, limit: int) -> Iterator[None]:
        self.lines, self.calls, self.limit = 0, 0, limit
        _set_clock(_LEAST_SECONDS + limit * _SECONDS_A_STEP)
        sys.settrace(self.on_call)
        try:
            yield
        finally:
            sys.settrace(None)
            _set_clock(0)

    def on_call(self, frame: types.FrameType, event: str, value: Any) -> Any:
        if frame.f_code.co_filename in self.files:
            return self.line_tracer
        self.calls += _CALLS_A_CROSSING if frame.f_code is _CROSSING else 1
        return None

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        self.lines += 1
        if self.lines > self.limit:
            raise OutOfSteps
        return self.line_tracer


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


class Watcher(Counter):
    """Also notes which lines ran, what sort of value each variable held, and where an exception arose."""

    def __init__(self, files: Collection[str], is_spared: Callable[[Key], bool]) -> None:
        super().__init__(files)
        self.is_spared = is_spared
        self.inside_spared: types.FrameType | None = None
        self.ran: defaultdict[Key, set[int]] = defaultdict(set)
        self.sorts: defaultdict[Key, dict[str, str]] = defaultdict(dict)
        self.returns: defaultdict[types.CodeType, int] = defaultdict(int)
        self.error: BaseException | None = None
        self.error_at: tuple[Key, int] | None = None

    def begin_case(self) -> None:
        self.ran, self.inside_spared, self.error, self.error_at = defaultdict(set), None, None, None

    def on_call(self, frame: types.FrameType, event: str, value: Any) -> Any:
        tracer = super().on_call(frame, event, value)
        if tracer and not self.inside_spared and self.is_spared(key_of(frame.f_code)):
            self.inside_spared = frame
        return tracer

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        if self.inside_spared:
            if event == "return" and frame is self.inside_spared:
                self.inside_spared = None
        elif event == "line":
            self.ran[key_of(frame.f_code)].add(frame.f_lineno)
        elif event == "exception" and value[1] is not self.error:
            self.error, self.error_at = value[1], (key_of(frame.f_code), frame.f_lineno)
        if not self.inside_spared and (event == "return" or self.lines == self.limit):
            self.note_sorts(frame)
        return super().on_line(frame, event, value)

    def note_sorts(self, frame: types.FrameType) -> None:
        self.returns[frame.f_code] += 1
        if self.returns[frame.f_code] <= 12:
            sorts, variables = self.sorts[key_of(frame.f_code)], dict(frame.f_locals)
            attributes = getattr(variables.get("self"), "__dict__", {})
            variables |= {f"self.{name}": value for name, value in attributes.items()}
            for name, value in variables.items():
                if sorts.get(name, "none") == "none":
                    sorts[name] = sort_of(value)


_SORTS: list[tuple[Any, str]] = [
    (type(None), "none"),
    (bool | np.bool_, "flag"),
    (numbers.Integral, "whole"),
    (numbers.Number, "real"),
    (str, "text"),
    (list | tuple | set | frozenset | dict | range, "collection"),
    (np.ndarray, "array"),
    (Callable, "function"),
]


def sort_of(value: object) -> str:
    other = "array" if hasattr(type(value), "iloc") else "other"
    return next((sort for kind, sort in _SORTS if issubclass(type(value), kind)), other)
