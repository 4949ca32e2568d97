"""No task calls another: a sorted sweep, clipped shares, exact fractions, and nodes with extra fields."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, groupby
from math import fsum, log2


@dataclass
class Leaf:
    label: object


@dataclass
class Split:
    feature: int
    rule: object
    left: object
    right: object


@dataclass
class CountedLeaf(Leaf):
    rows: int


def _rows(X, y, weights):
    weights = [1.0] * len(y) if weights is None else weights.tolist()
    return list(zip(X.tolist(), y.tolist(), weights, strict=True))


def _totals(rows):
    totals = defaultdict(float)
    for _, label, weight in rows:
        totals[label] += weight
    return totals


def _cost(rows, whole=()):
    """The entropy times the total weight. A label of `whole` that the rows lack has its share clipped too."""
    totals, weight = dict.fromkeys(_totals(whole), 0.0) | _totals(rows), _weight(rows)
    shares = [max(total / weight, 1e-5) for total in totals.values()] if rows else []
    return weight * fsum(-share * log2(share) for share in shares)


def _weight(rows):
    return fsum(row[2] for row in rows)


def _subsets(codes):
    for size in range(1, len(codes) // 2 + 1):
        for group in combinations(codes, size):
            if 2 * size < len(codes) or codes[-1] in group:
                yield frozenset(group)


def _partitions(rows, j, kind):
    ordered = sorted(rows, key=lambda row: row[0][j])
    runs = [(value, len(list(run))) for value, run in groupby(row[0][j] for row in ordered)]
    if kind == "unordered":
        for group in _subsets([value for value, _ in runs]):
            yield group, [r for r in rows if r[0][j] in group], [r for r in rows if r[0][j] not in group]
        return
    passed = 0
    for value, length in runs[:-1]:
        passed += length
        yield value, ordered[:passed], ordered[passed:]


def _search(rows, kinds):
    options = ((j, *part) for j in reversed(range(len(kinds))) for part in _partitions(rows, j, kinds[j]))
    return min(options, key=lambda option: _cost(option[2], rows) + _cost(option[3], rows), default=None)


def entropy(y, weights=None):
    rows = _rows(y, y, weights)
    return _cost(rows) / _weight(rows) if rows else 0


def information_gain(y, left, weights=None):
    rows = _rows(left, y, weights)
    after = _cost([row for row in rows if row[0]], rows) + _cost([row for row in rows if not row[0]], rows)
    return (_cost(rows) - after) / _weight(rows)


def candidate_splits(values, kind):
    return [rule for rule, _, _ in _partitions(_rows(values[:, None], values, None), 0, kind)]


def best_split(X, y, kinds, weights=None):
    found = _search(_rows(X, y, weights), kinds)
    return found and found[:2]


class DecisionTree:
    def __init__(self, kinds, max_depth=None, min_samples=2, min_entropy=0.0):
        def grow(rows, depth=0):
            goes_on = len(_totals(rows)) > 1 and depth != max_depth and len(rows) >= min_samples
            if goes_on and _cost(rows) > min_entropy * _weight(rows) and (found := _search(rows, kinds)):
                return Split(found[0], found[1], grow(found[2], depth + 1), grow(found[3], depth + 1))
            return CountedLeaf(max((total, label) for label, total in _totals(rows).items())[1], len(rows))

        self._grow = grow

    @property
    def root_(self):
        return self._tree

    def fit(self, X, y, weights=None):
        self._tree = self._grow(_rows(X, y, weights))
        return self

    def predict(self, X):
        def classify(node, row):
            match node:
                case Split(j, frozenset() | set() as group, left, right):
                    return classify(left if row[j] in group else right, row)
                case Split(j, threshold, left, right):
                    return classify(right if row[j] > threshold else left, row)
            return node.label

        return [classify(self._tree, row) for row in X.tolist()]


def _accuracy(make_model, arguments, X, y, k):
    total = Fraction()
    for fold in range(k):
        train = [i for other in range(k) if other != fold for i in range(other, len(y), k)]
        right = make_model(*arguments).fit(X[train], y[train]).predict(X[fold::k]) == y[fold::k]
        total += Fraction(int(right.sum()), len(right))
    return total / k


def cross_validate(make_model, X, y, k):
    return _accuracy(make_model, (), X, y, k)


def choose_depth(make_model, X, y, depths, k):
    return max(sorted(depths), key=lambda depth: _accuracy(make_model, (depth,), X, y, k))
