"""The scores behind `predict_proba` and `predict`, and the checks that the two have in common."""

from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, pattern, require

from ...shared.cases import EDGE, listed
from ...shared.strategies import ODD_LABELS, PROBABILITY, Array
from ..model import MODEL
from ..naive_bayes import NaiveBayes
from ..strategies import OTHER_MS, training_sets, with_queries
from ._problems import BOOK_TENNIS, EDGES, LABEL_KINDS, PENGUINS, TENNIS, UNSEEN, problem

# The prior decides some rows of these, but not all.
LOPSIDED = [
    problem([3], "0 1 0 0 1 2 2 2 2 2", [0, 0, 1, 1, 1, 1, 1, 1, 1, 1], "0 1 2"),
    problem([2, 2], "11 00 00 01 01 01 10 10 11 00 00 11 11", [0] * 11 + [1] * 2, "11 00 01"),
]
# Column j stands copies[j] times. In the one that is copied, code 0 has a quarter of each class, which leaves
# the rest to decide, and codes 1 and 2 each favour a class by a factor too large for a float.
_rows = "000 001 110 012 010 111 020 030 100 102 001 112 121 022 122 120 122 021 122 132"
WIDE = problem([2, 4, 3], _rows, [0] * 8 + [1] * 12, "000 101 002 102 011 120") | {"copies": [1, 1998, 1]}
# Classes of one size, so that code that always uses the prior does not lose this as well.
EVEN = problem([2, 4], "00 00 01 01 01 11 02 13 10 00 11 12 12 02 12 03", [0] * 8 + [1] * 8, "00 10 11 02 13")
EVEN |= {"use_prior": False, "copies": [1, 799]}
WIDENED = MODEL.but(
    constructor="NaiveBayes(np.repeat(n_values, copies).tolist(), m=m)", fit="fit(X.repeat(copies, 1), y)"
)

asking = partial(with_queries, use_prior=True)
PLAIN = asking(training_sets(features=(1, 5)))
NO_PRIOR = asking(training_sets(classes=(2, 3)), use_prior=False)


class Scores:
    def __init__(self, case: Case) -> None:
        model = NaiveBayes(case.n_values, case.m).fit(case.X, case.y)
        self.classes, self.priors, self.use_prior = (
            model.classes_.tolist(),
            model.priors_,
            case.get("use_prior", True),
        )
        # The likelihoods of each query's codes: features by queries by classes.
        self.factors = np.array(
            [t.T[codes] for t, codes in zip(model.likelihoods_, case.queries.T, strict=True)]
        )
        self.copies = np.array(case.get("copies", [1] * len(self.factors)))

    def logs(self, use_prior: bool, guard: float = 0.0) -> Array:
        """The log of each class's unnormalised probability, queries by classes."""
        likelihoods = np.tensordot(self.copies, np.log(self.factors + guard), 1)
        return np.asarray(likelihoods + use_prior * np.log(self.priors + guard))

    def probabilities(self, guard: float = 0.0) -> Array:
        logs = self.logs(self.use_prior, guard)
        return np.asarray(np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)))

    def clear_of_guards(self) -> "Scores":
        tenth = PROBABILITY.relative / 10, PROBABILITY.absolute / 10
        require(
            np.allclose(self.probabilities(1e-9), self.probabilities(), *tenth),
            "a guard in a log would matter",
        )
        has_evidence = self.logs(self.use_prior).max(axis=1).min() > np.log(1e-6)
        require(self.copies.max() > 1 or has_evidence, "a guard on the normaliser would matter")
        return self

    def working(self, right: object, answer: Plain) -> str:
        """For the first row in which the answer differs."""
        miss = pattern(right, PROBABILITY).difference(answer)
        row = int(miss.path[0]) if miss and miss.path else 0
        logs = self.logs(self.use_prior)[row]

        def product(c: int) -> str:
            factors = [self.priors[c]] * self.use_prior + self.factors[:, row, c].tolist()
            terms = listed((f"{factor:.4g}" for factor in factors), " * ")
            return f"e^{logs[c]:.2f}" if self.copies.max() > 1 else f"{terms} = {np.exp(logs[c]):.4g}"

        leaders = "; ".join(
            f"{product(c)} for class {self.classes[c]!r}" for c in sorted(np.argsort(-logs)[:4])
        )
        rule = "the prior times the likelihoods" if self.use_prior else "the product of the likelihoods"
        limit = " A float cannot hold anything below about e^-745." if logs.min() < -745 else ""
        return f"For query {row}, {rule} is {leaders}.{limit}"


def add_common_checks(task: Task, label_weight: float, unseen_weight: float) -> None:
    minor = partial(task.check, weight=EDGE, weak=True)
    wide = partial(minor, probe=WIDENED.ask(f"{task.id}(queries.repeat(copies, 1), use_prior=use_prior)"))
    tennis, penguins, kinds, unseen, edges = (
        [case | {"use_prior": True} for case in cases]
        for cases in ([TENNIS, BOOK_TENNIS], [PENGUINS], LABEL_KINDS, UNSEEN, EDGES)
    )
    many, smoothed = training_sets((3, 5), (1, 3)), training_sets(features=(2, 3), ms=OTHER_MS[:-1])
    named = training_sets(names=ODD_LABELS)

    task.check("many_classes", "There may be more than two classes.", asking(many), weight=2)
    task.check("any_m", "The estimates may be barely or heavily smoothed.", asking(smoothed))
    wide("wide", "It is right with 2,000 features, where a plain product underflows.", [WIDE], weight=3)
    wide("wide_without_prior", "With hundreds of features, it is right without the prior as well.", [EVEN])
    minor("any_labels", "Labels may be any integers or strings.", asking(named), weight=label_weight)
    minor("label_kinds", "Labels may be negative, large or text, in any order.", kinds, weight=1)
    minor("play_tennis", "Rows are classified as in the handout's PlayTennis example.", tennis)
    minor("penguins", "The answer is right on real data (the Palmer penguins).", penguins)
    minor(
        "unseen_codes", "A code that training never met counts like any other.", unseen, weight=unseen_weight
    )
    minor("default", "The prior is used unless `use_prior` says otherwise.", LOPSIDED)
    minor("edges", "The shape is the same with one row, one feature, one class or a dozen classes.", edges)
    latest = MODEL.latest_fit(task.id)
    minor(
        "latest_fit", "The answer comes from this model's latest `fit`.", [tennis[0], kinds[0]], probe=latest
    )
