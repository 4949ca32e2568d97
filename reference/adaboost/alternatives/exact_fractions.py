"""Exact arithmetic, a generator of rounds, checked arguments, and constant stumps first."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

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
    exact = [Fraction(float(weight)) for weight in weights]
    missed = itertools.compress(exact, (a != b for a, b in zip(y, predicted, strict=True)))
    return sum(missed, Fraction()) / sum(exact)


def vote_weight(error):
    if not 0.01 <= error <= 0.99:
        raise ValueError("the error is outside the range that the handout promises")
    return math.log(math.sqrt(1 / error - 1))


def reweight(weights, correct, alpha):
    if min(weights) <= 0 or np.asarray(correct).dtype != bool:
        raise ValueError("weights are positive, and correct is a mask")
    result = np.array(weights)
    result[correct] /= math.e**alpha
    result[~correct] *= math.e**alpha
    result /= result.sum()
    return result


def scored_stumps(X, y, weights):
    labels = dict.fromkeys(y.tolist())
    totals = {label: sum(map(Fraction, weights[y == label]), Fraction()) for label in labels}
    for label, total in totals.items():
        yield total, Stump(-1, -math.inf, label, label)
    for feature in reversed(range(X.shape[1])):
        below = dict.fromkeys(totals, Fraction())
        rows = sorted(zip(X[:, feature].tolist(), y.tolist(), weights.tolist(), strict=True))
        for (value, label, weight), (following, _, _) in itertools.pairwise(rows):
            below[label] += Fraction(weight)
            if value < following:
                just_below = math.nextafter(following, -math.inf)
                for left, right in itertools.permutations(totals, 2):
                    yield below[left] + totals[right] - below[right], Stump(feature, just_below, left, right)


def fit_stump(X, y, weights):
    return max(scored_stumps(X, y, weights), key=lambda pair: pair[0])[1]


class AdaBoost:
    def __init__(self, learner=None, rounds=50):
        self.__learner, self.__rounds = learner or fit_stump, rounds

    def __members(self, X, y):
        self.weights_ = np.full(y.shape, 1 / len(y))
        for _ in range(self.__rounds):
            hypothesis = self.__learner(X, y, self.weights_)
            error = weighted_error(y, hypothesis.predict(X), self.weights_)
            yield hypothesis, error
            if not 0 < error < 0.5:
                return
            self.weights_ = reweight(self.weights_, hypothesis.predict(X) == y, vote_weight(error))

    def fit(self, X, y):
        members = list(self.__members(X, y))
        last, last_error = members[-1]
        useful = [(hypothesis, error) for hypothesis, error in members if last_error and error < 0.5]
        self.hypotheses_ = [hypothesis for hypothesis, _ in useful] or [last]
        self.alphas_ = [vote_weight(error) for _, error in useful] or [1]
        return self

    def __vote(self, ballot, label):
        return math.fsum(alpha for alpha, said in zip(self.alphas_, ballot, strict=True) if said == label)

    def __ballots(self, X):
        return np.transpose([hypothesis.predict(X) for hypothesis in self.hypotheses_]).tolist()

    def predict(self, X):
        return [max((self.__vote(row, label), label) for label in set(row))[1] for row in self.__ballots(X)]

    def margins(self, X, y):
        own, rival = np.zeros((2, len(y)))
        for at, row in enumerate(self.__ballots(X)):
            own[at] = self.__vote(row, y[at])
            rival[at] = max(self.__vote(row, label) for label in {None, *row} - {y[at]})
        return (own - rival) / math.fsum(self.alphas_)
