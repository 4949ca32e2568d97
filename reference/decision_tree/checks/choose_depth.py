from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, require, tied_for_best
from grader.authoring.strategies import Arguments

from ...shared.cases import EDGE, spelt_rows
from ..decision_tree import cross_validate
from ..model import CHOSEN
from ..probes import NearestRow, Scripted
from ..strategies import folded, scripted_depths
from ._tables import PENGUIN_SIZES, folds


def scripted(k: int, depths: list[int], guesses: str) -> Arguments:
    """A word of guesses for each depth. Every label is 1, so a guess of 1 is right."""
    rows = spelt_rows(guesses)
    return {"y": np.ones(rows.shape[1], dtype=int), "guesses": rows, "depths": depths, "k": k}


TEXTBOOK = [
    scripted(2, [1, 2, 3], "1000 1110 1100"),
    scripted(2, [2, 5, 9], "1100 1000 1111"),
    scripted(2, [3, 4, 6], "1110 1000 1100"),
    scripted(4, [1, 2, 3, 4], "1100 1000 0000 0111"),
    scripted(2, [1, 4, 7], "1010 1000 0111"),
    scripted(2, [10, 20], f"{'1' * 199}0 {'1' * 200}"),
    scripted(2, [1, 2, 3], f"{'1' * 196}0000 {'1' * 197}000 {'0' * 200}"),
]
TEXTBOOK.append(scripted(2, [*range(1, 40), 300], " ".join(["1110", *["1100"] * 38, "1111"])))
UNEVEN = [scripted(2, [1, 2], "10101 11010"), scripted(3, [1, 2], "0110 1001")]
UNSORTED = [scripted(2, [5, 1, 3], "1110 1000 1100"), scripted(2, [9, 2, 4], "1000 1111 1100")]
TIED = [scripted(2, [1, 2, 3], "1000 1110 0111"), scripted(2, [8, 3, 5, 1], "1110 1110 1101 1000")]
TIED.append(scripted(4, [10, 9, 100], "1100 0011 1100"))
EDGES = [scripted(2, [4], "1010"), scripted(2, [3, 6], "0000 0000"), scripted(2, [0, 1, 2], "1110 1100 1000")]
PENGUINS = [folds(PENGUIN_SIZES, 5, depths=depths) for depths in ([1, 2, 3, 4], [1, 3, 4])]
_even, _uneven = (folded(even, (2, 3), columns=(3, 3), folds=(2, 4)) for even in (True, False))
ANY_ORDER = scripted_depths() | scripted_depths(shuffled=True)
COLUMNS = (_even | _uneven).map(lambda case: case | {"depths": [1, 2, 3]})


def accuracies(case: Case) -> list[float]:
    if "guesses" not in case:
        return [cross_validate(partial(NearestRow, depth), case.X, case.y, case.k) for depth in case.depths]
    X = np.arange(len(case.y))[:, None]
    return [cross_validate(partial(Scripted, guesses), X, case.y, case.k) for guesses in case.guesses]


def best_depth(case: Case, may_tie: bool = False) -> int:
    """A tie is held to the rule only if floats hold it exactly, in any order of summation."""
    best: list[int] = [case.depths[index] for index in tied_for_best(accuracies(case), gap=3e-3)]
    sizes = [case.k, *(len(case.y[fold :: case.k]) for fold in range(case.k))]
    require(all(size.bit_count() == 1 for size in sizes) if may_tie else len(best) == 1, "an unclear tie")
    return min(best)


def explain(case: Case, answer: Plain) -> str:
    pairs = sorted(zip(case.depths, accuracies(case), strict=True))
    scores = ", ".join(f"{accuracy:.4g} at depth {depth}" for depth, accuracy in pairs)
    return f"The cross-validated accuracies are {scores}."


def legal(case: Case) -> bool:
    return 2 <= case.k <= len(case.y) and len(set(case.depths)) == len(case.depths)


task = Task("choose_depth", probe=CHOSEN, accept=best_depth, explain=explain, legal=legal)
check, tied = task.check, partial(task.check, accept=partial(best_depth, may_tie=True))
learning = partial(check, probe="choose_depth(lambda depth: NearestRow(depth), X, y, depths, k)")
check("textbook", "The depth with the best cross-validated accuracy.", TEXTBOOK)
check("fold_examples", "Accuracy is the plain mean over the k folds given.", UNEVEN, weight=EDGE)
check("order_examples", "The depths need not be sorted.", UNSORTED, weight=EDGE)
tied("tie_examples", "A tie goes to the smallest depth, wherever it is listed.", TIED, weight=EDGE)
tied("edges", "There may be one depth, a depth of 0, or no accuracy above 0.", EDGES, weak=True, weight=EDGE)
learning("penguins", "The best depth of a stand-in model on the penguins.", PENGUINS, weight=EDGE)
check("any_order", "The best of depths listed in any order.", ANY_ORDER, weight=3)
tied("ties", "The smallest of the depths that tie.", scripted_depths(True, 2) | scripted_depths(True, 3))
learning("learning_model", "The best depth for a model that learns.", COLUMNS)
