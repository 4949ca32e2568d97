"""The classifier's fixed cases, and what holds of any case of it."""

from typing import Any

import numpy as np

from grader.authoring import Case

from ...shared.cases import Facts, label_traits, spelt_rows
from ...shared.datasets import penguins, play_tennis
from ...shared.strategies import WIDE_LABELS, Arguments, Array
from ..model import MODEL
from ..naive_bayes import m_estimate


def problem(n_values: list[int], rows: str, y: Any, queries: str, m: float = 1.0) -> Arguments:
    """A case whose rows are written as words of one digit a feature."""
    return {
        "n_values": n_values,
        "X": spelt_rows(rows),
        "y": np.array(y),
        "m": m,
        "queries": spelt_rows(queries),
    }


def binned_penguins() -> Arguments:
    """Species, coded 0 to 2, from island, sex, bill length and flipper length, the last two in four bins."""
    X, species = penguins("island", "sex", "bill_length_mm", "flipper_length_mm")
    bins = np.digitize(X[:, 2], [39, 44, 49]), np.digitize(X[:, 3], [190, 200, 215])
    codes, y = np.column_stack([X[:, :2].astype(int), *bins]), np.unique(species, return_inverse=True)[1]
    return {"n_values": [3, 2, 4, 4], "X": codes, "y": y, "m": 1.0, "queries": np.unique(codes, axis=0)}


# No is 0 and Yes is 1. The first query is the book's: sunny, cool, high, strong.
_days, _played = play_tennis()
TENNIS = problem([3, 3, 2, 2], "", _played == "Yes", "0201 2110 2101 0100 0010 2000")
TENNIS |= {"X": _days, "y": TENNIS["y"].astype(int)}
BOOK_TENNIS = TENNIS | {"m": 1e-6}
PENGUINS = binned_penguins()

_triples: list[Any] = [(0, 1, 2), (2, 0, 1), (1, 2, 0), (10, 9, 1_000_000), (1, -1, 0), ("2", "10", "1")]
_triples += [("no", "maybe not", "No"), ("other", *WIDE_LABELS[1])]
LABEL_KINDS = [
    problem([3, 2], "00 11 01 20 10 00", [a, b, a, c, b, a], "11 00 20 01") for a, b, c in _triples
]
LABEL_KINDS.append(problem([2], "0 1 1 0 1", [1, -1, -1, 1, -1], "0 1"))

_twelve = np.repeat(range(12), [1, 2, 3] * 4)
_codes = np.column_stack([_twelve, _twelve % 2])
EDGES = [
    problem([2], "0 1 1", [0, 1, 1], "1"),
    problem([2, 2], "00 11 10", [0, 1, 1], "00"),
    problem([2, 2], "00 11", [0, 1], "11 00"),
    problem([1, 2], "00 01 01", [0, 1, 1], "00 01"),
    problem([2, 2], "01 10 11", [0, 0, 0], "00 11 01"),
    problem([1], "0", [0], "0"),
    {"n_values": [12, 2], "X": _codes, "y": _twelve, "m": 1.0, "queries": _codes[::-3].copy()},
]
UNSEEN = [
    problem([2], "0 1 1", [0, 1, 1], "1 0"),
    problem([3, 2], "00 00 11 21 10", [0, 0, 1, 1, 1], "20 00 01"),
    problem([2, 2, 2], "000 000 000 111 100", [0, 0, 0, 1, 1], "001 100 011"),
    problem([3], "0 1 1", [0, 1, 1], "2 0 1"),
    problem([3], "1 2 1 1", [0, 1, 0, 0], "0 1 2"),
    problem([4, 2], "00 31 31 30 31 01 31", [0, 1, 1, 1, 1, 1, 1], "10 21 00 20"),
    problem([2, 9], "00 00 01 11 10 00", [0, 0, 0, 1, 1, 0], "08 18 15 01"),
    # An unseen code favours the smaller class, by enough to overturn the other feature.
    problem([3, 2], "00 00 00 01 01 11 10 11 10 10 11 10", [0] * 2 + [1] * 10, "20 21 11"),
]


def smoothed(count: int, total: int, prior: float, m: float) -> str:
    return f"({count} + {m:g} * {prior:.4g}) / ({total} + {m:g}) = {m_estimate(count, total, prior, m):.6g}"


def traits(case: Case) -> Facts:
    labels = list(dict.fromkeys(case.y.tolist()))

    def lacks_a_code(rows: Array) -> bool:
        return any(len(set(column)) < n for column, n in zip(rows.T.tolist(), case.n_values, strict=True))

    return label_traits(case) | {
        "the number of classes is not two": len(labels) != 2,
        "the labels are not 0, 1, 2 and so on": set(labels) != set(range(len(labels))),
        "the labels do not first appear in sorted order": labels != sorted(labels),
        "m is not 1": case.m != 1,
        "there is more than one feature": len(case.n_values) > 1,
        "the features differ in their number of codes": len(set(case.n_values)) > 1,
        "a code never occurs in training": lacks_a_code(case.X),
        "a code never occurs in some class": any(lacks_a_code(case.X[case.y == label]) for label in labels),
        "there is only one row to classify": len(case.get("queries", ())) == 1,
        "use_prior is false": not case.get("use_prior", True),
        "there are hundreds of features": "copies" in case,
    }


def legal(case: Case) -> bool:
    rows, copies = np.vstack([case.X, case.get("queries", case.X)]), case.get("copies", [1])
    return bool(
        ((rows >= 0) & (rows < case.n_values)).all()
        and case.m > 0
        and 1 <= min(copies) <= sum(copies) <= 2000
    )


AXES = {
    "n_values": "columns",
    "X": "rows columns",
    "y": "rows",
    "queries": "queries columns",
    "copies": "columns",
}
COMMON = {"model": MODEL, "traits": traits, "legal": legal, "axes": AXES}
