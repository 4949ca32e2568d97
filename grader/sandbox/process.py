"""What the two ways of starting a student's process have in common."""

import os
import sys
from os import urandom
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec import Struct

import grader
from grader.sandbox.limits import Limits

TEMPORARY_PREFIX = "ml-grader-"
MAX_MESSAGE = 2**18  # bytes, between the grader and a zygote
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_FIXED = {
    "PYTHONHASHSEED": "0",
    "MALLOC_ARENA_MAX": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # so that any `n_jobs` runs in the one process
    "CUDA_VISIBLE_DEVICES": "",  # so that `torch.cuda.is_available()` is false on every machine
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "PYTHONTZPATH": "",  # time zones come from the tzdata package
}


class Supplies(Struct, frozen=True):
    """What the code of an assignment may read. Assignments with equal supplies share a zygote."""

    allowed: tuple[str, ...]  # the packages that the course names
    packages: tuple[str, ...]  # those, and all that they need
    files: tuple[tuple[str, str], ...] = ()  # the relative name of each, and where it is
    # Parts of the harness that a kit may lack. A confined process cannot import them when it needs them.
    has_solutions: bool = False
    has_tests: bool = False  # in pytest files


class Setup(Struct, kw_only=True):
    """The first message to a zygote."""

    program: str  # the module that has `run_zygote` and `run_spawned`
    supplies: Supplies
    secrets: list[str]  # paths that must be closed, even if they lie among the libraries
    confine: bool
    max_landlock_abi: int
    folder: str  # private and temporary; whatever starts the processes makes it

    @property
    def scratch_parent(self) -> Path:
        return Path(self.folder, "scratch")


class Start(Struct):
    """The order to a zygote for one process."""

    scratch: str
    memory_mb: int
    scratch_mb: int


class Vitals(NamedTuple):
    cpu_seconds: float
    is_asleep: bool
    threads: int


class Process(Protocol):
    scratch: Path

    def send(self, data: bytes) -> None:
        """Never blocks, even if the process does not read."""

    def receive(self, seconds: float) -> bytes | None:
        """Some bytes; or None if none came in time; or b"" once the channel is closed."""

    def vitals(self) -> Vitals | None:
        """None where the system does not tell."""

    def unnamed_bytes(self) -> int:
        """In deleted files that it keeps alive. This takes far longer to find out."""

    def peak_memory_mb(self) -> int:
        """Beyond what it started with; 0 where the system does not tell."""

    def end(self) -> int:
        """Kill the process, remove its scratch folder and return its exit code, or minus its signal."""


class ProcessSource(Protocol):
    """Starts processes that all have the same packages and files."""

    @property
    def layers(self) -> list[str]: ...

    def start(self, limits: Limits) -> Process: ...

    def close(self) -> None: ...


def unguessable_name() -> str:
    """For a temporary folder. `urandom` is imported early, since a test may seed the one in `os`."""
    return TEMPORARY_PREFIX + urandom(8).hex()


def python_command(module: str, call: str) -> list[str]:
    """A fresh interpreter with this very harness. It finds our other packages too, after the library."""
    home = str(Path(grader.__file__).resolve().parents[1])
    code = f"""import sys
sys.path.insert(0, {home!r}); import grader; del sys.path[0]
sys.path += {list(filter(os.path.isabs, sys.path))!r}
import {module}
{module}.{call}"""
    return [sys.executable, "-P", "-X", "utf8", "-c", code]


def clean_environment(folder: str) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # A thread that exists before confinement escapes it, so libraries must start none.
    threads = dict.fromkeys(_THREAD_COUNTS, "1")
    caches = {name: str(Path(folder, name)) for name in ("MPLCONFIGDIR", "TORCHINDUCTOR_CACHE_DIR")}
    return inherited | threads | _FIXED | caches
