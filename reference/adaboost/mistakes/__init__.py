"""Known mistakes in the AdaBoost tasks, and mutants of the solution that are as right as it is."""

from grader.authoring import Equivalent

from . import margins, rounds, steps, stopping, stumps, votes, weights

MISTAKES = [
    known for part in (steps, weights, stumps, stopping, rounds, votes, margins) for known in part.MISTAKES
]

ONLY_FOR_LISTS = "Cases hold arrays. The line is for lists, which students may pass in a sealed rerun."

EQUIVALENT = [
    Equivalent("weighted_error", "pass  # was: weights = np.asarray(weights)", ONLY_FOR_LISTS),
    Equivalent(
        "fit_stump",
        "pass  # was: X, y, weights = (np.asarray(X), np.asarray(y), np.asarray(weights))",
        ONLY_FOR_LISTS,
    ),
]
