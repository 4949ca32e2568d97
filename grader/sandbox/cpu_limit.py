"""Stopping the course's own code, which runs in the grader's process, if it does not end."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn


class OutOfTime(BaseException):
    """Not an `Exception`, which the code that is being stopped might catch."""


def _stop(*_: object) -> NoReturn:
    raise OutOfTime


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[Callable[[], object]]:
    """It gives a function that starts the time afresh."""
    if sys.platform == "win32":  # it has no such timer
        yield lambda: None
        return

    def start() -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.5)  # it repeats, for a bare `except:`

    previous = signal.signal(signal.SIGVTALRM, _stop)
    start()
    try:
        yield start
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
