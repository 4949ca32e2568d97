"""Base-2 scores in a dict by label, and probabilities from the differences between them."""

from collections import defaultdict
from math import log2
from typing import Any

import numpy as np


def total_probability(priors: Any, likelihoods: Any) -> Any:
    return np.einsum("h,h->", priors, likelihoods)


def posterior(prior: float, likelihood: float, evidence: float) -> float:
    return 0 if 0 in (prior, likelihood) else 2 ** (log2(prior) + log2(likelihood) - log2(evidence))


def m_estimate(count: float, total: float, prior: float, m: float) -> float:
    return prior + (count - total * prior) / (total + m)


class NaiveBayes:
    def __init__(self, n_values: list[int], m: float = 1) -> None:
        self.n_values, self.m = list(n_values), float(m)
        self.classes_: Any = None
        self.priors_: Any = None
        self.likelihoods_: Any = None

    def fit(self, X: Any, y: Any) -> "NaiveBayes":
        rows = defaultdict(list)
        for row, label in zip(X, y, strict=True):
            rows[label].append(row)
        print(f"Fitting {len(rows)} classes")
        self.classes_ = np.array(sorted(rows))
        self.priors_ = np.array(
            [m_estimate(len(rows[c]), len(y), 1 / len(rows), self.m) for c in self.classes_]
        )
        self.likelihoods_ = [np.empty((len(rows), n)) for n in self.n_values]
        for c, label in enumerate(self.classes_):
            for table, column in zip(self.likelihoods_, np.transpose(rows[label]), strict=True):
                for code in range(table.shape[1]):
                    table[c, code] = m_estimate(
                        np.sum(column == code), len(column), 1 / table.shape[1], self.m
                    )
        return self

    def scores(self, row: Any, use_prior: bool) -> dict[Any, float]:
        return {
            label: (log2(self.priors_[c]) if use_prior else 0)
            + sum(log2(max(self.likelihoods_[j][c, code], 1e-9)) for j, code in enumerate(row))
            for c, label in enumerate(self.classes_)
        }

    def predict_proba(self, X: Any, use_prior: bool = True) -> list[Any]:
        tables = (np.array(list(self.scores(row, use_prior).values())) for row in X)
        return [1 / np.exp2(np.clip(bits - bits[:, None], -60, 60)).sum(axis=1) for bits in tables]

    def predict(self, X: Any, use_prior: bool = True) -> list[Any]:
        return [sorted(self.scores(row, use_prior).items(), key=lambda item: item[1])[-1][0] for row in X]
