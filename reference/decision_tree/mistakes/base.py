"""A right solution for the mistakes to edit, so that they do not depend on the real one's text."""

import math
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np


@dataclass
class Leaf:
    label: object


@dataclass
class Split:
    feature: int
    rule: object
    left: object
    right: object


def entropy(y, weights=None):
    totals = _weight_by_label(y, weights).values()
    shares = [total / sum(totals) for total in totals if total > 0]
    return sum(-share * math.log2(share) for share in shares)


def information_gain(y, left, weights=None):
    y, left, weights = np.asarray(y), np.asarray(left, dtype=bool), _weights_or_ones(y, weights)
    gain = entropy(y, weights)
    for side in (left, ~left):
        share = weights[side].sum() / weights.sum()
        gain -= share * entropy(y[side], weights[side])
    return float(gain)


def candidate_splits(values, kind):
    distinct = np.unique(values).tolist()
    if kind == "unordered":
        others = distinct[1:]
        return [set(chosen) for size in range(1, len(distinct)) for chosen in combinations(others, size)]
    return [(low + high) / 2 for low, high in pairwise(distinct)]


def best_split(X, y, kinds, weights=None):
    X = np.asarray(X)

    def gain_of(candidate):
        feature, rule = candidate
        return information_gain(y, _goes_left(X[:, feature], rule), weights)

    candidates = [(j, rule) for j, kind in enumerate(kinds) for rule in candidate_splits(X[:, j], kind)]
    if not candidates:
        return None
    return max(candidates, key=gain_of)


class DecisionTree:
    def __init__(self, kinds, max_depth=None, min_samples=2, min_entropy=0.0):
        self.kinds = kinds
        self.max_depth = max_depth
        self.min_samples = min_samples
        self.min_entropy = min_entropy

    def fit(self, X, y, weights=None):
        def grow(X, y, weights, depth):
            totals = _weight_by_label(y, weights)
            leaf = Leaf(max(totals, key=lambda label: totals[label]))
            too_deep = self.max_depth is not None and depth >= self.max_depth
            too_few = len(y) < self.min_samples
            pure_enough = len(totals) == 1 or entropy(y, weights) <= self.min_entropy
            if too_deep or too_few or pure_enough:
                return leaf
            split = best_split(X, y, self.kinds, weights)
            if split is None:
                return leaf
            feature, rule = split
            mask = _goes_left(X[:, feature], rule)
            left, right = (grow(X[rows], y[rows], weights[rows], depth + 1) for rows in (mask, ~mask))
            return Split(feature, rule, left, right)

        self.root_ = grow(np.asarray(X), np.asarray(y), _weights_or_ones(y, weights), 0)
        return self

    def predict(self, X):
        def label_of(row):
            node = self.root_
            while isinstance(node, Split):
                node = node.left if _goes_left(row[node.feature], node.rule) else node.right
            return node.label

        return np.array([label_of(row) for row in np.asarray(X)])


def cross_validate(make_model, X, y, k):
    X, y = np.asarray(X), np.asarray(y)
    folds = np.arange(len(y)) % k

    def accuracy_on(test):
        model = make_model().fit(X[~test], y[~test])
        return float(np.mean(model.predict(X[test]) == y[test]))

    return sum(accuracy_on(folds == fold) for fold in range(k)) / k


def choose_depth(make_model, X, y, depths, k):
    def score(depth):
        return cross_validate(lambda: make_model(depth), X, y, k)

    return min(depths, key=lambda depth: (-score(depth), depth))


def _weights_or_ones(y, weights):
    return np.ones(len(y)) if weights is None else np.asarray(weights)


def _weight_by_label(y, weights):
    totals = {}
    for label, weight in zip(np.asarray(y).tolist(), _weights_or_ones(y, weights).tolist(), strict=True):
        totals[label] = totals.get(label, 0.0) + weight
    return totals


def _goes_left(values, rule):
    return np.isin(values, list(rule)) if isinstance(rule, set | frozenset) else values <= rule
