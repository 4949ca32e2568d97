"""Properties of every right solution, which can be checked without one."""

from grader.authoring import Anything, Between, Case, Each, Plain, Tolerance, expect, law, one_of

from ..shared.cases import PROBABILITY
from .model import MODEL
from .strategies import hypotheses, observations, tallies, training_sets, two_training_sets, with_queries

# For a sum of several answers, or two answers compared, each of which may use up its own tolerance.
LOOSE = Tolerance(absolute=1e-4, relative=0.011)
# No count is 0 in these, so even a fit that does not smooth leaves a model that can predict.
FULL_TABLES = training_sets(features=(1, 3), coverage="every class")
QUERIES = with_queries(FULL_TABLES)


def spanning(*ends: float) -> Between:
    return Between(float(min(ends)) * (1 - LOOSE.relative), float(max(ends)) * (1 + LOOSE.relative))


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


@law("posterior", observations().map(lambda case: case | {"evidence": case["likelihood"]}))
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


@law("fit", training_sets(), probe=MODEL.read("priors_", "likelihoods_"), count=5)
def estimates_sum_to_one(case: Case, answer: Plain) -> None:
    """The priors sum to 1, and so does each row of each table of likelihoods."""
    expect(answer, {"priors_": Each(Between()), "likelihoods_": Each(Each(Each(Between())))})
    expect(sum(answer["priors_"]), 1.0, name="sum(priors_)", tolerance=LOOSE)
    for feature, table in enumerate(answer["likelihoods_"]):
        expect_distributions(table, f"likelihoods_[{feature}]")


BY_DEFAULT = MODEL.then(
    "other = NaiveBayes(n_values)",
    "other.fit(X, y)",
    "dict(by_default=learnt(other), with_m_1=learnt(model))",
)
REFITTED = MODEL.but(
    setup="other = NaiveBayes(n_values, m=m); other.fit(X2, y2); fresh = learnt(other)"
).then("model.fit(X2, y2)", "dict(refitted=learnt(model), fresh=fresh)")
BESIDE_ANOTHER = MODEL.then(
    "before = learnt(model)", "NaiveBayes(n_values).fit(X2, y2)", "dict(after=learnt(model), before=before)"
)


@law("fit", FULL_TABLES, probe=BY_DEFAULT, count=2)
def m_is_one_by_default(case: Case, answer: Plain) -> None:
    """A model that is given no m uses m = 1."""
    expect_same(answer, "by_default", "with_m_1", "Keep the default that the template gives for m.")


@law("fit", two_training_sets(), probe=REFITTED, count=4)
def second_fit_starts_afresh(case: Case, answer: Plain) -> None:
    """A second `fit` gives the model that a new one would learn from the same data."""
    expect_same(answer, "refitted", "fresh", "Does `fit` add to something that an earlier `fit` left behind?")


@law("fit", two_training_sets(), probe=BESIDE_ANOTHER, count=2)
def models_are_separate(case: Case, answer: Plain) -> None:
    """Fitting one model leaves another as it was."""
    expect_same(answer, "after", "before", "Is something stored on the class or the module, not on `self`?")


ROW_BY_ROW = MODEL.read(
    alone="[p for row in queries for p in np.ravel(model.predict_proba(row[None]))]",
    together="np.ravel(model.predict_proba(queries))",
)
ASKED_AGAIN = MODEL.then(
    "first = np.array(model.predict_proba(queries, use_prior=True))",
    "model.predict_proba(queries, use_prior=False)",
    "dict(again=model.predict_proba(queries, use_prior=True), first=first)",
)


@law("predict_proba", QUERIES, model=MODEL, count=4)
def rows_sum_to_one(case: Case, answer: Plain) -> None:
    """Each row of X gets a row of probabilities that sums to 1."""
    expect(answer, [Each(Between(0))] * len(case.queries))
    expect_distributions(answer, "predict_proba(queries)")


@law("predict_proba", QUERIES, probe=ROW_BY_ROW, count=3)
def rows_are_independent(case: Case, answer: Plain) -> None:
    """A row gets the same probabilities alone as it does among others."""
    expect_same(answer, "alone", "together", "Does a sum or a running product mix different rows?")


@law("predict_proba", QUERIES, probe=ASKED_AGAIN, count=3)
def predicting_changes_nothing(case: Case, answer: Plain) -> None:
    """Predicting, with or without the prior, leaves the model as it was."""
    expect_same(answer, "again", "first", "Does `predict_proba` write to `priors_` or `likelihoods_`?")


@law("predict", QUERIES, model=MODEL, count=4)
def one_known_label_a_row(case: Case, answer: Plain) -> None:
    """Each row of X gets one of the labels that occurred in training."""
    expect(answer, [one_of(sorted(set(case.y.tolist())))] * len(case.queries))
