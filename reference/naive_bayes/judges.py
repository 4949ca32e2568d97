"""The classifier's right answers, from the reference's model or from the student's own."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import (
    AnyLabel,
    Anything,
    Between,
    Case,
    Each,
    Pattern,
    Plain,
    Untestable,
    expect,
    one_of,
    pattern,
    require,
    tied_for_best,
)

from ..shared.strategies import PROBABILITY, Array
from .naive_bayes import NaiveBayes

GUARD = 1e-9
SMALLEST_EVIDENCE = 1e-6  # above this, a guard on the normaliser stays well within the tolerance
GAP = 0.012  # in log score: two probabilities that are each 0.5% off cannot change places
SMALLEST_SPREAD = 0.02  # between a model's probabilities for two queries, if it is to test a method
ATTRIBUTES = ("classes_", "priors_", "likelihoods_")


class Model(NamedTuple):
    classes: list[Any]
    priors: Array
    likelihoods: Array  # of each query's codes: features by queries by classes
    copies: Array  # how many times each feature counts

    def scores(self, use_prior: bool, guard: float = 0.0) -> Array:
        """The log of each class's unnormalised probability, queries by classes."""
        with np.errstate(divide="ignore"):
            total: Array = (self.copies[:, None, None] * np.log(self.likelihoods + guard)).sum(axis=0)
            return total + np.log(self.priors + guard) if use_prior else total

    def probabilities(self, use_prior: bool, guard: float = 0.0) -> Array:
        """NaN in a row that is impossible under every class."""
        scores = self.scores(use_prior, guard)
        with np.errstate(invalid="ignore"):
            return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))  # type: ignore[no-any-return]

    def settled(self, use_prior: bool) -> Array:
        """Which queries have probabilities that a guard leaves well within the tolerance."""
        exact, guarded = self.probabilities(use_prior), self.probabilities(use_prior, GUARD)
        close = np.isclose(guarded, exact, rtol=PROBABILITY.relative / 10, atol=PROBABILITY.absolute / 10)
        return np.asarray(close.all(axis=1))


def uses_prior(case: Case) -> bool:
    return bool(case.get("use_prior", True))


def reference_model(case: Case) -> Model:
    fitted = NaiveBayes(case.n_values, case.m).fit(case.X, case.y)
    looked_up = [table.T[codes] for table, codes in zip(fitted.likelihoods_, case.queries.T, strict=True)]
    copies = np.array(case.get("copies", [1] * len(looked_up)))
    return Model(fitted.classes_.tolist(), fitted.priors_, np.array(looked_up), copies)


def admitted_model(case: Case) -> Model:
    model, use_prior = reference_model(case), uses_prior(case)
    require(model.settled(use_prior).all(), "a guard in a logarithm would matter")
    has_evidence = model.scores(use_prior).max(axis=1).min() > np.log(SMALLEST_EVIDENCE)
    require("copies" in case or has_evidence, "a guard on the normaliser would matter")
    return model


def right_probabilities(case: Case) -> Pattern:
    return pattern({"predict_proba": admitted_model(case).probabilities(uses_prior(case))}, PROBABILITY)


def best_labels(model: Model, use_prior: bool) -> list[list[Any]]:
    return [[model.classes[at] for at in tied_for_best(row, gap=GAP)] for row in model.scores(use_prior)]


def right_labels(case: Case) -> Pattern:
    return pattern(
        {"predict": [one_of(best) for best in best_labels(admitted_model(case), uses_prior(case))]}
    )


def labels_that_turn_on_the_prior(case: Case) -> Pattern:
    model = reference_model(case)
    rows = zip(best_labels(model, True), best_labels(model, False), strict=True)
    require(any(set(with_it).isdisjoint(without) for with_it, without in rows), "the prior decides nothing")
    return right_labels(case)


def student_model(case: Case, answer: Plain) -> Model:
    """The student's attributes, if they have the form of a model that covers the queries."""
    if not pattern(
        {"classes_": Each(AnyLabel()), "priors_": Anything(), "likelihoods_": Each(Anything())}
    ).accepts(answer):
        raise Untestable("classes_, priors_ or likelihoods_ is missing or not a sequence")
    classes, priors, tables = (answer[name] for name in ATTRIBUTES)
    queries = np.repeat(case.queries, case.get("copies", 1), axis=1)
    amount = Between(0, 1e100)
    table_form = pattern([Each(amount)] * len(classes))
    if not (classes and pattern([amount] * len(classes)).accepts(priors)):
        raise Untestable("priors_ does not hold one probability a class")
    if len(tables) != queries.shape[1] or not all(map(table_form.accepts, tables)):
        raise Untestable("likelihoods_ does not hold a table of probabilities for each feature")
    try:
        looked_up = [
            [[row[code] for row in table] for code in codes]
            for table, codes in zip(tables, queries.T.tolist(), strict=True)
        ]
    except IndexError:
        raise Untestable("a table has no column for a code") from None
    return Model(classes, np.array(priors, float), np.array(looked_up, float), np.ones(len(tables)))


def own_rows(model: Model, use_prior: bool, method: str) -> list[Any]:
    """What the method should give for each query."""
    if method == "predict_proba":
        return list(model.probabilities(use_prior))
    scores = model.scores(use_prior)
    is_best = scores >= scores.max(axis=1, keepdims=True) - GAP
    return [one_of(model.classes[at] for at in np.flatnonzero(best)) for best in is_best]


def expect_own(case: Case, answer: Plain) -> Array:
    """Judge the queries that the student's model settles, and return its probabilities for them."""
    model, use_prior = student_model(case, answer), uses_prior(case)
    settled = model.settled(use_prior)
    if not settled.any():
        raise Untestable("the model rules out every class")
    method = "predict" if "predict" in answer else "predict_proba"
    rows = zip(own_rows(model, use_prior, method), settled, strict=True)
    expect(
        answer,
        {method: [row if is_settled else Anything() for row, is_settled in rows]},
        tolerance=PROBABILITY,
    )
    return model.probabilities(use_prior)[np.flatnonzero(settled)]


def follows_from_own_model(case: Case, answer: Plain) -> None:
    if np.ptp(expect_own(case, answer), axis=0).max() < SMALLEST_SPREAD:
        raise Untestable("the model cannot tell the queries apart")


def agrees_with_own_model(case: Case, answer: Plain) -> None:
    """For weak checks, which count only once a richer model has shown the method at work."""
    with suppress(Untestable):
        expect_own(case, answer)


def same_probabilities(case: Case, answer: Plain) -> Pattern:
    return pattern({"predict_proba": answer["predict_proba"]}, PROBABILITY)


def same_labels(case: Case, answer: Plain) -> Pattern:
    """Rounding breaks ties as it pleases, so a row with tied labels is no evidence of any mistake."""
    labels = answer["predict"]
    if not pattern([AnyLabel()] * len(case.queries)).accepts(labels):
        return pattern({"predict": labels}, PROBABILITY)
    model = reference_model(case)
    gaps = np.diff(np.sort([model.scores(True), model.scores(False)]))
    is_tied = np.asarray((gaps < 1e-9).any(axis=(0, 2)))
    return pattern(
        {"predict": [AnyLabel() if tied else label for label, tied in zip(labels, is_tied, strict=True)]}
    )
