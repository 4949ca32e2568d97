"""Properties of every right solution, which can be checked without one."""

from grader.authoring import Anything, Case, Plain, Tolerance, expect, law

from .model import MODEL
from .strategies import training_sets, with_queries

LOOSE = Tolerance(absolute=1e-4, relative=0.011)  # each of the two answers may use up its own tolerance
# No count is 0 in these, so even a fit that does not smooth leaves a model that can predict.
QUERIES = with_queries(training_sets(features=(1, 2), coverage="every class"))
ASKED_AGAIN = MODEL.then(
    "first = np.array(model.predict_proba(queries, use_prior=True))",
    "model.predict_proba(queries, use_prior=False)",
    "dict(again=model.predict_proba(queries, use_prior=True), first=first)",
)


@law("predict_proba", QUERIES, probe=ASKED_AGAIN, count=1)
def predicting_changes_nothing(case: Case, answer: Plain) -> None:
    """Predicting, with or without the prior, leaves the model as it was."""
    expect(answer, {"again": Anything(), "first": Anything()})
    hint = "Does `predict_proba` write to `priors_` or `likelihoods_`?"
    expect(answer["again"], answer["first"], name="again", tolerance=LOOSE, hint=hint)
