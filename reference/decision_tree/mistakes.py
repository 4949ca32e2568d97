"""Known mistakes, and the changes to the solution that do no harm."""

from grader.authoring import Equivalent

from .catalogue import (
    best_split,
    candidate_splits,
    choose_depth,
    cross_validate,
    entropy,
    fit,
    information_gain,
    predict,
)

MISTAKES = [
    *entropy.MISTAKES,
    *information_gain.MISTAKES,
    *candidate_splits.MISTAKES,
    *best_split.MISTAKES,
    *fit.MISTAKES,
    *predict.MISTAKES,
    *cross_validate.MISTAKES,
    *choose_depth.MISTAKES,
]

EQUIVALENT: list[Equivalent] = []
