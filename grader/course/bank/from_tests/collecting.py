"""An assignment's tests as pytest collects them beside the solution, each with its task and its cases."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pytest
from hypothesis import strategies
from hypothesis.errors import InvalidArgument

from grader.authoring.judging import Unclear
from grader.course.bank.drawing import Drawing
from grader.course.bank.format import StoredCase
from grader.course.code import CourseCode
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.config_file import suggestion
from grader.course.importing import solution_module
from grader.course.pytest_files import prepared_tests
from grader.data import wire
from grader.errors import UsageError
from grader.pytests import PASSED, name_of, private_calls, pytest_files
from grader.pytests.outcomes import quietly
from grader.pytests.prepared import PreparedTest
from grader.pytests.running import CompiledTest, OpenTest

Halves = dict[bool, list[StoredCase]]  # the cases of one test, by whether they are hidden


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
        tests = prepared_tests(code.course, code.assignment, ())
        for path in pytest_files(code.folder):
            try:
                items += beside_solution(code, tests.compiled(path.name, "", tests.files.parts)).items
            except pytest.skip.Exception:
                continue
    return _tests_of(items, code.assignment)


def _tests_of(items: list[pytest.Function], assignment: AssignmentConfig) -> list[CollectedTest]:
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
            task = assignment.task(_task_of(item, assignment))
            test = tests.setdefault((task.id, id), CollectedTest(name_of(id).replace("::", "."), task, {}))
            test.items[number] = item
    names = [(test.task.id, test.name) for test in tests.values()]
    for test in tests.values():
        if names.count((test.task.id, test.name)) > 1:
            test.name = f"{test.first.path.stem}.{test.name}"
    return list(tests.values())


def place_of(item: pytest.Function) -> str:
    return f"{item.path}: {item.nodeid.partition('::')[2]}"


def _task_of(item: pytest.Function, assignment: AssignmentConfig) -> str:
    """By `task(id)` or a mark that is the id itself, or else by its name, its class's or its file's."""
    ids = [task.id for task in assignment.tasks]
    mark = item.get_closest_marker("task")
    if mark:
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
    by_id = [(task.id, task.id) for task in assignment.tasks]
    by_target = [(task.target, task.id) for task in assignment.tasks]
    for spellings in (by_id, by_target):
        for name in names:
            id = _longest_start(_words(name)[1:], spellings)
            if id:
                return id
    raise UsageError(
        f"{place_of(item)} belongs to no task. Start its name with `test_` and the id of one "
        f'({", ".join(ids)}), or put `@pytest.mark.task("{ids[0]}")` above it.'
    )


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^\WA-Z_]+", name)]


def _longest_start(words: list[str], spellings: Iterable[tuple[str, str]]) -> str:
    """The id whose spelling takes up the most of the first words."""
    fitting = []
    for name, id in spellings:
        own = _words(name)
        if own == words[: len(own)]:
            fitting.append((len(own), id))
    return max(fitting, default=(0, ""))[1]


def cases_of(code: CourseCode, test: CollectedTest, prepared: PreparedTest) -> Halves:
    """One for each parametrisation, or the examples that are drawn for each."""
    config = code.course.config
    is_one_kind = test.is_hidden or test.name in test.task.public
    seeds = {}
    for hidden in [test.is_hidden] if is_one_kind else [False, True]:
        seeds[hidden] = f"{config.hidden_seed if hidden else config.seed}/{code.assignment.id}"
    halves: Halves = {}
    for number, item in test.items.items():
        found: Halves = {}
        if private_calls.is_property(item):
            with code.blaming_the_author(f"In {place_of(item)}."), quietly(code.folder):
                found = _drawn(beside_solution(code, prepared.compiled), item, number, seeds)
        if not found:
            found = {test.is_hidden: [_stored(item, number)]}
        for hidden, cases in found.items():
            halves.setdefault(hidden, []).extend(cases)
    return dict(sorted(halves.items()))


def _stored(item: pytest.Function, number: int, **more: Any) -> StoredCase:
    return StoredCase(wire.encode_case({"test": item.nodeid, "number": number, **more}), PASSED, None)


def _drawn(test: OpenTest, item: pytest.Function, number: int, seeds: dict[bool, str]) -> Halves:
    """Nothing, if the examples cannot be stored or need Hypothesis to run."""

    def admit(example: bytes) -> StoredCase:
        case = _stored(item, number, example=dict(wire.decode_case(example)))
        error = test.run(case.arguments)
        if isinstance(error, InvalidArgument):  # as `note` raises away from Hypothesis
            raise error
        if test.ending(error).kind == "discarded":
            raise Unclear("`assume` turns it down")
        return case

    drawing = Drawing(strategies.fixed_dictionaries(private_calls.strategies_of(item)), admit)
    share = max(private_calls.count_of(item) // len(seeds), 1)
    halves: Halves = {}
    try:
        explicit = [drawing.usable(wire.encode_case(each)) for each in private_calls.explicit_examples(item)]
        for hidden, seed in seeds.items():
            cases = [case for case in drawing.part(share, f"{seed}/{item.nodeid}") if case not in explicit]
            if not halves:
                cases += filter(None, explicit)
            halves[hidden] = sorted(cases, key=lambda case: len(case.arguments))
    except (InvalidArgument, wire.CannotCarry, ValueError):
        return {}
    return {hidden: cases for hidden, cases in halves.items() if cases}
