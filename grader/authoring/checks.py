"""Declaring checks and laws."""

import difflib
import inspect
import math
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from grader.authoring.model import MODEL_RULES, Model, called
from grader.authoring.quality import Metric, Threshold, accuracy
from grader.authoring.steps import Steps
from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance
from grader.data.plain import Plain
from grader.data.wire import Case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    Cases = SearchStrategy[Mapping[str, Any]] | Sequence[Mapping[str, Any]]

DECLARED = "__tasks__"  # in a module, the tasks that were made while it ran
Judge = Callable[[Case, Plain], None]
Probe = Steps | str | Callable[..., Any]
_EDGE_COUNT = 6  # cases in each half of an edge's check
_MODEL_CASES = 3  # for each automatic check of a model, whose slips show on any case
_EDGES_SHARE = 0.3  # of a check's worth, for all of its edges together


@runtime_checkable
class CasesWithEdges(Protocol):
    """What `inputs(...)` returns. Nothing here imports that package, so a kit holds no code that draws."""

    def strategy(self) -> "SearchStrategy[dict[str, Any]]": ...

    def at_edges(self) -> Iterator[tuple[str, str, "SearchStrategy[dict[str, Any]]"]]: ...


@dataclass(frozen=True, kw_only=True)
class Options:
    """All that a task or a check may set. A first check needs none."""

    # --- How a case is put to the student's code, and what counts as right. Only these move a mark.
    # How a method's object is made. The default follows the solution's signatures.
    model: Model | None = None
    # Lines of source, or a function of probes.py, `probe(student, **case)`. The default calls the task.
    probe: Probe | None = None
    # The exception that is the right answer.
    raises: type[BaseException] | None = None
    # Every right answer, as a value or pattern. The default is the solution's answer.
    accept: Callable[[Case], Any] | None = None
    # Every right answer, given the solution's. `any_order` is such a function.
    widen: Callable[[Plain], Any] | None = None
    tolerance: Tolerance = DEFAULT_TOLERANCE
    # For a method that relies on private state from a wrong `fit`: does it follow from the student's model?
    own_model: Judge | None = None
    # The solution's own way with ties and signs is the rule. By default any such free choice is right.
    exact: bool = False
    # For cases from `inputs`: an answer that holds NaN or infinity is meant, so its case is kept.
    allow_nan: bool = False

    # --- How a failing case is made smaller.
    # Whether a case keeps the handout's rules.
    legal: Callable[[Case], bool] | None = None
    # Names for the axes of arguments, such as {"X": "rows columns", "y": "rows"}; like names shrink together.
    axes: Mapping[str, str] = field(default_factory=dict)

    # --- What the report can say about a failure.
    # The working behind the expected value. It gets the student's answer, or None if there was none.
    explain: Callable[[Case, Plain], str | None] | None = None
    # Facts about a case that finish the sentence "It fails exactly when ...", or a dict of which hold.
    traits: Callable[[Case], Iterable[str]] | None = None
    # Given a known mistake's answer, all that differ from it only in free choices, such as a threshold.
    like: Callable[[Case, Plain], Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, Tolerance):
            raise TypeError(f"write the tolerance as Tolerance(absolute=...), not as {self.tolerance!r}")
        if self.raises and not (isinstance(self.raises, type) and issubclass(self.raises, BaseException)):
            raise TypeError(f"`raises` is a class of exception, such as ValueError, not {self.raises!r}")
        if isinstance(self.probe, str):
            object.__setattr__(self, "probe", Steps(self.probe))

    def changed(self, options: Mapping[str, Any]) -> "Options":
        known = [each.name for each in fields(self)]
        for name in options:
            if name not in known:
                raise TypeError(_about_unknown_option(name, known))
        chosen = replace(self, **options)
        traits = options.get("traits")
        if traits:
            chosen = replace(chosen, traits=lambda case: _that_hold(traits(case)))
        is_averaged = hasattr(self.probe, "near") or hasattr(chosen.probe, "near")
        if is_averaged and "probe" in options and "widen" not in options:  # its margins go with that probe
            chosen = replace(chosen, widen=getattr(chosen.probe, "near", None))
        if chosen.raises:
            right = {"raised": chosen.raises.__name__}
            return replace(chosen, accept=lambda case: right, like=None, explain=None, legal=None)
        return chosen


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
    points: float | None = None  # its worth in the author's own mark scheme, in place of a weight
    practice: bytes = b""  # how a kit scores it; see `Threshold.for_practice`
    is_automatic: bool = False  # the author did not ask for it, so it takes no share of the task
    only_determined: bool = False  # it keeps only cases whose answer is beyond doubt
    is_edge: bool = False  # with no case left, the check is left out too
    only_finite: bool = False  # any finite answer of the right shape is right

    def __post_init__(self) -> None:
        if not self.id.isidentifier():
            raise ValueError(f"a check's id is one word, such as 'many_classes', not {self.id!r}")
        if not self.rule:
            raise ValueError(f"check {self.id!r} states no rule; a judge or law states it in its docstring")
        if not (self.weight > 0 and (self.count is None or self.count > 0)):
            raise ValueError(f"check {self.id!r} needs a positive weight and count")
        if self.points is not None and not 0 <= self.points < math.inf:
            raise ValueError(f"check {self.id!r} needs 0 or more points, not {self.points!r}")
        if not hasattr(self.cases, "flatmap") and not (isinstance(self.cases, list | tuple) and self.cases):
            raise TypeError(f"check {self.id!r} needs a Hypothesis strategy or a non-empty list of dicts")

    @property
    def is_drawn(self) -> bool:
        return not isinstance(self.cases, Sequence)

    def without(self, keys: Collection[str]) -> "Check":
        """The same check, on cases that lack these keys."""

        def narrowed(case: Any) -> Any:
            is_dict = isinstance(case, Mapping)  # drawing the bank explains any other case
            return {key: case[key] for key in case if key not in keys} if is_dict else case

        cases = self.cases
        return replace(
            self, cases=[*map(narrowed, cases)] if isinstance(cases, Sequence) else cases.map(narrowed)
        )


class Task:
    """The checks of one task of assignments.yaml. Its options are the defaults of its checks."""

    def __init__(self, id: str, **options: Any) -> None:
        self.id = id
        self.options = Options().changed(options)
        self.declared_at = caller()
        self.checks: list[Check] = []
        _running_module().setdefault(DECLARED, []).append(self)  # so that it counts without being assigned

    def check(
        self,
        id: str,
        rule: str,
        cases: "Cases | CasesWithEdges" = ({},),
        *,
        count: int | None = None,
        weight: float = 1.0,
        points: float | None = None,
        weak: bool = False,
        **options: Any,
    ) -> None:
        """Add a check whose acceptable answers are recorded in the bank. A variable needs no cases."""
        chosen = self.options.changed(options)
        check = Check(self.id, id, rule, _drawn(cases), chosen, caller(), count, weight, weak, points=points)
        self.checks += _with_edges(check, cases)

    def judge(
        self,
        cases: "Cases | CasesWithEdges",
        *,
        count: int | None = None,
        weight: float = 1.0,
        points: float | None = None,
        **options: Any,
    ) -> Callable[[Judge], Judge]:
        """Add a hidden check whose judge reads each answer, for rules that no recorded answer can capture."""
        chosen, where = self.options.changed(options), caller()

        def add(judge: Judge) -> Judge:
            check = Check(self.id, judge.__name__, _rule(judge), _drawn(cases), chosen, where, count, weight)
            check = replace(check, judge=judge, points=points)
            self.checks += _with_edges(check, cases)
            return judge

        return add

    def threshold(
        self,
        id: str,
        rule: str,
        cases: Sequence[Mapping[str, Any]],
        *,
        truth: str,
        at_least: float = -math.inf,
        at_most: float = math.inf,
        full_at: float | None = None,
        practice: Sequence[Mapping[str, Any]] = (),
        metric: Metric = accuracy,
        weight: float = 1.0,
        points: float | None = None,
        **options: Any,
    ) -> None:
        """Add a hidden check of `metric(case[truth], answer)`. The student's code never gets that key.

        With `full_at`, the points rise with the score. Students' kits score them on the `practice` cases.
        """
        judge = Threshold(cases, truth, metric, at_least, at_most, full_at)
        chosen = self.options.changed(options)
        self.checks.append(
            Check(self.id, id, rule, judge.cases, chosen, caller(), None, weight, judge=judge, points=points)
        )
        if practice:
            public, stored = judge.for_practice(practice, truth)
            scored, rule = replace(chosen, accept=public.form), "It has an answer for each practice row."
            check = Check(
                self.id, f"{id}_practice", rule, public.cases, scored, caller(), weak=True, points=0
            )
            self.checks.append(replace(check, practice=stored))

    def model_checks(self) -> list[Check]:
        """Those that every model needs, for the task of its `fit`, on the cases of its first plain check."""
        model = self.options.model
        plain = [
            check
            for check in self.checks
            if check.options.model is model
            and not (check.judge or check.options.raises or check.options.probe)
        ]
        if not (model and model.fit and plain):
            return []
        first, taken = plain[0], {check.id for check in self.checks}
        cases, count = first.cases, None
        if isinstance(cases, Sequence):
            cases = cases[:_MODEL_CASES]
        else:
            count = _MODEL_CASES
        checks = []
        for id in model.checks:
            if id in taken:
                continue
            options = replace(first.options, probe=getattr(model, id)())
            if id == "returns_self":
                options = replace(options, accept=None, like=None, explain=None)
            rule = MODEL_RULES[id].format(fit=called(model.fit))
            check = Check(self.id, id, rule, cases, options, self.declared_at, count, weight=0.5, weak=True)
            checks.append(replace(check, is_automatic=True, only_determined=first.only_determined))
        return checks


def law(
    task: str,
    cases: "Cases | CasesWithEdges",
    *,
    count: int = 10,
    weight: float = 0.5,
    points: float | None = None,
    **options: Any,
) -> Callable[[Judge], Check]:
    """Declare, in laws.py, a public property that holds for every valid solution and needs none to judge."""
    chosen, where = Options().changed(options), caller()

    def declare(judge: Judge) -> Check:
        check = Check(task, judge.__name__, _rule(judge), _drawn(cases), chosen, where, count, weight)
        return replace(check, weak=True, judge=judge, is_law=True, points=points)

    return declare


def _about_unknown_option(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, [*known, "count", "weight", "points", "weak"], n=1)
    if close == [name]:
        return f"`{name}` cannot be set here; it belongs to `task.check`"
    advice = f"Did you mean `{close[0]}`?" if close else f"The options are {', '.join(known)}."
    return f"there is no option `{name}`. {advice}"


def _drawn(cases: "Cases | CasesWithEdges") -> "Cases":
    return cases.strategy() if isinstance(cases, CasesWithEdges) else cases


def _with_edges(check: Check, inputs: "Cases | CasesWithEdges") -> list[Check]:
    """Each edge is a check of its own, so that a slip there costs only that."""
    if not isinstance(inputs, CasesWithEdges) or check.options.raises:
        return [check]
    check = replace(check, only_determined=True)
    edges = list(inputs.at_edges())

    def worth(share: float) -> Check:
        return replace(check, weight=check.weight * share, points=check.points and check.points * share)

    checks = [worth(1 - _EDGES_SHARE) if edges else check]
    for name, rule, cases in edges:
        edge = replace(worth(_EDGES_SHARE / len(edges)), id=f"{check.id}_{name}", rule=rule, cases=cases)
        edge = replace(edge, count=_EDGE_COUNT, is_edge=True, only_finite=name == "large" and not check.judge)
        # A program that ignores all rows but the first passes on one row, so that alone shows no work.
        checks.append(replace(edge, weak=check.weak or name == "one_row"))
    return checks


def _that_hold(facts: Iterable[str]) -> Iterable[str]:
    return [fact for fact, holds in facts.items() if holds] if isinstance(facts, Mapping) else facts


def _rule(judge: Judge) -> str:
    return " ".join((inspect.getdoc(judge) or "").split())


def _running_module() -> dict[str, Any]:
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    return frame.f_globals


def caller() -> str:
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
