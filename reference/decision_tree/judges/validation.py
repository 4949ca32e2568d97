"""Cross-validation and the choice of depth."""

from typing import Any

import numpy as np

from grader.authoring import Case, Plain, any_order, require, tied_for_best

from .. import decision_tree as solution
from ..decision_tree import Array
from ..probes import NearestRow, Scripted


def _folds(case: Case) -> list[Array]:
    return [np.arange(len(case.y)) % case.k == fold for fold in range(case.k)]


def _hits(case: Case) -> list[Array]:
    models = [(NearestRow().fit(case.X[~fold], case.y[~fold]), fold) for fold in _folds(case)]
    return [model.predict(case.X[fold]) == case.y[fold] for model, fold in models]


def telling_accuracy(case: Case) -> float:
    """The accuracy, for cases in which the folds score differently."""
    accuracies = [hits.mean() for hits in _hits(case)]
    require(len(set(accuracies)) > 1, "every fold has the same accuracy")
    return float(np.mean(accuracies))


def other_rows(case: Case) -> Any:
    require(len(set(case.X[:, 0].round(2))) == len(case.y), "the first column does not tell the rows apart")
    return {"trained_on": any_order(sorted(case.X[~fold, 0].tolist()) for fold in _folds(case))}


def like_training_rows(case: Case, answer: Plain) -> Any:
    return {"trained_on": any_order(answer["trained_on"])}


def explain_accuracy(case: Case, answer: Plain) -> str:
    scores = [f"{hits.sum()}/{len(hits)}" for hits in _hits(case)]
    listed = ", ".join(scores[:12] + ["..."] * (len(scores) > 12))
    rows = np.flatnonzero(_folds(case)[0]).tolist()
    start = f"Fold 0 is rows {rows}. " if len(rows) <= 12 else ""
    return f"{start}With a new model fitted on the other rows each time, the folds score {listed}."


def _accuracies(case: Case) -> list[float]:
    def accuracy(index: int) -> float:
        if "guesses" in case:
            X = np.arange(len(case.y)).reshape(-1, 1)
            return solution.cross_validate(lambda: Scripted(case.guesses[index]), X, case.y, case.k)
        return solution.cross_validate(lambda: NearestRow(case.depths[index]), case.X, case.y, case.k)

    return [accuracy(index) for index in range(len(case.depths))]


def _best_depths(case: Case) -> list[int]:
    return [case.depths[index] for index in tied_for_best(_accuracies(case), gap=3e-3)]


def only_best_depth(case: Case) -> int:
    best = _best_depths(case)
    require(len(best) == 1, "two depths tie")
    return best[0]


def smallest_best_depth(case: Case) -> int:
    """A tie is held to the rule only if floats hold it exactly, in any order of summation."""
    divisors = [case.k, *(int(fold.sum()) for fold in _folds(case))]
    require(all(divisor.bit_count() == 1 for divisor in divisors), "rounding could break a tie")
    return min(_best_depths(case))


def explain_depth(case: Case, answer: Plain) -> str:
    pairs = sorted(zip(case.depths, _accuracies(case), strict=True))
    listed = ", ".join(f"{accuracy:.4g} at depth {depth}" for depth, accuracy in pairs)
    return f"The cross-validated accuracies are {listed}."
