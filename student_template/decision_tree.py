"""Decision trees: measure impurity, find the best split, grow a tree and choose its depth.

X is a 2-D float array with at least one row and one column. y is a 1-D array of labels, one a row: any
integers or strings, one class or many. weights is a 1-D array of positive floats with any total, and None
means equal weights.

kinds[j] says what column j holds: "binary" (at most two values), "ordered", "unordered" or "continuous".
The first three hold small whole numbers, which need not start at 0 or be consecutive.

A rule sends a value left or right. For an unordered feature it is a set or frozenset: `value in rule` goes
left, and anything else right. For the other kinds it is a threshold: `value <= rule` goes left.

No function changes its arguments. Where splits or labels tie, any of them is right.
You may import NumPy and the standard library.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rule = float | set[float] | frozenset[float]


@dataclass
class Leaf:
    """A node that gives its label to every row that reaches it."""

    label: Any


@dataclass
class Split:
    """A node that sends a row to `left` or `right`, by applying `rule` to the column numbered `feature`."""

    feature: int
    rule: Rule
    left: "Leaf | Split"
    right: "Leaf | Split"


def entropy(y: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The entropy of the labels in bits: the sum of -p log2(p), p being each label's share of the weight.

    An empty y has entropy 0.
    """
    raise NotImplementedError


def information_gain(y: ArrayLike, left: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The entropy of y, less the entropy of each side times that side's share of the weight.

    left is a boolean mask that is True for the rows of the left side. Either side may be empty.
    """
    raise NotImplementedError


def candidate_splits(values: ArrayLike, kind: str) -> list[Rule]:
    """A list, in any order, with exactly one rule for each way to part the values into two non-empty sides.

    values is one column of X, so it may be unsorted and have repeats. If it has k distinct values:

    - an unordered feature has 2^(k-1) - 1 sets. A set and its complement are the same split: give either.
    - any other kind has k - 1 thresholds, one for each pair of neighbours. A threshold may lie anywhere
      from the lower neighbour up to, but not including, the higher.
    """
    raise NotImplementedError


def best_split(
    X: ArrayLike, y: ArrayLike, kinds: Sequence[str], weights: ArrayLike | None = None
) -> tuple[int, Rule] | None:
    """(feature, rule) of a candidate split with the highest information gain, even if that gain is 0.

    feature is a column's index. The answer is None only when no column has a candidate.
    """
    raise NotImplementedError


class DecisionTree:
    """A classifier that is grown greedily, from the root down."""

    root_: Leaf | Split

    def __init__(
        self,
        kinds: Sequence[str],
        max_depth: int | None = None,
        min_samples: int = 2,
        min_entropy: float = 0.0,
    ) -> None:
        """Keep the settings for `fit`. A max_depth of None means no limit."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Grow a tree of Leaf and Split nodes, store it in `root_` and return self.

        A node is a Leaf, with the label that has the most weight among its rows, exactly when

        - its depth has reached max_depth (the root's depth is 0), or
        - it has fewer than min_samples rows, whatever they weigh, or
        - it is pure, or its (weighted) entropy is at most min_entropy, or
        - it has no candidate split.

        Any other node is a Split that takes a best split of its own rows, even if the gain is 0.
        A second fit forgets the first, and two models share nothing.
        """
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Array:
        """One label for each row of X: that of the Leaf which the row reaches from `root_`.

        A value equal to a threshold goes left. A value that is not in a set goes right, even one that
        training never saw.
        """
        raise NotImplementedError


def cross_validate(make_model: Callable[[], Any], X: ArrayLike, y: ArrayLike, k: int) -> float:
    """The plain mean of the accuracies on k folds, where 2 <= k <= rows. An accuracy is from 0 to 1.

    Row i is in fold i % k, so folds may differ in size. For each fold, call make_model() for a new model,
    fit it on all the other rows, in any order, and score it on the rows of the fold. The model need not be
    a tree: it has .fit(X, y), which returns the model, and .predict(X), which returns an array.
    """
    raise NotImplementedError


def choose_depth(
    make_model: Callable[[int], Any], X: ArrayLike, y: ArrayLike, depths: Sequence[int], k: int
) -> int:
    """The depth with the best k-fold cross-validated accuracy, and the smallest such depth on an exact tie.

    make_model(depth) makes a model. depths is a non-empty list of distinct integers in any order.
    """
    raise NotImplementedError
