from collections.abc import Iterator

import numpy as np

from grader.authoring import AnyLabel, Anything, Between, Case, Pattern, Plain, Task, one_of, record, require
from grader.authoring.strategies import ANY_LABELS

from ...shared.cases import ALIKE_LABELS, EDGE, Facts
from ..adaboost import Array, Stump
from ..strategies import tables
from ._boosting import best_predictions, best_stumps
from ._examples import TEN_ROUNDS, XOR, label_traits, legal_weights, table, weight_traits

GAP = 1e-4  # as a share of the weight; wide enough for code that finds its ties with np.isclose
EXAMPLES = [
    *TEN_ROUNDS,
    # Gini impurity and entropy both prefer another cut.
    table("+-+-", weights="5581"),
    table("-+-+", weights="1866"),
    table("-++-+", weights="15455"),
    # Leads of 0.0004, for the first cut and for the last.
    table("+-+-", weights=[3000, 2004, 2000, 2996]),
    table("+-+-", weights=[3000, 2000, 2004, 2996]),
]
HARD = [
    table("+---"),
    table("---+"),
    table("+-+-", "3021"),
    table("++--", "0112", weights="3213"),
    table("++--", "0112", weights="3123"),
    table("++--", [0, 0.25, 0.375, 1e6]),
    table("++--", 1e6 + np.arange(4) / 100),
    table("--++", [0.0, 1e-7, 2e-7, 3e-7]),
    table("--++", 1e9 + np.arange(4)),
    table("++--") | {"X": np.array([[-4], [-3], [-2], [-1]])},  # whole numbers
    table("++--", "0123", "0213", "3120"),
    table("++--", "3120", "0123", "0213"),
    table("+-", *["00"] * 33, "01"),
    table("+" * 200 + "-" * 4),  # a search of every second, third or tenth value misses this cut
]
EDGES = [
    table("-", "3"),
    table("+++"),
    table("+--", "222", weights="311"),
    table("+--", "222"),
    table("--++", "5555", "0123"),
    table("+-+", weights="212"),  # no cut beats one label for all
    XOR,
    # With many classes the sides need not hold the two heaviest, and the least error may pass 1/2.
    table("abbcca", weights="433233"),
    table("abcde", weights="45364"),
    table(range(12), "0" * 11 + "1", weights=[1] * 10 + [3, 4]),
    table("+-+-", weights="5581") | {"weights": np.array([50.0, 50.0, 80.0, 10.0])},
    *(table([a, a, b]) for a, b in ALIKE_LABELS),
]
USABLE = [table("++-+", weights="3131"), table("773"), table(["no", "yes", "yes"], "111")]
USED = "first = fit_stump(X, y, weights); fit_stump(-X, y.copy(), weights.copy()); first.predict(X)"
WEIGHTED = tables(columns=(1, 3))
VALUES = tables(columns=(1, 2), values="repeats") | tables(kind="skewed", values="any_scale")
TOGETHER = tables(classes=(2, 4), names=ANY_LABELS, kind="any_total")


def best(case: Case) -> list[Stump]:
    return best_stumps(case.X, case.y, case.weights, GAP)


def forms(stump: Stump, X: Array) -> Iterator[Pattern]:
    """All the stumps that label the rows as this one does, by the same feature unless they are constant."""
    values, left, right = X[:, stump.feature], stump.left, stump.right
    below, above = values[values <= stump.threshold], values[values > stump.threshold]
    if len(below) and len(above) and left != right:
        cut = Between(float(below.max()), float(above.min()))
        yield record("Stump", feature=stump.feature, threshold=cut, left=left, right=right)
        return
    label, any_column = left if len(below) else right, Between(-X.shape[1], X.shape[1])
    yield record("Stump", feature=any_column, threshold=Between(), left=label, right=label)
    for index, values in enumerate(X.T):
        all_left, all_right = Between(low=float(values.max())), Between(high=float(values.min()))
        yield record("Stump", feature=index, threshold=all_left, left=label, right=Anything())
        yield record("Stump", feature=index, threshold=all_right, left=Anything(), right=label)


def any_best(case: Case) -> object:
    return one_of(form for stump in best(case) for form in forms(stump, case.X))


def best_cut(case: Case) -> object:
    require(all(stump.left != stump.right for stump in best(case)), "a constant stump is among the best")
    return any_best(case)


def best_labels(case: Case) -> Pattern:
    return one_of(best_predictions(case.X, case.y, case.weights, GAP))


def answered(case: Case, answer: Plain) -> Stump | None:
    label, column = one_of([AnyLabel(), None]), Between(-case.X.shape[1], case.X.shape[1])
    if not record("Stump", feature=column, threshold=Between(), left=label, right=label).accepts(answer):
        return None
    return Stump(int(answer["feature"]), answer["threshold"], answer["left"], answer["right"])


def like(case: Case, answer: Plain) -> object:
    return one_of(forms(stump, case.X)) if (stump := answered(case, answer)) else answer


def explain(case: Case, answer: Plain) -> str:
    def error_of(stump: Stump) -> str:
        said = [stump.left if value <= stump.threshold else stump.right for value in case.X[:, stump.feature]]
        return f"{np.average(np.array(said, object) != case.y.astype(object), weights=case.weights):.4g}"

    top, theirs = best(case)[0], answered(case, answer)
    rule = f"Answering {top.left!r} where feature {top.feature} <= {top.threshold}, else {top.right!r},"
    rule = f"Giving every row the label {top.left!r}" if top.left == top.right else rule
    comparison = f" Your stump's is {error_of(theirs)}." if theirs else ""
    return f"{rule} has a weighted error of {error_of(top)}.{comparison}"


def traits(case: Case) -> Facts:
    distinct = [len(np.unique(values)) for values in case.X.T]
    return {
        **label_traits(case),
        **weight_traits(case),
        "there are several features": len(distinct) > 1,
        "a feature has the same value in several rows": min(distinct) < len(case.y),
        "no feature varies": max(distinct) == 1,
        "the best stump gives every row the same label": all(s.left == s.right for s in best(case)),
    }


task = Task("fit_stump", accept=best_cut, like=like, explain=explain, traits=traits, legal=legal_weights)
check = task.check
check("examples", "The least error wins, whichever cut is purer and however narrow its lead.", EXAMPLES)
check("weighted", "The stump has the least weighted error, over all the features.", WEIGHTED, weight=4)
check("any_values", "Values may repeat, or be negative, large or close together.", VALUES, weight=1.5)
check("any_labels", "Labels may be any integers or strings, and weights have any total.", TOGETHER, weight=2)
check("hard_cuts", "The best cut may be at an end, between close values, or one of many.", HARD)
check("edges", "There may be one row or class, many classes, or no cut that helps.", EDGES, accept=any_best)
check(
    "usable",
    "Its own predict has the least error, even after a later call.",
    USABLE,
    probe=USED,
    accept=best_labels,
    like=None,
    weight=EDGE,
)
