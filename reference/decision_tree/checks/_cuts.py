"""Splits, and every form in which each may be given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.authoring import Between, Pattern, Plain, SetWith, tied_for_best
from grader.authoring.strategies import Array

from ...shared.cases import listed
from .. import decision_tree as solution

NO_GAIN = 1e-10


def clear_gap(weights: Array) -> float:
    """A difference in bits that no allowed guard can undo, even one that is added to a sum of weights."""
    return 2e-3 + 2e-4 / float(weights.sum())


@dataclass
class Cut:
    """A rule applied to one column of some rows."""

    values: Array
    rule: solution.Rule
    feature: int = 0

    @cached_property
    def left(self) -> Array:
        if isinstance(self.rule, set | frozenset):
            return np.isin(self.values, list(self.rule))
        return self.values <= self.rule

    @cached_property
    def forms(self) -> list[Pattern]:
        """The rules that part the values in the same way; then, for a set, those that swap the sides."""
        left, right = (frozenset(self.values[side].tolist()) for side in (self.left, ~self.left))
        if isinstance(self.rule, set | frozenset):
            return [SetWith(left, right), SetWith(right, left)]
        return [Between(max(left, default=-np.inf), min(right, default=np.inf))]

    def gain(self, y: Array, weights: Array) -> float:
        return solution.information_gain(y, self.left, weights)

    def __str__(self) -> str:
        if isinstance(self.rule, set | frozenset):
            return f"column {self.feature} in {{{listed(f'{code:g}' for code in sorted(self.rule))}}}"
        return f"column {self.feature} <= {self.rule:.12g}"


def read_cut(X: Array, feature: Plain, rule: Plain) -> Cut | None:
    """From parts of an answer, if they are a column's index and a threshold or a set."""
    is_rule = all(map(Between().accepts, rule if isinstance(rule, frozenset) else [rule]))
    is_feature = isinstance(feature, int | float) and feature in range(X.shape[1])
    return Cut(X[:, int(feature)], rule, int(feature)) if is_rule and is_feature else None


def best_cuts(X: Array, y: Array, kinds: list[str], weights: Array) -> list[Cut]:
    rules = [solution.candidate_splits(X[:, j], kind) for j, kind in enumerate(kinds)]
    cuts = [Cut(X[:, j], rule, j) for j in range(len(kinds)) for rule in rules[j]]
    gains = [cut.gain(y, weights) for cut in cuts]
    return [cuts[index] for index in tied_for_best(gains, gap=clear_gap(weights))] if cuts else []


def compare_cuts(found: Cut | None, best: Cut, y: Array, weights: Array) -> str:
    """The best gain, beside that of the student's split."""
    top = f"{best} gains {abs(best.gain(y, weights)):.4f} bits"
    if found is None:
        return f"The split {top}, and no candidate gains more."
    if found.left.all() or not found.left.any():
        return f"Your split, {found}, leaves one side empty, so it is no candidate; {top}."
    if found.gain(y, weights) < best.gain(y, weights) - NO_GAIN:
        return f"Your split, {found}, gains {abs(found.gain(y, weights)):.4f} bits, but {top}."
    return f"Your rule, {found}, is of the wrong form: unordered features take sets, all others thresholds."


def weight_by_label(y: Array, weights: Array) -> dict[Plain, float]:
    return {label: float(weights[y == label].sum()) for label in dict.fromkeys(y.tolist())}


def tally(y: Array, weights: Array) -> str:
    return listed(f"{total:.4g} for label {label!r}" for label, total in weight_by_label(y, weights).items())
