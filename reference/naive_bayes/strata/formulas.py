"""The checks of the three functions."""

from typing import Any

import numpy as np

from grader.authoring import Task

from ...shared.strategies import PROBABILITY
from .. import inputs, working
from ..strategies import (
    PERCENTS,
    SMALL,
    Arguments,
    hypotheses,
    observations,
    tallies,
)


def calls(names: str, *rows: tuple[Any, ...]) -> list[Arguments]:
    values = ([np.array(value) if isinstance(value, list) else value for value in row] for row in rows)
    return [dict(zip(names.split(), row, strict=True)) for row in values]


total_probability = Task(
    "total_probability",
    tolerance=PROBABILITY,
    legal=inputs.legal_hypotheses,
    axes={"priors": "hypotheses", "likelihoods": "hypotheses"},
    explain=working.sum_of_products,
    traits=inputs.hypotheses_traits,
)
total_probability.check(
    "examples",
    "P(D) is P(D | H) P(H) + P(D | not H) P(not H), as in the handout's test for a rare disease.",
    calls("priors likelihoods", ([0.0001, 0.9999], [0.99, 0.0099]), ([0.3, 0.7], [0.9, 0.2])),
    weight=0.5,
    weak=True,
)
total_probability.check(
    "two_hypotheses",
    "Each likelihood is weighted by its prior, and the two are added.",
    hypotheses((2, 2)),
    weight=2,
)
total_probability.check(
    "many_hypotheses",
    "The sum covers every hypothesis, however many there are.",
    hypotheses((3, 6)) | hypotheses((7, 24)),
    weight=2,
)
total_probability.check("rare_data", "A small P(D) keeps its precision.", hypotheses((2, 2), SMALL))
total_probability.check(
    "edges",
    "There may be one hypothesis, equal entries, or entries of 0 and 1.",
    calls(
        "priors likelihoods",
        ([1.0], [0.3]),
        ([0.5, 0.5], [0.4, 0.4]),
        ([0.5, 0.5], [0.2, 0.6]),
        ([0.0, 1.0], [0.9, 0.2]),
        ([0.25, 0.75], [0.0, 1.0]),
        ([0.4, 0.6], [0.0, 0.0]),
        ([0.4, 0.6], [1.0, 1.0]),
    ),
    weak=True,
)

posterior = Task(
    "posterior",
    tolerance=PROBABILITY,
    legal=inputs.legal_observation,
    explain=working.bayes_rule,
    traits=inputs.observation_traits,
)
posterior.check(
    "examples",
    "Bayes' theorem works as in the handout's test for a rare disease.",
    calls("prior likelihood evidence", (0.0001, 0.99, 0.01), (0.3, 0.9, 0.41)),
    weight=0.5,
    weak=True,
)
posterior.check("bayes_rule", "P(H | D) is P(H) P(D | H) / P(D).", observations(), weight=3)
posterior.check("rare_hypothesis", "A small posterior keeps its precision.", observations(priors=SMALL))
posterior.check(
    "rare_data", "Bayes' theorem holds when the data are unlikely, too.", observations(PERCENTS, SMALL)
)
posterior.check(
    "edges",
    "A hypothesis may be impossible or certain, and the data may rule it out or prove it.",
    calls(
        "prior likelihood evidence",
        (0.0, 0.5, 0.25),
        (0.5, 0.0, 0.25),
        (1.0, 0.25, 0.25),
        (0.5, 0.5, 0.25),
        (0.25, 1.0, 1.0),
        (0.001, 0.01, 0.00002),
    ),
    weak=True,
)

m_estimate = Task(
    "m_estimate",
    tolerance=PROBABILITY,
    legal=inputs.legal_tally,
    explain=working.tally,
    traits=inputs.tally_traits,
)
m_estimate.check(
    "coins",
    "The prior pulls a few tosses of a coin a long way towards 1/2, and many hardly at all.",
    calls("count total prior m", (7, 10, 0.5, 10), (700, 1000, 0.5, 10), (7, 10, 0.5, 2), (7, 10, 0.5, 1)),
    weight=0.5,
    weak=True,
)
m_estimate.check(
    "fair_prior", "The estimate is (count + m prior) / (total + m).", tallies(priors=[0.5]), weight=2
)
m_estimate.check(
    "any_prior", "The m imagined observations follow the prior that is given.", tallies(), weight=2
)
m_estimate.check("fractional_m", "m need not be a whole number.", tallies(ms=[0.5, 2.5, 0.25, 1.5, 7.75]))
m_estimate.check("zero_count", "An outcome that was never seen gets its share of m.", tallies(counts=[0]))
m_estimate.check("zero_m", "With m = 0 the estimate is the observed frequency.", tallies(ms=[0]))
m_estimate.check(
    "large_numbers",
    "The formula is the same for large totals, large m and small estimates.",
    tallies(totals=[1000, 7000, 30_000], counts=[1, 4, 13, 700], ms=[1, 10, 500, 100_000]),
)
m_estimate.check(
    "edges",
    "A count may be 0 or the whole total, a total may be 0, and a prior may be 0 or 1.",
    calls(
        "count total prior m",
        (4, 4, 0.5, 2),
        (4, 4, 0.5, 0),
        (0, 4, 0.5, 0),
        (1, 4, 0.0, 4),
        (1, 4, 1.0, 2),
        (0, 2000, 0.25, 1),
        (0, 0, 0.25, 2),
        (0, 0, 0.6, 1),
    ),
    weak=True,
)
