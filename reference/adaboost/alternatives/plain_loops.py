"""Loops and lists, thresholds at observed values, and None as the label of an empty side."""

import math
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
    missed = total = 0.0
    for i in range(len(y)):
        total += weights[i]
        if y[i] != predicted[i]:
            missed += weights[i]
    return missed / total


def vote_weight(error):
    return math.log((1 - error) / error) / 2


def reweight(weights, correct, alpha):
    new = [w * math.exp(-alpha if ok else alpha) for w, ok in zip(weights, correct, strict=True)]
    total = sum(new)
    return [w / total for w in new]


def heaviest(rows, y, weights):
    totals = {}
    for i in rows:
        totals[y[i]] = totals.get(y[i], 0) + weights[i]
    return max(totals, key=lambda label: totals[label]) if totals else None


def fit_stump(X, y, weights):
    best, least = None, math.inf
    for j in range(len(X[0])):
        column = [row[j] for row in X]
        for value in column:
            left = heaviest([i for i, x in enumerate(column) if x <= value], y, weights)
            right = heaviest([i for i, x in enumerate(column) if x > value], y, weights)
            error = weighted_error(y, [left if x <= value else right for x in column], weights)
            if error < least:
                best, least = Stump(j, value, left, right), error
    return best


class AdaBoost:
    def __init__(self, learner=fit_stump, rounds=50):
        self.learner = learner
        self.rounds = rounds

    def fit(self, X, y):
        self.hypotheses_ = []
        self.alphas_ = []
        self.weights_ = [1 / len(y)] * len(y)
        for t in range(self.rounds):
            h = self.learner(X, y, np.array(self.weights_))
            said = list(h.predict(X))
            error = weighted_error(list(y), said, self.weights_)
            if error == 0 or (error >= 0.5 and t == 0):
                self.hypotheses_ = [h]
                self.alphas_ = [1]
                return self
            if error >= 0.5:
                return self
            self.hypotheses_.append(h)
            self.alphas_.append(vote_weight(error))
            correct = [said[i] == y[i] for i in range(len(y))]
            self.weights_ = list(reweight(self.weights_, correct, self.alphas_[-1]))
        return self

    def votes_for(self, row):
        votes = {}
        for t in range(len(self.alphas_)):
            label = self.hypotheses_[t].predict(np.array([row]))[0]
            votes[label] = votes.get(label, 0) + self.alphas_[t]
        return votes

    def predict(self, X):
        return [sorted(self.votes_for(row).items(), key=lambda item: -item[1])[0][0] for row in X]

    def margins(self, X, y):
        result = []
        for i in range(len(X)):
            votes = self.votes_for(X[i])
            own = votes.pop(y[i], 0)
            result.append((own - max([0, *votes.values()])) / sum(self.alphas_))
        return result
