"""The checks of NaiveBayes.fit. Most read one attribute, so that a wrong prior spares the likelihoods."""

from grader.authoring import Task

from ...shared.strategies import ANY_LABELS, INTEGER_LABELS, PROBABILITY, STRING_LABELS
from .. import examples, inputs, probes, working
from ..examples import for_fit
from ..strategies import (
    MANY_CLASSES,
    OTHER_MS,
    large_training_sets,
    training_sets,
)

fit = Task(
    "fit",
    probe=probes.whole_model,
    tolerance=PROBABILITY,
    legal=inputs.legal_problem,
    axes=inputs.AXES,
    explain=working.first_wrong_estimate,
    traits=inputs.problem_traits,
)
fit.check(
    "play_tennis",
    "Priors and likelihoods are m-estimates, as in the handout's PlayTennis example.",
    for_fit(examples.TENNIS),
    weight=0.5,
    weak=True,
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
    weight=2,
)
fit.check(
    "any_priors",
    "The priors use the model's m, and follow the sorted labels, however many there are.",
    training_sets(classes=(2, 5), features=(1, 1), ms=OTHER_MS, names=ANY_LABELS),
    probe=probes.priors,
    weight=1.5,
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
fit.check(
    "any_m",
    "The likelihoods use the model's m.",
    training_sets(ms=OTHER_MS),
    probe=probes.likelihoods,
    weight=1.5,
)
fit.check(
    "many_classes",
    "A table has a row for each class, however many there are.",
    MANY_CLASSES,
    probe=probes.likelihoods,
    weight=1.5,
)
fit.check(
    "any_labels",
    "Labels may be any integers or strings, and the rows of a table follow their sorted order.",
    training_sets(names=ANY_LABELS),
    probe=probes.likelihoods,
    weight=1.5,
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
fit.check(
    "penguins",
    "Priors and likelihoods are right on real data (the Palmer penguins).",
    for_fit(examples.PENGUINS),
    weight=0.5,
    weak=True,
)
