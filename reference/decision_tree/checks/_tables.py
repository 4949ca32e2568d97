"""Cases that several tasks share, and what holds of any labelled table."""

from typing import Any

import numpy as np

from grader.authoring import Case
from grader.authoring import strategies as data
from grader.authoring.strategies import Arguments, Array, label_sets

from ...shared import cases
from ...shared.cases import Facts, Values, spelt
from ...shared.datasets import play_tennis
from ..strategies import TOTALS

SMALLEST_TOTAL = 0.2  # below it, a guard of 1e-5 beside a sum of weights could pass the tolerance


def labelled(y: Values, weights: Values | None = None) -> Arguments:
    """A string has one label a character, so "0011" is four. Give longer labels as a list."""
    return {"y": spelt(y)} | ({} if weights is None else {"weights": spelt(weights).astype(float)})


def table(y: Values, *columns: tuple[str, Values], weights: Values | None = None, **rest: Any) -> Arguments:
    X = np.column_stack([spelt(values) for _, values in columns]).astype(float)
    return {"X": X, "y": spelt(y), "kinds": [kind for kind, _ in columns]} | labelled(y, weights) | rest


def numbers(y: Values, *columns: Values, **rest: Any) -> Arguments:
    """Continuous columns; by default one that counts 0, 1, 2, ..."""
    return table(y, *(("continuous", values) for values in columns or [range(len(y))]), **rest)


_days, _played = play_tennis()
_kinds = ["unordered", "ordered", "binary", "binary"]
TENNIS = table((_played == "Yes").astype(int), *zip(_kinds, _days.T, strict=True))
XOR = table("0110", ("binary", "0011"), ("binary", "0101"))
TWO_GROUPS = table("010101", ("unordered", "012301"))
STEPS = numbers("0011022", "6543210", "3041526")

MANY_CLASSES = label_sets((4, 24), (2, 6))
ANY_WEIGHTS = label_sets(classes=(2, 4), names=data.ANY_LABELS, totals=(None, 1, SMALLEST_TOTAL, 2000))

# A tree costs about the square of its rows, and these are enough to need three levels.
FEW_ROWS, MORE_ROWS = label_sets((4, 7)), label_sets((5, 8), (2, 3))
WEIGHTED_ROWS = label_sets((4, 7), (2, 4), data.ANY_LABELS, TOTALS)
ANY_GRIDS = data.PLAIN_GRIDS + data.ODD_GRIDS


def weights_of(case: Case) -> Array:
    return np.ones(len(case.y)) if case.get("weights") is None else np.asarray(case.weights)


def legal_weights(case: Case) -> bool:
    weights = weights_of(case)
    return len(weights) == 0 or bool(weights.min() > 0 and weights.sum() >= SMALLEST_TOTAL - 1e-9)


def legal_column(values: Array, kind: str) -> bool:
    distinct = np.unique(values)
    if kind == "continuous":
        return bool((np.diff(distinct) > 1e4 * np.spacing(abs(distinct[1:]))).all())
    return len(distinct) <= (2 if kind == "binary" else 20) and set(distinct) <= set(range(21))


def legal_table(case: Case) -> bool:
    settings = (case.get("max_depth") or 0, case.get("min_samples", 2) - 1, case.get("min_entropy", 0))
    columns = np.vstack([case.X, case.get("queries", case.X)]).T
    return legal_weights(case) and min(settings) >= 0 and all(map(legal_column, columns, case.kinds))


def label_traits(case: Case) -> Facts:
    classes, is_weighted = set(case.y.tolist()), case.get("weights") is not None
    return cases.label_traits(case) | {
        "the labels are not 0, 1, 2, ...": classes != set(range(len(classes))),
        "weights are given": is_weighted,
        "weights are given that do not sum to 1": is_weighted and not np.isclose(case.weights.sum(), 1),
    }


def table_traits(case: Case) -> Facts:
    columns = list(zip((np.unique(values) for values in case.X.T), case.kinds, strict=True))
    codes = max((len(values) for values, kind in columns if kind == "unordered"), default=0)
    return label_traits(case) | {
        **{f"a feature is {kind}": True for kind in case.kinds},
        "a feature has only one distinct value": any(len(values) == 1 for values, _ in columns),
        "an unordered feature has four or more distinct values": codes >= 4,
        "a feature has a repeated value": any(len(values) < len(case.y) for values, _ in columns),
        "two values of a feature are under 0.001 apart": any((np.diff(v) < 1e-3).any() for v, _ in columns),
        "max_depth is set": case.get("max_depth") is not None,
        "min_samples is above 2": case.get("min_samples", 2) > 2,
        "min_entropy is above 0": case.get("min_entropy", 0) > 0,
    }


TABLE = {"traits": table_traits, "legal": legal_table}
