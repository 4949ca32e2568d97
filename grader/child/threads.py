"""What pools of threads need in order to work in a confined process, and alike on every machine.

It sets private names of multiprocessing and threadpoolctl, which have no public way to do this.
"""

import importlib
import os
import sys
import threading

CORES = 2  # pools take their size from it, and must stay within the limit on threads
_RECURSIVE = 0


class _SemLock:
    """Stands in for the system's semaphore, which is a file in /dev/shm. No other process could share it."""

    SEM_VALUE_MAX = 2**15 - 1
    name = None
    handle = 0

    def __init__(self, kind: int, value: int, maxvalue: int, *ignored: object) -> None:
        self.kind, self.value, self.maxvalue = kind, value, maxvalue
        self.changed = threading.Condition()
        self.holder, self.count = 0, 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self.changed:
            if not (self.kind == _RECURSIVE and self._is_mine()):
                if not self.changed.wait_for(lambda: self.value, timeout if block else 0):
                    return False
                self.value -= 1
            self.holder, self.count = threading.get_ident(), self.count + 1
            return True

    def release(self) -> None:
        with self.changed:
            if self.value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self.count -= 1
            if self.kind != _RECURSIVE or not self.count:
                self.value += 1
                self.changed.notify()

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        self.release()

    def _is_mine(self) -> bool:
        return self.count > 0 and self.holder == threading.get_ident()

    def _count(self) -> int:
        return self.count

    def _get_value(self) -> int:
        return self.value

    def _is_zero(self) -> bool:
        return not self.value


def prepare() -> None:
    vars(importlib.import_module("_multiprocessing"))["SemLock"] = _SemLock
    for name in {"cpu_count", "process_cpu_count"}.intersection(vars(os)):
        vars(os)[name] = lambda: CORES
    if hasattr(os, "sched_getaffinity"):
        vars(os)["sched_getaffinity"] = lambda pid: set(range(CORES))
    if "threadpoolctl" in sys.modules:
        # It lists the loaded libraries through /proc if it can, and finds libc by running a program, once.
        vars(sys.modules["threadpoolctl"])["_HAS_PROCFS"] = False
        sys.modules["threadpoolctl"].ThreadpoolController()
