"""A sorted sweep with running totals, weights as logarithms, and no task that calls another."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Stump:
    feature: int
    threshold: float
    left: object
    right: object

    def predict(self, X):
        return np.where(np.asarray(X)[:, self.feature] <= self.threshold, self.left, self.right)


def weighted_error(y, predicted, weights):
    return 1 - np.dot(weights, np.equal(y, predicted)) / np.sum(weights)


def vote_weight(error):
    return np.arctanh(1 - 2 * error)


def softmax(logs):
    return np.exp(logs - np.logaddexp.reduce(logs))


def reweight(weights, correct, alpha):
    return softmax(np.log(weights) + np.where(correct, -alpha, alpha))


def fit_stump(X, y, weights):
    classes, codes = np.unique(y, return_inverse=True)
    order = np.argsort(X, axis=0)
    values = np.take_along_axis(X, order, axis=0).astype(float)
    below = np.cumsum((np.eye(len(classes))[codes] * weights[:, None])[order], axis=0)
    above = below[-1] - below
    following = np.vstack([values[1:], np.full(X.shape[1], np.inf)])
    scores = np.where(values < following, below.max(axis=2) + above.max(axis=2), -1)
    at = np.unravel_index(scores.argmax(), scores.shape)
    threshold = (values[at] + following[at]) / 2
    return Stump(int(at[1]), threshold, classes[below[at].argmax()], classes[above[at].argmax()])


class AdaBoost:
    def __init__(self, learner=fit_stump, rounds=50):
        self.learner, self.rounds = learner, rounds

    def fit(self, X, y):
        self.classes_, self._logs = np.unique(y), np.zeros(len(y))
        self.hypotheses_ = []
        self.alphas_ = np.empty(0)
        for _ in range(self.rounds):
            weights = self.weights_
            hypothesis = self.learner(X, y, weights)
            wrong = hypothesis.predict(X) != y
            lost, won = weights[wrong].sum(), weights[~wrong].sum()
            if not 0 < lost < won:
                if lost == 0 or self.alphas_.size == 0:
                    self.hypotheses_, self.alphas_ = [hypothesis], np.ones(1)
                break
            self.hypotheses_.append(hypothesis)
            self.alphas_ = np.append(self.alphas_, np.log(np.sqrt(won / lost)))
            self._logs += 2 * self.alphas_[-1] * wrong
        return self

    @property
    def weights_(self):
        return softmax(self._logs)

    def _shares(self, X):
        ballots = np.stack([hypothesis.predict(X) for hypothesis in self.hypotheses_])
        return np.einsum("t,tqc->qc", self.alphas_ / self.alphas_.sum(), ballots[..., None] == self.classes_)

    def predict(self, X):
        return self.classes_.take(np.argmax(self._shares(X), axis=1))

    def margins(self, X, y):
        shares, mask = self._shares(X), np.equal.outer(y, self.classes_)
        return shares.sum(axis=1, where=mask) - shares.max(axis=1, where=~mask, initial=0)
