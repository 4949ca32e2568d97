import numpy as np

from grader.authoring import Case, Plain, Task

from ...shared.cases import ALIKE_LABELS, EDGE, MANY_ROWS
from . import _tables
from ._cuts import tally, weight_by_label
from ._tables import TENNIS, label_traits, labelled, legal_weights, weights_of

TEXTBOOK = list(map(labelled, ["01", "0001", "10110", TENNIS["y"]]))
EMPTY = np.array([], dtype=int)
ZERO = [labelled(EMPTY), labelled("0"), labelled("111"), labelled("11", "23"), labelled(EMPTY, [])]
CLASSES = [labelled("0123"), labelled("0012"), labelled(range(12)), labelled("0" * 499 + "1")]
CLASSES.append(labelled("0" * MANY_ROWS + "1" * 70))
LABELS = [labelled("aab"), labelled("-+++"), labelled("0225"), labelled(["no", "n", "No"])]
LABELS += [labelled([a, b, b]) for a, b in ALIKE_LABELS]
WEIGHTS = [labelled("011", "211"), labelled("001", [0.125, 0.125, 0.75]), labelled("01", [1999, 1])]
WEIGHTS += [labelled("0101", [1.5, 0.25, 2.5, 0.25]), labelled("011", [1e12, 2e12, 3e12])]
WEIGHTS += [labelled("011", "333"), labelled("001", [0.5, 0.5, 2.0])]
WEIGHTS.append(labelled("0" * 400 + "1", [1e-3] * 400 + [1]))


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
check("every_class", "Every class counts, however many or rare.", CLASSES, weight=EDGE)
check("label_examples", "Labels may be strings, negative or far apart.", LABELS, weight=EDGE)
check("weight_examples", "A label's share is its share of the weight.", WEIGHTS, weight=EDGE)
check("many_classes", "The entropy of two or more classes.", _tables.MANY_CLASSES, weight=2)
check("any_labels", "Labels may be any integers or strings.", _tables.ANY_NAMES)
check("any_total", "Weights may have any total.", _tables.ANY_TOTAL)
