"""Every free choice made at random: ties, thresholds, set or complement, and the order of rows and folds."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import log
from statistics import fmean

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


def weigh(y, weights):
    scale = Counter()
    for i, label in enumerate(y):
        scale[label] += 1 if weights is None else weights[i]
    return scale


def any_best(scores):
    top = max(scores.values())
    return random.choice([key for key, score in scores.items() if score > top - 1e-9])


def entropy(y, weights=None):
    scale = weigh(y, weights)
    return sum(part * log(scale.total() / part) for part in scale.values()) / log(2) / (scale.total() or 1)


def information_gain(y, left, weights=None):
    """The mutual information of the label and the side."""
    return entropy(y, weights) + entropy(left, weights) - entropy(list(zip(y, left, strict=True)), weights)


def candidate_splits(values, kind):
    order = sorted({float(value) for value in values})
    rules = []
    if kind == "unordered":
        absent = set(range(int(order[-1]))) - set(order)  # a set may hold codes that do not occur
        for bits in range(1, 2 ** (len(order) - 1)):
            side = random.getrandbits(1)
            rules.append({code for i, code in enumerate(order) if bits >> i & 1 == side})
            rules[-1] |= absent if random.getrandbits(1) else set()
    else:
        rules = [low + random.uniform(0, 0.99) * (high - low) for low, high in pairwise(order)]
    return random.sample(rules, len(rules))


def holds(rule, value):
    try:
        return value in rule
    except TypeError:
        return not value > rule


def best_split(X, y, kinds, weights=None):
    splits = []
    gains = {}
    for j, column in enumerate(X.T.tolist()):
        for rule in candidate_splits(column, kinds[j]):
            gains[len(gains)] = information_gain(y.tolist(), [holds(rule, x) for x in column], weights)
            splits.append((j, rule))
    return splits[any_best(gains)] if splits else None


class DecisionTree:
    def __init__(self, kinds, max_depth=None, min_samples=2, min_entropy=0.0):
        self.kinds, self.max_depth = kinds, max_depth
        self.min_samples, self.min_entropy = min_samples, min_entropy

    def fit(self, X, y, weights=None):
        todo = [(self, "root_", np.random.permutation(len(y)), 0)]
        while todo:
            parent, slot, rows, depth = todo.pop(random.randrange(len(todo)))
            w = None if weights is None else weights[rows]
            setattr(parent, slot, Leaf(any_best(weigh(y[rows], w))))
            if depth == self.max_depth or rows.size < self.min_samples:
                continue
            is_mixed = entropy(y[rows], w) > self.min_entropy
            if is_mixed and (found := best_split(X[rows], y[rows], self.kinds, w)):
                node = Split(found[0], found[1], None, None)
                setattr(parent, slot, node)
                left = np.array([holds(node.rule, x) for x in X[rows, node.feature]])
                todo += [(node, "left", rows[left], depth + 1), (node, "right", rows[~left], depth + 1)]
        return self

    def predict(self, X):
        nodes = [vars(self)["root_"]] * len(X)
        for i, row in enumerate(X):
            while type(nodes[i]) is Split:
                nodes[i] = nodes[i].left if holds(nodes[i].rule, row[nodes[i].feature]) else nodes[i].right
        return tuple(node.label for node in nodes)


def cross_validate(make_model, X, y, k):
    rows = np.random.default_rng().permutation(len(y))
    scores = []
    for fold in random.sample(range(k), k):
        train, test = rows[rows % k != fold], rows[rows % k == fold]
        scores.append(fmean(make_model().fit(X[train], y[train]).predict(X[test]) == y[test]))
    return fmean(scores)


def choose_depth(make_model, X, y, depths, k):
    def accuracy(depth):
        return cross_validate(lambda: make_model(depth), X, y, k)

    return -max((accuracy(depth), -depth) for depth in random.sample(depths, len(depths)))[1]
