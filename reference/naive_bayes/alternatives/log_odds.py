"""Base-2 scores in a dict by label, and probabilities from the differences between them."""

from collections import defaultdict
from math import log2

import numpy as np


def total_probability(priors, likelihoods):
    return np.einsum("h,h->", priors, likelihoods)


def posterior(prior, likelihood, evidence):
    return 0 if 0 in (prior, likelihood) else 2 ** (log2(prior) + log2(likelihood) - log2(evidence))


def m_estimate(count, total, prior, m):
    return prior + (count - total * prior) / (total + m)


class NaiveBayes:
    def __init__(self, n_values, m=1):
        self.n_values, self.m = list(n_values), float(m)
        self.classes_ = None
        self.priors_ = None
        self.likelihoods_ = None

    def fit(self, X, y):
        rows = defaultdict(list)
        for row, label in zip(X, y, strict=True):
            rows[label].append(row)
        print(f"Fitting {len(rows)} classes")
        self.classes_ = np.array(sorted(rows))
        sizes = [len(rows[c]) for c in self.classes_]
        self.priors_ = np.array([m_estimate(size, len(y), 1 / len(rows), self.m) for size in sizes])
        self.likelihoods_ = [np.empty((len(rows), n)) for n in self.n_values]
        for c, label in enumerate(self.classes_):
            for table, column in zip(self.likelihoods_, np.transpose(rows[label]), strict=True):
                for code in range(table.shape[1]):
                    count = np.sum(column == code)
                    table[c, code] = m_estimate(count, len(column), 1 / table.shape[1], self.m)
        return self

    def scores(self, row, use_prior):
        return {
            label: (log2(self.priors_[c]) if use_prior else 0)
            + sum(log2(max(self.likelihoods_[j][c, code], 1e-9)) for j, code in enumerate(row))
            for c, label in enumerate(self.classes_)
        }

    def predict_proba(self, X, use_prior=True):
        tables = (np.array(list(self.scores(row, use_prior).values())) for row in X)
        return [1 / np.exp2(np.clip(bits - bits[:, None], -60, 60)).sum(axis=1) for bits in tables]

    def predict(self, X, use_prior=True):
        return [sorted(self.scores(row, use_prior).items(), key=lambda item: item[1])[-1][0] for row in X]
