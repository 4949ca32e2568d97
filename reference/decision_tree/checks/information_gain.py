from grader.authoring import Case, Plain, Task
from grader.authoring.strategies import Arguments

from ...shared.cases import ALIKE_GROUPS, MANY_ROWS, Facts, Values, spelt
from ..decision_tree import entropy
from ..strategies import parted
from . import _tables
from ._tables import TENNIS, label_traits, labelled, legal_weights, weights_of


def sides(y: Values, left: str, weights: Values | None = None) -> Arguments:
    return {"y": spelt(y), "left": spelt(left) == "L"} | labelled(y, weights)


TEXTBOOK = [
    sides("0011", "LLRR"),
    sides("00011", "LRRRL"),
    {"y": TENNIS["y"], "left": TENNIS["X"][:, 2] == 0},
]
ZERO = [
    sides("011", "LLL"),
    sides("0011", "RRRR"),
    sides("01", "LL", "13"),
    sides("1", "R"),
    sides("0101", "LLRR"),
]
EXTREMES = [
    sides("0" * MANY_ROWS + "1" * 70, "L" * (MANY_ROWS + 10) + "R" * 60),
    sides("1" + "0" * 299, "L" + "R" * 299),
    sides("0" * 27 + "1" * 50 + "0" * 23, "L" * 50 + "R" * 50),
    sides(range(9), "LRR" * 3),
    *(sides(labels, "LR" * (len(labels) // 2)) for labels in ALIKE_GROUPS),
    sides("0101", "LLRR", "5112"),
    sides("00101", "LRLRR", [0.08, 0.02, 0.04, 0.01, 0.05]),
    sides("011", "LRR", [0.01, 2, 2]),
]


def explain(case: Case, answer: Plain) -> str:
    y, w = case.y, weights_of(case)
    left, right = (
        f"{w[side].sum() / w.sum():.4g} of the weight and entropy {entropy(y[side], w[side]):.4f}"
        for side in (case.left, ~case.left)
    )
    return f"The entropy of y is {entropy(y, w):.4f}. The left side has {left}; the right has {right}."


def traits(case: Case) -> Facts:
    return label_traits(case) | {"a side is empty": len(set(case.left)) == 1}


task = Task("information_gain", explain=explain, traits=traits, legal=legal_weights)
check = task.check
check("textbook", "Textbook examples, PlayTennis among them.", TEXTBOOK)
check("zero", "The gain is 0 if a side is empty or the sides are alike.", ZERO, weak=True)
check("extremes", "Rows may be many, a gain small, labels alike and weights uneven.", EXTREMES)
check("many_classes", "Each side counts by its share of the rows.", parted(_tables.MANY_CLASSES), weight=3)
check("weighted", "Weights count in each entropy and each share.", parted(_tables.ANY_WEIGHTS), weight=2)
