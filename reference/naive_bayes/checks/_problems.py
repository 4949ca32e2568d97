"""The classifier's fixed cases, and what holds of any case of it."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring import Case
from grader.authoring.strategies import Arguments, Array

from ...shared.cases import (
    ALIKE_LABELS,
    MANY_ROWS,
    WIDE_LABELS,
    Facts,
    Values,
    label_traits,
    spelt,
    spelt_rows,
)
from ...shared.datasets import play_tennis
from ..model import MODEL
from ..naive_bayes import m_estimate


def problem(n_values: list[int], rows: str, y: Values, queries: str, m: float = 1.0) -> Arguments:
    """A case whose rows are written as words of one digit a feature."""
    training = {"n_values": n_values, "X": spelt_rows(rows), "y": spelt(y), "m": m}
    return training | {"queries": spelt_rows(queries)}


def problems(name: str) -> list[Arguments]:
    """One set of _problems.csv, which says what each case shows."""
    table = csv.DictReader(Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines())
    rows = (row for row in table if row["set"] == name)
    return [problem(list(map(int, r["n_values"].split())), r["X"], r["y"], r["queries"]) for r in rows]


# No is 0 and Yes is 1. The first query is the book's: sunny, cool, high, strong.
_days, _played = play_tennis()
TENNIS = problem([3, 3, 2, 2], "", (_played == "Yes").astype(int), "0201 2110 2101 0100 0010 2000")
TENNIS |= {"X": _days}
BOOK_TENNIS = TENNIS | {"m": 1e-6}

_triples: list[Any] = [(0, 1, 2), (2, 0, 1), (1, 2, 0), (10, 9, 1_000_000), (1, -1, 0), ("2", "10", "1")]
_triples += [("no", "maybe not", "No"), ("other", *WIDE_LABELS[1])]
LABEL_KINDS = [
    problem([3, 2], "00 11 01 20 10 00", [a, b, a, c, b, a], "11 00 20 01") for a, b, c in _triples
]
LABEL_KINDS += [problem([2], "0 1 1 0 1", [a, b, b, a, b], "0 1") for a, b in [[1, -1], *ALIKE_LABELS[:-1]]]

_twelve = np.repeat(range(12), [1, 2, 3] * 4)
_codes = np.column_stack([_twelve, _twelve % 2])
DOZEN = {"n_values": [12, 2], "X": _codes, "y": _twelve, "m": 1.0, "queries": _codes[::-3].copy()}
EDGES, UNSEEN = [*problems("edges"), DOZEN], problems("unseen")

# Sizes at which a narrow integer type overflows: many codes, many classes, and both in an array of bytes.
_far = np.array([[299], [43], [299], [256], [0]])
_each = np.arange(130)[:, None]
_bytes = np.array([[199, 1], [120, 0], [199, 199], [64, 199], [0, 1]], np.uint8)
LARGE: list[Arguments] = [
    {"n_values": [300], "X": _far, "y": spelt("01012"), "m": 1.0, "queries": _far[::-1].copy()},
    {"n_values": [200, 200], "X": _bytes, "y": spelt("01221"), "m": 1.0, "queries": _bytes[:3].copy()},
]
MANY_CLASSES = {"n_values": [2], "X": _each // 129, "y": _each.ravel(), "m": 1.0}
MANY_QUERIES = problem([3], "0 1 1 2 2 2", "011222", "0") | {"queries": np.arange(MANY_ROWS)[:, None] % 3}


def smoothed(count: int, total: int, prior: float, m: float) -> str:
    return f"({count} + {m:g} * {prior:.4g}) / ({total} + {m:g}) = {m_estimate(count, total, prior, m):.6g}"


def traits(case: Case) -> Facts:
    labels = list(dict.fromkeys(case.y.tolist()))

    def lacks_a_code(rows: Array) -> bool:
        return any(len(set(column)) < n for column, n in zip(rows.T.tolist(), case.n_values, strict=True))

    return label_traits(case) | {
        "the labels are not 0, 1, 2 and so on": set(labels) != set(range(len(labels))),
        "the labels do not first appear in sorted order": labels != sorted(labels),
        "m is not 1": case.m != 1,
        "the features differ in their number of codes": len(set(case.n_values)) > 1,
        "a code never occurs in training": lacks_a_code(case.X),
        "a code never occurs in some class": any(lacks_a_code(case.X[case.y == label]) for label in labels),
        "use_prior is false": not case.get("use_prior", True),
        "there are hundreds of features": "copies" in case,
    }


def legal(case: Case) -> bool:
    rows, copies = np.vstack([case.X, case.get("queries", case.X)]), case.get("copies", [1])
    are_codes = ((rows >= 0) & (rows < case.n_values)).all()
    return bool(are_codes and case.m > 0 and 1 <= min(copies) <= sum(copies) <= 2000)


COMMON = {"model": MODEL, "traits": traits, "legal": legal}
