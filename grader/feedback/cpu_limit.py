"""Stopping the course's own code, which runs in the grader's process, if it does not end."""

import contextlib
import signal
import sys
from collections.abc import Iterator
from typing import NoReturn


class OutOfTime(BaseException):
    """Not an `Exception`, which the code that is being stopped might catch."""


def _stop(*_: object) -> NoReturn:
    raise OutOfTime


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    if sys.platform == "win32":  # it has no such timer
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
