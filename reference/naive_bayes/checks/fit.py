"""Most checks read one attribute, so that a wrong prior does not cost the likelihoods."""

from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, pattern
from grader.authoring.strategies import ANY_LABELS, ODD_LABELS, Arguments

from ...shared.cases import EDGE, PROBABILITY
from ..model import MODEL
from ..naive_bayes import NaiveBayes
from ..strategies import OTHER_MS, large_training_sets, training_sets
from ._problems import (
    BOOK_TENNIS,
    COMMON,
    EDGES,
    LABEL_KINDS,
    LARGE,
    MANY_CLASSES,
    TENNIS,
    UNSEEN,
    problem,
    smoothed,
)


def training(*cases: Arguments) -> list[Arguments]:
    return [{name: case[name] for name in ("n_values", "X", "y", "m")} for case in cases]


FULL_TABLE = training(problem([2], "0 0 1 1 0 1 1", [0, 0, 0, 1, 1, 1, 1], "0"))
NAMED = training_sets(classes=(2, 4), features=(1, 1), names=ODD_LABELS)
ANY_PRIORS = training_sets(classes=(2, 5), features=(1, 1), ms=OTHER_MS, names=ANY_LABELS)
FULL, SPARSE = training_sets(coverage="every class"), training_sets(coverage="gaps")


def explain(case: Case, answer: Plain) -> str | None:
    model = NaiveBayes(case.n_values, case.m).fit(case.X, case.y)
    classes = model.classes_.tolist()
    asked = [name for name in MODEL.attributes if isinstance(answer, dict) and name in answer]
    miss = pattern({name: getattr(model, name) for name in asked}, PROBABILITY).difference(answer)
    match miss.path if miss else ():
        case ["classes_", *_]:
            return f"The distinct labels, sorted, are {classes}."
        case ["priors_", int(c)]:
            size, rows = int(np.sum(case.y == classes[c])), len(case.y)
            estimate = smoothed(size, rows, 1 / len(classes), case.m)
            return f"Class {classes[c]!r} has {size} of the {rows} rows, so its prior is {estimate}."
        case ["likelihoods_", int(j), int(c), int(code)]:
            column = case.X[case.y == classes[c], j]
            count = int(np.sum(column == code))
            share = f"code {code} occurs in {count} of the {len(column)} rows of class {classes[c]!r}"
            estimate = smoothed(count, len(column), 1 / case.n_values[j], case.m)
            return f"In column {j}, {share}, so its likelihood is {estimate}."
        case ["likelihoods_", int(j), *_]:
            return f"Table {j} has a row for each of {len(classes)} classes, and {case.n_values[j]} columns."
    return None


task = Task("fit", tolerance=PROBABILITY, explain=explain, **COMMON)
fixed = partial(task.check, weight=EDGE, weak=True)
priors = partial(task.check, probe=MODEL.read("priors_"))
tables = partial(task.check, probe=MODEL.read("likelihoods_"), weight=1.5)

fixed("play_tennis", "Priors and likelihoods are m-estimates, as for PlayTennis.", training(TENNIS))
fixed("classes", "`classes_` is the distinct labels, sorted.", NAMED, probe=MODEL.read("classes_"), weight=1)
priors("priors", "Each prior is an m-estimate, with p = 1 / number of classes.", training_sets(), weight=2)
priors("any_priors", "The priors use the model's m, and follow the sorted labels.", ANY_PRIORS, weight=1.5)
tables("likelihoods", "`likelihoods_[j][c][v]` is the m-estimate of code v in class c.", FULL, weight=4)
tables("sparse_data", "A code that a class or a column lacks still gets its m-estimate.", SPARSE, weight=2)
tables("unseen_codes", "A table has a column for every code.", training(*UNSEEN), weight=EDGE, weak=True)
tables("any_m", "The likelihoods use the model's m.", training_sets(ms=OTHER_MS))
tables("any_labels", "A table's rows follow the sorted labels, of any kind.", training_sets(names=ANY_LABELS))
fixed("label_kinds", "Negative, large and text labels sort as Python sorts them.", training(*LABEL_KINDS))
task.check("large", "Counts are right with hundreds of rows and 12 features.", large_training_sets(), count=1)
fixed("edges", "There may be one row, class or code, or 12 classes.", training(*EDGES, BOOK_TENNIS), weight=1)
fixed("second_fit", "A second `fit` forgets the first.", FULL_TABLE, probe=MODEL.second_fit())
fixed("many_codes", "Codes and classes may be many, in any integer type.", training(*LARGE, MANY_CLASSES))
