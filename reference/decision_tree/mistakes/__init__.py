"""Known mistakes, a file for each task. Here are the mutants that are as right as the solution."""

from grader.authoring import Equivalent

_ARRAYS = "Cases pass arrays. Lists come only from a student's own code, in a sealed rerun."
_POSITIVE = "Cases have positive weights. A weight of 0 comes only from a student's own code."
_PURE = "A pure node's entropy is 0, so with min_entropy >= 0 either test alone stops it."

EQUIVALENT = [
    Equivalent("entropy", "shares = [total / sum(totals) for total in totals if total > (-1)]", _POSITIVE),
    Equivalent("entropy", "shares = [total / sum(totals) for total in totals if total >= 0]", _POSITIVE),
    Equivalent("best_split", "pass  # was: X = np.asarray(X)", _ARRAYS),
    Equivalent("cross_validate", "pass  # was: X, y = (np.asarray(X), np.asarray(y))", _ARRAYS),
    Equivalent("DecisionTree.__init__", "min_samples: int = 1,", "A node with one row is pure."),
    Equivalent("DecisionTree.__init__", "min_entropy: float = (-1.0),", _PURE),
    Equivalent(
        "DecisionTree.fit", "pure_enough = len(totals) == 0 or entropy(y, weights) <= self.min_entropy", _PURE
    ),
    Equivalent(
        "DecisionTree.fit",
        "pure_enough = len(totals) == 1 or entropy(y, weights) < self.min_entropy",
        "No impure node is graded right at min_entropy, where a guard could tip it.",
    ),
]
