"""Exact arithmetic on counts, which cannot underflow. The public attributes are properties."""

import math
from collections import Counter
from fractions import Fraction
from typing import Any


def total_probability(priors: Any, likelihoods: Any) -> float:
    return math.fsum(map(math.prod, zip(priors, likelihoods, strict=True)))


def posterior(p_h: float, p_d_given_h: float, p_d: float) -> Fraction:
    return Fraction(p_h) * Fraction(p_d_given_h) / Fraction(p_d)


def m_estimate(k: int, n: int, p: float | Fraction, m: float) -> Fraction:
    return (k + Fraction(m) * Fraction(p)) / (n + Fraction(m))


class NaiveBayes:
    def __init__(self, n_values: list[int], m: float = 1.0) -> None:
        self._widths, self._m = tuple(n_values), m

    def fit(self, X: Any, y: Any) -> "NaiveBayes":
        self._sizes = Counter(y.tolist())
        examples = zip(X.tolist(), y.tolist(), strict=True)
        self._counts = Counter((label, *cell) for row, label in examples for cell in enumerate(row))
        self._known: dict[tuple[int, int, int], Fraction] = {}
        return self

    def _estimate(self, count: int, total: int, outcomes: int) -> Fraction:
        key = count, total, outcomes
        if key not in self._known:
            self._known[key] = m_estimate(count, total, Fraction(1, outcomes), self._m)
        return self._known[key]

    def _likelihood(self, label: Any, j: int, code: int) -> Fraction:
        return self._estimate(self._counts[label, j, code], self._sizes[label], self._widths[j])

    @property
    def classes_(self) -> tuple[Any, ...]:
        return tuple(sorted(self._sizes))

    @property
    def priors_(self) -> tuple[Fraction, ...]:
        return tuple(
            self._estimate(self._sizes[c], self._sizes.total(), len(self._sizes)) for c in self.classes_
        )

    @property
    def likelihoods_(self) -> tuple[Any, ...]:
        labels = self.classes_
        return tuple(
            tuple(tuple(float(self._likelihood(c, j, code)) for code in range(n)) for c in labels)
            for j, n in enumerate(self._widths)
        )

    def _scores(self, row: list[int], use_prior: bool) -> list[Fraction]:
        scores = []
        for label, prior in zip(self.classes_, self.priors_, strict=True):
            factors = Counter(self._likelihood(label, *cell).as_integer_ratio() for cell in enumerate(row))
            powers = (Fraction(*ratio) ** times for ratio, times in factors.items())
            scores.append(math.prod(powers, start=prior if use_prior else Fraction(1)))
        return scores

    def predict_proba(self, X: Any, use_prior: bool = True) -> tuple[tuple[float, ...], ...]:
        rows = (self._scores(row, use_prior) for row in X.tolist())
        return tuple(tuple(float(score / sum(row)) for score in row) for row in rows)

    def predict(self, X: Any, use_prior: bool = True) -> tuple[Any, ...]:
        return tuple(
            max(zip(self._scores(row, use_prior), self.classes_, strict=True))[1] for row in X.tolist()
        )
