"""Counting the steps of a run, so that an endless one is stopped at the same point on any machine."""

import signal
import sys
import types
from collections.abc import Collection
from pathlib import Path
from typing import Any, Self

_CALL_STEPS = 3  # a line of the code is one step, and a call within a library counts as this many
_OURS = str(Path(__file__).parents[1])  # calls within the harness are not counted
# The clock stops only what steps cannot: one line that takes for ever, or a bare `except` in a loop.
_LEAST_SECONDS = 0.1
_SECONDS_A_LINE = 2e-5


class OutOfSteps(BaseException):
    """Not an `Exception`, which the code might catch."""


class StepCounter:
    """For `with counter.up_to(max_lines):`. The lines that count are those of `files`."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.lines = self.calls = self.max_lines = 0
        self.call_costs = 0  # added by whoever runs a function unwatched
        self.line_tracer = self.on_line  # bound once
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, self.on_alarm)

    @property
    def steps(self) -> int:
        return self.lines + _CALL_STEPS * self.calls + self.call_costs

    def up_to(self, max_lines: int) -> Self:
        self.lines, self.calls, self.call_costs, self.max_lines = 0, 0, 0, max_lines
        return self

    def __enter__(self) -> None:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_VIRTUAL, _LEAST_SECONDS + self.max_lines * _SECONDS_A_LINE, 0.01)
        sys.settrace(self.on_call)

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def on_call(self, frame: types.FrameType, event: str, value: Any) -> Any:
        file = frame.f_code.co_filename
        if file in self.files:
            return self.line_tracer
        if not file.startswith(_OURS):
            self.calls += 1
        return None

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        self.lines += 1
        if self.lines > self.max_lines:
            raise OutOfSteps
        return self.line_tracer

    def on_alarm(self, number: int, frame: types.FrameType | None) -> None:
        while frame:
            if frame.f_code.co_filename in self.files:
                raise OutOfSteps
            frame = frame.f_back
