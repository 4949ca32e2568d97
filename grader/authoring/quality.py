"""Judging predictions by a score against labels that stay out of the student's process."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from grader.authoring.judging import Wrong, expect
from grader.data import wire
from grader.data.patterns import AnyLabel, Between, Difference
from grader.data.plain import Plain
from grader.data.wire import Case

Metric = Callable[[Any, Any], float]


def accuracy(truth: Any, predicted: Any) -> float:
    return float(np.mean(np.asarray(truth, dtype=object) == np.asarray(predicted, dtype=object)))


def rmse(truth: Any, predicted: Any) -> float:
    """The root of the mean squared error."""
    return float(np.sqrt(np.mean((np.asarray(truth, float) - np.asarray(predicted, float)) ** 2)))


class Threshold:
    """A judge. Its `cases` lack the key `truth`, whose values only the judge holds.

    With `full_at`, the points rise from none at `low` (or at `high`, if that is given) to all at that score.
    """

    def __init__(
        self,
        cases: Sequence[Mapping[str, Any]],
        truth: str,
        metric: Metric,
        low: float,
        high: float,
        full_at: float | None = None,
    ) -> None:
        if not isinstance(cases, list | tuple) or not all(truth in case for case in cases):
            raise TypeError(f"a threshold needs a list of cases that each hold the key {truth!r}")
        if (low, high) == (-math.inf, math.inf):
            raise TypeError("a threshold needs `at_least` or `at_most`")
        if full_at is not None and not (low < full_at < high and math.isinf(high - low)):
            raise ValueError("`full_at` goes with one of `at_least` and `at_most`, and is a better score")
        self.metric, self.low, self.high, self.full_at = metric, low, high, full_at
        self.name: str = getattr(metric, "__name__", "score").replace("<lambda>", "score")
        self.higher_is_better = low > -math.inf
        self.cases = [{key: value for key, value in case.items() if key != truth} for case in cases]
        self.truths = {
            wire.encode_case(asked): np.asarray(case[truth])
            for asked, case in zip(self.cases, cases, strict=True)
        }
        if all(map(self._constant_passes, self.truths.values())):
            raise ValueError("one answer for every row would pass this threshold, so make it stricter")

    def __call__(self, case: Case, answer: Plain) -> None:
        score = self.score(case, answer)
        if self.share(score) < 1:
            is_too_high = score > self.high or not self.higher_is_better
            level = self.high if is_too_high else self.low
            if self.full_at is not None:
                level = self.full_at
            wanted = f"at {'most' if is_too_high else 'least'} {level:g}"
            raise Wrong(Difference(score, wanted, (self.name,)), None, None)

    def truth(self, case: Case) -> Any:
        return self.truths[wire.encode_case(case)]

    def form(self, case: Case) -> Any:
        """The pattern of any answer that can be scored."""
        truth = self.truth(case)
        entry: Any = Between() if truth.dtype.kind == "f" else AnyLabel()
        for length in reversed(truth.shape):
            entry = [entry] * length
        return entry

    def score(self, case: Case, answer: Plain) -> float:
        """Raises Wrong if the answer has another form."""
        expect(answer, self.form(case))
        return self._score(self.truth(case), np.asarray(answer))

    def share(self, score: float) -> float:
        """Of the check's points."""
        if not self.low <= score <= self.high:
            return 0.0
        if self.full_at is None:
            return 1.0
        start = self.low if self.higher_is_better else self.high
        return min((score - start) / (self.full_at - start), 1.0)

    def for_practice(self, cases: Sequence[Mapping[str, Any]], truth: str) -> tuple["Threshold", bytes]:
        """The same on public cases, and all of that as data, from which a kit can make it again."""
        home = getattr(self.metric, "__module__", "")
        module = sys.modules.get(home)
        is_installed = home == __name__ or "-packages" in str(getattr(module, "__file__", ""))
        if not is_installed:
            home = home.rpartition(".")[2]
        if not (is_installed or home == "probes") or getattr(module, self.name, None) is not self.metric:
            raise ValueError(
                "with `practice`, students need the metric: define it in probes.py, or import it"
            )
        parts = ([dict(case) for case in cases], truth, home, self.name, self.low, self.high, self.full_at)
        return Threshold(cases, truth, self.metric, self.low, self.high, self.full_at), wire.encode(parts)

    def _score(self, truth: Any, predicted: Any) -> float:
        try:
            return float(self.metric(truth, predicted))
        except (TypeError, ValueError):  # such as text where the metric needs numbers
            return math.nan

    def _constant_passes(self, truth: Any) -> bool:
        labels, counts = np.unique(truth, return_counts=True)
        guess = truth.mean() if truth.dtype.kind == "f" else labels[counts.argmax()]
        return self.share(self._score(truth, np.full(truth.shape, guess))) == 1
