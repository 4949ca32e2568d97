"""Declaring checks and laws."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance
from grader.data.plain import Plain
from grader.data.wire import Case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    Cases = SearchStrategy[Mapping[str, Any]] | Sequence[Mapping[str, Any]]

Judge = Callable[[Case, Plain], None]


@dataclass(frozen=True, kw_only=True)
class Judging:
    """How a case is put to the student's code, and what counts as right. Only these options move a mark."""

    # A function of probes.py, `probe(student, **case)`. The default calls the task's function.
    probe: Callable[..., Any] | None = None
    # Every right answer, as a value or pattern. The default is the solution's answer.
    accept: Callable[[Case], Any] | None = None
    tolerance: Tolerance = DEFAULT_TOLERANCE
    # For a method that relies on private state from a wrong `fit`: does it follow from the student's model?
    own_model: Judge | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, Tolerance):
            raise TypeError(f"write the tolerance as Tolerance(absolute=...), not as {self.tolerance!r}")


@dataclass(frozen=True, kw_only=True)
class Shrinking:
    """How a failing case is made smaller."""

    # Whether a case keeps the handout's rules.
    legal: Callable[[Case], bool] | None = None
    # Names for the axes of arguments, such as {"X": "rows columns", "y": "rows"}; like names shrink together.
    axes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Explaining:
    """What the report can say about a failure."""

    # The working behind the expected value. It gets the student's answer, or None if there was none.
    explain: Callable[[Case, Plain], str | None] | None = None
    # Facts about a case that finish the sentence "It fails exactly when ...".
    traits: Callable[[Case], Iterable[str]] | None = None
    # Given a known mistake's answer, all that differ from it only in free choices, such as a threshold.
    like: Callable[[Case, Plain], Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Options(Judging, Shrinking, Explaining):
    """All that a task or a check may set. A first check needs none."""


@dataclass(frozen=True)
class Check:
    task: str
    id: str
    rule: str
    cases: "Cases"
    options: Options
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

    def __init__(self, id: str, **options: Any) -> None:
        self.id = id
        self.options = Options(**options)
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
        **options: Any,
    ) -> None:
        """Add a check whose acceptable answers are recorded in the bank."""
        chosen = replace(self.options, **options)
        self.checks.append(Check(self.id, id, rule, cases, chosen, caller(), count, weight, weak))

    def judge(
        self, cases: "Cases", *, count: int | None = None, weight: float = 1.0, **options: Any
    ) -> Callable[[Judge], Judge]:
        """Add a hidden check whose judge reads each answer, for rules that no recorded answer can capture."""
        chosen, where = replace(self.options, **options), caller()

        def add(judge: Judge) -> Judge:
            self.checks.append(
                Check(self.id, judge.__name__, _rule(judge), cases, chosen, where, count, weight, judge=judge)
            )
            return judge

        return add


def law(
    task: str, cases: "Cases", *, count: int = 10, weight: float = 0.5, **options: Any
) -> Callable[[Judge], Check]:
    """Declare, in laws.py, a public property that holds for every valid solution and needs none to judge."""
    chosen, where = Options(**options), caller()

    def declare(judge: Judge) -> Check:
        return Check(
            task, judge.__name__, _rule(judge), cases, chosen, where, count, weight, True, judge, True
        )

    return declare


def _rule(judge: Judge) -> str:
    return " ".join((inspect.getdoc(judge) or "").split())


def caller() -> str:
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
