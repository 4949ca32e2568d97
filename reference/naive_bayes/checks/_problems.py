"""The classifier's fixed cases, and what holds of any case of it."""

import numpy as np

from grader.authoring import Case
from grader.authoring.strategies import Arguments, Array, Names

from ...shared.cases import ALIKE_GROUPS, Facts, Values, label_traits, spelt, spelt_rows
from ...shared.datasets import play_tennis
from ..model import MODEL
from ..naive_bayes import m_estimate


def problem(n_values: list[int], rows: str, y: Values, queries: str, m: float = 1.0) -> Arguments:
    """A case whose rows are written as words of one digit a feature."""
    training = {"n_values": n_values, "X": spelt_rows(rows), "y": spelt(y), "m": m}
    return training | {"queries": spelt_rows(queries)}


def one_row_each(labels: Values) -> Arguments:
    """Each label has one row, with a code of its own. The queries are those rows."""
    codes = np.arange(len(labels))[:, None]
    return {
        "n_values": [len(labels)],
        "X": codes,
        "y": spelt(labels),
        "m": 1.0,
        "queries": codes.copy(),
    }


# No is 0 and Yes is 1. The first query is the book's: sunny, cool, high, strong.
_days, _played = play_tennis()
TENNIS = problem([3, 3, 2, 2], "", (_played == "Yes").astype(int), "0201 2110 2101 0100 0010 2000")
TENNIS |= {"X": _days}
BOOK_TENNIS = TENNIS | {"m": 1e-6}

_triples: Names = [[2, 0, 1], [10, 9, 1_000_000], [1, -1, 0], ["10", "2", "1"], ["maybe not", "no", "No"]]
# The first query gets b. Among strings that is a short one, so an array of its type has no room for a.
LABEL_KINDS = [
    *(problem([3, 2], "00 11 01 20 10 00", [a, b, a, c, b, a], "11 00 20 01") for a, b, c in _triples),
    problem([2], "0 1 1 0 1", "+--+-", "0 1"),
    *map(one_row_each, ALIKE_GROUPS),
]

_twelve = np.repeat(range(12), [1, 2, 3] * 4)
_codes = np.column_stack([_twelve, _twelve % 2])
EDGES = [
    problem([2], "0 1 1", "011", "1"),  # one feature and one query
    problem([1, 2], "00 01 01", "011", "00 01"),  # a feature with one code
    problem([2, 2], "01 10 11", "000", "00 11 01"),  # one class
    problem([1], "0", "0", "0"),  # one of everything
    {"n_values": [12, 2], "X": _codes, "y": _twelve, "m": 1.0, "queries": _codes[::-3].copy()},
]
UNSEEN = [
    problem([2, 2, 2], "000 000 000 111 100", "00011", "001 100 011"),  # each class lacks a code of a query
    problem([3], "0 1 1", "011", "2 0 1"),  # the last code never occurs
    problem([3], "1 2 1 1", "0100", "0 1 2"),  # the first
    problem([4, 2], "00 31 31 30 31 01 31", "0111111", "10 21 00 20"),  # those in the middle
    # The unseen code favours the smaller class by enough to overturn the other feature.
    problem([3, 2], "00 00 00 01 01 11 10 11 10 10 11 10", "001111111111", "20 21 11"),
]

# Sizes at which a narrow integer type overflows: many codes, and many codes in an array of bytes.
_far = np.array([[299], [43], [299], [256], [0]])
_bytes = np.array([[199, 1], [120, 0], [199, 199], [64, 199], [0, 1]], np.uint8)
LARGE: list[Arguments] = [
    {"n_values": [300], "X": _far, "y": spelt("01011"), "m": 1.0, "queries": _far[::-1].copy()},
    {"n_values": [200, 200], "X": _bytes, "y": spelt("01221"), "m": 1.0, "queries": _bytes[:3].copy()},
]


def smoothed(count: int, total: int, prior: float, m: float) -> str:
    return f"({count} + {m:g} * {prior:.4g}) / ({total} + {m:g}) = {m_estimate(count, total, prior, m):.6g}"


def traits(case: Case) -> Facts:
    labels = list(dict.fromkeys(case.y.tolist()))

    def lacks_a_code(rows: Array) -> bool:
        return any(len(set(column)) < n for column, n in zip(rows.T.tolist(), case.n_values, strict=True))

    return label_traits(case) | {
        "the labels are not 0, 1, 2 and so on": set(labels) != set(range(len(labels))),
        "the labels do not first appear in sorted order": labels != sorted(labels),
        "m is not 1": case.get("m", 1) != 1,
        "the features differ in their number of codes": len(set(case.n_values)) > 1,
        "a code never occurs in training": lacks_a_code(case.X),
        "a code never occurs in some class": any(lacks_a_code(case.X[case.y == label]) for label in labels),
        "use_prior is false": not case.get("use_prior", True),
        "there are hundreds of features": "copies" in case,
    }


def legal(case: Case) -> bool:
    rows, copies = np.vstack([case.X, case.get("queries", case.X)]), case.get("copies", [1])
    are_codes = ((rows >= 0) & (rows < case.n_values)).all()
    return bool(are_codes and case.get("m", 1) > 0 and 1 <= min(copies) <= sum(copies) <= 2000)


COMMON = {"model": MODEL, "traits": traits, "legal": legal}
