"""Properties of every valid solution, which need no solution to judge."""

from grader.authoring import Between, Case, Plain, expect, law

from ..shared.cases import PROBABILITY
from .strategies import updates


@law("reweight", updates(), count=1)
def new_weights_are_a_distribution(case: Case, answer: Plain) -> None:
    """There is one new weight a row, none is negative, and they sum to 1."""
    expect(answer, [Between(0.0)] * len(case.weights))
    expect(sum(answer), 1.0, name="the sum of the weights", tolerance=PROBABILITY)
