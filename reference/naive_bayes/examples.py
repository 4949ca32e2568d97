"""Fixed cases for the classifier: published examples, real data and the edges of the rules."""

from typing import Any

import numpy as np

from ..shared.datasets import penguins, play_tennis
from ..shared.strategies import WIDE_LABELS
from .strategies import WIDE, Arguments


def problem(n_values: list[int], rows: str, y: Any, queries: str, m: float = 1.0) -> Arguments:
    """A case whose rows are written as words of one digit a feature."""
    X, asked = (np.array([[int(code) for code in row] for row in text.split()]) for text in (rows, queries))
    return {"n_values": n_values, "X": X, "y": np.array(y), "m": m, "queries": asked}


def for_fit(cases: list[Arguments]) -> list[Arguments]:
    return [{name: case[name] for name in ("n_values", "X", "y", "m")} for case in cases]


def asking(cases: list[Arguments], use_prior: bool = True) -> list[Arguments]:
    return [case | {"use_prior": use_prior} for case in cases]


def tennis(m: float) -> Arguments:
    """PlayTennis with No as 0 and Yes as 1. The first query is the book's: sunny, cool, high, strong."""
    X, played = play_tennis()
    queries = np.array([[0, 2, 0, 1], [2, 1, 1, 0], [2, 1, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0], [2, 0, 0, 0]])
    return {"n_values": [3, 3, 2, 2], "X": X, "y": (played == "Yes").astype(int), "m": m, "queries": queries}


def binned_penguins() -> Arguments:
    """Species, coded 0 to 2, from island, sex, bill length and flipper length, the last two in four bins."""
    X, species = penguins("island", "sex", "bill_length_mm", "flipper_length_mm")
    bins = np.digitize(X[:, 2], [39, 44, 49]), np.digitize(X[:, 3], [190, 200, 215])
    codes = np.column_stack([X[:, :2].astype(int), *bins])
    y = np.unique(species, return_inverse=True)[1]
    return {"n_values": [3, 2, 4, 4], "X": codes, "y": y, "m": 1.0, "queries": codes.copy()}


def labelled(first: Any, second: Any, third: Any) -> Arguments:
    y = [first, second, first, third, second, first]
    return problem([3, 2], "00 11 01 20 10 00", y, "11 00 20 01")


def many_classes() -> Arguments:
    y = np.repeat(range(12), [1, 2, 3] * 4)
    X = np.column_stack([y, y % 2])
    return {"n_values": [12, 2], "X": X, "y": y, "m": 1.0, "queries": X[::-3].copy()}


TENNIS = [tennis(1.0)]
BOOK_TENNIS = [tennis(1e-6)]
PENGUINS = [binned_penguins()]
TWELVE_CLASSES = [many_classes()]
FULL_TABLE = [problem([2], "0 0 1 1 0 1 1", [0, 0, 0, 1, 1, 1, 1], "0 1")]

# A third of these have labels that any fit copes with, so that a method can be judged even if fit is wrong.
LABEL_KINDS = [
    labelled(0, 1, 2),
    labelled(2, 0, 1),
    labelled(1, 2, 0),
    labelled(10, 9, 1_000_000),
    labelled(1, -1, 0),
    labelled("no", "maybe not", "No"),
    labelled("2", "10", "1"),
    labelled("other", *WIDE_LABELS[1]),
    problem([2], "0 1 1 0 1", [1, -1, -1, 1, -1], "0 1"),
]

SMALLEST = [
    problem([2], "0 1 1", [0, 1, 1], "1"),
    problem([2, 2], "00 11 10", [0, 1, 1], "00"),
    problem([2, 2], "00 11", [0, 1], "11 00"),
    problem([1, 2], "00 01 01", [0, 1, 1], "00 01"),
    problem([2, 2], "01 10 11", [0, 0, 0], "00 11 01"),
    problem([1], "0", [0], "0"),
]

# In the first three, each code occurs in some class, so a method can be judged even if fit sizes tables by X.
UNSEEN_CODES = [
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

TIES = [
    problem([2], "0 1 0 1", [0, 0, 1, 1], "0 1"),
    problem([2, 2], "00 11", [0, 1], "01 00 10 11"),
    problem([2], "0 1 1 0 1 1", [0, 1, 2, 0, 1, 2], "1 0"),
]

# The better label leads by less than 0.01, once as the first class and once as the second.
CLOSE_CALLS = [
    problem([2], "0 0 1 0 1 1", [0, 0, 0, 1, 1, 1], "0 1", m=110.0),
    problem([2], "0 0 1 0 1 1 0 1 0", [0, 0, 0, 1, 1, 1, 2, 2, 2], "1", m=110.0),
]

# The prior decides some rows of these, but not all.
LOPSIDED = [
    problem([3], "0 1 0 0 1 2 2 2 2 2", [0, 0, 1, 1, 1, 1, 1, 1, 1, 1], "0 1 2"),
    problem([2, 2], "11 00 00 01 01 01 10 10 11 00 00 11 11", [0] * 11 + [1] * 2, "11 00 01"),
]

# Classes of one size, so that code that always uses the prior does not lose this as well.
WIDE_WITHOUT_PRIOR = [
    problem(
        [2, 4],
        "00 00 01 01 01 11 02 13 10 00 11 12 12 02 12 03",
        [0] * 8 + [1] * 8,
        "00 10 11 02 13",
    )
    | {"use_prior": False, "copies": [1, WIDE - 1]}
]
