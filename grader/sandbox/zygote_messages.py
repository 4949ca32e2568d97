"""What the grader tells the process that students' processes fork from."""

from pathlib import Path

from msgspec import Struct

MAX_MESSAGE = 2**18


class Supplies(Struct, frozen=True):
    """What the code of an assignment may read. Assignments with equal supplies share a zygote."""

    allowed: tuple[str, ...]  # the packages that the course names
    packages: tuple[str, ...]  # those, and all that they need
    files: tuple[tuple[str, str], ...] = ()  # the relative name of each, and where it is


class Setup(Struct, kw_only=True):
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
    """The order for one process."""

    scratch: str
    memory_mb: int
    scratch_mb: int
