"""Every free choice made at random: ties, thresholds, set or complement, and the order of rows and folds."""

import random
from collections import Counter
from dataclasses import dataclass
from math import log
from statistics import fmean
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


def weigh(y: Any, weights: Any) -> Any:
    scale: Any = Counter()
    for i, label in enumerate(y):
        scale[label] += 1 if weights is None else weights[i]
    return scale


def any_best(scores: dict[Any, float]) -> Any:
    top = max(scores.values())
    return random.choice([key for key, score in scores.items() if score > top - 1e-9])


def entropy(y: Any, weights: Any = None) -> Any:
    scale = weigh(y, weights)
    return sum(part * log(scale.total() / part) for part in scale.values()) / log(2) / (scale.total() or 1)


def information_gain(y: Any, left: Any, weights: Any = None) -> Any:
    """The mutual information of the label and the side."""
    return entropy(y, weights) + entropy(left, weights) - entropy(list(zip(y, left, strict=True)), weights)


def candidate_splits(values: Any, kind: str) -> list[Any]:
    order = sorted({float(value) for value in values})
    rules: list[Any] = []
    if kind == "unordered":
        for bits in range(1, 2 ** (len(order) - 1)):
            side = random.getrandbits(1)
            rules.append({code for i, code in enumerate(order) if bits >> i & 1 == side})
    else:
        rules = [
            order[i] + random.uniform(0, 0.99) * (order[i + 1] - order[i]) for i in range(len(order) - 1)
        ]
    return random.sample(rules, len(rules))


def holds(rule: Any, value: Any) -> bool:
    try:
        return value in rule
    except TypeError:
        return not value > rule


def best_split(X: Any, y: Any, kinds: Any, weights: Any = None) -> Any:
    splits = []
    gains: dict[int, float] = {}
    for j, column in enumerate(X.T.tolist()):
        for rule in candidate_splits(column, kinds[j]):
            gains[len(gains)] = information_gain(y.tolist(), [holds(rule, x) for x in column], weights)
            splits.append((j, rule))
    return splits[any_best(gains)] if splits else None


class DecisionTree:
    def __init__(self, kinds: Any, max_depth: Any = None, min_samples: int = 2, min_entropy: float = 0.0):
        self.kinds, self.max_depth = kinds, max_depth
        self.min_samples, self.min_entropy = min_samples, min_entropy

    def fit(self, X: Any, y: Any, weights: Any = None) -> "DecisionTree":
        todo: list[tuple[Any, str, Any, int]] = [(self, "root_", np.random.permutation(len(y)), 0)]
        while todo:
            parent, slot, rows, depth = todo.pop(random.randrange(len(todo)))
            w = None if weights is None else weights[rows]
            setattr(parent, slot, Leaf(any_best(weigh(y[rows], w))))
            if depth == self.max_depth or rows.size < self.min_samples:
                continue
            if entropy(y[rows], w) > self.min_entropy and (
                found := best_split(X[rows], y[rows], self.kinds, w)
            ):
                node = Split(found[0], found[1], None, None)
                setattr(parent, slot, node)
                left = np.array([holds(node.rule, x) for x in X[rows, node.feature]])
                todo += [(node, "left", rows[left], depth + 1), (node, "right", rows[~left], depth + 1)]
        return self

    def predict(self, X: Any) -> tuple[Any, ...]:
        nodes = [vars(self)["root_"]] * len(X)
        for i, row in enumerate(X):
            while type(nodes[i]) is Split:
                nodes[i] = nodes[i].left if holds(nodes[i].rule, row[nodes[i].feature]) else nodes[i].right
        return tuple(node.label for node in nodes)


def cross_validate(make_model: Any, X: Any, y: Any, k: int) -> float:
    rows = np.random.default_rng().permutation(len(y))
    scores = []
    for fold in random.sample(range(k), k):
        train, test = rows[rows % k != fold], rows[rows % k == fold]
        scores.append(fmean(make_model().fit(X[train], y[train]).predict(X[test]) == y[test]))
    return fmean(scores)


def choose_depth(make_model: Any, X: Any, y: Any, depths: Any, k: int) -> Any:
    def accuracy(depth: int) -> float:
        return cross_validate(lambda: make_model(depth), X, y, k)

    return -max((accuracy(depth), -depth) for depth in random.sample(depths, len(depths)))[1]
