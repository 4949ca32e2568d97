"""Pictures of a student's model of PlayTennis: its tables, and the posteriors that follow from them."""

from collections.abc import Sequence

import numpy as np

from grader.authoring import Anything, Between, Case, Picture, Plain, any_order, expect, pattern
from grader.data.figures import Cell, Figure, Table
from grader.data.show import brief

from ..shared.datasets import play_tennis
from ..shared.strategies import PROBABILITY
from .checks.fit import explain
from .model import MODEL

FEATURES = {
    "outlook": "sunny overcast rain",
    "temperature": "hot mild cool",
    "humidity": "high normal",
    "wind": "weak strong",
}
VALUES = [values.split() for values in FEATURES.values()]
Row = tuple[Cell, ...]
CLASSES = ["No", "Yes"]
X, Y = play_tennis()
TENNIS = {
    "X": X,
    "y": Y,
    "n_values": list(map(len, VALUES)),
    "m": 2.0,
}  # with 1, a forgotten m would not show
DAYS = np.array([[0, 2, 0, 1], [1, 0, 0, 0], [2, 1, 1, 1]])


def expect_tables(answer: Plain, entry: object) -> None:
    tables = [[[entry] * len(values)] * 2 for values in VALUES]
    expect(answer, {"classes_": any_order(CLASSES), "priors_": [entry] * 2, "likelihoods_": tables})


def row(name: str, found: Sequence[Plain], expected: Sequence[float]) -> Row:
    def cell(value: Plain, right: float) -> Cell:
        text = f"{value:.4f}" if isinstance(value, float) and abs(value) < 1e4 else brief(value)
        return Cell(text, None if pattern(right, PROBABILITY).accepts(value) else f"{right:.4f}")

    return Cell(name), *map(cell, found, expected)


def table(
    title: str, caption: str, classes: list[str], rows: list[Row], working: str | None = None
) -> list[Figure]:
    """The columns are headed as the student's `classes_` orders them."""
    wrong = sum(cell.expected is not None for cells in rows for cell in cells)
    verdict = (
        f"Wrong cells have a cross: {wrong} of {2 * len(rows)}."
        if wrong
        else "In this one example, none is wrong."
    )
    return [Table(title, f"{caption} {verdict} {working or ''}".strip(), ("play", *classes), tuple(rows))]


def draw_tables(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect_tables(answer, Anything())
    order = [CLASSES.index(label) for label in answer["classes_"]]
    rows = [row("prior", answer["priors_"], np.array(right["priors_"])[order].tolist())]
    for j, feature in enumerate(FEATURES):
        expected = np.array(right["likelihoods_"][j])[order].T.tolist()
        names = [f"{feature}: {value}" for value in VALUES[j]]
        rows += map(row, names, zip(*answer["likelihoods_"][j], strict=True), expected)
    caption = "The prior of each class, then P(value given class)."
    working = explain(case, answer)
    return table(
        f"Your tables for PlayTennis, with `m={case.m:g}`", caption, answer["classes_"], rows, working
    )


def draw_posteriors(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    """Judged by the model's own tables, so that a fault of `fit` is marked only there."""
    expect_tables(answer, Between(1e-9, 1e9))
    expect(answer, {"predict_proba": [[Anything()] * 2] * len(DAYS)})
    rows = []
    for day, found in zip(DAYS, answer["predict_proba"], strict=True):
        factors = [
            np.array(each, float)[:, code] for each, code in zip(answer["likelihoods_"], day, strict=True)
        ]
        joint = np.prod([answer["priors_"], *factors], axis=0)
        name = ", ".join(values[code] for values, code in zip(VALUES, day, strict=True))
        rows.append(row(name, found, (joint / joint.sum()).tolist()))
    caption = "Each cell should be the model's prior times its likelihoods, normalised."
    return table("Your posteriors for three days", caption, answer["classes_"], rows)


PICTURES = [
    Picture("fit", MODEL.read(), TENNIS, draw_tables),
    Picture(
        "predict_proba",
        MODEL.ask("predict_proba", *MODEL.attributes),
        TENNIS | {"queries": DAYS},
        draw_posteriors,
    ),
]
