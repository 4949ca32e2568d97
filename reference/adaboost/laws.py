"""Properties of every valid solution, which need no solution to judge."""

from grader.authoring import Between, Case, Plain, expect, law, one_of, record
from grader.authoring.strategies import predictions

from ..shared.cases import PROBABILITY
from . import strategies
from .model import MODEL, VOTING

SLACK = 1e-3
QUERIES = strategies.with_queries(strategies.rotations((3, 6)))


@law("weighted_error", predictions())
def error_is_a_share(case: Case, answer: Plain) -> None:
    """A weighted error is a number from 0 to 1."""
    expect(answer, Between(-SLACK, 1 + SLACK))


@law("vote_weight", strategies.errors(0.01, 0.49))
def better_than_chance_counts(case: Case, answer: Plain) -> None:
    """A hypothesis with an error below 1/2 gets a positive vote weight."""
    expect(answer, Between(SLACK))


@law("reweight", strategies.updates())
def new_weights_are_a_distribution(case: Case, answer: Plain) -> None:
    """There is one new weight a row, none is negative, and they sum to 1."""
    expect(answer, [Between(0.0)] * len(case.weights))
    expect(sum(answer), 1.0, name="the sum of the weights", tolerance=PROBABILITY)


@law("fit_stump", strategies.tables(columns=(1, 3)))
def stump_is_well_formed(case: Case, answer: Plain) -> None:
    """The answer is a Stump whose feature is a column of X and whose threshold is a number."""
    columns = case.X.shape[1]
    expect(answer, record("Stump", feature=Between(-columns, columns), threshold=Between()))


@law("fit", strategies.rotations((1, 6)), probe=MODEL.read("weights_"), count=5)
def last_mistakes_hold_half(case: Case, answer: Plain) -> None:
    """After a full round, the rows that its hypothesis got wrong hold half of the weight."""
    expect(answer, {"weights_": [Between(0.0)] * len(case.y)})
    rows = zip(answer["weights_"], case.script[-1], case.y, strict=True)
    held = sum(weight for weight, said, label in rows if said != label)
    expect(held, 0.5, name="the weight of those rows", tolerance=PROBABILITY)


@law("predict", QUERIES, model=VOTING, count=5)
def predictions_are_labels(case: Case, answer: Plain) -> None:
    """There is one prediction a row, and it is a label that `fit` saw."""
    expect(answer, [one_of(sorted(set(case.y.tolist())))] * case.says.shape[1])


@law("margins", strategies.with_truth(QUERIES), model=VOTING, count=5)
def margins_are_bounded(case: Case, answer: Plain) -> None:
    """There is one margin a row, from -1 to 1."""
    expect(answer, [Between(-1 - SLACK, 1 + SLACK)] * len(case.truth))
