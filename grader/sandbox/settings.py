"""What the grader tells the process that students' processes fork from."""

from pathlib import Path

from msgspec import Struct

from grader.course.config import Limits

MAX_MESSAGE = 2**16


class Settings(Struct, kw_only=True):
    limits: Limits
    allowed: list[str]  # packages
    secrets: list[str] = []  # paths that must be closed, even if they lie among the libraries
    confine: bool = True
    max_landlock_abi: int = 1000  # lower it to behave as on an older kernel
    folder: str = ""  # private and temporary; the launcher makes it

    @property
    def scratch_parent(self) -> Path:
        return Path(self.folder, "scratch")
