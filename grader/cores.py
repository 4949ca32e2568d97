"""Sharing out the processor."""

import contextlib
import os
import sys


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def take_turns_on_core(index: int) -> None:
    """Keep this process and its children on one core, where a reply does not interrupt its sender.

    Waking another core for each answer costs more than most answers do.
    """
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # some containers refuse
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[index]})
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
