"""Plain loops and lists, with thresholds at observed values and ties to the last."""

import math
from dataclasses import dataclass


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
    if weights is None:
        weights = [1] * len(y)
    result = 0.0
    for label in set(y):
        weight = 0.0
        for i in range(len(y)):
            if y[i] == label:
                weight += weights[i]
        result -= weight / sum(weights) * math.log(weight / sum(weights), 2)
    return result


def pick(items, rows):
    return [items[i] for i in rows]


def information_gain(y, left, weights=None):
    if weights is None:
        weights = [1] * len(y)
    after = 0.0
    for side in (True, False):
        rows = [i for i in range(len(y)) if left[i] == side]
        after += sum(pick(weights, rows)) * entropy(pick(y, rows), pick(weights, rows))
    return float(entropy(y, weights) - after / sum(weights))


def candidate_splits(values, kind):
    seen = sorted(set(values))
    if kind != "unordered":
        return seen[:-1]
    groups = [[seen[0]]]
    for value in seen[1:]:
        groups += [[*group, value] for group in groups]
    return [{int(value) for value in group} for group in groups[:-1]]


def satisfies(value, rule, kind):
    return value in rule if kind == "unordered" else value <= rule


def best_split(X, y, kinds, weights=None):
    best, best_gain = None, -1.0
    for j in range(len(kinds)):
        column = [row[j] for row in X]
        for rule in candidate_splits(column, kinds[j]):
            gain = information_gain(y, [satisfies(value, rule, kinds[j]) for value in column], weights)
            if gain >= best_gain:
                best, best_gain = [j, rule], gain
    return best


class DecisionTree:
    def __init__(self, kinds, max_depth=None, min_samples=2, min_entropy=0.0):
        self.kinds = list(kinds)
        self.limit = math.inf if max_depth is None else max_depth
        self.min_samples = min_samples
        self.min_entropy = min_entropy

    def build(self, X, y, weights, depth):
        split = None
        is_mixed = len(set(y)) > 1 and entropy(y, weights) > self.min_entropy
        if is_mixed and depth < self.limit and len(y) >= self.min_samples:
            split = best_split(X, y, self.kinds, weights)
        if split is None:
            best, most = None, 0
            for label in y:
                weight = sum(weights[i] for i in range(len(y)) if y[i] == label)
                if weight >= most:
                    best, most = label, weight
            return Leaf(best)
        j, rule = split
        children = []
        for side in (True, False):
            rows = [i for i in range(len(y)) if satisfies(X[i][j], rule, self.kinds[j]) == side]
            children.append(self.build(pick(X, rows), pick(y, rows), pick(weights, rows), depth + 1))
        return Split(j, rule, children[0], children[1])

    def fit(self, X, y, weights=None):
        self.root_ = self.build(X.tolist(), y.tolist(), [1] * len(y) if weights is None else list(weights), 0)
        return self

    def predict(self, X):
        answers = []
        for row in X:
            node = self.root_
            while not isinstance(node, Leaf):
                if satisfies(row[node.feature], node.rule, self.kinds[node.feature]):
                    node = node.left
                else:
                    node = node.right
            answers.append(node.label)
        return answers


def cross_validate(make_model, X, y, k):
    mean = 0.0
    for fold in range(k):
        train = [i for i in range(len(y)) if i % k != fold]
        test = [i for i in range(len(y)) if i % k == fold]
        model = make_model()
        model.fit(X[train], y[train])
        correct = 0
        for i in test:
            if model.predict(X[[i]])[0] == y[i]:
                correct += 1
        mean += correct / len(test) / k
    return mean


def choose_depth(make_model, X, y, depths, k):
    best, best_score = None, -1.0
    for depth in sorted(depths, reverse=True):
        score = cross_validate(lambda depth=depth: make_model(depth), X, y, k)
        if score >= best_score:
            best, best_score = depth, score
    return best
