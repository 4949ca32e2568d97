"""Properties of every right solution, which can be checked without one."""

from grader.authoring import AnyLabel, Anything, Between, Case, Each, Plain, Tolerance, expect, law, one_of

from ..shared.strategies import PROBABILITY
from . import probes
from .strategies import (
    hypotheses,
    irrelevant_observations,
    tallies,
    training_sets,
    two_training_sets,
    with_queries,
    without,
)

# For a sum of several answers, or two answers compared, each of which may use up its own tolerance.
LOOSE = Tolerance(absolute=1e-4, relative=0.011)
# No count is 0 in these, so even a fit that does not smooth leaves a model that can predict.
FULL_TABLES = training_sets(features=(1, 3), coverage="every class")


def spanning(*ends: float) -> Between:
    low, high = float(min(ends)), float(max(ends))
    return Between(low * (1 - LOOSE.relative), high * (1 + LOOSE.relative))


def expect_same(answer: Plain, found: str, wanted: str, hint: str) -> None:
    expect(answer, {found: Anything(), wanted: Anything()})
    expect(answer[found], answer[wanted], name=found, tolerance=LOOSE, hint=hint)


def expect_distributions(rows: list[list[float]], name: str) -> None:
    for index, row in enumerate(rows):
        expect(sum(row), 1.0, name=f"sum({name}[{index}])", tolerance=LOOSE)


@law("total_probability", hypotheses())
def is_an_average(case: Case, answer: Plain) -> None:
    """P(D) lies between the smallest and the largest of the likelihoods."""
    expect(answer, spanning(*case.likelihoods))


@law("posterior", irrelevant_observations())
def irrelevant_data(case: Case, answer: Plain) -> None:
    """When P(D | H) equals P(D), the data say nothing and the posterior is the prior."""
    expect(answer, case.prior, tolerance=PROBABILITY)


@law("m_estimate", tallies())
def is_a_compromise(case: Case, answer: Plain) -> None:
    """An m-estimate lies between the observed frequency and the prior."""
    expect(answer, spanning(case.count / case.total, case.prior))


@law("m_estimate", tallies(totals=[0], counts=[0], ms=[1, 2, 0.5, 10]), count=4)
def no_data(case: Case, answer: Plain) -> None:
    """With a total of 0, the estimate is the prior."""
    expect(answer, case.prior, tolerance=PROBABILITY, hint="Only total + m is sure to be above 0.")


@law("fit", training_sets(), probe=probes.whole_model, count=5)
def estimates_sum_to_one(case: Case, answer: Plain) -> None:
    """The priors sum to 1, and so does each row of each table of likelihoods."""
    expect(answer, {"priors_": Each(Between()), "likelihoods_": Each(Each(Each(Between())))})
    expect(sum(answer["priors_"]), 1.0, name="sum(priors_)", tolerance=LOOSE)
    for feature, table in enumerate(answer["likelihoods_"]):
        expect_distributions(table, f"likelihoods_[{feature}]")


@law("fit", without("m", FULL_TABLES), probe=probes.default_m, count=2)
def m_is_one_by_default(case: Case, answer: Plain) -> None:
    """A model that is given no m uses m = 1."""
    expect_same(answer, "by_default", "with_m_1", "Keep the default that the template gives for m.")


@law("fit", two_training_sets(), probe=probes.refitted_and_fresh, count=4)
def second_fit_starts_afresh(case: Case, answer: Plain) -> None:
    """A second `fit` gives the model that a new one would learn from the same data."""
    expect_same(answer, "refitted", "fresh", "Does `fit` add to something that an earlier `fit` left behind?")


@law("fit", two_training_sets(), probe=probes.two_models, count=2)
def models_are_separate(case: Case, answer: Plain) -> None:
    """Fitting one model leaves another as it was."""
    expect_same(answer, "after", "before", "Is something stored on the class or the module, not on `self`?")


@law("predict_proba", with_queries(FULL_TABLES), probe=probes.default_probabilities, count=4)
def rows_sum_to_one(case: Case, answer: Plain) -> None:
    """Each row of X gets a row of probabilities that sums to 1."""
    expect(answer, {"predict_proba": [Each(Between(0))] * len(case.queries)})
    expect_distributions(answer["predict_proba"], "predict_proba")


@law("predict_proba", with_queries(FULL_TABLES), probe=probes.together_and_alone, count=3)
def rows_are_independent(case: Case, answer: Plain) -> None:
    """A row gets the same probabilities alone as it does among others."""
    expect_same(answer, "alone", "together", "Does a sum or a running product mix different rows?")


@law("predict_proba", with_queries(FULL_TABLES), probe=probes.asked_again, count=3)
def predicting_changes_nothing(case: Case, answer: Plain) -> None:
    """Predicting, with or without the prior, leaves the model as it was."""
    expect_same(answer, "again", "first", "Does `predict_proba` write to `priors_` or `likelihoods_`?")


@law("predict", with_queries(FULL_TABLES), probe=probes.default_labels, count=4)
def one_known_label_a_row(case: Case, answer: Plain) -> None:
    """Each row of X gets one of the labels that occurred in training."""
    expect(answer, {"predict": [AnyLabel()] * len(case.queries)})
    expect(answer["predict"], Each(one_of(sorted(set(case.y.tolist())))), name="predict")
