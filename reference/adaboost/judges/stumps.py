"""fit_stump: every stump with the least error."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import (
    AnyLabel,
    Anything,
    Between,
    Case,
    Pattern,
    Plain,
    one_of,
    pattern,
    record,
    require,
    tied_for_best,
)

from ..adaboost import Array, Stump, weighted_error
from .inputs import label_traits, legal_table, legal_weights, weight_traits

GAP = 1e-4  # as a share of the weight; wide enough for code that finds its ties with np.isclose


class Family(NamedTuple):
    """The stumps that differ only in where their threshold lies between two neighbouring values."""

    feature: int
    low: float
    high: float
    left: Any
    right: Any

    @property
    def is_constant(self) -> bool:
        return bool(self.left == self.right)

    @property
    def stump(self) -> Stump:
        return Stump(self.feature, self.low, self.left, self.right)


def best_families(X: Array, y: Array, weights: Array, gap: float = GAP) -> list[Family]:
    """By trying them all. One family stands for all the stumps that give every row the same label."""
    labels = np.unique(y).tolist()
    shares = (y[:, None] == np.unique(y)) * weights[:, None] / weights.sum()
    families = [Family(0, -math.inf, math.inf, label, label) for label in labels]
    accuracies = shares.sum(axis=0).tolist()
    for feature, values in enumerate(X.T):
        for low, high in pairwise(np.unique(values).tolist()):
            below, above = shares[values <= low].sum(axis=0), shares[values > low].sum(axis=0)
            for (i, left), (j, right) in product(enumerate(labels), repeat=2):
                if i != j:
                    families.append(Family(feature, low, high, left, right))
                    accuracies.append(below[i] + above[j])
    return [families[index] for index in tied_for_best(accuracies, gap=gap)]


def best_predictions(X: Array, y: Array, weights: Array, gap: float = GAP) -> list[Array]:
    """The distinct ways in which a best stump labels the rows."""
    predictions = (family.stump.predict(X) for family in best_families(X, y, weights, gap))
    return list({tuple(labels): labels for labels in predictions}.values())


def _members(family: Family, X: Array) -> Iterator[Pattern]:
    feature, low, high, left, right = family
    if not family.is_constant:
        yield record("Stump", feature=feature, threshold=Between(low, high), left=left, right=right)
        return
    columns = X.shape[1]
    yield record("Stump", feature=Between(-columns, columns), threshold=Between(), left=left, right=right)
    for index, values in enumerate(X.T):
        all_left, all_right = Between(low=float(values.max())), Between(high=float(values.min()))
        yield record("Stump", feature=index, threshold=all_left, left=left, right=Anything())
        yield record("Stump", feature=index, threshold=all_right, left=Anything(), right=right)


def _any_member(families: list[Family], X: Array) -> Pattern:
    return one_of(member for family in families for member in _members(family, X))


def accept(case: Case) -> Pattern:
    return _any_member(best_families(case.X, case.y, case.weights), case.X)


def accept_cut(case: Case) -> Pattern:
    """Admits a case only if one label for all rows is not enough, since that is a stratum of its own."""
    families = best_families(case.X, case.y, case.weights)
    require(not any(family.is_constant for family in families), "a constant stump is among the best")
    return _any_member(families, case.X)


def accept_predictions(case: Case) -> Pattern:
    return one_of(best_predictions(case.X, case.y, case.weights))


def _read(answer: Plain, columns: int) -> Stump | None:
    """The stump that an answer describes, if it is a usable one."""
    label = one_of([AnyLabel(), None])
    form = record("Stump", feature=Between(-columns, columns), threshold=Between(), left=label, right=label)
    if not form.accepts(answer):
        return None
    return Stump(int(answer["feature"]), answer["threshold"], answer["left"], answer["right"])


def like(case: Case, answer: Plain) -> Pattern:
    stump = _read(answer, case.X.shape[1])
    if stump is None:
        return pattern(answer)
    values = case.X[:, stump.feature]
    below, above = values[values <= stump.threshold], values[values > stump.threshold]
    if len(below) == 0 or len(above) == 0:
        label = stump.left if len(below) else stump.right
        return _any_member([Family(0, -math.inf, math.inf, label, label)], case.X)
    family = Family(stump.feature, float(below.max()), float(above.min()), stump.left, stump.right)
    return _any_member([family], case.X)


def explain(case: Case, answer: Plain) -> str:
    def error_of(stump: Stump) -> str:
        sides = case.X[:, stump.feature] <= stump.threshold
        predicted = np.array([stump.left if is_left else stump.right for is_left in sides], dtype=object)
        return f"{weighted_error(case.y.astype(object), predicted, case.weights):.4g}"

    best = best_families(case.X, case.y, case.weights)[0]
    rule = f"Giving every row the label {best.left!r}"
    if not best.is_constant:
        rule = f"Answering {best.left!r} where feature {best.feature} <= {best.low}, else {best.right!r},"
    theirs = _read(answer, case.X.shape[1])
    comparison = f" Your stump's is {error_of(theirs)}." if theirs else ""
    return f"{rule} has a weighted error of {error_of(best.stump)}.{comparison}"


def legal(case: Case) -> bool:
    return legal_table(case.X, case.y) and legal_weights(case.weights, len(case.y))


def traits(case: Case) -> Iterator[str]:
    yield from label_traits(case.y)
    yield from weight_traits(case)
    distinct = [len(np.unique(values)) for values in case.X.T]
    if len(distinct) > 1:
        yield "there are several features"
    if min(distinct) < len(case.y):
        yield "a feature has the same value in several rows"
    if max(distinct) == 1:
        yield "no feature varies"
    if all(family.is_constant for family in best_families(case.X, case.y, case.weights)):
        yield "the best stump gives every row the same label"
