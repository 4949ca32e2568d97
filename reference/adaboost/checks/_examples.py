"""Fixed cases that several tasks share, and what holds of any of their cases."""

from typing import Any

import numpy as np

from grader.authoring import Case

from ...shared import cases
from ...shared.cases import Facts, Values, spelt, spelt_rows
from ...shared.datasets import penguins, ten_points
from ...shared.strategies import INDEX_LABELS, INTEGER_LABELS, Arguments

WHOLE_NUMBERS = INDEX_LABELS + INTEGER_LABELS
SMALLEST_TOTAL = 0.01  # far above any guard in a denominator
AXES = dict.fromkeys(["y", "weights", "predicted", "correct"], "rows") | {"X": "rows columns"}
AXES |= {"script": "rounds rows", "first_y": "first_rows", "first_script": "rounds first_rows"}
AXES |= {"says": "rounds queries", "queries": "queries columns", "truth": "queries"}


def table(y: Values, *columns: Values, weights: Any = None) -> Arguments:
    """By default with one column that counts 0, 1, 2, ... The weights are made to sum to 1."""
    X = np.column_stack([spelt(values) for values in columns or [range(len(y))]]).astype(float)
    shares = np.ones(len(y)) if weights is None else spelt(weights)
    return {"X": X, "y": spelt(y), "weights": shares / shares.sum()}


def boosted(problem: Arguments, rounds: int) -> Arguments:
    return {"X": problem["X"], "y": problem["y"], "rounds": rounds}


def script(y: str, hypotheses: str) -> Arguments:
    return {"y": spelt(y), "script": spelt_rows(hypotheses)}


def wrong_on(rows: int, *spans: range) -> Arguments:
    """A script whose hypotheses are each wrong on one span of the rows."""
    y = np.resize([1, -1], rows)
    return {"y": y, "script": np.array([np.where(np.isin(np.arange(rows), span), -y, y) for span in spans])}


def rotation(rows: int, rounds: int) -> Arguments:
    """Hypotheses that err on each of the first three rows in turn."""
    return wrong_on(rows, *(range(turn % 3, turn % 3 + 1) for turn in range(rounds)))


TEN_SCRIPT = script("+++---+++-", "+++------- +++++++++- ------++++")
TEN_ROUNDS = [
    table(ten_points()[1], weights=weights)
    for weights in (None, "3333337773", [3] * 3 + [11] * 3 + [7] * 3 + [3])
]
FIVE_ROUNDS = script("++++----", "-+++---- +---+--- ++++-+++ -+-+---- ++++++--")
XOR = table("-++-", "0011", "0101")
_sizes, _species = penguins("bill_depth_mm", "flipper_length_mm")
PENGUINS = table(_species, *_sizes.T, weights=np.where(_species == "Chinstrap", 4, 1))


def legal_weights(case: Case) -> bool:
    return bool(case.weights.min() > 0 and case.weights.sum() >= SMALLEST_TOTAL)


def label_traits(case: Case) -> Facts:
    return cases.label_traits(case) | {"the labels are not +1 and -1": set(case.y.tolist()) - {1, -1}}


def weight_traits(case: Case) -> Facts:
    is_scaled, is_uneven = not np.isclose(case.weights.sum(), 1), np.ptp(case.weights) > 0
    return {"the weights do not sum to 1": is_scaled, "the weights are not all equal": is_uneven}
