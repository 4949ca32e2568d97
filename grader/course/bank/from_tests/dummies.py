"""Code that does no work, in the place of a task of the solution: which of its tests would that pass?"""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pytest

from grader.course.bank.format import StoredCheck
from grader.course.bank.from_tests.collecting import beside_solution
from grader.course.bank.from_tests.solution_run import SolutionRun
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.importing import solution_module
from grader.data import wire
from grader.pytests.outcomes import quietly
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit

_MAX_CONSTANTS = 12  # each costs a run of every test of the task
_LEAST_SECONDS, _TIME_MARGIN = 1, 10  # only to stop a test that a constant sends into an endless loop
_ITS_ARGUMENT = object()
Answers = dict[str, Any]  # by the name of a function, method or variable, a value or an exception


def note_constants(
    code: CourseCode, task: TaskConfig, runs: list[SolutionRun], checks: list[StoredCheck]
) -> None:
    """Note in each check which constants pass it. All pass a test that only wants an exception."""
    dummies = Dummies(code, task)
    by_name = {run.test.name: run for run in runs}
    first_answers: dict[str, Answers] = {}
    for name, run in by_name.items():
        with dummies.recording() as answers:
            _passes(code, run, run.cases[:1])
        first_answers[name] = answers
    for number, constant in enumerate(dummies.constants(list(first_answers.values()))):
        for check in checks:
            given = first_answers[check.name].values()
            only_raises = bool(given) and all(isinstance(answer, Exception) for answer in given)
            largest_first = [case.arguments for case in reversed(check.cases)]
            with dummies.answering(constant):
                is_passed = _passes(code, by_name[check.name], largest_first) and dummies.was_asked
            if check.test and (is_passed or only_raises or not check.weight):
                check.test.constants.append(number)
                check.weak = True


def _passes(code: CourseCode, run: SolutionRun, cases: list[bytes]) -> bool:
    """In this process, with the solution as it is now patched."""
    test = beside_solution(code, run.prepared.compiled)
    try:
        with quietly(code.folder), cpu_limit(_LEAST_SECONDS + _TIME_MARGIN * run.seconds) as restart:
            return all(test.run(case, before=lambda case: restart()) is None for case in cases)
    except OutOfTime:
        return False


class Dummies:
    """For one task. A class has those methods that are not tasks of their own."""

    def __init__(self, code: CourseCode, task: TaskConfig) -> None:
        self.owner, names = _members_of(code, task)
        members = {name: inspect.getattr_static(self.owner, name, None) for name in names}
        self.functions = {name: each for name, each in members.items() if inspect.isfunction(each)}
        is_variable = not (isinstance(self.owner, type) or callable(members[task.function]))
        self.variable = task.function if is_variable else None
        self.was_asked = False

    @contextlib.contextmanager
    def recording(self) -> Iterator[Answers]:
        """It gives the first answer of each, if that is data or an exception."""
        answers: Answers = {}

        def record(name: str, *args: Any, **kwargs: Any) -> Any:
            try:
                answer = self.functions[name](*args, **kwargs)
            except Exception as error:
                answers.setdefault(name, error)
                raise
            with contextlib.suppress(wire.CannotCarry):
                if name not in answers:
                    answers[name] = _copy(answer)
            return answer

        if self.variable:
            with contextlib.suppress(wire.CannotCarry):
                answers[self.variable] = _copy(getattr(self.owner, self.variable))
        with self.replacing(list(self.functions), record):
            yield answers

    @contextlib.contextmanager
    def answering(self, answers: Answers) -> Iterator[None]:
        def answer(name: str, *args: Any, **kwargs: Any) -> Any:
            self.was_asked = True
            if isinstance(answers[name], Exception):
                raise answers[name]
            if answers[name] is _ITS_ARGUMENT:
                return next(iter(args[1:] if isinstance(self.owner, type) else args), None)
            return _copy(answers[name])

        self.was_asked = self.variable in answers
        with (
            pytest.MonkeyPatch.context() as patch,
            self.replacing(list(answers.keys() & self.functions), answer),
        ):
            if self.variable and self.variable in answers:
                patch.setattr(self.owner, self.variable, _copy(answers[self.variable]))
            yield

    @contextlib.contextmanager
    def replacing(self, names: list[str], function: Callable[..., Any]) -> Iterator[None]:
        def in_place_of(name: str) -> Callable[..., Any]:
            return functools.wraps(self.functions[name])(
                lambda *args, **kwargs: function(name, *args, **kwargs)
            )

        with pytest.MonkeyPatch.context() as patch:
            for name in names:
                patch.setattr(self.owner, name, in_place_of(name))
            yield

    def constants(self, recorded: list[Answers]) -> Iterator[Answers]:
        """`recorded` has the solution's first answers in each of the task's tests."""
        everywhere = {name: answer for each in reversed(recorded) for name, answer in each.items()}
        yield dict.fromkeys(everywhere)
        yield {name: _blank(answer) for name, answer in everywhere.items()}
        if not self.variable:  # a variable's right answer is a constant
            yield dict.fromkeys(everywhere, _ITS_ARGUMENT)
            yield from [everywhere | each for each in recorded if each][:_MAX_CONSTANTS]


def _members_of(code: CourseCode, task: TaskConfig) -> tuple[Any, list[str]]:
    """The module or class that holds the task's code, and its names there."""
    module = solution_module(code.course, code.assignment, code.assignment.module_of(task))
    if task.is_method:
        return getattr(module, task.target.partition(".")[0]), [task.function]
    found = getattr(module, task.target, None)
    if not isinstance(found, type):
        return module, [task.function]
    others = {other.target for other in code.assignment.tasks}
    public = [name for name in vars(found) if name == "__call__" or not name.startswith("_")]
    return found, [name for name in public if f"{task.target}.{name}" not in others]


def _copy(value: Any) -> Any:
    return wire.decode(wire.encode(value))


def _blank(answer: Any) -> Any:
    with contextlib.suppress(Exception):
        if not isinstance(answer, Exception):
            return np.zeros_like(answer) if isinstance(answer, np.ndarray) else type(answer)()
    return None
