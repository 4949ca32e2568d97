"""Judging predictions by a score against labels that stay out of the student's process."""

import math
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


class Threshold:
    """A judge. Its `cases` lack the key `truth`, whose values only the judge holds."""

    def __init__(
        self, cases: Sequence[Mapping[str, Any]], truth: str, metric: Metric, low: float, high: float
    ) -> None:
        if not isinstance(cases, list | tuple) or not all(truth in case for case in cases):
            raise TypeError(f"a threshold needs a list of cases that each hold the key {truth!r}")
        if (low, high) == (-math.inf, math.inf):
            raise TypeError("a threshold needs `at_least` or `at_most`")
        self.metric, self.low, self.high = metric, low, high
        self.cases = [{key: value for key, value in case.items() if key != truth} for case in cases]
        self.truths = {
            wire.encode_case(asked): np.asarray(case[truth])
            for asked, case in zip(self.cases, cases, strict=True)
        }
        if all(map(self._constant_passes, self.truths.values())):
            raise ValueError("one answer for every row would pass this threshold, so make it stricter")

    def __call__(self, case: Case, answer: Plain) -> None:
        truth = self.truths[wire.encode_case(case)]
        entry: Any = Between() if truth.dtype.kind == "f" else AnyLabel()
        for length in reversed(truth.shape):
            entry = [entry] * length
        expect(answer, entry)
        score = self._score(truth, np.asarray(answer))
        if not self.low <= score <= self.high:
            wanted = f"at most {self.high:g}" if score > self.high or self.low == -math.inf else None
            name = getattr(self.metric, "__name__", "score").replace("<lambda>", "score")
            raise Wrong(Difference(score, wanted or f"at least {self.low:g}", (name,)), None, None)

    def _score(self, truth: Any, predicted: Any) -> float:
        try:
            return float(self.metric(truth, predicted))
        except (TypeError, ValueError):  # such as text where the metric needs numbers
            return math.nan

    def _constant_passes(self, truth: Any) -> bool:
        labels, counts = np.unique(truth, return_counts=True)
        guess = truth.mean() if truth.dtype.kind == "f" else labels[counts.argmax()]
        return self.low <= self._score(truth, np.full(truth.shape, guess)) <= self.high
