"""Finding a course, and where its parts are."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from grader.course.config import AssignmentConfig, CourseConfig, TaskConfig
from grader.course.config_file import read_config, suggestion
from grader.errors import UsageError
from grader.source.notebook import solution_source

CONFIG_FILE = "assignments.yaml"
KIT_HARNESS = ".harness"
SOLUTION_FOLDER = "solution"
_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED_COURSE = _PACKAGE / "builtin"


@dataclass(frozen=True)
class Course:
    root: Path
    config: CourseConfig
    assignments: list[AssignmentConfig]  # those that the command was narrowed to
    bank_override: Path | None = None  # for banks that are not to be kept

    has_solutions: ClassVar[bool] = True

    @property
    def reference(self) -> Path:
        return self.root / "reference"

    @property
    def bank_folder(self) -> Path:
        if self.bank_override:
            return self.bank_override
        if self.root != _INSTALLED_COURSE:
            return self.root / ".bank"
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ml-grader"

    def folder(self, assignment: AssignmentConfig) -> Path:
        return self.reference / assignment.id

    def solution_folder(self, assignment: AssignmentConfig) -> Path:
        """Where the solution's files are, laid out as students get them."""
        several = self.folder(assignment) / SOLUTION_FOLDER
        return several if several.is_dir() else self.folder(assignment)

    def solution_path(self, assignment: AssignmentConfig, file: str | None = None) -> Path:
        """Of one of the assignment's `task_files`, by default the first. It may be a notebook."""
        module = self.solution_folder(assignment) / (file or assignment.task_files[0])
        notebook = module.with_suffix(".ipynb")
        return notebook if notebook.is_file() and not module.is_file() else module

    def solution(self, assignment: AssignmentConfig, file: str | None = None) -> str:
        """That file as Python source."""
        path = self.solution_path(assignment, file)
        if path.is_file() and (path.stem == assignment.id or path.parent != self.folder(assignment)):
            return solution_source(path)
        problem = f"{CONFIG_FILE} lists {assignment.id!r}, but its solution {path} does not exist."
        if path.with_suffix("").is_dir():
            problem += " For a task in a package's __init__.py, end its `module` with `.__init__`."
        elif self.solution_folder(assignment) == self.folder(assignment) and path.stem != assignment.id:
            problem = (
                f"A task of {assignment.id} has a `module`, so its solution's files belong in "
                f"{self.folder(assignment) / SOLUTION_FOLDER}."
            )
        elif path.stem == assignment.id and path.parent != self.folder(assignment):
            problem += " Give each task the `module` that it is in."
        raise UsageError(problem)

    def source_of(self, assignment: AssignmentConfig, task: TaskConfig) -> str:
        """The solution's file that holds the task."""
        return self.solution(assignment, assignment.file_of(task))

    def solution_files(self, assignment: AssignmentConfig) -> dict[str, bytes]:
        """The files that hold its tasks, as Python source and under the names that a submission has."""
        return {file: self.solution(assignment, file).encode() for file in assignment.task_files}

    def given_modules(self, assignment: AssignmentConfig) -> dict[str, Path]:
        """The Python files of solution/ that hold no task. It is always these copies that run."""
        home = self.folder(assignment) / SOLUTION_FOLDER
        paths = {path.relative_to(home): path for path in sorted(home.rglob("*.py"))}
        return {
            name.as_posix(): path
            for name, path in paths.items()
            if name.as_posix() not in assignment.task_files and not is_clutter(name)
        }


def is_clutter(name: Path) -> bool:
    """Whether a relative path is hidden, or made by Python."""
    return any(part.startswith(".") or part == "__pycache__" for part in name.parts)


class Kit(Course):
    """A student's copy of a course: public cases, and no solutions."""

    has_solutions = False

    @property
    def reference(self) -> Path:
        return self.root / KIT_HARNESS / "course"

    @property
    def bank_folder(self) -> Path:
        return self.root / KIT_HARNESS / "cases"


def builtin_root() -> Path:
    """The built-in course: inside the package in a wheel, beside it in a checkout."""
    return _INSTALLED_COURSE if _INSTALLED_COURSE.is_dir() else _PACKAGE.parent


def find_config(path: Path | None = None) -> Path | None:
    """The assignments.yaml at `path`, or else the one in or above the current folder."""
    if path is None:
        candidates = [folder / CONFIG_FILE for folder in (Path.cwd(), *Path.cwd().parents)]
    else:
        candidates = [path / CONFIG_FILE, path]
    return next(filter(Path.is_file, candidates), None)


def open_course(path: Path | None = None, only: Sequence[str] = ()) -> Course:
    """Open the course at `path`, or else the one in or above the current folder."""
    file = find_config(path)
    if file is None:
        missing = f"There is no {CONFIG_FILE} in this folder or above it."
        if path:
            missing = f"There is no course at {path / CONFIG_FILE if path.is_dir() else path}."
        raise UsageError(f"{missing} Name the course's folder with --course, or make one with `grader init`.")
    config = read_config(file)
    ids = [assignment.id for assignment in config.assignments]
    for id in only:
        if id not in ids:
            raise UsageError(f"{file} has no assignment {id!r}. {suggestion(id, ids)}")
    root, chosen = file.resolve().parent, [a for a in config.assignments if not only or a.id in only]
    if config.hidden_seed is not None:
        return Course(root, config, chosen)
    if (root / KIT_HARNESS).is_dir():
        return Kit(root, config, chosen)
    raise UsageError(f"{file}: the key 'hidden_seed' is missing. Set it to a long random whole number.")


def open_instructors_course(path: Path | None = None, only: Sequence[str] = ()) -> Course:
    course = open_course(path, only)
    if not course.has_solutions:
        raise UsageError(f"{course.root} is a student kit, and this command needs the instructor's course.")
    return course
