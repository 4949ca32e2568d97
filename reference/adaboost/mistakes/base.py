"""A right solution for the mistakes to edit, so that they do not depend on the real one's text."""

from collections import Counter  # noqa: F401 (for an edit)
from dataclasses import dataclass
from itertools import accumulate  # noqa: F401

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
    weights = np.asarray(weights)
    wrong = np.asarray(predicted) != np.asarray(y)
    return float(weights[wrong].sum() / weights.sum())


def vote_weight(error):
    return float(0.5 * np.log((1 - error) / np.float64(error)))


def reweight(weights, correct, alpha):
    scaled = np.asarray(weights) * np.where(correct, np.exp(-alpha), np.exp(alpha))
    return np.asarray(scaled / scaled.sum())


def fit_stump(X, y, weights):
    X, y, weights = np.asarray(X), np.asarray(y), np.asarray(weights)
    labels = np.unique(y)
    weight_by_label = (y[:, None] == labels) * weights[:, None]
    features = range(X.shape[1])
    cuts = [(feature, threshold) for feature in features for threshold in np.unique(X[:, feature])]
    goes_left = np.array([X[:, feature] <= threshold for feature, threshold in cuts])
    on_left, on_right = goes_left @ weight_by_label, ~goes_left @ weight_by_label
    best = np.argmax(on_left.max(axis=1) + on_right.max(axis=1))
    feature, threshold = cuts[best]
    left, right = labels[np.argmax(on_left[best])], labels[np.argmax(on_right[best])]
    return Stump(feature, float(threshold), left, right)


class AdaBoost:
    def __init__(self, learner=fit_stump, rounds=50):
        self.learner = learner
        self.rounds = rounds

    def fit(self, X, y):
        self.hypotheses_, self.alphas_ = [], []
        weights = np.full(len(y), 1 / len(y))
        for _ in range(self.rounds):
            hypothesis = self.learner(X, y, weights)
            predicted = np.asarray(hypothesis.predict(X))
            error = weighted_error(y, predicted, weights)
            if error == 0:
                self.hypotheses_, self.alphas_ = [hypothesis], [1.0]
                break
            if error >= 0.5:
                if not self.hypotheses_:
                    self.hypotheses_, self.alphas_ = [hypothesis], [1.0]
                break
            alpha = vote_weight(error)
            self.hypotheses_.append(hypothesis)
            self.alphas_.append(alpha)
            weights = reweight(weights, predicted == y, alpha)
        self.weights_ = weights
        return self

    def predict(self, X):
        tallies = _tallies(self.hypotheses_, self.alphas_, X)
        return np.array([max(votes, key=votes.__getitem__) for votes in tallies])

    def margins(self, X, y):
        def lead(votes, truth):
            rivals = [vote for label, vote in votes.items() if label != truth]
            return votes.get(truth, 0.0) - max(rivals, default=0.0)

        leads = list(map(lead, _tallies(self.hypotheses_, self.alphas_, X), y))
        return np.asarray(np.array(leads) / sum(self.alphas_))


def _tallies(hypotheses, alphas, X):
    tallies = [{} for _ in X]
    for number, hypothesis in enumerate(hypotheses):
        for row, label in enumerate(np.asarray(hypothesis.predict(X)).tolist()):
            tallies[row][label] = tallies[row].get(label, 0.0) + alphas[number]
    return tallies
