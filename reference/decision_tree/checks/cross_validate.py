import numpy as np

from grader.authoring import Case, Plain, Task, any_order, require
from grader.authoring.strategies import ANY_LABELS, Arguments, Array

from ...shared.cases import ALIKE_GROUPS, Values, listed, spelt
from ..model import VALIDATED
from ..probes import NearestRow
from ..strategies import folded


def folds(y: Values, k: int, start: float = 0.0) -> Arguments:
    """One column, which counts up from `start`."""
    return {"X": start + np.arange(len(y), dtype=float)[:, None], "y": spelt(y), "k": k}


EVEN = [folds("001011", 2), folds("001101011", 3), folds("000111010011", 4)]
UNEVEN = folds("0001101", 3)
EDGES = [
    UNEVEN,
    folds("00111", 2),
    folds("01", 2),
    folds("000", 3),
    folds("00011", 5),
    folds("0011101" * 20, 135),
    folds("0" * 270 + "0110" * 8, 2),
    folds("001101", 3, start=1e9),
    *(folds([*labels, labels[-1]], 2) for labels in ALIKE_GROUPS),
]
LOGGED = "log = []; cross_validate(lambda: Recorder(log), X, y, k); {'trained_on': log}"
HOARDING = "cross_validate(lambda: Hoarder(), X, y, k)"
NAMED = folded(even=False, classes=(2, 4), names=ANY_LABELS)


def masks(case: Case) -> list[Array]:
    return [np.arange(len(case.y)) % case.k == fold for fold in range(case.k)]


def hits(case: Case) -> list[Array]:
    return [NearestRow().fit(case.X[~m], case.y[~m]).predict(case.X[m]) == case.y[m] for m in masks(case)]


def telling_accuracy(case: Case) -> float:
    accuracies = [fold.mean() for fold in hits(case)]
    require(len(set(accuracies)) > 1, "every fold has the same accuracy")
    return float(np.mean(accuracies))


def other_rows(case: Case) -> object:
    require(len(set(case.X[:, 0].round(2))) == len(case.y), "the first column does not tell the rows apart")
    return {"trained_on": any_order(sorted(case.X[~mask, 0].tolist()) for mask in masks(case))}


def like_rows(case: Case, answer: Plain) -> object:
    return {"trained_on": any_order(answer["trained_on"])}


def explain(case: Case, answer: Plain) -> str:
    scores = listed((f"{fold.sum()}/{len(fold)}" for fold in hits(case)), most=12)
    rows = listed(map(str, range(0, len(case.y), case.k)))
    return f"Fold 0 is rows {rows}. Each tested by a model fitted on the rest, the folds score {scores}."


task = Task("cross_validate", probe=VALIDATED, explain=explain, legal=lambda case: 2 <= case.k <= len(case.y))
check = task.check
check("textbook", "Row i is tested in fold i % k, by a model fitted on the rest.", EVEN)
check("edges", "Folds may be uneven, many or of one row, and labels alike.", EDGES)
check("new_models", "Each fold gets a new model.", EVEN, probe=HOARDING)
check(
    "training_rows",
    "Each fold's model is fitted on exactly the other rows.",
    [EVEN[0], UNEVEN],
    probe=LOGGED,
    accept=other_rows,
    like=like_rows,
    explain=None,
    weak=True,
)
check("even_folds", "The mean accuracy of folds of one size.", folded(), accept=telling_accuracy, weight=3)
check(
    "uneven_folds",
    "The plain mean of uneven folds, for any labels.",
    NAMED,
    accept=telling_accuracy,
    weight=2,
)
