"""Reducing a failing case to one that can be worked by hand."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring.checks import Options
from grader.authoring.inputs.axes import Axes, axis_lengths, infer_axes, without
from grader.authoring.inputs.domain import Domain
from grader.course.bank.admission import stored_case
from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.values import is_table, rescaled
from grader.grading.runs import Miss
from grader.grading.suite import CourseError, LoadedCheck, Verdict
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome
from grader.sandbox.runner import Runner

BY_HAND = 4  # rows or columns
_MAX_REDUCTIONS = 2  # for one task, besides the leading one. The report folds the other examples away
MAX_CALLS = 80
MAX_CANDIDATES = 200  # those that are illegal, and so cost no call, included
MAX_STUDIED_BYTES = 50_000  # of a check's cases, to see what they have in common


class _Spent(Exception):
    pass


def small_cases(
    runner: Runner, misses: list[Miss], leading: Miss, *, is_one_mistake: bool
) -> dict[str, Miss]:
    """By check, where one is found. `leading` is the failure that the report opens with."""
    reduced: dict[str, Miss] = {}
    by_probe: dict[str | None, Miss] = {}
    reductions = 0
    for miss in misses:
        check, reduction = miss.check, Reduction(runner, miss)
        if not reduction.is_worthwhile:
            continue
        if is_one_mistake and not check.is_law and check.probe in by_probe:
            reduced[check.id] = by_probe[check.probe]  # one mistake needs one example
        elif miss is leading or reductions < _MAX_REDUCTIONS:
            reductions += 1
            smallest = reduction.reduce()
            if smallest is not miss:
                reduced[check.id] = smallest
                if not check.is_law:
                    by_probe[check.probe] = smallest
    return reduced


class Reduction:
    """Each step keeps the kind of failure, and keeps the case one that the check could have had.

    That is for the author's `legal` to say or, without one, for the check's own cases.
    """

    def __init__(self, runner: Runner, miss: Miss) -> None:
        self.runner, self.check = runner, miss.check
        self.best, self.case = miss, wire.decode_case(miss.case.arguments)
        self.options = miss.check.declared.options if miss.check.declared else Options()
        self.tried = {miss.case.arguments}
        self.calls = 0
        self.budget = Budget(self.check.task.limits.task_seconds)

    @property
    def is_worthwhile(self) -> bool:
        """A small fixed case is shown as it is, since the check's rule speaks of it."""
        if self.best.is_fatal or not self.check.declared:
            return False
        if not self.options.legal and len(self.best.case.arguments) > MAX_STUDIED_BYTES:
            return False
        is_large = any(length > BY_HAND for length in axis_lengths(self.case, self.axes).values())
        return self.check.is_drawn or (is_large and bool(self.options.legal))

    def reduce(self) -> Miss:
        with contextlib.suppress(_Spent):
            self.shorten_all()
            for name in self.case:
                for value in _rounder(self.case[name]):
                    candidate = wire.Case(self.case | {name: value})
                    if wire.encode(candidate) == self.best.case.arguments or self.attempt(candidate):
                        break
            self.shorten_all()
        return self.best

    @property
    def axes(self) -> Axes:
        return self.options.axes or _axes(self.check)

    def shorten_all(self) -> None:
        before = None
        while self.best is not before:
            before = self.best
            for axis in axis_lengths(self.case, self.axes):
                self.shorten(axis)

    def shorten(self, axis: str) -> None:
        length = axis_lengths(self.case, self.axes).get(axis, 0)
        # Past a few dozen, a case that resists halving fails because it is large, and stays so.
        size, smallest = max(1, length // 2), max(1, length // 24)
        least = 1 if self.options.legal else 0  # which need not have thought of an empty case
        while size >= smallest:
            start = 0
            while start < length and size <= length - least:
                dropped = range(start, min(start + size, length))
                if self.attempt(without(self.case, self.axes, axis, dropped)):
                    length -= len(dropped)
                else:
                    start += size
            size //= 2

    def attempt(self, candidate: wire.Case) -> bool:
        if not self.options.legal:
            for name, value in dict.items(candidate):
                total = _domain(self.check).fixed_sum(name)
                if total:
                    candidate[name] = rescaled(value, total)
        arguments = wire.encode(candidate)
        if arguments in self.tried:
            return False
        self.tried.add(arguments)
        if len(self.tried) > MAX_CANDIDATES or self.calls >= MAX_CALLS:
            raise _Spent
        case = _admitted(self.check, arguments)
        if case is None:
            return False
        self.calls += 1
        seconds = self.check.task.limits.call_seconds
        (outcome,) = self.runner.ask(self.check.call, [arguments], seconds, self.budget)
        if outcome.fault and outcome.fault.is_fatal:
            raise _Spent
        if not self.fails_alike(case, outcome):
            return False
        self.best, self.case = Miss(self.check, case, outcome), wire.decode_case(arguments)
        return True

    def fails_alike(self, case: StoredCase, outcome: Outcome) -> bool:
        fault, wanted = outcome.fault, self.best.outcome.fault
        if fault or wanted:
            return fault is not None and wanted is not None and fault.type == wanted.type
        try:
            verdict = self.check.verdict(case, outcome)
        except CourseError:
            return False
        return verdict is Verdict.WRONG


@functools.lru_cache(maxsize=1024)
def _domain(check: LoadedCheck) -> Domain:
    return Domain(_cases(check))


@functools.lru_cache(maxsize=1024)
def _axes(check: LoadedCheck) -> Axes:
    return infer_axes(_cases(check))


def _cases(check: LoadedCheck) -> list[wire.Case]:
    """The smallest, which come first. Leaving some out can only narrow what is inferred."""
    sizes = itertools.accumulate(len(case.arguments) for case in check.cases)
    count = max(2, sum(size <= MAX_STUDIED_BYTES for size in sizes))
    return [wire.decode_case(case.arguments) for case in check.cases[:count]]


def _admitted(check: LoadedCheck, arguments: bytes) -> StoredCase | None:
    """Classmates' cases often shrink to the same ones, so small ones are remembered."""
    admit = _admit_small if len(arguments) < 2000 else _admit
    return admit(check, arguments)


def _admit(check: LoadedCheck, arguments: bytes) -> StoredCase | None:
    assert check.declared
    task = check.task
    try:
        if not (check.declared.options.legal or _domain(check).holds(wire.decode_case(arguments))):
            return None
        return stored_case(check.declared, check.call, task.suite.solution, arguments)
    except Exception:  # whatever the author's code cannot take is not a case to show
        return None


_admit_small = functools.lru_cache(maxsize=8192)(_admit)


def _rounder(value: Any) -> Iterator[Any]:
    """Replacements for one argument, the simplest first."""
    if isinstance(value, np.ndarray) and value.size and value.ndim and value.dtype.kind in "fi":
        if value.dtype.kind == "f" and value.ndim == 1:
            yield np.ones_like(value)
            yield _ranks(value) + 1
        yield _ranks(value) if value.ndim == 1 else np.apply_along_axis(_ranks, 0, value)
        if value.dtype.kind == "f":
            yield from (value.round(digits) for digits in (0, 1, 2))
    elif isinstance(value, float):
        yield from (round(value, digits) + 0.0 for digits in (0, 1, 2))
    elif type(value) is int:
        yield from (small for small in (1, 2, 3) if small < value)
    elif type(value) in (list, tuple) and value and all(isinstance(item, float) for item in value):
        yield from (type(value)(round(item, digits) + 0.0 for item in value) for digits in (0, 1, 2))
    elif is_table(value) and value.ndim == 2:
        reals = [name for name, dtype in value.dtypes.items() if dtype.kind == "f"]
        if reals:
            yield from (value.round(dict.fromkeys(reals, digits)) for digits in (0, 1, 2))
    elif is_table(value) and value.dtype.kind == "f":
        yield from (value.round(digits) for digits in (0, 1, 2))


def _ranks(column: Any) -> Any:
    return np.unique(column, return_inverse=True)[1].astype(column.dtype)
