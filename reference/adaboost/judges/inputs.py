"""The handout's rules for arguments, and facts about them that several tasks share."""

from collections.abc import Iterator

import numpy as np

from grader.authoring import Case

from ..adaboost import Array

SMALLEST_TOTAL = 0.01  # far above any guard in a denominator


def legal_weights(weights: Array, rows: int) -> bool:
    is_positive = weights.dtype.kind == "f" and bool(np.all(weights > 0))
    return weights.shape == (rows,) and is_positive and weights.sum() >= SMALLEST_TOTAL


def legal_table(X: Array, y: Array) -> bool:
    return X.ndim == 2 and X.size > 0 and y.shape == (len(X),)


def drawn_from(labels: Array, y: Array) -> bool:
    return bool(np.isin(labels, y).all())


def label_traits(y: Array) -> Iterator[str]:
    names = set(y.tolist())
    if not names <= {1, -1}:
        yield "the labels are not +1 and -1"
    if y.dtype.kind == "U":
        yield "the labels are strings"
    if len(names) > 2:
        yield "there are three or more classes"
    if len(names) == 1:
        yield "there is only one class"


def weight_traits(case: Case) -> Iterator[str]:
    if not np.isclose(case.weights.sum(), 1):
        yield "the weights do not sum to 1"
    if np.ptp(case.weights) > 0:
        yield "the weights are not all equal"
