"""Every best stump, and every run of boosting that a valid solution can make."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

import numpy as np

from grader.authoring import Case, require, tied_for_best

from ...shared.cases import PROBABILITY, Facts
from ..adaboost import Array, Stump, reweight, vote_weight, weighted_error
from ._examples import label_traits

GUARD = 1e-5  # the largest that an alpha may have
GAP = 2e-3  # between errors, or an error and 1/2: more than the guard can move them
FULL, PERFECT, WEAK = "full", "perfect", "weak"  # how a run ends


def best_stumps(X: Array, y: Array, weights: Array, gap: float) -> list[Stump]:
    """By trying them all, with the lowest threshold for each cut, and one stump for each constant label."""
    labels = np.unique(y).tolist()
    shares = (y[:, None] == np.unique(y)) * weights[:, None] / weights.sum()
    stumps, accuracies = [Stump(0, -math.inf, label, label) for label in labels], shares.sum(axis=0).tolist()
    for feature, values in enumerate(X.T):
        for low, _ in pairwise(np.unique(values).tolist()):
            below, above = shares[values <= low].sum(axis=0), shares[values > low].sum(axis=0)
            for (i, left), (j, right) in permutations(enumerate(labels), 2):
                stumps.append(Stump(feature, low, left, right))
                accuracies.append(below[i] + above[j])
    return [stumps[index] for index in tied_for_best(accuracies, gap=gap)]


def best_predictions(X: Array, y: Array, weights: Array, gap: float = GAP) -> list[Array]:
    """The distinct ways in which a best stump labels the rows."""
    predictions = (stump.predict(X) for stump in best_stumps(X, y, weights, gap))
    return list({tuple(labels): labels for labels in predictions}.values())


@dataclass(frozen=True)
class Run:
    """Boosting so far. Beside it go the numbers of a solution with the largest guard, to bound its drift."""

    weights: Array
    guarded_weights: Array
    given: tuple[Array, ...] = ()  # the weights of each call of the learner
    errors: tuple[float, ...] = ()
    predictions: tuple[Array, ...] = ()
    kept: tuple[int, ...] = ()  # the calls whose hypotheses are in the model
    alphas: tuple[float, ...] = ()
    guarded_alphas: tuple[float, ...] = ()
    ending: str = FULL

    def after(self, predicted: Array, y: Array) -> "Run":
        """One more round, which must be clear of all that a guard or rounding could tip."""
        call, error = len(self.given), weighted_error(y, predicted, self.weights)
        run = replace(self, given=(*self.given, self.weights), errors=(*self.errors, error))
        run = replace(run, predictions=(*self.predictions, predicted))
        is_exact = call == 0 and len(y).bit_count() == 1  # floats hold 1/n exactly for a power of two
        require(is_exact or abs(error - 0.5) >= GAP, "rounding could decide whether the error reaches 1/2")
        if error == 0 or (error >= 0.5 and call == 0):
            run = replace(run, kept=(call,), alphas=(1.0,), guarded_alphas=(1.0,))
        if error == 0 or error >= 0.5:
            return replace(run, ending=WEAK if error else PERFECT)
        require(error >= 0.051, "an error is small enough for a guard to matter")

        alpha = vote_weight(error)
        guarded_alpha = vote_weight(weighted_error(y, predicted, self.guarded_weights) + GUARD)
        weights = reweight(self.weights, predicted == y, alpha)
        guarded_weights = reweight(self.guarded_weights, predicted == y, guarded_alpha)
        drift = np.abs(guarded_weights / weights - 1)[weights > PROBABILITY.absolute].max()
        require(abs(guarded_alpha - alpha) < 5e-4 and drift < GAP, "a guard's effect builds up")
        run = replace(run, weights=weights, guarded_weights=guarded_weights, kept=(*self.kept, call))
        alphas, guarded_alphas = (*self.alphas, alpha), (*self.guarded_alphas, guarded_alpha)
        return replace(run, alphas=alphas, guarded_alphas=guarded_alphas)


def runs(case: Case) -> list[Run]:
    """One run for a script. With real stumps, one for each way to break their ties."""

    def next_round(run: Run) -> list[Run]:
        if "script" in case:
            return [run.after(case.script[len(run.given)], case.y)]
        return [run.after(labels, case.y) for labels in best_predictions(case.X, case.y, run.weights)]

    uniform = np.full(len(case.y), 1 / len(case.y))
    found = [Run(uniform, uniform)]
    for _ in range(len(case.script) if "script" in case else case.rounds):
        found = [later for run in found for later in (next_round(run) if run.ending == FULL else [run])]
        require(len(found) <= 12, "too many ties")
    return found


def run_traits(case: Case) -> Facts:
    run = runs(case)[0]
    return label_traits(case) | {
        "another fit is made too": "first_y" in case,
        "the learner is not fit_stump": "script" in case,
        "there is more than one round": len(run.errors) > 1,
        "a hypothesis has an error of 0": run.ending == PERFECT,
        "a hypothesis has an error of 1/2 or more": run.ending == WEAK,
    }


def legal_run(case: Case) -> bool:
    """Hypotheses name only labels of their own `y`."""
    labels_of = {"script": "y", "says": "y", "first_script": "first_y"}
    are_known = all(np.isin(case[said], case[y]).all() for said, y in labels_of.items() if said in case)
    return are_known and case.get("rounds", 1) >= 1


RUNS = {"traits": run_traits, "legal": legal_run}
