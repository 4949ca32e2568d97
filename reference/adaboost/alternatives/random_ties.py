"""Every tie is broken at random, thresholds fall anywhere in their gaps, and the error has a guard added."""

import copy
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import exp, fsum, log

import numpy as np


@dataclass
class Stump:
    feature: int
    threshold: float
    left: object
    right: object

    def predict(self, X):
        return np.where(np.asarray(X)[:, self.feature] <= self.threshold, self.left, self.right)


def any_best(scores):
    top = max(scores.values())
    return random.choice([key for key, score in scores.items() if np.isclose(score, top)])


def weighted_error(y, predicted, weights):
    return fsum(w for a, b, w in zip(y, predicted, weights, strict=True) if a != b) / fsum(weights)


def vote_weight(error):
    error += 1e-5 if error < 0.5 else -1e-5
    return (log(1 - error) - log(error)) / 2


def reweight(weights, correct, alpha):
    raised = np.array([w if ok else w * exp(2 * alpha) for w, ok in zip(weights, correct, strict=True)])
    return raised / fsum(raised)


def fit_stump(X, y, weights):
    labels, shares = y.tolist(), (weights / weights.sum()).tolist()
    classes = sorted(set(labels))
    scores = {}
    for feature, column in enumerate(X.T.tolist()):
        edges = sorted({min(column) - 1, *column, max(column) + 1})
        for at in range(len(edges) - 1):
            threshold = edges[at] + 0.9 * random.random() * (edges[at + 1] - edges[at])
            held = defaultdict(float)
            for value, label, share in zip(column, labels, shares, strict=True):
                held[value <= threshold, label] += share
            for left in classes:
                for right in classes:
                    scores[feature, threshold, left, right] = held[True, left] + held[False, right]
    top = max(scores.values())
    return Stump(*any_best({stump: score for stump, score in scores.items() if score > top - 0.01}))


class AdaBoost:
    def __init__(self, learner=fit_stump, rounds=50):
        self.settings = {"learner": learner, "rounds": rounds}

    def fit(self, X, y):
        self.hypotheses_ = []
        self.alphas_ = []
        self.weights_ = np.repeat(1 / y.size, y.size)
        for _ in range(self.settings["rounds"]):
            hypothesis = copy.deepcopy(self.settings["learner"](X.copy(), y.copy(), self.weights_.copy()))
            correct = hypothesis.predict(X) == y
            error = weighted_error(y, hypothesis.predict(X), self.weights_)
            if correct.all():
                del self.hypotheses_[:], self.alphas_[:]
            elif error < 0.5:
                self.hypotheses_ += [hypothesis]
                self.alphas_ += [vote_weight(error)]
                self.weights_ = reweight(self.weights_, correct, vote_weight(error))
                continue
            if not self.hypotheses_:
                self.hypotheses_, self.alphas_ = [hypothesis], [1.0]
            break
        return self

    def _counters(self, X):
        counters = [Counter() for _ in range(X.shape[0])]
        for alpha, hypothesis in zip(self.alphas_, self.hypotheses_, strict=True):
            for counter, label in zip(counters, hypothesis.predict(X), strict=True):
                counter[label] += alpha
        return counters

    def predict(self, X):
        return np.array(list(map(any_best, self._counters(X))), dtype=object)

    def margins(self, X, y):
        return tuple(
            (votes[label] - max((votes[other] for other in votes if other != label), default=0))
            / votes.total()
            for votes, label in zip(self._counters(X), y, strict=True)
        )
