"""Whether code takes no notice of an argument. It is asked again with only that argument changed."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.data import wire
from grader.grading.check_runner import apart
from grader.grading.runs import TaskRun
from grader.grading.suite import LoadedCheck, LoadedTask, read_answer
from grader.grading.trials import Trial, has_patterns
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of

# For each argument. A slip may hide one change, but hardly this many. Finding them costs a few tries each.
_CHANGES, _MOST_TRIES = 6, 40
_LEAST_CHANGES = 2

Place = tuple[LoadedCheck, int]  # of a case


class ChangedCase(NamedTuple):
    """A case with one argument changed, so that the right answer is another."""

    check: LoadedCheck
    at: int
    arguments: bytes


def ignores_an_argument(run: TaskRun, trials: list[Trial]) -> bool:
    answers = {
        (trial.check, trial.index): trial.outcome.answer for trial in trials if not trial.outcome.fault
    }
    with apart(run) as runner:
        for name in _arguments_of(run.task):
            if not _is_heeded(runner, _telling_changes(run.task, name), answers):
                return True
    return False


def _is_heeded(runner: Runner, changes: Iterator[ChangedCase], answers: dict[Place, bytes]) -> bool:
    unheeded = 0
    for check, index, arguments in itertools.islice(changes, _CHANGES):
        if (check, index) not in answers:
            continue
        limits = check.task.limits
        budget = Budget(limits.task_seconds)
        (outcome,) = runner.ask(check.call, [arguments], limits.call_seconds, budget, hidden=True)
        if outcome.fault is None:
            if outcome.answer != answers[check, index]:
                return True
            unheeded += 1
        elif outcome.fault.is_fatal:
            return True
    return unheeded < _LEAST_CHANGES


@functools.cache
def _arguments_of(task: LoadedTask) -> dict[str, dict[Place, dict[str, Any]]]:
    """The cases that have each argument."""
    checks = [check for check in task.checks if has_patterns(check) and not check.weak]
    # The middle of a check has its ordinary cases: the smallest tell little, and the largest are slow.
    places = [(check, index) for check in checks for index in range(len(check.cases))]
    places.sort(key=lambda place: abs(place[1] - len(place[0].cases) // 2))
    found: dict[str, dict[Place, dict[str, Any]]] = {}
    for check, index in places:
        case = dict(wire.decode_case(check.cases[index].arguments))
        for name in case:
            found.setdefault(name, {})[check, index] = case
    return found


def _telling_changes(task: LoadedTask, name: str) -> Iterator[ChangedCase]:
    """Of one argument. They depend on the course alone, so every student meets the same."""
    cases = _arguments_of(task)[name]
    solution, unchanged = task.suite.solution, Program(task.assignment.file_of(task.config))
    values = [case[name] for case in cases.values()]
    for (check, index), case in itertools.islice(cases.items(), _MOST_TRIES):
        other = next(_other_values(case[name], values), None)
        if other is None:
            continue
        arguments, right = wire.encode_case(case | {name: other}), check.pattern(check.cases[index])
        outcomes = outcomes_of(solution, unchanged, check.call, arguments)
        assert right and outcomes
        if not outcomes[0].fault and not right.accepts(read_answer(outcomes[0].answer)):
            yield ChangedCase(check, index, arguments)


def _other_values(value: Any, values: list[Any]) -> Iterator[Any]:
    """Of the same type and size, so that the changed case still makes sense."""
    encoded = wire.encode(value)
    for other in values:
        if _form(other) == _form(value) and wire.encode(other) != encoded:
            yield other
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, np.ndarray) and value.ndim:
        yield np.roll(value, 1, axis=0)
    elif isinstance(value, list | tuple | str):
        yield value[1:] + value[:1]  # type: ignore[operator]


def _form(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.kind
    return type(value), getattr(value, "shape", len(value) if isinstance(value, list | tuple) else None)
