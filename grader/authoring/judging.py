"""What judges and `accept` functions call."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from grader.data.patterns import DEFAULT_TOLERANCE, Difference, Tolerance, pattern
from grader.data.plain import Plain
from grader.data.tensors import is_tensor
from grader.data.wire import Case


class Wrong(Exception):
    """The answer breaks the rule."""

    def __init__(self, difference: Difference, expected: Any, hint: str | None) -> None:
        super().__init__(str(difference))
        self.difference, self.expected, self.hint = difference, expected, hint


class Unclear(Exception):
    """The case is unfit for grading: a guard or rounding could change its right answer."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.detail = detail  # of this case, where the reason is shared by many


class Untestable(Exception):
    """The student's own model is unreadable, or too poor to show whether a method uses it rightly."""


def apply_judge(judge: Callable[[Case, Plain], object], case: Case, answer: Plain) -> None:
    """Raises Wrong unless the judge accepts the answer. It may return nothing, or whether it does."""
    verdict = judge(case, answer)
    if verdict is None:
        return
    if isinstance(verdict, list | tuple | Iterator):  # which would count as true whatever it held
        raise TypeError(
            f"a judge returns True, False or nothing, not a {type(verdict).__name__}. Use all(...)"
        )
    holds = verdict.all() if isinstance(verdict, np.ndarray) else verdict
    if not holds:
        raise Wrong(Difference(answer, "one that keeps the rule", flaw="breaks the rule"), None, None)


def expect(
    found: Plain,
    expected: Any,
    *,
    name: str | None = None,
    tolerance: Tolerance = DEFAULT_TOLERANCE,
    hint: str | None = None,
) -> None:
    """Fail the case unless `found`, which the report calls `name`, matches the value or pattern."""
    difference = pattern(expected, tolerance).difference(_as_answer(found))
    if difference:
        raise Wrong(difference.within(name, 0) if name else difference, expected, hint)


def _as_answer(value: Any) -> Plain:
    """Patterns read only what an answer can hold. A judge may also pass what it has worked out from one."""
    if isinstance(value, np.ndarray | np.generic) or is_tensor(value):
        return _as_answer(value.tolist())
    if type(value) is list or isinstance(value, tuple):  # a table is a kind of list, and keeps its labels
        return list(map(_as_answer, value))
    if type(value) is dict:
        return {key: _as_answer(item) for key, item in value.items()}
    return frozenset(value) if isinstance(value, set) else value


def require(condition: object, reason: str = "a requirement on the case does not hold") -> None:
    """Keep the case out of the bank unless the condition holds."""
    if not condition:
        raise Unclear(reason)


def tied_for_best(scores: Iterable[float], *, gap: float = 1e-6, tie: float = 1e-10) -> list[int]:
    """The indices of the highest scores. Any score that is not tied must be `gap` or more behind."""
    listed = list(scores)
    best = max(listed)
    behind = [best - score for score in listed]
    for distance in behind:
        if tie < distance < gap:
            other = best - distance
            detail = f"The best score is {best:.6g} and another is {other:.6g}, less than {gap:.3g} behind."
            raise Unclear("a near tie", detail)
    return [index for index, distance in enumerate(behind) if distance <= tie]
