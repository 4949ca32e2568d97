"""Exact arithmetic on counts, which cannot underflow. The public attributes are properties."""

import math
from collections import Counter
from fractions import Fraction


def total_probability(priors, likelihoods):
    return math.fsum(map(math.prod, zip(priors, likelihoods, strict=True)))


def posterior(p_h, p_d_given_h, p_d):
    return Fraction(p_h) * Fraction(p_d_given_h) / Fraction(p_d)


def m_estimate(k, n, p, m):
    return (k + Fraction(m) * Fraction(p)) / (n + Fraction(m))


class NaiveBayes:
    def __init__(self, n_values, m=1.0):
        self._widths, self._m = tuple(n_values), m

    def fit(self, X, y):
        self._sizes = Counter(y.tolist())
        examples = zip(X.tolist(), y.tolist(), strict=True)
        self._counts = Counter((label, *cell) for row, label in examples for cell in enumerate(row))
        self._known = {}
        return self

    def _estimate(self, count, total, outcomes):
        key = count, total, outcomes
        if key not in self._known:
            self._known[key] = m_estimate(count, total, Fraction(1, outcomes), self._m)
        return self._known[key]

    def _likelihood(self, label, j, code):
        return self._estimate(self._counts[label, j, code], self._sizes[label], self._widths[j])

    @property
    def classes_(self):
        return tuple(sorted(self._sizes))

    @property
    def priors_(self):
        rows, classes = self._sizes.total(), len(self._sizes)
        return tuple(self._estimate(self._sizes[c], rows, classes) for c in self.classes_)

    @property
    def likelihoods_(self):
        labels = self.classes_
        return tuple(
            tuple(tuple(float(self._likelihood(c, j, code)) for code in range(n)) for c in labels)
            for j, n in enumerate(self._widths)
        )

    def _scores(self, row, use_prior):
        scores = []
        for label, prior in zip(self.classes_, self.priors_, strict=True):
            factors = Counter(self._likelihood(label, *cell).as_integer_ratio() for cell in enumerate(row))
            powers = (Fraction(*ratio) ** times for ratio, times in factors.items())
            scores.append(math.prod(powers, start=prior if use_prior else Fraction(1)))
        return scores

    def predict_proba(self, X, use_prior=True):
        rows = (self._scores(row, use_prior) for row in X.tolist())
        return tuple(tuple(float(score / sum(row)) for score in row) for row in rows)

    def predict(self, X, use_prior=True):
        rows = (self._scores(row, use_prior) for row in X.tolist())
        return tuple(max(zip(scores, self.classes_, strict=True))[1] for scores in rows)
