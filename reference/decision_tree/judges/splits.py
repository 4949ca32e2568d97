"""Entropy, gain, candidates and the best split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.authoring import (
    Between,
    Case,
    Pattern,
    Plain,
    SetWith,
    any_order,
    one_of,
    pattern,
    require,
    tied_for_best,
)

from .. import decision_tree as solution
from ..decision_tree import Array
from .inputs import weights_of

NO_GAIN = 1e-10


def clear_gap(weights: Array) -> float:
    """A difference in bits that no allowed guard can undo, even one that is added to a sum of weights."""
    return 2e-3 + 2e-4 / float(weights.sum())


def read_rule(rule: Plain) -> solution.Rule | None:
    """An answer as a threshold or a set, or None if it is neither."""
    if isinstance(rule, frozenset):
        return rule if all(isinstance(code, int | float) for code in rule) else None
    return rule if isinstance(rule, int | float) and not np.isnan(rule) else None


def read_feature(feature: Plain, columns: int) -> int | None:
    return int(feature) if isinstance(feature, int | float) and feature in range(columns) else None


@dataclass
class Cut:
    """A rule applied to one column of some rows."""

    values: Array
    rule: solution.Rule
    feature: int = 0

    @cached_property
    def left(self) -> Array:
        return solution._goes_left(self.values, self.rule)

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
            return f"column {self.feature} in {{{', '.join(f'{code:g}' for code in sorted(self.rule)[:8])}}}"
        return f"column {self.feature} <= {self.rule:.12g}"


def read_cut(X: Array, feature: Plain, rule: Plain) -> Cut | None:
    column, readable = read_feature(feature, X.shape[1]), read_rule(rule)
    return None if column is None or readable is None else Cut(X[:, column], readable, column)


def best_cuts(X: Array, y: Array, kinds: list[str], weights: Array) -> list[Cut]:
    cuts = [
        Cut(X[:, feature], rule, feature)
        for feature, kind in enumerate(kinds)
        for rule in solution.candidate_splits(X[:, feature], kind)
    ]
    gains = [cut.gain(y, weights) for cut in cuts]
    return [cuts[index] for index in tied_for_best(gains, gap=clear_gap(weights))] if cuts else []


def compare_cuts(found: Cut | None, best: Cut, y: Array, weights: Array) -> str:
    """The best gain, beside that of the student's split."""
    top = f"{best} gains {abs(best.gain(y, weights)):.4f} bits"
    if found is None:
        return f"The split {top}, and no candidate gains more."
    if found.left.all() or not found.left.any():
        return f"Your split, {found}, leaves one side empty, so it is no candidate; {top}."
    gain = found.gain(y, weights)
    if gain < best.gain(y, weights) - NO_GAIN:
        return f"Your split, {found}, gains {abs(gain):.4f} bits, but {top}."
    return f"Your rule, {found}, is of the wrong form: unordered features take sets, all others thresholds."


def tally(y: Array, weights: Array) -> str:
    totals = list(solution._weight_by_label(y, weights).items())
    parts = [f"{total:.4g} for label {label!r}" for label, total in totals[:6]]
    return ", ".join(parts + ["..."] * (len(totals) > 6))


def explain_entropy(case: Case, answer: Plain) -> str:
    if len(case.y) == 0:
        return "There are no labels, so the sum has no terms."
    weights = weights_of(case)
    return f"The total weight is {weights.sum():.4g}: {tally(case.y, weights)}."


def explain_gain(case: Case, answer: Plain) -> str:
    weights = weights_of(case)
    left, right = (
        f"{weights[side].sum() / weights.sum():.4g} of the weight"
        f" and entropy {solution.entropy(case.y[side], weights[side]):.4f}"
        for side in (case.left, ~case.left)
    )
    whole = solution.entropy(case.y, weights)
    return f"The entropy of y is {whole:.4f}. The left side has {left}; the right side has {right}."


def like_candidates(case: Case, answer: Plain) -> Any:
    if not isinstance(answer, list):
        return answer

    def alike(item: Plain) -> Any:
        if isinstance(item, list):  # in place of a set, so either side in any order
            return one_of(map(any_order, [item, sorted(set(case["values"].tolist()) - set(item))]))
        rule = read_rule(item)
        return item if rule is None else one_of(Cut(case["values"], rule).forms)

    return any_order(map(alike, answer))


def all_candidates(case: Case) -> Any:
    rules = solution.candidate_splits(case["values"], case.kind)
    return any_order(one_of(Cut(case["values"], rule).forms) for rule in rules)


def explain_candidates(case: Case, answer: Plain) -> str:
    distinct = len(set(case["values"].tolist()))
    wanted = len(solution.candidate_splits(case["values"], case.kind))
    sum_ = f"2^{distinct - 1} - 1" if case.kind == "unordered" else f"{distinct} - 1"
    yours = f" Your list has {len(answer)}." if isinstance(answer, list) and len(answer) != wanted else ""
    return f"The number of distinct values is {distinct}, so that of rules is {sum_} = {wanted}.{yours}"


def _as_pair(cut: Cut) -> Pattern:
    return pattern([cut.feature, one_of(cut.forms)])


def _answered_cut(case: Case, answer: Plain) -> Cut | None:
    return read_cut(case.X, *answer) if isinstance(answer, list) and len(answer) == 2 else None


def any_best_split(case: Case) -> Any:
    cuts = best_cuts(case.X, case.y, case.kinds, weights_of(case))
    return one_of(map(_as_pair, cuts)) if cuts else None


def gainful_best_split(case: Case) -> Any:
    """As `any_best_split`, for the strata that leave out a gain of 0."""
    weights = weights_of(case)
    cuts = best_cuts(case.X, case.y, case.kinds, weights)
    require(cuts and cuts[0].gain(case.y, weights) > 0.02, "the best split gains next to nothing")
    return one_of(map(_as_pair, cuts))


def best_split_moved_by_weights(case: Case) -> Any:
    weighted, equal = (
        {str(cut) for cut in best_cuts(case.X, case.y, case.kinds, weights)}
        for weights in (weights_of(case), np.ones(len(case.y)))
    )
    require(weighted.isdisjoint(equal), "the weights do not change the best split")
    return gainful_best_split(case)


def like_split(case: Case, answer: Plain) -> Any:
    cut = _answered_cut(case, answer)
    return answer if cut is None else _as_pair(cut)


def explain_split(case: Case, answer: Plain) -> str:
    weights = weights_of(case)
    cuts = best_cuts(case.X, case.y, case.kinds, weights)
    if not cuts:
        return "Each column has a single value, so there is no candidate."
    return compare_cuts(_answered_cut(case, answer), cuts[0], case.y, weights)
