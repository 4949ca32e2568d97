"""An assignment's tests as pytest collects them beside the solution, and the task of each."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import pytest

from grader.course.code import CourseCode
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.config_file import suggestion
from grader.course.importing import solution_module
from grader.errors import UsageError
from grader.pytests import name_of, pytest_files
from grader.pytests.running import CompiledTest, OpenTest
from grader.pytests.ways import PreparedTests, quietly


@dataclass
class CollectedTest:
    """One test function, which is one check."""

    name: str
    task: TaskConfig
    items: dict[int, pytest.Function]  # its parametrisations, each by its number among the function's

    @property
    def first(self) -> pytest.Function:
        return next(iter(self.items.values()))

    @property
    def is_hidden(self) -> bool:
        return self.name in self.task.hidden or bool(self.first.get_closest_marker("hidden"))

    @property
    def points(self) -> float | None:
        mark = self.first.get_closest_marker("points")
        if mark is None:
            return None
        match [*mark.args, *mark.kwargs.values()]:
            case [int() | float() as points] if 0 <= points < float("inf"):
                return points
        raise UsageError(f"{place_of(self.first)}: its points must be one number, as in `points(3)`.")


def beside_solution(code: CourseCode, test: CompiledTest, *, keeps_claims: bool = False) -> OpenTest:
    """To be run in this process."""
    modules = functools.partial(solution_module, code.course, code.assignment)
    return OpenTest(test, code.folder, modules, keeps_claims=keeps_claims)


def collect_tests(code: CourseCode) -> list[CollectedTest]:
    items = []
    with code.blaming_the_author(), quietly(code.folder):
        tests = PreparedTests(code.course, code.assignment, ())
        for path in pytest_files(code.folder):
            try:
                items += beside_solution(code, tests.compiled(path.name, "", tests.files.parts)).items
            except pytest.skip.Exception:
                continue
    return tests_of(items, code.assignment)


def tests_of(items: list[pytest.Function], assignment: AssignmentConfig) -> list[CollectedTest]:
    functions: dict[str, list[pytest.Function]] = {}
    for item in items:
        functions.setdefault(item.nodeid.partition("[")[0], []).append(item)
        for mark in getattr(getattr(item, "callspec", None), "marks", ()):
            if mark.name in ("hidden", "inside", "points"):
                raise UsageError(
                    f"{place_of(item)}: only a whole test can be marked `{mark.name}`. "
                    "Move the case to a test of its own."
                )
    tests: dict[tuple[str, str], CollectedTest] = {}
    for id, own in functions.items():
        for number, item in enumerate(own):
            task = assignment.task(task_of(item, assignment))
            test = tests.setdefault((task.id, id), CollectedTest(name_of(id).replace("::", "."), task, {}))
            test.items[number] = item
    names = [(test.task.id, test.name) for test in tests.values()]
    for test in tests.values():
        if names.count((test.task.id, test.name)) > 1:
            test.name = f"{test.first.path.stem}.{test.name}"
    return list(tests.values())


def place_of(item: pytest.Function) -> str:
    return f"{item.path}: {item.nodeid.partition('::')[2]}"


def task_of(item: pytest.Function, assignment: AssignmentConfig) -> str:
    """By `task(id)` or a mark that is the id itself, or else by its name, its class's or its file's."""
    ids = [task.id for task in assignment.tasks]
    if mark := item.get_closest_marker("task"):
        id = str(next(iter([*mark.args, *mark.kwargs.values()]), ""))
        if id not in ids:
            raise UsageError(
                f"{place_of(item)} is marked for a task {id!r}, which is not listed. {suggestion(id, ids)}"
            )
        return id
    for mark in item.iter_markers():
        if mark.name in ids:
            return mark.name
    owner = item.cls.__name__ if item.cls else ""
    names = [item.originalname, f"{owner}_{item.originalname[4:]}", owner, item.path.stem]
    for spellings in ([(t.id, t.id) for t in assignment.tasks], [(t.target, t.id) for t in assignment.tasks]):
        for name in names:
            if id := _longest_start(_words(name)[1:], spellings):
                return id
    raise UsageError(
        f"{place_of(item)} belongs to no task. Start its name with `test_` and the id of one "
        f'({", ".join(ids)}), or put `@pytest.mark.task("{ids[0]}")` above it.'
    )


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^\WA-Z_]+", name)]


def _longest_start(words: list[str], spellings: Iterable[tuple[str, str]]) -> str:
    fitting = [(len(own), id) for name, id in spellings if (own := _words(name)) == words[: len(own)]]
    return max(fitting, default=(0, ""))[1]
