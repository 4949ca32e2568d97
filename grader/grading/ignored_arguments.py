"""Whether code takes no notice of an argument. It is asked again with only that argument changed."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.data import wire
from grader.grading.runs import TaskRun
from grader.grading.suite import LoadedCheck, LoadedTask, read_answer
from grader.grading.trials import Trial, has_patterns
from grader.sandbox.channel import Budget
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of

# For each argument. A slip may hide one change, but hardly this many. Finding them costs a few tries each.
_CHANGES, _MOST_TRIES = 6, 40
_LEAST_CHANGES = 2


class ChangedCase(NamedTuple):
    """A case with one argument changed, so that the right answer is another."""

    check: LoadedCheck
    at: int
    arguments: bytes


def ignores_an_argument(run: TaskRun, trials: list[Trial]) -> bool:
    answers = {
        (trial.check, trial.index): trial.outcome.answer for trial in trials if not trial.outcome.fault
    }
    limits = run.task.limits
    with run.runner.for_feedback() as runner:

        def is_heeded(changes: list[ChangedCase]) -> bool:
            unheeded = 0
            for check, index, arguments in changes:
                if (check, index) in answers:
                    budget = Budget(limits.task_seconds)
                    (outcome,) = runner.ask(check.call, [arguments], limits.call_seconds, budget, hidden=True)
                    if outcome.fault and outcome.fault.is_fatal:
                        return True
                    if not outcome.fault and outcome.answer != answers[check, index]:
                        return True
                    unheeded += not outcome.fault
            return unheeded < _LEAST_CHANGES

        return not all(map(is_heeded, _telling_changes(run.task).values()))


@functools.cache
def _telling_changes(task: LoadedTask) -> dict[str, list[ChangedCase]]:
    """By the argument's name. They depend on the course alone, so every student meets the same."""
    checks = [check for check in [*task.checks, *task.guides] if has_patterns(check) and not check.weak]
    # The middle of a check has its ordinary cases: the smallest tell little, and the largest are slow.
    places = [(check, index) for check in checks for index in range(len(check.cases))]
    places.sort(key=lambda place: abs(place[1] - len(place[0].cases) // 2))
    cases = [dict(wire.decode_case(check.cases[index].arguments)) for check, index in places]
    solution, unchanged = task.suite.solution, Program(task.assignment.file_of(task.config))
    found: dict[str, list[ChangedCase]] = {}
    for name in dict.fromkeys(name for case in cases for name in case):
        found[name] = []
        having = [(place, case) for place, case in zip(places, cases, strict=True) if name in case]
        values = [case[name] for _, case in having]
        for (check, index), case in having[:_MOST_TRIES]:
            other = next(_other_values(case[name], values), None)
            if other is None or len(found[name]) == _CHANGES:
                continue
            arguments, right = wire.encode_case(case | {name: other}), check.pattern(check.cases[index])
            outcomes = outcomes_of(solution, unchanged, check.call, arguments)
            assert right and outcomes
            if not outcomes[0].fault and not right.accepts(read_answer(outcomes[0].answer)):
                found[name].append(ChangedCase(check, index, arguments))
    return found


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
