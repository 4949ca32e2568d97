"""The layers that confine a process on Linux. They are prepared once, and each forked process enters them."""

import contextlib
import ctypes
import functools
import importlib
import os
import resource
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import UsageError
from grader.sandbox.process import Setup, Start

if TYPE_CHECKING:
    from grader.sandbox.jail import Jail
    from grader.sandbox.landlock import Landlock
    from grader.sandbox.syscalls import Filter

_prctl = ctypes.CDLL(None).prctl
_PR_SET_PDEATHSIG, _SIGKILL = 1, 9
_OPEN_FILES = 64


def load_layers() -> None:
    """While their packages can still be imported. A kit, which is unconfined, needs none of them."""
    try:
        importlib.import_module("grader.sandbox.syscalls")  # only with confinement
    except (RuntimeError, OSError):
        raise UsageError(
            "Confining submissions needs the system library libseccomp. Install the package libseccomp2 "
            "(Debian, Ubuntu) or libseccomp (Fedora, Arch, Alpine)."
        ) from None
    importlib.import_module("grader.sandbox.landlock")  # only with confinement


class Confinement:
    def __init__(self, setup: Setup, libraries: list[str]) -> None:
        self.libraries = libraries
        self.data = dict(setup.supplies.files)  # where each name leads
        self.files: Landlock | Jail | None = None
        self.calls: Filter | None = None
        if setup.confine:
            self.choose_layers(setup, list(map(Path, libraries)))
        self.memory_in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()

    def choose_layers(self, setup: Setup, libraries: list[Path]) -> None:
        from grader.sandbox import jail, landlock, syscalls  # only with confinement

        if not syscalls.can_filter():
            return
        self.calls = syscalls.Filter(setup.folder)
        abi = min(landlock.abi(), setup.max_landlock_abi)
        if abi:
            self.files = landlock.Landlock(setup, libraries, abi)
        elif os.geteuid() == 0:
            self.files = jail.Jail(setup, libraries)
        if self.files:
            self.data = self.files.data

    @property
    def layers(self) -> list[str]:
        return [self.files.name, "seccomp"] if self.files else []

    @contextlib.contextmanager
    def prepared(self, order: Start) -> Iterator[Callable[[], None]]:
        """Gives what a process forked meanwhile must call. All else is done here, where it costs less."""
        for name, target in self.data.items():
            link = Path(order.scratch, name)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)
        limits = [
            _limit(resource.RLIMIT_AS, self.memory_in_use + order.memory_mb * 2**20),
            _limit(resource.RLIMIT_FSIZE, order.scratch_mb * 2**20),
            _limit(resource.RLIMIT_CORE, 0),
            _limit(resource.RLIMIT_NOFILE, _OPEN_FILES),
        ]
        unconfined = contextlib.nullcontext((order.scratch, lambda: None))
        with self.files.prepared(order.scratch) if self.files else unconfined as (home, enter_files):
            os.environ["HOME"] = os.environ["TMPDIR"] = home

            def enter() -> None:
                enter_files()
                for kind, value in limits:
                    resource.setrlimit(kind, value)
                os.chdir(home)
                _prctl(_PR_SET_PDEATHSIG, _SIGKILL)  # last, since a change of user clears it
                if self.calls:
                    self.calls.load()

            yield enter


@functools.cache
def _limit(kind: int, value: int) -> tuple[int, tuple[int, int]]:
    _, ceiling = resource.getrlimit(kind)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    return kind, (value, value)
