"""weighted_error, vote_weight and reweight. Each has one right answer, the solution's."""

from collections.abc import Iterator

import numpy as np

from grader.authoring import Case, Plain

from .inputs import SMALLEST_TOTAL, label_traits, legal_weights, weight_traits


def legal_error(case: Case) -> bool:
    return (
        len(case.y) > 0 and case.predicted.shape == case.y.shape and legal_weights(case.weights, len(case.y))
    )


def explain_error(case: Case, answer: Plain) -> str:
    wrong = case.weights[case.predicted != case.y]
    return (
        f"The prediction is wrong on {len(wrong)} of {len(case.y)} rows, "
        f"with weight {wrong.sum():.4g} out of a total of {case.weights.sum():.4g}."
    )


def error_traits(case: Case) -> Iterator[str]:
    yield from label_traits(case.y)
    yield from weight_traits(case)
    if np.array_equal(case.predicted, case.y):
        yield "no row is misclassified"
    if case.weights[case.predicted != case.y].sum() > case.weights.sum() / 2:
        yield "the error is above 1/2"


def legal_alpha(case: Case) -> bool:
    return bool(0.01 <= case.error <= 0.99)


def explain_alpha(case: Case, answer: Plain) -> str:
    odds = (1 - case.error) / case.error
    return f"(1 - error) / error is {odds:.4g}, and alpha is half of its ln, {np.log(odds):.4g}."


def alpha_traits(case: Case) -> Iterator[str]:
    if case.error > 0.5:
        yield "the error is above 1/2"


def _scaled_total(case: Case) -> float:
    return float(case.weights @ np.exp(np.where(case.correct, -case.alpha, case.alpha)))


def legal_update(case: Case) -> bool:
    is_formed = case.correct.dtype == bool and legal_weights(case.weights, len(case.correct))
    return is_formed and _scaled_total(case) >= SMALLEST_TOTAL


def explain_update(case: Case, answer: Plain) -> str:
    return (
        f"Correct rows are multiplied by {np.exp(-case.alpha):.4g} and the others by "
        f"{np.exp(case.alpha):.4g}. "
        f"The products sum to {_scaled_total(case):.4g}, and each is divided by that."
    )


def update_traits(case: Case) -> Iterator[str]:
    yield from weight_traits(case)
    if case.alpha < 0:
        yield "alpha is negative"
    if case.correct.all() or not case.correct.any():
        yield "the rows are all correct or all wrong"
