"""Pictures of a student's model of PlayTennis: its tables, and the posteriors that follow from them."""

from collections.abc import Sequence

import numpy as np

from grader.authoring import Anything, Between, Case, Picture, Plain, Untestable, pattern
from grader.data.figures import Cell, Figure, Table
from grader.data.show import brief

from ..shared.datasets import play_tennis
from ..shared.strategies import PROBABILITY, Array
from . import picture_probes as probes

FEATURES = {
    "outlook": ["sunny", "overcast", "rain"],
    "temperature": ["hot", "mild", "cool"],
    "humidity": ["high", "normal"],
    "wind": ["weak", "strong"],
}
CLASSES = ["No", "Yes"]
X, Y = play_tennis()
M = 2.0  # with 1, an m that is left out of the formula would not show
TENNIS = {"X": X, "y": Y, "n_values": [len(values) for values in FEATURES.values()], "m": M}
DAYS = np.array([[0, 2, 0, 1], [1, 0, 0, 0], [2, 1, 1, 1]])


def _require_tables(answer: Plain, entry: object) -> None:
    tables = [[[entry] * len(values)] * len(CLASSES) for values in FEATURES.values()]
    if not pattern({"priors_": [entry] * len(CLASSES), "likelihoods_": tables}).accepts(answer):
        raise Untestable("`priors_` or `likelihoods_` is unreadable")


def _row(name: str, found: Sequence[Plain], expected: Sequence[float]) -> tuple[Cell, ...]:
    def cell(value: Plain, right: float) -> Cell:
        text = f"{value:.4f}" if isinstance(value, float) and abs(value) < 1e4 else brief(value)
        return Cell(text, None if pattern(right, PROBABILITY).accepts(value) else f"{right:.4f}")

    return Cell(name), *map(cell, found, expected)


def _m_estimate(matches: Array, options: int) -> str:
    return f"({matches.sum()} + {M:g} * 1/{options}) / ({len(matches)} + {M:g})"


def _verdict(rows: Sequence[tuple[Cell, ...]]) -> str:
    wrong = sum(cell.expected is not None for row in rows for cell in row)
    return (
        f"Wrong cells have a cross: {wrong} of {len(rows) * len(CLASSES)}."
        if wrong
        else "Every cell is right."
    )


def draw_tables(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    _require_tables(answer, Anything())
    rows = [_row("prior", answer["priors_"], solution_answer["priors_"])]
    sums = [[_m_estimate(np.equal(Y, label), len(CLASSES)) for label in CLASSES]]
    for column, (feature, values) in enumerate(FEATURES.items()):
        for code, value in enumerate(values):
            found, right = ([t[code] for t in a["likelihoods_"][column]] for a in (answer, solution_answer))
            rows.append(_row(f"{feature}: {value}", found, right))
            sums.append([_m_estimate(X[label == Y, column] == code, len(values)) for label in CLASSES])
    workings = (
        f" The first should be `{working}`."
        for row, row_sums in zip(rows, sums, strict=True)
        for cell, working in zip(row[1:], row_sums, strict=True)
        if cell.expected is not None
    )
    caption = f"The prior of each class, then P(value given class). {_verdict(rows)}{next(workings, '')}"
    return [
        Table(f"Your tables for PlayTennis, with `m={case.m:g}`", caption, ("play", *CLASSES), tuple(rows))
    ]


def draw_posteriors(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    """Judged by the student's own tables, so that a fault of `fit` is marked only there."""
    _require_tables(answer, Between(1e-9, 1e9))
    if not pattern({"returned": [[Anything()] * len(CLASSES)] * len(DAYS)}).accepts(answer):
        raise Untestable("there is not one probability for each row and class")
    rows = []
    for day, found in zip(DAYS, answer["returned"], strict=True):
        factors = [
            np.array(table, float)[:, code] for table, code in zip(answer["likelihoods_"], day, strict=True)
        ]
        joint = np.prod([answer["priors_"], *factors], axis=0)
        name = ", ".join(values[code] for values, code in zip(FEATURES.values(), day, strict=True))
        rows.append(_row(name, found, (joint / joint.sum()).tolist()))
    caption = f"Each row should be your own prior times your own likelihoods, normalised. {_verdict(rows)}"
    return [Table("Your posteriors for three days", caption, ("play", *CLASSES), tuple(rows))]


PICTURES = [
    Picture("fit", probes.fitted_tables, TENNIS, draw_tables),
    Picture("predict_proba", probes.posteriors, {**TENNIS, "queries": DAYS}, draw_posteriors),
]
