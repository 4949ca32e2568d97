"""The largest guards allowed, in logarithms and in divisors, with thresholds just below the higher value."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

GUARD = 1e-5


@dataclass
class Leaf:
    label: object


@dataclass
class Split:
    feature: int
    rule: object
    left: object
    right: object


def class_weights(y, weights):
    classes, codes = np.unique(y, return_inverse=True)
    return classes, np.bincount(codes, weights)


def entropy(y, weights=None):
    mass = class_weights(y, weights)[1]
    p = mass / (mass.sum() + GUARD)
    return -np.sum(p * np.log2(p + GUARD))


def information_gain(y, left, weights=None):
    w = np.full(len(y), 1 / len(y)) if weights is None else weights
    p_left = w[left].sum() / (w.sum() + GUARD)
    return entropy(y, w) - p_left * entropy(y[left], w[left]) - (1 - p_left) * entropy(y[~left], w[~left])


def candidate_splits(values, kind):
    levels = np.unique(values)
    if kind == "unordered":
        masks = [[*bits, False] for bits in product([False, True], repeat=len(levels) - 1) if any(bits)]
        return tuple(frozenset(levels[mask]) for mask in masks)
    return np.nextafter(levels[1:], -np.inf)


def route(column, rule):
    return column <= rule if np.isscalar(rule) else np.array([value in rule for value in column])


def best_split(X, y, kinds, weights=None):
    options = [(j, rule) for j in np.arange(X.shape[1]) for rule in candidate_splits(X[:, j], kinds[j])]
    gains = [information_gain(y, route(X[:, j], rule), weights) for j, rule in options]
    return options[np.argmax(gains)] if options else None


class DecisionTree:
    def __init__(self, kinds, max_depth=None, min_samples=2, min_entropy=0.0):
        self._settings = kinds, max_depth, min_samples, min_entropy
        self.root_ = None

    def fit(self, X, y, weights=None):
        self.root_ = grow(X, y, np.ones(len(y)) if weights is None else weights, *self._settings)
        return self

    def predict(self, X):
        return np.array([descend(self.root_, row) for row in X], dtype=object)


def grow(X, y, w, kinds, levels, min_samples, min_entropy):
    classes, mass = class_weights(y, w)
    stop = levels == 0 or len(y) < min_samples or len(classes) == 1 or entropy(y, w) < min_entropy + GUARD
    found = None if stop else best_split(X, y, kinds, w)
    if not found:
        return Leaf(classes[mass.argmax()])
    left = route(X[:, found[0]], found[1])
    rest = kinds, levels and levels - 1, min_samples, min_entropy
    low, high = grow(X[left], y[left], w[left], *rest), grow(X[~left], y[~left], w[~left], *rest)
    return Split(found[0], found[1], low, high)


def descend(node, row):
    if hasattr(node, "label"):
        return node.label
    return descend(node.left if route(row[[node.feature]], node.rule)[0] else node.right, row)


def cross_validate(make_model, X, y, k):
    scores = np.zeros(k)
    for fold in range(k):
        held = slice(fold, None, k)
        model = make_model().fit(np.delete(X, held, axis=0), np.delete(y, held))
        scores[fold] = np.sum(model.predict(X)[held] == y[held]) / (len(y[held]) + 1e-9)
    return scores.mean()


def choose_depth(make_model, X, y, depths, k):
    ordered = np.sort(depths)
    scores = np.array([cross_validate(partial(make_model, depth), X, y, k) for depth in ordered])
    return ordered[scores >= scores.max() - 1e-9][0]
