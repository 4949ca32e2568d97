from grader.authoring import Case, Plain, Task, Tolerance
from grader.authoring.strategies import ANY_LABELS, predictions

from ...shared.cases import ALIKE_LABELS, MANY_ROWS, PROBABILITY, Facts, calls
from ._examples import TEN_ROUNDS, TEN_SCRIPT, label_traits, legal_weights, weight_traits

NAMES = "y predicted weights"
TEN_STUMPS = zip(TEN_ROUNDS, TEN_SCRIPT["script"], strict=True)
TEN = calls(NAMES, *((each["y"], said, each["weights"]) for each, said in TEN_STUMPS))
EDGES = calls(NAMES, *(([1, -1, 1], said, [0.5, 0.25, 0.25]) for said in ([1, -1, 1], [-1, 1, -1])))
EDGES += calls(NAMES, ([1], [1], [1.0]), ([1], [-1], [1.0]), ([1, 1, 1], [1, -1, 1], [0.5, 0.125, 0.375]))
EDGES += calls(NAMES, ([1, -1], [1, 1], [0.996, 0.004]), (["cat", "cat"], ["cat", "catfish"], [0.75, 0.25]))
EDGES += calls(NAMES, *(([a, b, b], [a] * 3, [0.625, 0.25, 0.125]) for a, b in ALIKE_LABELS))
EDGES += calls(NAMES, ([1] * MANY_ROWS, [1] * (MANY_ROWS - 1) + [-1], [1e-3] * (MANY_ROWS - 1) + [1]))
EDGES += calls(NAMES, ([1, -1], [1, 1], [3e12, 1e12]), ([1, -1], [1, 1], [0.75, 0.259]))
EDGES += [case | {"weights": 8 * case["weights"]} for case in EDGES[:4]]  # a shortcut must divide too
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
check("shares", "The error is the weight of the misclassified rows.", predictions(), weight=2)
check("any_total", "The error is a share of the total weight.", predictions(kind="any_total"))
check("any_labels", "Labels may be any integers or strings.", predictions(classes=(2, 5), names=ANY_LABELS))
check("above_half", "An error above 1/2 is given as it is.", predictions(mostly_wrong=True))
check("edges", "An error may be 0, 1 or small; there may be one row, or labels that are close.", EDGES)
