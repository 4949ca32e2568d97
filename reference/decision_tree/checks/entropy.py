import numpy as np

from grader.authoring import Case, Plain, Task

from ...shared.cases import ALIKE_GROUPS, MANY_ROWS
from . import _tables
from ._cuts import tally, weight_by_label
from ._tables import TENNIS, label_traits, labelled, legal_weights, weights_of

TEXTBOOK = [labelled("01"), labelled("0001"), labelled(TENNIS["y"])]
EMPTY = np.array([], dtype=int)
ZERO = [labelled(EMPTY), labelled(EMPTY, []), labelled("0"), labelled("11", "23")]
EXTREMES = [
    labelled(range(12)),
    labelled("0" * 499 + "1"),
    labelled("0" * MANY_ROWS + "1" * 70),
    labelled("0225"),
    *map(labelled, ALIKE_GROUPS),
    labelled("011", "211"),
    labelled("011", "333"),
    labelled("001", [0.03, 0.03, 0.14]),
    labelled("01", [1999, 1]),
    labelled("0" * 9 + "12345", [0.1] * 9 + [5e-4] * 5),  # light labels count too
    labelled("011", [1e12, 2e12, 3e12]),
    labelled("0" * 400 + "1", [1e-3] * 400 + [1]),
]


def bits(case: Case) -> float:
    """Worked out apart from the solution, since the judges of four other tasks rest on its entropy."""
    totals = np.array(list(weight_by_label(case.y, weights_of(case)).values()))
    return float(np.sum(totals / totals.sum() * np.log2(totals.sum() / totals)))


def explain(case: Case, answer: Plain) -> str:
    if len(case.y) == 0:
        return "There are no labels, so the sum has no terms."
    return f"The total weight is {weights_of(case).sum():.4g}: {tally(case.y, weights_of(case))}."


task = Task("entropy", accept=bits, explain=explain, traits=label_traits, legal=legal_weights)
check = task.check
check("textbook", "Textbook examples, PlayTennis among them, in bits.", TEXTBOOK)
check("zero", "An empty y, or one with a single class, has entropy 0.", ZERO, weak=True)
check("extremes", "Labels may be many, rare or alike, and weights small or large.", EXTREMES)
check("many_classes", "The entropy of two or more classes.", _tables.MANY_CLASSES, weight=3)
check(
    "weighted", "A label's share is its share of the weight, for any labels.", _tables.ANY_WEIGHTS, weight=2
)
