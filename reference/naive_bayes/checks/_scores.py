"""The scores behind `predict_proba` and `predict`, and the checks that the two have in common."""

from functools import partial

import numpy as np

from grader.authoring import Case, Plain, Task, require
from grader.authoring.strategies import ODD_LABELS, Array

from ...shared.cases import EDGE, PROBABILITY, first_wrong, listed
from ..model import MODEL
from ..naive_bayes import NaiveBayes
from ..strategies import OTHER_MS, training_sets, with_queries
from ._problems import BOOK_TENNIS, EDGES, LABEL_KINDS, LARGE, MANY_QUERIES, TENNIS, UNSEEN, problem, problems

# Column j stands copies[j] times.
WIDE = problems("wide")[0]
EVEN = problems("even")[0] | {"use_prior": False, "copies": [1, 120], "m": 0.01}
# Each class has a tiny likelihood, so a floor under them changes the winner.
FAINT = problem([2, 4], "00 00 00 11", [0, 0, 0, 1], "01", m=2e-4)
WIDENED = MODEL.but(
    constructor="NaiveBayes(np.repeat(n_values, copies).tolist(), m=m)", fit="fit(X.repeat(copies, 1), y)"
)

asking = partial(with_queries, use_prior=True)
PLAIN = asking(training_sets(features=(1, 5)))
NO_PRIOR = asking(training_sets(classes=(2, 3)), use_prior=False)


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


def add_common_checks(
    task: Task, drawn_labels: float, fixed_labels: float, unseen: float, features: int
) -> None:
    """The first three numbers are weights, of the checks of labels and of unseen codes."""
    widest = WIDE | {"copies": [1, features - 2, 1]}
    minor = partial(task.check, weight=EDGE, weak=True)
    wide = partial(minor, probe=WIDENED.ask(f"{task.id}(queries.repeat(copies, 1), use_prior=use_prior)"))
    tennis, large, kinds, codes, edges = (
        [case | {"use_prior": True} for case in cases]
        for cases in ([TENNIS, BOOK_TENNIS], [*LARGE, MANY_QUERIES], LABEL_KINDS, [*UNSEEN, FAINT], EDGES)
    )
    edges.append(problem([2], "0 0 0 0 0 0 1 1 1 1", [0] * 9 + [1], "1") | {"use_prior": False})
    many, smoothed = training_sets((3, 5), (1, 3)), training_sets(features=(2, 3), ms=OTHER_MS[:-1])
    named = training_sets(names=ODD_LABELS)

    task.check("many_classes", "There may be more than two classes.", asking(many), weight=2)
    task.check("any_m", "The estimates may be barely or heavily smoothed.", asking(smoothed))
    wide("wide", "It is right with so many features that a plain product underflows.", [widest], weight=3)
    wide("wide_without_prior", "With many features, it is right without the prior as well.", [EVEN])
    minor("any_labels", "Labels may be any integers or strings.", asking(named), weight=drawn_labels)
    minor("label_kinds", "Labels may be negative, large or text, in any order.", kinds, weight=fixed_labels)
    minor("play_tennis", "Rows are classified as in the handout's PlayTennis example.", tennis)
    minor("large", "There may be hundreds of codes or rows, in any integer type.", large)
    minor("unseen_codes", "A code that training never met counts like any other.", codes, weight=unseen)
    minor("default", "The prior is used unless `use_prior` says otherwise.", problems("lopsided"))
    minor("edges", "The shape is the same with one row, one feature, one class or a dozen classes.", edges)
    asked = [f"model.{task.id}(queries, use_prior={flag})" for flag in ("not use_prior", "use_prior")]
    minor("asked_twice", "`use_prior` may differ from call to call.", tennis, probe=MODEL.then(*asked))
    latest = partial(minor, probe=MODEL.latest_fit(task.id))
    latest("latest_fit", "The answer comes from this model's latest `fit`.", [tennis[0], kinds[0]])
