"""How the tree is made, fitted and asked, and how the other tasks get their stand-in models."""

from grader.authoring import Model

MODEL = Model(
    "DecisionTree(kinds, max_depth, min_samples, min_entropy)",
    fit="fit(X, y, weights)",
    attributes=["root_"],
    methods=["predict(queries)"],
    # With a min_samples of 1, a slip in that rule costs only the cases that set it.
    defaults={"max_depth": None, "min_samples": 1, "min_entropy": 0.0, "weights": None},
    other_fit="fit(X + 100, y[::-1], np.arange(1.0, len(y) + 1))",
    other_constructor="DecisionTree(kinds, max_depth=0)",
    checks=["returns_self", "two_models"],
)
VALIDATED = "cross_validate(lambda: NearestRow(), X, y, k)"
_MAKE = "lambda depth, at=dict(zip(depths, guesses)): Scripted(at[depth])"
CHOSEN = f"choose_depth({_MAKE}, np.arange(len(y), dtype=float)[:, None], y, depths, k)"
