from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, require, tied_for_best
from grader.authoring.strategies import Arguments

from ...shared.cases import spelt_rows
from ..decision_tree import cross_validate
from ..model import CHOSEN
from ..probes import Scripted
from ..strategies import scripted_depths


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
    scripted(2, [1, 2, 3], "-100 1100 1110"),  # on the training rows, depth 2 is as good as 3
    scripted(2, [5, 1, 3], "1110 1000 1100"),
    scripted(2, [9, 2, 4], "1000 1111 1100"),
]
CLOSE = [
    scripted(2, [10, 20], f"{'1' * 199}0 {'1' * 200}"),
    scripted(2, [1, 2], f"{'1' * 196}0000 {'1' * 197}000"),
    # The folds are uneven, and only their plain mean tells these apart.
    scripted(2, [1, 2], "10101 11010"),
    scripted(3, [1, 2], "0110 1001"),
    # After a good start, many depths do worse before one does better.
    scripted(2, [*range(1, 40), 300], " ".join(["1110", *["1100"] * 38, "1111"])),
]
EDGES = [
    scripted(2, [4], "1010"),
    scripted(2, [3, 6], "0000 0000"),
    scripted(2, [0, 1, 2], "1110 1100 1000"),
    scripted(2, [1, 2, 3], "1000 1110 0111"),
    scripted(2, [8, 3, 5, 1], "1110 1110 1101 1000"),
    scripted(4, [10, 9, 100], "1100 0011 1100"),
]


def accuracies(case: Case) -> list[float]:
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
check("textbook", "The depth with the best cross-validated accuracy.", TEXTBOOK)
check("close_calls", "Every depth is tried, and a small lead in the plain mean wins.", CLOSE)
tied("edges", "Depths may tie, be only one, include 0, or all score 0.", EDGES, weak=True)
check("any_order", "The best of depths listed in any order.", scripted_depths(winners=(1, 1)), weight=4)
tied("ties", "The smallest of the depths that tie.", scripted_depths(winners=(2, 3)))
