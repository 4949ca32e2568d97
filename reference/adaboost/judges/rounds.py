"""fit: every run of boosting that a valid solution can make."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.authoring import (
    Anything,
    Between,
    Case,
    Each,
    Pattern,
    Plain,
    Tolerance,
    one_of,
    pattern,
    record,
    require,
)

from ...shared.strategies import PROBABILITY
from ..adaboost import Array, reweight, vote_weight, weighted_error
from .inputs import drawn_from, label_traits, legal_table
from .stumps import best_predictions

GUARD = 1e-5  # the largest that an alpha may have
SMALLEST_ERROR = 0.051
GAP = 2e-3  # between errors, or an error and 1/2: more than the guard can move them
MOST_RUNS = 12
DEFAULT_ROUNDS = 50
HUGE = Between(4, 1000)
LEARNER_UNUSED: Plain = {"weights_given_to_learner": []}

FULL, PERFECT, WEAK = "full", "perfect", "weak"
Accept = Callable[[Case], Any]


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
        run = replace(
            self,
            given=(*self.given, self.weights),
            errors=(*self.errors, error),
            predictions=(*self.predictions, predicted),
        )
        is_exact = call == 0 and len(y).bit_count() == 1  # floats hold 1/n exactly for a power of two
        require(is_exact or abs(error - 0.5) >= GAP, "rounding could decide whether the error reaches 1/2")
        if error == 0 or (error >= 0.5 and call == 0):
            run = replace(run, kept=(call,), alphas=(1.0,), guarded_alphas=(1.0,))
        if error == 0 or error >= 0.5:
            return replace(run, ending=WEAK if error else PERFECT)
        require(error >= SMALLEST_ERROR, "an error is small enough for a guard to matter")

        alpha = vote_weight(error)
        guarded_alpha = vote_weight(weighted_error(y, predicted, self.guarded_weights) + GUARD)
        weights = reweight(self.weights, predicted == y, alpha)
        guarded_weights = reweight(self.guarded_weights, predicted == y, guarded_alpha)
        drift = np.abs(guarded_weights / weights - 1)[weights > PROBABILITY.absolute].max()
        require(abs(guarded_alpha - alpha) < 5e-4 and drift < GAP, "a guard's effect builds up")
        return replace(
            run,
            weights=weights,
            guarded_weights=guarded_weights,
            kept=(*self.kept, call),
            alphas=(*self.alphas, alpha),
            guarded_alphas=(*self.guarded_alphas, guarded_alpha),
        )


def runs(case: Case) -> list[Run]:
    """One run for a script. With real stumps, one for each way to break their ties."""

    def choices(run: Run) -> list[Array]:
        if "script" in case:
            return [case.script[len(run.given)]]
        return best_predictions(case.X, case.y, run.weights, GAP)

    def next_round(run: Run) -> list[Run]:
        return [run.after(labels, case.y) for labels in choices(run)] if run.ending == FULL else [run]

    uniform = np.full(len(case.y), 1 / len(case.y))
    found = [Run(uniform, uniform)]
    for _ in range(len(case.script) if "script" in case else case.rounds):
        found = [later for run in found for later in next_round(run)]
        require(len(found) <= MOST_RUNS, "too many ties")
    return found


def ending(how: str, accept: Accept) -> Accept:
    """Admit only cases that end in this way, so that each way to stop is a stratum of its own."""

    def accept_if_so(case: Case) -> Any:
        require(all(run.ending == how for run in runs(case)), f"the ending is not {how}")
        return accept(case)

    return accept_if_so


def accept_scripted(case: Case) -> Any:
    (run,) = runs(case)
    return {
        "hypotheses_": [record("Scripted", call=call) for call in run.kept],
        "alphas_": run.alphas,
        "weights_given_to_learner": pattern(run.given, PROBABILITY),
    }


def accept_final_weights(case: Case) -> Any:
    (run,) = runs(case)
    return {"weights_": pattern(run.weights, PROBABILITY)}


def accept_stumps(case: Case) -> Pattern:
    return one_of(
        {"each_stump_predicts": [run.predictions[call] for call in run.kept], "alphas_": run.alphas}
        for run in runs(case)
    )


def accept_default_rounds(case: Case) -> Any:
    (run,) = runs(Case(y=case.y, script=np.resize(case.script, (DEFAULT_ROUNDS, len(case.y)))))
    return {"learner_calls": len(run.given)}


def like(case: Case, answer: Plain) -> Pattern:
    if pattern(LEARNER_UNUSED).accepts(answer):  # the rest depends on what was called in its place
        return pattern(LEARNER_UNUSED)
    # A huge alpha comes from an error of about 0, and its size tells only which guard was used.
    if pattern({"alphas_": Each(Anything())}).accepts(answer):
        answer = answer | {"alphas_": [HUGE if HUGE.accepts(alpha) else alpha for alpha in answer["alphas_"]]}
    return pattern(answer, Tolerance(relative=PROBABILITY.relative))


def explain(case: Case, answer: Plain) -> str:
    run, *others = runs(case)
    errors = ", ".join(f"{error:.4g}" for error in run.errors[:6]) + (", ..." if len(run.errors) > 6 else "")
    text = f"{'With one choice among tied stumps, the' if others else 'The'} errors by round are {errors}."
    if run.ending == PERFECT:
        return f"{text} An error of 0 ends training, with that hypothesis alone and alpha 1."
    if run.ending == WEAK:
        fate = "stays with alpha 1, being the first" if len(run.errors) == 1 else "is left out"
        return f"{text} An error of 1/2 or more ends training, and that hypothesis {fate}."
    return text


def _legal_script(y: Array, script: Array) -> bool:
    return script.ndim == 2 and script.size > 0 and script.shape[1] == len(y) and drawn_from(script, y)


def legal(case: Case) -> bool:
    if "script" not in case:
        return legal_table(case.X, case.y) and case.rounds >= 1
    if "first_y" in case and not _legal_script(case.first_y, case.first_script):
        return False
    return _legal_script(case.y, case.script)


def traits(case: Case) -> Iterator[str]:
    yield from label_traits(case.y)
    run = runs(case)[0]
    if "first_y" in case:
        yield "another fit is made too"
    if "script" in case:
        yield "the learner is not fit_stump"
    if len(run.errors) > 1:
        yield "there is more than one round"
    if run.ending == PERFECT:
        yield "a hypothesis has an error of 0"
    if run.ending == WEAK:
        yield "a hypothesis has an error of 1/2 or more"
