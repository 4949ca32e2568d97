"""Pictures of a student's model of PlayTennis: its tables, and the posteriors that follow from them."""

import numpy as np

from grader.authoring import Anything, Between, Case, Picture, Plain, any_order, expect
from grader.authoring.charts import compared_table
from grader.data.figures import Figure

from ..shared.cases import PROBABILITY
from ..shared.datasets import play_tennis
from .checks.fit import explain
from .model import MODEL

FEATURES = ["outlook", "temperature", "humidity", "wind"]
VALUES = [["sunny", "overcast", "rain"], ["hot", "mild", "cool"], ["high", "normal"], ["weak", "strong"]]
CLASSES = ["No", "Yes"]
X, Y = play_tennis()
TENNIS = {"X": X, "y": Y, "n_values": [3, 3, 2, 2], "m": 2.0}  # with 1, a forgotten m would not show
DAYS = np.array([[0, 2, 0, 1], [1, 0, 0, 0], [2, 1, 1, 1]])


def expect_tables(answer: Plain, entry: object) -> None:
    tables = [[[entry] * len(values)] * 2 for values in VALUES]
    expect(answer, {"classes_": any_order(CLASSES), "priors_": [entry] * 2, "likelihoods_": tables})


def draw_tables(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    """The columns follow the student's `classes_`."""
    expect_tables(answer, Anything())
    order = [CLASSES.index(label) for label in answer["classes_"]]
    rows = {"prior": (answer["priors_"], [right["priors_"][c] for c in order])}
    for j, (found, table) in enumerate(zip(answer["likelihoods_"], right["likelihoods_"], strict=True)):
        for code, value in enumerate(VALUES[j]):
            rows[f"{FEATURES[j]}: {value}"] = [row[code] for row in found], [table[c][code] for c in order]
    title, columns = f"Your tables for PlayTennis, with `m={case.m:g}`", ["play", *answer["classes_"]]
    caption = "The prior of each class, then P(value given class)."
    return [compared_table(title, caption, columns, rows, PROBABILITY, explain(case, answer))]


def draw_posteriors(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    """Judged by the model's own tables, so that a fault of `fit` is marked only there."""
    expect_tables(answer, Between(1e-9, 1e9))
    expect(answer, {"predict_proba": [[Anything()] * 2] * len(DAYS)})
    tables, rows = [np.array(table, float) for table in answer["likelihoods_"]], {}
    for day, found in zip(DAYS, answer["predict_proba"], strict=True):
        joint = np.prod([answer["priors_"], *(tables[j][:, code] for j, code in enumerate(day))], axis=0)
        rows[", ".join(VALUES[j][code] for j, code in enumerate(day))] = found, (joint / joint.sum()).tolist()
    title, columns = "Your posteriors for three days", ["play", *answer["classes_"]]
    caption = "Each cell should be the model's prior times its likelihoods, normalised."
    return [compared_table(title, caption, columns, rows, PROBABILITY)]


WITH_TABLES = MODEL.ask("predict_proba", *MODEL.attributes)
PICTURES = [
    Picture("fit", MODEL.read(), TENNIS, draw_tables),
    Picture("predict_proba", WITH_TABLES, TENNIS | {"queries": DAYS}, draw_posteriors),
]
