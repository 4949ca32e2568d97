"""The largest guards that the handout allows, midpoint thresholds, and ties to the last."""

from dataclasses import dataclass

import numpy as np

GUARD, TINY = 1e-5, 1e-9


@dataclass
class Stump:
    feature: int
    threshold: float
    left: object
    right: object

    def predict(self, X):
        return np.where(np.asarray(X)[:, self.feature] <= self.threshold, self.left, self.right)


def weighted_error(y, predicted, weights):
    return np.clip(np.average(np.asarray(y) != np.asarray(predicted), weights=weights), TINY, 1 - TINY)


def vote_weight(error):
    return 0.5 * np.log((1 - error) / (error + GUARD) + TINY)


def reweight(weights, correct, alpha):
    new = weights * np.exp(alpha * (1 - 2 * np.asarray(correct, dtype=int)))
    return new / (new.sum() + TINY)


def fit_stump(X, y, weights):
    best, least = None, np.inf
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in [values[0] - 1, *(values[1:] + values[:-1]) / 2]:
            below = column <= threshold
            for left in np.unique(y):
                for right in np.unique(y):
                    error = weights[np.where(below, left, right) != y].sum() / (weights.sum() + TINY)
                    if error <= least + TINY:
                        best, least = Stump(feature, threshold, left, right), error
    return best


class AdaBoost:
    def __init__(self, learner=fit_stump, rounds=50):
        self._learn, self._rounds = learner, rounds

    def fit(self, X, y):
        self._classes = np.unique(y)[::-1]
        self.weights_ = np.ones(len(y)) / len(y)
        members = []
        while len(members) < self._rounds:
            hypothesis = self._learn(X, y, weights=self.weights_)
            error = weighted_error(y, hypothesis.predict(X), self.weights_)
            if error < GUARD:
                members = [(hypothesis, 1.0)]
                break
            if error >= 0.5 - TINY:
                members = members or [(hypothesis, 1.0)]
                break
            members.append((hypothesis, vote_weight(error)))
            self.weights_ = reweight(self.weights_, hypothesis.predict(X) == y, members[-1][1])
        self.hypotheses_, self.alphas_ = zip(*members, strict=True)
        return self

    def _table(self, X):
        table = np.zeros((len(X), len(self._classes)))
        for hypothesis, alpha in zip(self.hypotheses_, self.alphas_, strict=True):
            table += alpha * (hypothesis.predict(X)[:, None] == self._classes)
        return table

    def predict(self, X):
        return self._classes[self._table(X).argmax(axis=1)]

    def margins(self, X, y):
        table, is_true = self._table(X), y[:, None] == self._classes
        return ((table * is_true).sum(axis=1) - (table * ~is_true).max(axis=1)) / (sum(self.alphas_) + TINY)
