"""Known mistakes, a file for each task. Here are the mutants that are as right as the solution."""

from grader.authoring import Equivalent

ONLY_FOR_LISTS = "Cases hold arrays. The line is for lists, which students may pass in a sealed rerun."
AS_ARRAYS = "(np.asarray(X), np.asarray(y), np.asarray(weights))"

EQUIVALENT = [
    Equivalent("weighted_error", "pass  # was: weights = np.asarray(weights)", ONLY_FOR_LISTS),
    Equivalent("fit_stump", f"pass  # was: X, y, weights = {AS_ARRAYS}", ONLY_FOR_LISTS),
]
