from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, any_order, require
from grader.authoring.strategies import ANY_LABELS, Array

from ...shared.cases import ALIKE_LABELS, EDGE, listed
from ..model import VALIDATED
from ..probes import NearestRow
from ..strategies import folded
from ._tables import folds, numbers

_labels = ["001011", "001101011", "000111010011", "0001100111" * 2]
EVEN = [folds(numbers(y), k) for k, y in enumerate(_labels, start=2)]
UNEVEN = [folds(numbers("0001101"), 3), folds(numbers("00111"), 2), folds(numbers("00100011110"), 4)]
SINGLE = [folds(numbers(y), len(y)) for y in ("00011", "01", "000")]
LARGE = [folds(numbers("0" * 540 + "0110" * 15), 2), folds(numbers("0011101" * 20), 135)]
LARGE += [folds(numbers([a, a, b, a, b, b]), 2) for a, b in ALIKE_LABELS]
LARGE.append(folds(numbers("001101", 1e9 + np.arange(6)), 3))
LOGGED = "log = []; cross_validate(lambda: Recorder(log), X, y, k); {'trained_on': log}"
NAMED = folded(classes=(2, 4), names=ANY_LABELS, folds=(2, 12))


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
check, drawn = task.check, partial(task.check, accept=telling_accuracy)
logged = partial(check, probe=LOGGED, accept=other_rows, like=like_rows, explain=None, weak=True)
check("textbook", "Row i is tested in fold i % k, by a model fitted on the rest.", EVEN)
check("uneven_examples", "Each fold counts once, whatever its size.", UNEVEN, weight=EDGE)
check("leave_one_out", "k may be the number of rows.", SINGLE, weight=EDGE)
check("new_models", "Each fold gets a new model.", EVEN, probe="cross_validate(lambda: Hoarder(), X, y, k)")
logged("training_rows", "Each fold's model is fitted on exactly the other rows.", EVEN[:2] + UNEVEN[:1])
check("extremes", "Rows and folds may be many, and labels or values alike.", LARGE, weight=EDGE)
drawn("even_folds", "The mean accuracy of folds of one size.", folded(), weight=2)
drawn("uneven_folds", "The plain mean, when k does not divide the rows.", folded(even=False))
drawn("any_labels", "Labels may be any integers or strings, and k any size.", NAMED)
