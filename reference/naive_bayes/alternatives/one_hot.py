"""Matrix products over one-hot codes, in single precision. No task calls another."""

import numpy as np


def total_probability(priors, likelihoods):
    return np.average(likelihoods, weights=priors)


def posterior(prior, likelihood, evidence):
    return np.float32(likelihood) / np.float32(evidence) * np.float32(prior)


def m_estimate(count, total, prior, m):
    trust = total / (total + m)
    return trust * count / max(total, 1) + (1 - trust) * prior


class NaiveBayes:
    def __init__(self, n_values, m=1.0):
        self._starts = np.cumsum([0, *n_values])
        self._shares = np.repeat(1 / np.array(n_values), n_values)
        self._m = m

    def _encode(self, X):
        hot = np.zeros((len(X), self._starts[-1]), np.float32)
        np.put_along_axis(hot, X + self._starts[:-1], 1, axis=1)
        return hot

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        members = (self.classes_[:, None] == y).astype(np.float32)
        sizes = members.sum(axis=1)
        self.priors_ = (sizes + self._m / len(sizes)) / (len(y) + self._m)
        cells = (members @ self._encode(X) + self._m * self._shares) / (sizes[:, None] + self._m)
        self.likelihoods_ = np.split(cells.astype(np.float32), self._starts[1:-1], axis=1)
        self._logs = np.log(cells).T
        return self

    def _scores(self, X, use_prior):
        return self._encode(X) @ self._logs + (np.log(self.priors_) if use_prior else 0)

    def predict_proba(self, X, use_prior=True):
        scores = self._scores(X, use_prior)
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)).astype(np.float32)

    def predict(self, X, use_prior=True):
        labels = self.classes_[::-1][self._scores(X, use_prior)[:, ::-1].argmax(axis=1)]
        return labels.astype(float) if labels.dtype.kind == "i" else labels.astype(object)
