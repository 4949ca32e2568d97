"""Fixed cases that several tasks share, and what holds of any of their cases."""

import numpy as np

from grader.authoring import Case
from grader.authoring.strategies import Arguments

from ...shared import cases
from ...shared.cases import Facts, Values, spelt, spelt_rows


def table(y: Values, *columns: Values, weights: Values | None = None) -> Arguments:
    """By default with one column that counts 0, 1, 2, ... The weights are made to sum to 1."""
    X = np.column_stack([spelt(values) for values in columns or [range(len(y))]]).astype(float)
    shares = np.ones(len(y)) if weights is None else spelt(weights)
    return {"X": X, "y": spelt(y), "weights": shares / shares.sum()}


def boosted(problem: Arguments, rounds: int) -> Arguments:
    return {"X": problem["X"], "y": problem["y"], "rounds": rounds}


def script(y: str, hypotheses: str) -> Arguments:
    return {"y": spelt(y), "script": spelt_rows(hypotheses)}


def after(first: Arguments, second: Arguments) -> Arguments:
    """Two scripts, for a model that is fitted twice or beside another."""
    return {"first_y": first["y"], "first_script": first["script"]} | second


def wrong_on(rows: int, *spans: range) -> Arguments:
    """A script whose hypotheses are each wrong on one span of the rows."""
    y = np.resize([1, -1], rows)
    return {"y": y, "script": np.array([np.where(np.isin(np.arange(rows), span), -y, y) for span in spans])}


def rotation(rows: int, rounds: int) -> Arguments:
    """Hypotheses that err on each of the first three rows in turn."""
    return wrong_on(rows, *(range(turn % 3, turn % 3 + 1) for turn in range(rounds)))


# Example 8.1 of Li Hang's Statistical Learning Methods.
TEN_SCRIPT = script("+++---+++-", "+++------- +++++++++- ------++++")
_ten_weights: list[Values | None] = [None, "3333337773", [3] * 3 + [11] * 3 + [7] * 3 + [3]]
TEN_ROUNDS = [table(TEN_SCRIPT["y"], weights=weights) for weights in _ten_weights]
FIVE_ROUNDS = script("++++----", "-+++---- +---+--- ++++-+++ -+-+---- ++++++--")
XOR = table("-++-", "0011", "0101")


def legal_weights(case: Case) -> bool:
    return bool(case.weights.min() > 0 and case.weights.sum() >= 0.01)  # far above any guard


def label_traits(case: Case) -> Facts:
    return cases.label_traits(case) | {"the labels are not +1 and -1": set(case.y.tolist()) - {1, -1}}


def weight_traits(case: Case) -> Facts:
    is_scaled, is_uneven = not np.isclose(case.weights.sum(), 1), np.ptp(case.weights) > 0
    return {"the weights do not sum to 1": is_scaled, "the weights are not all equal": is_uneven}
