"""The checks of NaiveBayes.predict_proba and NaiveBayes.predict."""

from typing import Any

from hypothesis import strategies as st

from grader.authoring import Task

from ...shared.strategies import INDEX_LABELS, INTEGER_LABELS, PROBABILITY, STRING_LABELS
from .. import examples, inputs, judges, probes, working
from ..examples import asking
from ..strategies import (
    MANY_CLASSES,
    OTHER_MS,
    Arguments,
    training_sets,
    wide_problems,
    with_queries,
)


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
        "Rows are classified as in the handout's PlayTennis example.",
        asking(examples.TENNIS + examples.BOOK_TENNIS),
    )
    minor("penguins", "The answer is right on real data (the Palmer penguins).", asking(examples.PENGUINS))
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
    axes=inputs.AXES,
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
    axes=inputs.AXES,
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
