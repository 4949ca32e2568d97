"""The instructor's Python for one assignment: checks, laws, mistakes and pictures."""

import contextlib
import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.authoring.checks import Check, Task
from grader.authoring.mistakes import Equivalent, Mistake
from grader.authoring.pictures import Picture
from grader.course.config import AssignmentConfig
from grader.course.config_file import suggestion
from grader.course.location import CONFIG_FILE, Course
from grader.errors import UsageError
from grader.files import digest


def describe_error(error: BaseException, folder: Path, probes: Path | None = None) -> str:
    """An error in the author's code, at the last of the author's lines that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [(probes if probes and f.filename == "<probes>" else Path(f.filename), f.lineno) for f in frames]
    places = [f"{file}, line {line}: " for file, line in lines if file.is_relative_to(folder)]
    if isinstance(error, SyntaxError):
        places.append(f"{error.filename}, line {error.lineno}: ")
    return f"{places[-1] if places else ''}{type(error).__name__}: {error}"


class CourseCode:
    """Each file is imported when it is first needed. A student's kit has only the public ones."""

    def __init__(self, course: Course, assignment: AssignmentConfig) -> None:
        self.course, self.assignment = course, assignment
        self.folder = course.folder(assignment)

    @contextlib.contextmanager
    def blaming_the_author(self, context: str = "") -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            cause = describe_error(error, self.course.reference, self.folder / "probes.py")
            raise UsageError(f"{cause}\n{context}".strip()) from error

    def module(self, name: str) -> ModuleType | None:
        if not (self.folder / f"{name}.py").is_file() and not (self.folder / name / "__init__.py").is_file():
            return None
        package = f"_course_{digest([str(self.course.root)])[:8]}"
        if package not in sys.modules:
            spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(self.course.reference)]
            sys.modules[package] = importlib.util.module_from_spec(spec)
        with self.blaming_the_author():
            return importlib.import_module(f"{package}.{self.assignment.id}.{name}")

    def members(self, name: str) -> dict[str, Any]:
        module = self.module(name)
        return vars(module) if module else {}

    @cached_property
    def solution(self) -> ModuleType:
        self.course.solution(self.assignment)  # explains a missing file
        module = self.module(self.assignment.id)
        assert module
        return module

    @cached_property
    def probe_source(self) -> str:
        """All that runs beside the student's code to put a case to it."""
        path = self.folder / "probes.py"
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""

    def probe_name(self, check: Check) -> str | None:
        """The check's function in `probe_source`, or None if the task's own function is called."""
        probe = check.options.probe
        if probe and getattr(self.module("probes"), probe.__name__, None) is not probe:
            raise ValueError("a probe must be a function of probes.py, which alone goes into the sandbox")
        if not probe and "." in self.assignment.task(check.task).target:
            raise ValueError("the check of a method needs a probe that makes the model")
        return probe.__name__ if probe else None

    @cached_property
    def laws(self) -> list[Check]:
        return [value for value in self.members("laws").values() if isinstance(value, Check)]

    @cached_property
    def checks(self) -> dict[str, dict[str, Check]]:
        """By task, then by id, laws included."""
        tasks = dict.fromkeys(value for value in self.members("checks").values() if isinstance(value, Task))
        checks: dict[str, dict[str, Check]] = {task.id: {} for task in self.assignment.tasks}
        for check in [*(check for task in tasks for check in task.checks), *self.laws]:
            self.require_task(check.task, check.declared_at)
            if checks[check.task].setdefault(check.id, check) is not check:
                raise UsageError(
                    f"{check.declared_at}: {check.task} already has a check called {check.id!r}."
                )
        return checks

    @cached_property
    def mistakes(self) -> list[Mistake]:
        mistakes = list(self.members("mistakes").get("MISTAKES", []))
        for mistake in mistakes:
            self.require_task(mistake.task, mistake.declared_at)
        return mistakes

    @cached_property
    def equivalents(self) -> list[Equivalent]:
        return list(self.members("mistakes").get("EQUIVALENT", []))

    @cached_property
    def pictures(self) -> list[Picture]:
        return list(self.members("figures").get("PICTURES", []))

    @property
    def alternatives(self) -> list[Path]:
        """Other valid solutions."""
        return sorted(self.folder.glob("alternatives/[!_]*.py"))

    def require_task(self, id: str, where: str) -> None:
        ids = [task.id for task in self.assignment.tasks]
        if id not in ids:
            raise UsageError(f"{where}: {CONFIG_FILE} has no task {id!r} here. {suggestion(id, ids)}")
