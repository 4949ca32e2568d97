"""The arithmetic behind an expected value, for the report."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.authoring import Case, Plain, pattern

from ..shared.strategies import PROBABILITY
from .judges import GAP, reference_model, uses_prior
from .naive_bayes import NaiveBayes, m_estimate, posterior, total_probability


def part(answer: Plain, *path: str | int) -> Plain:
    """What an answer of any shape holds at this path, or None."""
    for step in path:
        if isinstance(answer, dict):
            answer = answer.get(step)
        elif isinstance(answer, list) and isinstance(step, int) and step < len(answer):
            answer = answer[step]
        else:
            return None
    return answer


def is_off(found: Plain, expected: Any) -> bool:
    return not pattern(expected, PROBABILITY).accepts(found)


def joined(terms: Iterable[str], sign: str) -> str:
    listed = list(terms)
    return f" {sign} ".join(listed if len(listed) <= 6 else [*listed[:5], "..."])


def sum_of_products(case: Case, answer: Plain) -> str:
    terms = (f"{p:g} * {q:g}" for p, q in zip(case.likelihoods, case.priors, strict=True))
    return f"P(D) = {joined(terms, '+')} = {total_probability(**case):.6g}."


def bayes_rule(case: Case, answer: Plain) -> str:
    return f"P(H | D) = {case.prior:g} * {case.likelihood:g} / {case.evidence:g} = {posterior(**case):.6g}."


def smoothed(count: int, total: int, prior: float, m: float) -> str:
    return f"({count} + {m:g} * {prior:.4g}) / ({total} + {m:g}) = {m_estimate(count, total, prior, m):.6g}"


def tally(case: Case, answer: Plain) -> str:
    return f"The estimate is {smoothed(**case)}."


def first_wrong_estimate(case: Case, answer: Plain) -> str | None:
    if not isinstance(answer, dict):
        return None
    model = NaiveBayes(case.n_values, case.m).fit(case.X, case.y)
    classes = model.classes_.tolist()
    if "classes_" in answer and is_off(answer["classes_"], classes):
        return f"The distinct labels, sorted, are {classes}."
    for c, label in enumerate(classes):
        if "priors_" in answer and is_off(part(answer, "priors_", c), model.priors_[c]):
            size, rows = int(np.sum(case.y == label)), len(case.y)
            estimate = smoothed(size, rows, 1 / len(classes), case.m)
            return f"Class {label!r} has {size} of the {rows} rows, so its prior is {estimate}."
    for j, table in enumerate(model.likelihoods_ if "likelihoods_" in answer else []):
        for (c, code), likelihood in np.ndenumerate(table):
            if is_off(part(answer, "likelihoods_", j, c, code), likelihood):
                column = case.X[case.y == classes[c], j]
                count = int(np.sum(column == code))
                estimate = smoothed(count, len(column), 1 / table.shape[1], case.m)
                return (
                    f"In column {j}, code {code} occurs in {count} of the {len(column)} rows of class "
                    f"{classes[c]!r}, so its likelihood is {estimate}."
                )
    return None


def scores_of_row(case: Case, row: int) -> str:
    model, use_prior = reference_model(case), uses_prior(case)
    scores = model.scores(use_prior)[row]

    def product(c: int) -> str:
        if "copies" in case:
            return f"e^{scores[c]:.2f}"
        factors = [model.priors[c]] * use_prior + model.likelihoods[:, row, c].tolist()
        return f"{joined((f'{factor:.4g}' for factor in factors), '*')} = {np.exp(scores[c]):.4g}"

    leaders = sorted(np.argsort(-scores)[:4])
    listed = "; ".join(f"{product(c)} for class {model.classes[c]!r}" for c in leaders)
    rule = "the prior times the likelihoods" if use_prior else "the product of the likelihoods"
    limit = " A float cannot hold anything below about e^-745." if scores.min() < -745 else ""
    return f"For query {row}, {rule} is {listed}.{limit}"


def first_wrong_probabilities(case: Case, answer: Plain) -> str:
    rows = enumerate(reference_model(case).probabilities(uses_prior(case)))
    row = next((at for at, right in rows if is_off(part(answer, "predict_proba", at), right)), 0)
    return f"{scores_of_row(case, row)} Each probability is a class's share of the sum."


def first_wrong_label(case: Case, answer: Plain) -> str:
    model = reference_model(case)

    def is_wrong(row: int, scores: Any) -> bool:
        best = np.flatnonzero(scores > scores.max() - GAP)
        return all(is_off(part(answer, "predict", row), model.classes[c]) for c in best)

    rows = enumerate(model.scores(uses_prior(case)))
    row = next((at for at, scores in rows if is_wrong(at, scores)), 0)
    return f"{scores_of_row(case, row)} The largest wins."
