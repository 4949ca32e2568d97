"""The scores behind `predict_proba` and `predict`, and the checks that the two have in common."""

import numpy as np

from grader.authoring import Case, Plain, Task, require
from grader.authoring.strategies import ODD_LABELS, Arguments, Array

from ...shared.cases import EDGE, MANY_ROWS, PROBABILITY, first_wrong, listed
from ..model import MODEL
from ..naive_bayes import NaiveBayes
from ..strategies import OTHER_MS, training_sets, with_queries
from ._problems import BOOK_TENNIS, EDGES, LABEL_KINDS, LARGE, TENNIS, UNSEEN, problem


def with_prior(*cases: Arguments) -> list[Arguments]:
    return [case | {"use_prior": True} for case in cases]


EXAMPLES = [
    *with_prior(TENNIS, BOOK_TENNIS),
    # These leave `use_prior` out. The prior decides some rows, for the second class and then for the first.
    problem([3], "0 1 0 0 1 2 2 2 2 2", "0011111111", "0 1 2"),
    problem([2, 2], "11 00 00 01 01 01 10 10 11 00 00 11 11", "0000000000011", "11 00 01"),
]
# Each class has a tiny likelihood, so a floor under them changes the winner.
FAINT = problem([2, 4], "00 00 00 11", "0001", "01", m=2e-4)
MANY_QUERIES = problem([2], "0 1 1", "011", "0") | {"queries": np.arange(MANY_ROWS)[:, None] % 3 % 2}
LIMITS = [
    *with_prior(*EDGES, *LARGE, MANY_QUERIES, *LABEL_KINDS),
    problem([2], "0 0 0 0 0 0 1 1 1 1", "0000000001", "1") | {"use_prior": False},
]

# In these, column j stands copies[j] times. Each feature costs time, so STEEP has a small m in place of many:
# both classes are near e^-1500 on its first two queries, and one leads by that factor on each of the others.
# The classes are of one size, so that code which always uses the prior does not lose these as well.
STEEP = problem([2, 3], "00 00 10 11 11 01", "000111", "02 12 10 01", m=0.01) | {"copies": [1, 220]}
WIDEST = problem([2, 2], "00 01 10 11", "0011", "10") | {"copies": [1, 1999], "use_prior": True}
WIDENED = MODEL.but(
    constructor="NaiveBayes(np.repeat(n_values, copies).tolist(), m=m)", fit="fit(X.repeat(copies, 1), y)"
)

PLAIN = with_queries(training_sets(features=(1, 4)), use_prior=True)
NO_PRIOR = with_queries(training_sets(classes=(2, 3), features=(1, 3)), use_prior=False)
TOGETHER = with_queries(training_sets((3, 5), (1, 3), ms=OTHER_MS[:-1], names=ODD_LABELS), use_prior=True)


class Scores:
    def __init__(self, case: Case) -> None:
        model = NaiveBayes(case.n_values, case.m).fit(case.X, case.y)
        self.classes, self.priors = model.classes_.tolist(), model.priors_
        self.use_prior = case.get("use_prior", True)
        columns = zip(model.likelihoods_, case.queries.T, strict=True)
        self.factors = np.array([table.T[codes] for table, codes in columns])  # features, queries, classes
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
        is_steady = np.allclose(self.probabilities(1e-9), self.probabilities(), *tenth)
        require(is_steady, "a guard in a log would matter")
        has_evidence = self.logs(self.use_prior).max(axis=1).min() > np.log(1e-6)
        require(self.copies.max() > 1 or has_evidence, "a guard on the normaliser would matter")
        return self

    def working(self, right: object, answer: Plain) -> str:
        """For the first row in which the answer differs."""
        row = first_wrong(right, answer)
        logs = self.logs(self.use_prior)[row]

        def product(c: int) -> str:
            factors = [self.priors[c]] * self.use_prior + self.factors[:, row, c].tolist()
            terms = listed((f"{factor:.4g}" for factor in factors), " * ")
            return f"e^{logs[c]:.2f}" if self.copies.max() > 1 else f"{terms} = {np.exp(logs[c]):.4g}"

        best = sorted(np.argsort(-logs)[:4])
        leaders = "; ".join(f"{product(c)} for class {self.classes[c]!r}" for c in best)
        rule = "the prior times the likelihoods" if self.use_prior else "the product of the likelihoods"
        limit = " A float cannot hold anything below about e^-745." if logs.min() < -745 else ""
        return f"For query {row}, {rule} is {leaders}.{limit}"


def add_common_checks(task: Task, wide_with_prior: Arguments, labels_weight: float) -> None:
    def ask(queries: str, use_prior: str) -> str:
        return f"model.{task.id}({queries}, use_prior={use_prior})"

    asked_often = MODEL.but(fit=MODEL.other_fit).then(
        ask("queries", "use_prior"),
        "model.fit(X, y)",
        f"{MODEL.constructor}.{MODEL.other_fit}",
        ask("queries", "not use_prior"),
        ask("queries", "use_prior"),
    )
    task.check(
        "together", "It is right for many classes, any labels and any m.", TOGETHER, weight=labels_weight
    )
    task.check("examples", "PlayTennis comes out right. The prior is the default.", EXAMPLES, weak=True)
    task.check("unseen_codes", "An unseen code counts like any other.", with_prior(*UNSEEN, FAINT), weak=True)
    task.check("edges", "Rows, classes and codes may be one or many, and labels alike.", LIMITS, weak=True)
    task.check(
        "wide",
        "It is right with so many features that a plain product underflows.",
        [wide_with_prior, STEEP | {"use_prior": False}],
        probe=WIDENED.then(ask("queries.repeat(copies, 1)", "use_prior")),
        weight=3,
        weak=True,
    )
    task.check(
        "asked_again",
        "The answer comes from this model's latest `fit`, and this call's `use_prior`.",
        with_prior(TENNIS, LABEL_KINDS[0]),
        probe=asked_often,
        weight=EDGE,
        weak=True,
    )
