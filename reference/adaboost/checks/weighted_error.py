import numpy as np

from grader.authoring import Case, Plain, Task, Tolerance
from grader.authoring.strategies import ANY_LABELS, Arguments, predictions

from ...shared.cases import ALIKE_GROUPS, MANY_ROWS, PROBABILITY, Facts, calls
from ._examples import TEN_ROUNDS, TEN_SCRIPT, label_traits, legal_weights, weight_traits

NAMES = "y predicted weights"
TEN_STUMPS = zip(TEN_ROUNDS, TEN_SCRIPT["script"], strict=True)
TEN = calls(NAMES, *((each["y"], said, each["weights"]) for each, said in TEN_STUMPS))


def confused(labels: list[Plain]) -> Arguments:
    """The second of each pair of labels is taken for the first."""
    y = np.array(labels)
    return {"y": y, "predicted": y[::2].repeat(2), "weights": np.full(len(y), 1 / len(y))}


EDGES = calls(
    NAMES,
    ([1, -1, 1], [1, -1, 1], [0.5, 0.25, 0.25]),
    ([1, -1, 1], [-1, 1, -1], [4.0, 2.0, 2.0]),  # a shortcut for all wrong must divide too
    ([1], [1], [8.0]),
    ([1], [-1], [1.0]),
    ([1, 1, 1], [1, -1, 1], [0.5, 0.125, 0.375]),
    ([1, -1], [1, 1], [0.996, 0.004]),
    ([1, -1], [1, 1], [0.75, 0.259]),
    ([1, -1], [1, 1], [0.03, 0.02]),
    ([1, -1], [1, 1], [3e12, 1e12]),
    ([1, -1], [1, 1], [3.0, 1.0]),
    (["cat", "cat"], ["cat", "catfish"], [0.75, 0.25]),
    ([1] * MANY_ROWS, [1] * (MANY_ROWS - 1) + [-1], [1e-3] * (MANY_ROWS - 1) + [1]),
) + [confused(labels) for labels in ALIKE_GROUPS]
SHARES = predictions() | predictions(mostly_wrong=True)
TOGETHER = predictions(classes=(2, 5), names=ANY_LABELS, kind="any_total")
EITHER = Tolerance(relative=PROBABILITY.relative)  # an error may be read as a probability or as any number


def explain(case: Case, answer: Plain) -> str:
    wrong = case.weights[case.predicted != case.y]
    weight = f"weight {wrong.sum():.4g} out of a total of {case.weights.sum():.4g}"
    return f"The prediction is wrong on {len(wrong)} of {len(case.y)} rows, with {weight}."


def traits(case: Case) -> Facts:
    error = case.weights[case.predicted != case.y].sum() / case.weights.sum()
    of_error = {"no row is misclassified": error == 0, "the error is above 1/2": error > 0.5}
    return label_traits(case) | weight_traits(case) | of_error


task = Task("weighted_error", tolerance=EITHER, explain=explain, traits=traits, legal=legal_weights)
check = task.check
check("ten_points", "The three stumps of the ten-point example have errors 3/10, 3/14 and 2/11.", TEN)
check("shares", "The error is the weight of the misclassified rows, even above 1/2.", SHARES, weight=3)
check("any_total", "The error is a share of the total weight, for any labels.", TOGETHER, weight=2)
check("edges", "An error may be 0, 1 or small; there may be one row, or labels that are close.", EDGES)
