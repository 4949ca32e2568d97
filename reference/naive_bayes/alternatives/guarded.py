"""A guard of 1e-9 in every logarithm and division, and ties broken at random."""

import numpy as np

EPSILON = 1e-9


def total_probability(priors, likelihoods):
    return (priors * likelihoods).sum() / (priors.sum() + EPSILON)


def posterior(prior, likelihood, evidence):
    return min(1.0, prior * likelihood / (evidence + EPSILON))


def m_estimate(count, total, prior, m):
    return (count + m * prior + EPSILON) / (total + m + EPSILON)


class NaiveBayes:
    def __init__(self, n_values, m=1.0):
        self.sizes = np.array(n_values)
        self.strength = m

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        groups = [X[y == label] for label in self.classes_]
        self.priors_ = np.array([m_estimate(len(g), len(X), 1 / len(groups), self.strength) for g in groups])
        self.likelihoods_ = [
            np.stack(
                [m_estimate(np.bincount(g[:, j], minlength=n), len(g), 1 / n, self.strength) for g in groups]
            )
            for j, n in enumerate(self.sizes)
        ]
        return self

    def predict_proba(self, X, use_prior=True):
        logs = sum(np.log(table[:, X[:, j]] + EPSILON) for j, table in enumerate(self.likelihoods_))
        logs = logs + use_prior * np.log(self.priors_ + EPSILON)[:, None]
        weights = np.exp(logs - logs.max(axis=0)) + EPSILON
        return (weights / (weights.sum(axis=0) + EPSILON)).T

    def predict(self, X, use_prior=True):
        rng = np.random.default_rng()
        rows = self.predict_proba(X, use_prior=use_prior)
        return np.array([rng.choice(self.classes_[np.isclose(row, row.max())]) for row in rows])
