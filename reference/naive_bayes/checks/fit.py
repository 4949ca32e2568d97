"""Some checks read one attribute, so that a wrong prior does not cost the likelihoods."""

from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, pattern
from grader.authoring.strategies import ANY_LABELS, Arguments

from ...shared.cases import EDGE, PROBABILITY, spelt
from ..model import MODEL
from ..naive_bayes import NaiveBayes
from ..strategies import OTHER_MS, training_sets
from ._problems import BOOK_TENNIS, COMMON, EDGES, LABEL_KINDS, LARGE, TENNIS, UNSEEN, problem, smoothed


def training(*cases: Arguments) -> list[Arguments]:
    return [{name: case[name] for name in ("n_values", "X", "y", "m")} for case in cases]


_rows = np.arange(130)[:, None]
MANY_CLASSES = {"n_values": [2], "X": _rows // 129, "y": _rows.ravel(), "m": 1.0}  # past a signed byte
LARGE_COUNT = problem([2], "0 " * 300 + "1 0 1", "0" * 301 + "11", "0")  # past any byte
MANY_FEATURES = problem([2, 3] * 6, "000102101112 101200110211 120110021100", "011", "0" * 12)
LIMITS = training(*EDGES, *LARGE, BOOK_TENNIS, MANY_CLASSES, LARGE_COUNT, MANY_FEATURES)
(FULL_TABLE,) = training(problem([2], "0 0 1 1 0 1 1", "0001111", "0"))
# The first fit has the same classes, one more, or one fewer.
TWICE = [FULL_TABLE | {"first_y": spelt(labels)} for labels in ("0100100", "0122011", "1111111")]
REFITTED = MODEL.but(other_fit="fit(X[::-1], first_y)").second_fit()
BY_DEFAULT = MODEL.but(constructor="NaiveBayes(n_values)")
WITHOUT_M = [{name: FULL_TABLE[name] for name in ("n_values", "X", "y")}]

TWO_CLASSES = training_sets(features=(1, 2))
FULL = training_sets(features=(1, 3), coverage="every class")
TOGETHER = training_sets((2, 4), (1, 3), "gaps", OTHER_MS, ANY_LABELS)


def explain(case: Case, answer: Plain) -> str | None:
    m = case.get("m", 1.0)
    model = NaiveBayes(case.n_values, m).fit(case.X, case.y)
    classes = model.classes_.tolist()
    asked = [name for name in MODEL.attributes if isinstance(answer, dict) and name in answer]
    miss = pattern({name: getattr(model, name) for name in asked}, PROBABILITY).difference(answer)
    match miss.path if miss else ():
        case ["classes_", *_]:
            return f"The distinct labels, sorted, are {classes}."
        case ["priors_", int(c)]:
            size, rows = int(np.sum(case.y == classes[c])), len(case.y)
            estimate = smoothed(size, rows, 1 / len(classes), m)
            return f"Class {classes[c]!r} has {size} of the {rows} rows, so its prior is {estimate}."
        case ["likelihoods_", int(j), int(c), int(code)]:
            column = case.X[case.y == classes[c], j]
            count = int(np.sum(column == code))
            share = f"code {code} occurs in {count} of the {len(column)} rows of class {classes[c]!r}"
            estimate = smoothed(count, len(column), 1 / case.n_values[j], m)
            return f"In column {j}, {share}, so its likelihood is {estimate}."
        case ["likelihoods_", int(j), *_]:
            return f"Table {j} has a row for each of {len(classes)} classes, and {case.n_values[j]} columns."
    return None


task = Task("fit", tolerance=PROBABILITY, explain=explain, **COMMON)
check, fixed = task.check, partial(task.check, weak=True)
priors = partial(check, probe=MODEL.read("priors_"))
tables = partial(check, probe=MODEL.read("likelihoods_"))

fixed("play_tennis", "Priors and likelihoods are m-estimates, as for PlayTennis.", training(TENNIS))
priors("priors", "Each prior is an m-estimate, with p = 1 / number of classes.", TWO_CLASSES, weight=4)
tables("likelihoods", "`likelihoods_[j][c][v]` is the m-estimate of code v in class c.", FULL, weight=5)
tables("unseen_codes", "A table has a column for every code.", training(*UNSEEN), weight=1.5, weak=True)
fixed("label_kinds", "`classes_` is sorted, and the rest follow it.", training(*LABEL_KINDS), weight=1.5)
check("together", "It is right for any labels and any m, and if codes never occur.", TOGETHER, weight=3)
fixed("edges", "There may be one row, class or code, or hundreds.", LIMITS)
fixed("default_m", "A model that is given no m uses m = 1.", WITHOUT_M, model=BY_DEFAULT, weight=EDGE)
fixed("second_fit", "A second `fit` forgets the first.", TWICE, probe=REFITTED)
