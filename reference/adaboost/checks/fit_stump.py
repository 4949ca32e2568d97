from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.authoring import AnyLabel, Anything, Between, Case, Pattern, Plain, Task, one_of, record, require
from grader.authoring.strategies import ANY_LABELS

from ...shared.cases import ALIKE_LABELS, EDGE, Facts
from ..adaboost import Array, Stump
from ..strategies import MANY, lopsided_tables, tables
from ._boosting import best_predictions, best_stumps
from ._examples import PENGUINS, TEN_ROUNDS, XOR, label_traits, legal_weights, table, weight_traits

GAP = 1e-4  # as a share of the weight; wide enough for code that finds its ties with np.isclose
# Gini impurity and entropy both prefer another cut.
CLOSE = [table("+-+-", weights="5581"), table("-+-+", weights="1866"), table("-++-+", weights="15455")]
# Leads of 0.0004, for the first cut and for the last.
CLOSE += [table("+-+-", weights=[3000, 2004, 2000, 2996]), table("+-+-", weights=[3000, 2000, 2004, 2996])]
# With many classes the sides need not hold the two heaviest, and the least error may pass 1/2.
CLOSE += [table("abbcca", weights="433233"), table("abcde", weights="45364")]
HARD = [*map(table, ["+---", "-+++", "+++-", "---+"])]
HARD += [table("+-+-", "3021"), table("++-", "021", "120", "201", "012")]
HARD += [table("++--", "0112", weights=weights) for weights in ("3213", "3123")]
HARD += [table("++--", x) for x in ([0, 0.25, 0.375, 1e6], 1e6 + np.arange(4) / 100)]
HARD += [table("--++", [1.0, 1.0001, 1.0002, 1.0003]), table("--++", [0.0, 1e-7, 2e-7, 3e-7])]
HARD.append(table("--++", 1e9 + np.arange(4)))
HARD.append(table("++--") | {"X": np.array([[-4], [-3], [-2], [-1]])})  # whole numbers
EACH_FEATURE = [table("++--", *np.roll(["0123", "0213", "3120"], best).tolist()) for best in range(3)]
EACH_FEATURE.append(table("++--", *["0213"] * 33, "0123"))
NEIGHBOURS = [table("+" * cut + "-" * (204 - cut)) for cut in (87, 88)]
EDGES = [table("-", "3"), table("+++"), table("+--", "222", weights="311"), table("+--", "222")]
EDGES += [table("--++", "5555", "0123"), XOR]
EDGES += [table([a, a, b]) for a, b in ALIKE_LABELS] + [table(range(12), weights=[1] * 10 + [3, 4])]
USABLE = [table("++-+", weights="3131"), table("737", weights="212"), table(["no", "yes", "yes"], "111")]
CLASSES = tables((6, 12), classes=MANY, names=ANY_LABELS)
USED = "fit_stump(X, y, weights).predict(X)"
FIRST_OF_TWO = "first = fit_stump(X, y, weights); fit_stump(-X, y.copy(), weights.copy()); first"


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
check, edge = task.check, partial(task.check, weight=EDGE)
check("ten_points", "The stump is right for each round's weights in the ten-point example.", TEN_ROUNDS)
check("weighted", "The stump has the least weighted error.", tables() | tables(kind="equal"), weight=3)
edge("any_total", "The weights may have any total.", tables(kind="any_total"))
check("features", "Every feature is searched.", tables(columns=(2, 5)), weight=1.5)
edge("each_feature", "The best cut may be in the first column, the last, or one between.", EACH_FEATURE)
check("repeats", "Rows with equal values go to the same side.", tables((6, 14), values="repeats"))
check("any_labels", "Labels may be any integers or strings.", tables(names=ANY_LABELS))
check("many_classes", "A side may take any of many labels.", CLASSES)
check("any_scale", "Values may be negative, large, or close together.", tables(values="any_scale"))
edge("skewed_weights", "Light rows count, even beside far heavier ones.", tables((8, 14), kind="skewed"))
edge("neighbouring_cuts", "No cut is skipped, even among 200 values.", NEIGHBOURS)
edge("one_label", "If no cut helps, all rows get one label.", lopsided_tables(), accept=any_best, weak=True)
check("least_error", "The least error wins, whichever cut is purer and however narrow its lead.", CLOSE)
check("hard_cuts", "The best cut may be the first, the last, or between close or repeated values.", HARD)
edge("edges", "There may be one row, one class or a column that never varies.", EDGES, accept=any_best)
edge("penguins", "The stump is right for the penguins.", [PENGUINS])
edge("usable", "Its own predict has the least error.", USABLE, probe=USED, accept=best_labels, like=None)
edge("new_each_time", "A later call leaves an earlier stump alone.", [HARD[0], HARD[3]], probe=FIRST_OF_TWO)
