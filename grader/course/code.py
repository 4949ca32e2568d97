"""The instructor's Python for one assignment: checks, laws, mistakes and pictures."""

import ast
import contextlib
import difflib
import importlib
import traceback
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from string import digits
from types import ModuleType
from typing import TYPE_CHECKING, Any

from grader.authoring.checks import DECLARED, Check, Task
from grader.authoring.judging import Unclear
from grader.authoring.pictures import Picture
from grader.authoring.steps import Steps
from grader.course.config import AssignmentConfig
from grader.course.config_file import suggestion
from grader.course.importing import import_solution, package_of
from grader.course.location import CONFIG_FILE, Course
from grader.data.patterns.base import DEFAULT_TOLERANCE, FLOAT32_TOLERANCE
from grader.errors import UsageError
from grader.pytests import pytest_files
from grader.source.definitions import find_function, names_defined
from grader.source.dependencies import statements_for

if TYPE_CHECKING:
    from grader.course.probes import ProbeWriter


def describe_error(error: BaseException, folder: Path, probes: Path | None = None) -> str:
    """An error in the author's code, at the last of the author's lines that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [(probes if probes and f.filename == "<probes>" else Path(f.filename), f.lineno) for f in frames]
    places = [f"{file}, line {line}: " for file, line in lines if file.is_relative_to(folder)]
    if isinstance(error, SyntaxError):
        places.append(f"{error.filename}, line {error.lineno}: ")
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, Unclear):
        text = f"the check refuses one of its own fixed cases: {error}. {error.detail}".strip()
        text += " If you changed the solution, look there first; otherwise change the case."
    return f"{places[-1] if places else ''}{text}"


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
        stem = self.folder.joinpath(*name.split("."))
        files = [stem.with_suffix(".py"), stem / "__init__.py"]
        if not any(map(Path.is_file, files)):
            return None
        with self.blaming_the_author():
            return importlib.import_module(f"{package_of(self.course)}.{self.assignment.id}.{name}")

    def members(self, name: str) -> dict[str, Any]:
        module = self.module(name)
        return vars(module) if module else {}

    @cached_property
    def solution(self) -> ModuleType:
        with self.blaming_the_author():
            return import_solution(self.course, self.assignment)

    def _text(self, name: str) -> str:
        path = self.folder / name
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""

    @cached_property
    def _solution_tree(self) -> ast.Module:
        """Of all its files, as checks see them in one namespace."""
        given = (path.read_bytes() for path in self.course.given_modules(self.assignment).values())
        sources = [*self.course.solution_files(self.assignment).values(), *given]
        with self.blaming_the_author():
            return ast.Module([node for source in sources for node in ast.parse(source).body], [])

    @cached_property
    def _writer(self) -> "ProbeWriter":
        from grader.course.probes import ProbeWriter  # only with solutions

        tree, helpers = self._solution_tree, self._text("probes.py")
        return ProbeWriter(self.assignment, tree, lambda: self.solution, helpers)

    @cached_property
    def probe_source(self) -> str:
        """All that runs beside the student's code to put a case to it."""
        written: dict[str, str] = {}
        for check in (check for checks in self.checks.values() for check in checks.values()):
            with self.blaming_the_author(f"In the check {check.id!r} of {check.declared_at}."):
                probe = self._writer.for_check(check)
            if probe:
                name, source = probe
                written[name] = source
        return self._writer.module(written.values())

    def probe_name(self, check: Check) -> str | None:
        """The check's function in `probe_source`, or None if the task's own function is called."""
        written = self._writer.for_check(check)
        if written:
            return written[0]
        probe = check.options.probe
        if not callable(probe):
            return None
        name: str = probe.__name__
        if getattr(self.module("probes"), name, None) is not probe:
            raise ValueError("a probe must be a function of probes.py, which alone goes into the sandbox")
        return name

    @cached_property
    def attributes_used(self) -> set[str]:
        """The names of the methods and attributes that its checks' probes and its tests use."""
        checks = [check for checks in self.checks.values() for check in checks.values()]
        with self.blaming_the_author():
            probes = statements_for(ast.parse(self.probe_source), filter(None, map(self.probe_name, checks)))
            tests = [ast.parse(path.read_bytes()) for path in pytest_files(self.folder)]
        nodes = (node for code in [*probes, *tests] for node in ast.walk(code))
        return {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def picture_probe(self, picture: Picture) -> tuple[str, str]:
        """The name of its function, and source that defines it."""
        if callable(picture.probe):
            return picture.probe.__name__, self._text("picture_probes.py")
        steps = Steps(picture.probe) if isinstance(picture.probe, str) else picture.probe
        name, source = self._writer.write(steps)
        return name, self._writer.module([source])

    @cached_property
    def _all_laws(self) -> list[Check]:
        return [value for value in self.members("laws").values() if isinstance(value, Check)]

    @cached_property
    def laws(self) -> list[Check]:
        return [law for law in self._all_laws if law.task in self._ids]

    @cached_property
    def _ids(self) -> list[str]:
        return [task.id for task in self.assignment.tasks]

    @cached_property
    def _tasks(self) -> list[Task]:
        """From checks.py, or from each file of checks/. Those that assignments.yaml lacks are here too."""
        files = [] if self.module("checks") else sorted(self.folder.glob("checks/[!._]*.py"))
        modules = ["checks", *(f"checks.{file.stem}" for file in files)]
        values = []
        for members in map(self.members, modules):
            values += [*members.values(), *members.get(DECLARED, [])]
        return list(dict.fromkeys(value for value in values if isinstance(value, Task)))

    @cached_property
    def checks(self) -> dict[str, dict[str, Check]]:
        """By task, then by id, laws included."""
        tasks = [task for task in self._tasks if self.has_task(task.id, task.declared_at)]
        laws = [law for law in self._all_laws if self.has_task(law.task, law.declared_at)]
        checks: dict[str, dict[str, Check]] = {id: {} for id in self._ids}
        for check in [*(check for task in tasks for check in task.checks), *laws]:
            if checks[check.task].setdefault(check.id, check) is not check:
                raise UsageError(
                    f"{check.declared_at}: {check.task} already has a check called {check.id!r}."
                )
        for task in tasks:
            for check in self._model_checks(task):
                checks[task.id].setdefault(check.id, check)
        return {
            task: {id: self._narrowed(self._with_tolerance(check)) for id, check in own.items()}
            for task, own in checks.items()
        }

    def _with_tolerance(self, check: Check) -> Check:
        """Tensors hold float32 by default, so in a course with torch the default tolerance suits that."""
        has_torch = "torch" in self.course.config.rules(self.assignment).allowed_imports
        if has_torch and check.options.tolerance is DEFAULT_TOLERANCE:
            return replace(check, options=replace(check.options, tolerance=FLOAT32_TOLERANCE))
        return check

    def _narrowed(self, check: Check) -> Check:
        """Without the keys that are meant for other methods of its model."""
        task, model, probe = self.assignment.task(check.task), check.options.model, check.options.probe
        if not model or not task.is_method or callable(probe):
            return check
        with self.blaming_the_author(f"In the check {check.id!r} of {check.declared_at}."):
            spare = model.spare_keys(probe if isinstance(probe, Steps) else model.probe_for(task.function))
        return check.without(spare) if spare else check

    def _model_checks(self, task: Task) -> list[Check]:
        config = self.assignment.task(task.id)
        if not (task.options.model and task.options.model.is_fitted_by(config.function)):
            return []
        with self.blaming_the_author(f"In the task of {task.declared_at}."):
            checks = task.model_checks()
        fit = find_function(self._solution_tree, config.target)
        if fit and "return self" in map(ast.unparse, ast.walk(fit)):
            return checks
        return [check for check in checks if check.id != "returns_self"]

    @cached_property
    def pictures(self) -> list[Picture]:
        pictures = self.members("figures").get("PICTURES", [])
        return [picture for picture in pictures if self.has_task(picture.task, picture.declared_at)]

    @property
    def alternatives(self) -> list[Path]:
        """Other valid solutions."""
        return sorted(self.folder.glob("alternatives/[!_]*.py"))

    def has_task(self, id: str, where: str) -> bool:
        """Whether assignments.yaml lists it. Any other task is left out, unless it is misspelt."""
        if id in self._ids or not self.course.has_solutions:
            return id in self._ids
        if id in names_defined(self._solution_tree):
            return False
        # `part3` beside `part1` is a task of its own.
        others = [other for other in self._ids if other.rstrip(digits) != id.rstrip(digits)]
        if all(task.id != id for task in self._tasks) or difflib.get_close_matches(id, others, cutoff=0.75):
            raise UsageError(f"{where}: {CONFIG_FILE} has no task {id!r} here. {suggestion(id, self._ids)}")
        return False
