"""Which cases keep the handout's rules, and what can be said about a case."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring import Case

from ..decision_tree import Array

SMALLEST_TOTAL = 0.2  # below it, a guard of 1e-5 beside a sum of weights could pass the tolerance

AXES = {
    "X": "rows columns",
    "y": "rows",
    "left": "rows",
    "weights": "rows",
    "values": "rows",
    "kinds": "columns",
    "queries": "queries columns",
    "guesses": "depths rows",
    "depths": "depths",
}


def weights_of(case: Case) -> Array:
    return np.ones(len(case.y)) if case.get("weights") is None else np.asarray(case.weights)


def legal_labels(case: Case) -> bool:
    weights = weights_of(case)
    is_heavy_enough = len(weights) == 0 or weights.sum() >= SMALLEST_TOTAL - 1e-9
    return len(weights) == len(case.y) and bool((weights > 0).all() and is_heavy_enough)


def legal_sides(case: Case) -> bool:
    return legal_labels(case) and len(case.left) == len(case.y) > 0


def legal_column(values: Array, kind: str) -> bool:
    distinct = np.unique(values)
    if kind == "continuous":
        return len(distinct) > 0 and bool((np.diff(distinct) > 1e4 * np.spacing(abs(distinct[1:]))).all())
    most = 2 if kind == "binary" else 20
    return 0 < len(distinct) <= most and set(distinct) <= set(range(21))


def legal_values(case: Case) -> bool:
    return legal_column(case["values"], case.kind)


def legal_table(case: Case) -> bool:
    rows, columns = case.X.shape
    if not (rows == len(case.y) > 0 and columns == len(case.kinds) > 0 and legal_labels(case)):
        return False
    settings = (case.get("max_depth") or 0, case.get("min_samples", 2) - 1, case.get("min_entropy", 0))
    return min(settings) >= 0 and all(map(legal_column, case.X.T, case.kinds))


def legal_queries(case: Case) -> bool:
    queries = case.get("queries", case.X)
    if not (legal_table(case) and len(queries) > 0 and queries.shape[1] == case.X.shape[1]):
        return False
    return all(map(legal_column, np.vstack([case.X, queries]).T, case.kinds))


def legal_folds(case: Case) -> bool:
    has_table = "X" not in case or (len(case.X) == len(case.y) and case.X.size > 0)
    return has_table and 2 <= case.k <= len(case.y)


def legal_depths(case: Case) -> bool:
    if "guesses" in case and case.guesses.shape != (len(case.depths), len(case.y)):
        return False
    return legal_folds(case) and len(set(case.depths)) == len(case.depths) > 0 and min(case.depths) >= 0


def _holding(facts: dict[str, Any]) -> Iterator[str]:
    return (fact for fact, holds in facts.items() if holds)


def label_traits(case: Case) -> Iterator[str]:
    classes, is_text = set(case.y.tolist()), case.y.dtype.kind == "U"
    is_weighted = case.get("weights") is not None
    return _holding(
        {
            "y is empty": not classes,
            "there is only one class": len(classes) == 1,
            "there are three or more classes": len(classes) >= 3,
            "the labels are strings": is_text,
            "a label is negative": not is_text and min(classes, default=0) < 0,
            "the labels are not 0, 1, 2, ...": classes != set(range(len(classes))),
            "weights are given": is_weighted,
            "no weights are given": not is_weighted and "k" not in case,
            "weights are given that do not sum to 1": is_weighted and not np.isclose(case.weights.sum(), 1),
        }
    )


def side_traits(case: Case) -> Iterator[str]:
    yield from label_traits(case)
    sizes = case.left.sum(), (~case.left).sum()
    yield from _holding({"a side is empty": 0 in sizes, "the sides differ in size": sizes[0] != sizes[1]})


def column_traits(values: Array, kind: str) -> Iterator[str]:
    gaps = np.diff(np.unique(values))
    return _holding(
        {
            f"a feature is {kind}": True,
            "a feature has only one distinct value": len(gaps) == 0,
            "an unordered feature has four or more distinct values": kind == "unordered" and len(gaps) >= 3,
            "a feature has a repeated value": len(gaps) + 1 < len(values),
            "a feature has a negative value": values.min() < 0,
            "two values of a feature are less than 0.001 apart": (gaps < 1e-3).any(),
        }
    )


def value_traits(case: Case) -> Iterator[str]:
    yield from column_traits(case["values"], case.kind)
    yield from _holding({"the values are not sorted": (np.diff(case["values"]) < 0).any()})


def table_traits(case: Case) -> set[str]:
    settings = {
        "there are two or more columns": len(case.kinds) > 1,
        "max_depth is set": case.get("max_depth") is not None,
        "max_depth is 0": case.get("max_depth") == 0,
        "min_samples is above 2": case.get("min_samples", 2) > 2,
        "min_entropy is above 0": case.get("min_entropy", 0) > 0,
    }
    return {*label_traits(case), *_holding(settings)}.union(*map(column_traits, case.X.T, case.kinds))


def fold_traits(case: Case) -> Iterator[str]:
    depths = case.get("depths", [])
    yield from label_traits(case)
    yield from _holding(
        {
            "the folds differ in size": len(case.y) % case.k,
            "each fold is a single row": len(case.y) == case.k,
            "k is above 2": case.k > 2,
            "the depths are not sorted": depths != sorted(depths),
            "0 is one of the depths": 0 in depths,
        }
    )
