"""Declaring checks and laws."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance
from grader.data.plain import Plain
from grader.data.wire import Case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    Cases = SearchStrategy[Mapping[str, Any]] | Sequence[Mapping[str, Any]]

Judge = Callable[[Case, Plain], None]


@dataclass(frozen=True)
class Approach:
    """How a case is put to the student's code, and how the answer is judged."""

    # A function of probes.py, `probe(student, **case)`. The default calls the task's function.
    probe: Callable[..., Any] | None = None
    # Every right answer, as a value or pattern. The default is the solution's answer.
    accept: Callable[[Case], Any] | None = None
    tolerance: Tolerance = DEFAULT_TOLERANCE
    # A second chance when a task that this one `needs` has failed: does it follow from the student's model?
    own_model: Judge | None = None
    # Given a known mistake's answer, all that differ from it only in free choices, such as a threshold.
    like: Callable[[Case, Plain], Any] | None = None
    # The working behind the expected value. It gets the student's answer, or None if there was none.
    explain: Callable[[Case, Plain], str | None] | None = None
    # Whether a case keeps the handout's rules. Only a check that has this gets its failing case reduced.
    legal: Callable[[Case], bool] | None = None
    # Names for the axes of arguments, such as {"X": "rows columns", "y": "rows"}; like names shrink together.
    axes: Mapping[str, str] = field(default_factory=dict)
    # Facts about a case that finish the sentence "It fails exactly when ...".
    traits: Callable[[Case], Iterable[str]] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, Tolerance):
            raise TypeError(f"write the tolerance as Tolerance(absolute=...), not as {self.tolerance!r}")


class Options(TypedDict, total=False):
    probe: Callable[..., Any] | None
    accept: Callable[[Case], Any] | None
    tolerance: Tolerance
    own_model: Judge | None
    like: Callable[[Case, Plain], Any] | None
    explain: Callable[[Case, Plain], str | None] | None
    legal: Callable[[Case], bool] | None
    axes: Mapping[str, str]
    traits: Callable[[Case], Iterable[str]] | None


@dataclass(frozen=True)
class Check:
    task: str
    id: str
    rule: str
    cases: "Cases"
    approach: Approach
    declared_at: str
    count: int | None = None
    weight: float = 1.0
    weak: bool = False
    judge: Judge | None = None
    is_law: bool = False

    def __post_init__(self) -> None:
        if not self.id.isidentifier():
            raise ValueError(f"a check's id is one word, such as 'many_classes', not {self.id!r}")
        if not self.rule:
            raise ValueError(f"check {self.id!r} states no rule; a judge or law states it in its docstring")
        if not (self.weight > 0 and (self.count is None or self.count > 0)):
            raise ValueError(f"check {self.id!r} needs a positive weight and count")
        if not hasattr(self.cases, "flatmap") and not (isinstance(self.cases, list | tuple) and self.cases):
            raise TypeError(f"check {self.id!r} needs a Hypothesis strategy or a non-empty list of dicts")

    @property
    def is_drawn(self) -> bool:
        return not isinstance(self.cases, Sequence)


class Task:
    """The checks of one task of assignments.yaml. Its options are the defaults of its checks."""

    def __init__(self, id: str, **options: Unpack[Options]) -> None:
        self.id = id
        self.approach = Approach(**options)
        self.checks: list[Check] = []

    def check(
        self,
        id: str,
        rule: str,
        cases: "Cases",
        *,
        count: int | None = None,
        weight: float = 1.0,
        weak: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """Add a check whose acceptable answers are recorded in the bank."""
        approach = replace(self.approach, **options)
        self.checks.append(Check(self.id, id, rule, cases, approach, caller(), count, weight, weak))

    def judge(
        self, cases: "Cases", *, count: int | None = None, weight: float = 1.0, **options: Unpack[Options]
    ) -> Callable[[Judge], Judge]:
        """Add a hidden check whose judge reads each answer, for rules that no recorded answer can capture."""
        approach, where = replace(self.approach, **options), caller()

        def add(judge: Judge) -> Judge:
            self.checks.append(
                Check(
                    self.id, judge.__name__, _rule(judge), cases, approach, where, count, weight, judge=judge
                )
            )
            return judge

        return add


def law(
    task: str, cases: "Cases", *, count: int = 10, weight: float = 0.5, **options: Unpack[Options]
) -> Callable[[Judge], Check]:
    """Declare, in laws.py, a public property that holds for every valid solution and needs none to judge."""
    approach, where = Approach(**options), caller()

    def declare(judge: Judge) -> Check:
        return Check(
            task, judge.__name__, _rule(judge), cases, approach, where, count, weight, True, judge, True
        )

    return declare


def _rule(judge: Judge) -> str:
    return " ".join((inspect.getdoc(judge) or "").split())


def caller() -> str:
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
