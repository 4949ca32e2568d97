"""Finding a course, and where its parts are."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.config import AssignmentConfig, CourseConfig
from grader.course.reading import read_config, suggestion
from grader.errors import UsageError

CONFIG_FILE = "assignments.yaml"
KIT_HARNESS = ".harness"
_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED_COURSE = _PACKAGE / "builtin"


@dataclass(frozen=True)
class Course:
    root: Path
    config: CourseConfig
    assignments: list[AssignmentConfig]  # those that the command was narrowed to
    bank_override: Path | None = None  # for banks that are not to be kept

    @property
    def is_kit(self) -> bool:
        """A student's kit holds public cases and no solutions."""
        return self.config.hidden_seed is None and (self.root / KIT_HARNESS).is_dir()

    @property
    def reference(self) -> Path:
        return self.root / KIT_HARNESS / "course" if self.is_kit else self.root / "reference"

    @property
    def bank_folder(self) -> Path:
        if self.bank_override:
            return self.bank_override
        if self.is_kit:
            return self.root / KIT_HARNESS / "cases"
        if self.root != _INSTALLED_COURSE:
            return self.root / ".bank"
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ml-grader"

    def folder(self, assignment: AssignmentConfig) -> Path:
        return self.reference / assignment.id

    def solution(self, assignment: AssignmentConfig) -> str:
        path = self.folder(assignment) / assignment.module_file
        if not path.is_file():
            raise UsageError(
                f"{CONFIG_FILE} lists {assignment.id!r}, but its solution {path} does not exist."
            )
        return path.read_text(encoding="utf-8-sig")


def builtin_root() -> Path:
    """The built-in course: inside the package in a wheel, beside it in a checkout."""
    return _INSTALLED_COURSE if _INSTALLED_COURSE.is_dir() else _PACKAGE.parent


def open_course(path: Path | None = None, only: Sequence[str] = ()) -> Course:
    """Open the course at `path`, or else the one in or above the current folder."""
    if path is None:
        candidates = [folder / CONFIG_FILE for folder in (Path.cwd(), *Path.cwd().parents)]
        missing = f"There is no {CONFIG_FILE} in this folder or above it."
    else:
        candidates = [path / CONFIG_FILE if path.is_dir() else path]
        missing = f"There is no course at {candidates[0]}."
    file = next((candidate for candidate in candidates if candidate.is_file()), None)
    if file is None:
        raise UsageError(f"{missing} Name the course's folder with --course, or make one with `grader init`.")
    config = read_config(file)
    ids = [assignment.id for assignment in config.assignments]
    for id in only:
        if id not in ids:
            raise UsageError(f"{file} has no assignment {id!r}. {suggestion(id, ids)}")
    course = Course(
        file.resolve().parent, config, [a for a in config.assignments if not only or a.id in only]
    )
    if config.hidden_seed is None and not course.is_kit:
        raise UsageError(f"{file}: the key 'hidden_seed' is missing. Set it to a long random whole number.")
    return course


def open_instructors_course(path: Path | None = None, only: Sequence[str] = ()) -> Course:
    course = open_course(path, only)
    if course.is_kit:
        raise UsageError(f"{course.root} is a student kit, and this command needs the instructor's course.")
    return course
