"""The checks of each task. A fixed case is weak wherever knowing its answer by heart would pass it."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.authoring import Task

from ..shared.strategies import ANY_LABELS, INDEX_LABELS, INTEGER_LABELS, PROBABILITY, STRING_LABELS
from . import examples, inputs, judges, probes, working
from .examples import asking, for_fit
from .strategies import (
    OTHER_MS,
    PERCENTS,
    SMALL,
    Arguments,
    hypotheses,
    large_training_sets,
    observations,
    tallies,
    training_sets,
    wide_problems,
    with_queries,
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
    "A prior of 0.0001, a likelihood of 0.99 and evidence of 0.01 give 0.0099.",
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
    "The prior pulls 7 heads in 10 tosses a long way towards 1/2, and 700 in 1000 hardly at all.",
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
    "With no data the estimate is the prior. A count may be the whole total, and a prior may be 0 or 1.",
    calls(
        "count total prior m",
        (0, 0, 0.25, 2),
        (0, 0, 0.8, 0.5),
        (4, 4, 0.5, 2),
        (4, 4, 0.5, 0),
        (0, 4, 0.5, 0),
        (1, 4, 0.0, 4),
        (1, 4, 1.0, 2),
        (0, 2000, 0.25, 1),
    ),
    weak=True,
)

AXES = {
    "n_values": "columns",
    "X": "rows columns",
    "y": "rows",
    "queries": "queries columns",
    "copies": "columns",
}
MANY_CLASSES = training_sets(classes=(3, 5), features=(1, 3))

fit = Task(
    "fit",
    probe=probes.whole_model,
    tolerance=PROBABILITY,
    legal=inputs.legal_problem,
    axes=AXES,
    explain=working.first_wrong_estimate,
    traits=inputs.problem_traits,
)
fit.check(
    "play_tennis", "The model of the PlayTennis days is the handout's.", for_fit(examples.TENNIS), weak=True
)
fit.check(
    "classes",
    "`classes_` holds the distinct labels, sorted.",
    training_sets(classes=(2, 4), features=(1, 1), names=INTEGER_LABELS + STRING_LABELS),
    probe=probes.classes,
    weak=True,
)
fit.check(
    "priors",
    "`priors_` holds an m-estimate for each class, with prior 1 / number of classes.",
    training_sets(),
    probe=probes.priors,
    weight=3,
)
fit.check(
    "likelihoods",
    "`likelihoods_[j][c][v]` is the m-estimate of code v in the rows of class c, with prior 1 / n_values[j].",
    training_sets(coverage="every class"),
    probe=probes.likelihoods,
    weight=4,
)
fit.check(
    "sparse_data",
    "A code that a class, or the whole column, never shows still gets its m-estimate.",
    training_sets(coverage="gaps"),
    probe=probes.likelihoods,
    weight=2,
)
fit.check(
    "unseen_codes",
    "A table has a column for every code, be it the first, the last or another that is missing from X.",
    for_fit(examples.UNSEEN_CODES),
    probe=probes.likelihoods,
    weight=0.5,
    weak=True,
)
fit.check("any_m", "Priors and likelihoods both use the model's m.", training_sets(ms=OTHER_MS), weight=2)
fit.check("many_classes", "There may be more than two classes.", MANY_CLASSES, weight=2)
fit.check(
    "any_labels",
    "Labels may be any integers or strings, and priors and tables follow their sorted order.",
    training_sets(names=ANY_LABELS),
    weight=2,
)
fit.check(
    "label_kinds",
    "Negative, large and text labels sort as Python sorts them, wherever they first appear.",
    for_fit(examples.LABEL_KINDS),
    weight=0.5,
    weak=True,
)
fit.check(
    "large", "Counts stay right with hundreds of rows and a dozen features.", large_training_sets(), count=1
)
fit.check(
    "edges",
    "There may be just one row, one class or one code, or a dozen classes.",
    for_fit(examples.SMALLEST + examples.TWELVE_CLASSES + examples.BOOK_TENNIS),
    weak=True,
)
fit.check(
    "returns_self",
    "`fit` returns the model itself.",
    for_fit(examples.SMALLEST[:1]),
    probe=probes.result_of_fit,
    weight=0.5,
    weak=True,
)
fit.check(
    "second_fit",
    "A second `fit` forgets the first.",
    for_fit(examples.FULL_TABLE),
    probe=probes.second_fit,
    weight=0.5,
    weak=True,
)
fit.check("penguins", "The model of 111 real penguins is right.", for_fit(examples.PENGUINS), weak=True)


def predicting(
    training: st.SearchStrategy[Arguments], use_prior: bool = True
) -> st.SearchStrategy[Arguments]:
    return with_queries(training, use_prior=use_prior)


def add_method_checks(task: Task, *, default: Any, refitted: Any, wide: Any) -> None:
    """The strata that predict_proba and predict have in common, with the method's own probes."""

    def minor(id: str, rule: str, cases: Any, weight: float = 0.5, **options: Any) -> None:
        task.check(
            id, rule, cases, weight=weight, weak=True, own_model=judges.agrees_with_own_model, **options
        )

    task.check("many_classes", "There may be more than two classes.", predicting(MANY_CLASSES), weight=2)
    task.check(
        "any_m",
        "The answer follows the model's estimates, be they barely or heavily smoothed.",
        predicting(training_sets(features=(2, 3), ms=OTHER_MS[:-1])),
    )
    minor(
        "wide",
        "The answer is still right with 2,000 features, where a plain product underflows.",
        wide_problems(),
        3,
        probe=wide,
        count=1,
    )
    minor(
        "wide_without_prior",
        "With 2,000 features, the answer is right without the prior as well.",
        examples.WIDE_WITHOUT_PRIOR,
        probe=wide,
    )
    # Most of these have labels that any fit copes with, so a method can be judged if fit crashes on the rest.
    names = INDEX_LABELS * 8 + INTEGER_LABELS + STRING_LABELS
    minor("any_labels", "Labels may be any integers or strings.", predicting(training_sets(names=names)), 1)
    minor(
        "label_kinds", "Labels may be negative, large or text, in any order.", asking(examples.LABEL_KINDS), 1
    )
    minor(
        "play_tennis",
        "The PlayTennis days are classified as in the handout.",
        asking(examples.TENNIS + examples.BOOK_TENNIS),
    )
    minor("penguins", "111 real penguins are classified as the model says.", asking(examples.PENGUINS))
    minor(
        "unseen_codes",
        "A code that a class, or all of training, never met counts like any other.",
        asking(examples.UNSEEN_CODES),
        1,
    )
    minor("default", "The prior is used unless `use_prior` says otherwise.", examples.LOPSIDED, probe=default)
    minor(
        "edges",
        "The shape is the same with one row, one feature, one class or a dozen classes.",
        asking(examples.SMALLEST + examples.TWELVE_CLASSES),
    )
    minor(
        "latest_fit",
        "The answer comes from this model's latest `fit`.",
        examples.TENNIS + examples.LABEL_KINDS[:1],
        probe=refitted,
    )


predict_proba = Task(
    "predict_proba",
    probe=probes.probabilities,
    accept=judges.right_probabilities,
    tolerance=PROBABILITY,
    own_model=judges.follows_from_own_model,
    like=judges.same_probabilities,
    legal=inputs.legal_problem,
    axes=AXES,
    explain=working.first_wrong_probabilities,
    traits=inputs.problem_traits,
)
predict_proba.check(
    "posteriors",
    "Each row is the prior times the likelihoods of its codes, normalised to sum to 1.",
    predicting(training_sets(features=(1, 5))),
    weight=4,
)
predict_proba.check(
    "without_prior",
    "When `use_prior` is false, each row is the product of the likelihoods alone, normalised.",
    predicting(training_sets(classes=(2, 3)), use_prior=False),
    weight=2,
)
add_method_checks(
    predict_proba,
    default=probes.default_probabilities,
    refitted=probes.refitted_probabilities,
    wide=probes.wide_probabilities,
)

predict = Task(
    "predict",
    probe=probes.labels,
    accept=judges.right_labels,
    own_model=judges.follows_from_own_model,
    like=judges.same_labels,
    legal=inputs.legal_problem,
    axes=AXES,
    explain=working.first_wrong_label,
    traits=inputs.problem_traits,
)
predict.check(
    "most_probable",
    "Each row gets the label with the highest posterior probability.",
    predicting(training_sets(features=(1, 5))),
    weight=4,
)
predict.check(
    "without_prior",
    "When `use_prior` is false, each row gets the label with the highest likelihood.",
    predicting(training_sets(classes=(2, 3)), use_prior=False),
    accept=judges.labels_that_turn_on_the_prior,
    weight=2,
)
predict.check(
    "close_calls",
    "A small lead is enough to win, and any of the labels that tie for the lead is right.",
    asking(examples.CLOSE_CALLS + examples.TIES) + asking(examples.TIES, use_prior=False),
    own_model=judges.agrees_with_own_model,
    weak=True,
)
add_method_checks(
    predict,
    default=probes.default_labels,
    refitted=probes.refitted_labels,
    wide=probes.wide_labels,
)
