"""Vectorised: every candidate is scored at once from a matrix of class weights, with clipped shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Leaf:
    label: Any


@dataclass
class Split:
    feature: int
    rule: Any
    left: Any
    right: Any


def _mass(y: Any, weights: Any) -> Any:
    """Rows by classes: each row's weight, in the column of its label."""
    one_hot = (y[:, None] == np.unique(y)).astype(float)
    return one_hot if weights is None else one_hot * weights[:, None]


def _bits(mass: Any) -> Any:
    shares = np.clip(mass / np.maximum(mass.sum(axis=-1, keepdims=True), 1e-300), 1e-5, 1)
    return -(shares * np.log2(shares)).sum(axis=-1)


def _gains(masks: Any, mass: Any) -> Any:
    sides = np.stack([masks @ mass, ~masks @ mass])
    return _bits(mass.sum(axis=0)) - (sides.sum(axis=-1) * _bits(sides)).sum(axis=0) / mass.sum()


def _mask(column: Any, rule: Any) -> Any:
    return np.isin(column, sorted(rule)) if isinstance(rule, set | frozenset) else column <= rule


def entropy(y: Any, weights: Any = None) -> Any:
    return _bits(_mass(y, weights).sum(axis=0))


def information_gain(y: Any, left: Any, weights: Any = None) -> Any:
    return _gains(left, _mass(y, weights))


def candidate_splits(values: Any, kind: str) -> list[Any]:
    steps = np.unique(values)
    if kind != "unordered":
        return list(steps[:-1] + np.diff(steps) / 2)
    table = np.arange(1, 1 << (steps.size - 1))[:, None] >> np.arange(steps.size) & 1
    # Each set is all the codes up to the largest but those chosen, so it may hold codes that do not occur.
    return [set(np.setdiff1d(np.arange(steps[-1] + 1), steps[row == 1])) for row in table]


def best_split(X: Any, y: Any, kinds: Any, weights: Any = None) -> Any:
    pairs = [(j, rule) for j, column in enumerate(X.T) for rule in candidate_splits(column, kinds[j])]
    if len(pairs) == 0:
        return None
    gains = _gains(np.array([_mask(X[:, j], rule) for j, rule in pairs]), _mass(y, weights))
    return pairs[np.argsort(gains)[-1]]


@dataclass
class DecisionTree:
    kinds: Any
    max_depth: int | None = None
    min_samples: int = 2
    min_entropy: float = 0.0

    def fit(self, X: Any, y: Any, weights: Any = None) -> "DecisionTree":
        self._data = X, y, np.ones(y.size) if weights is None else weights / weights.sum()
        self.root_ = self._node(np.ones(y.size, dtype=bool), 0)
        return self

    def _node(self, active: Any, depth: int) -> Any:
        X, y, w = (array[active] for array in self._data)
        has_room = depth != self.max_depth and y.size >= self.min_samples
        is_mixed = (y != y[0]).any() and entropy(y, w) > self.min_entropy
        if has_room and is_mixed and np.ptp(X, axis=0).any():
            j, rule = best_split(X, y, self.kinds, w)
            left = _mask(self._data[0][:, j], rule)
            return Split(j, rule, self._node(active & left, depth + 1), self._node(active & ~left, depth + 1))
        return Leaf(np.unique(y)[_mass(y, w).sum(axis=0).argmax()])

    def predict(self, X: Any) -> Any:
        def labels(node: Any) -> Any:
            if isinstance(node, Leaf):
                return np.full(len(X), node.label)
            return np.where(_mask(X[:, node.feature], node.rule), labels(node.left), labels(node.right))

        return labels(self.root_)


def cross_validate(make_model: Any, X: Any, y: Any, k: int) -> Any:
    fold_of = np.resize(np.arange(k), y.size)
    guesses = np.array([make_model().fit(X[fold_of != f], y[fold_of != f]).predict(X) for f in range(k)])
    hits = guesses[fold_of, np.arange(y.size)] == y
    return (np.bincount(fold_of, hits) / np.bincount(fold_of)).mean()


def choose_depth(make_model: Any, X: Any, y: Any, depths: Any, k: int) -> Any:
    errors = [1 - cross_validate(lambda d=depth: make_model(d), X, y, k) for depth in depths]
    return depths[np.lexsort((depths, errors))[0]]
