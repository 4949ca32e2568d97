"""The checks of the AdaBoost tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.authoring import Task, Tolerance

from ..shared.strategies import ANY_LABELS, INDEX_LABELS, INTEGER_LABELS, PROBABILITY, STRING_LABELS
from . import examples as ex
from . import probes
from . import strategies as draw
from .judges import rounds, steps, stumps, votes
from .judges.rounds import FULL, PERFECT, WEAK, ending
from .strategies import MANY, Arguments

Strategy = st.SearchStrategy[Arguments]

AXES = {
    "X": "rows columns",
    "y": "rows",
    "weights": "rows",
    "predicted": "rows",
    "correct": "rows",
    "script": "rounds rows",
    "first_y": "first_rows",
    "first_script": "rounds first_rows",
    "says": "rounds queries",
    "queries": "queries columns",
    "truth": "queries",
}
WHOLE_NUMBERS = INDEX_LABELS + INTEGER_LABELS

weighted_error = Task(
    "weighted_error",
    # An error may be read as a probability or as any other number, so either tolerance will do.
    tolerance=Tolerance(relative=PROBABILITY.relative),
    legal=steps.legal_error,
    explain=steps.explain_error,
    traits=steps.error_traits,
    axes=AXES,
)
weighted_error.check(
    "ten_points",
    "The three stumps of the ten-point example have errors 3/10, 3/14 and 2/11.",
    [
        ex.error_case(ex.TEN_Y, said, weights / weights.sum())
        for said, weights in zip(ex.TEN_SCRIPT["script"], ex.TEN_WEIGHTS, strict=True)
    ],
)
weighted_error.check(
    "shares", "The error is the weight of the misclassified rows.", draw.predictions(), weight=2
)
weighted_error.check(
    "any_total",
    "The error is a share of the total weight, whatever that is.",
    draw.predictions(kind="any_total"),
)
weighted_error.check(
    "integer_labels",
    "Labels may be any integers, of two classes or more.",
    draw.predictions(classes=(2, 5), names=WHOLE_NUMBERS),
)
weighted_error.check(
    "string_labels", "Labels may be strings.", draw.predictions(classes=(2, 5), names=STRING_LABELS)
)
weighted_error.check(
    "above_half", "An error above 1/2 is given as it is.", draw.predictions(mostly_wrong=True)
)
weighted_error.check(
    "many_rows",
    "The error is right for many rows with very uneven weights.",
    draw.predictions(rows=(30, 300), kind="skewed"),
    count=4,
    weight=0.5,
)
weighted_error.check(
    "edges",
    "The error is 0 with no row wrong and 1 with all wrong; one row, close labels and small errors are no trouble.",
    [
        ex.error_case([1, -1, 1], [1, -1, 1], [0.5, 0.25, 0.25]),
        ex.error_case([1, -1, 1], [-1, 1, -1], [0.5, 0.25, 0.25]),
        ex.error_case([1], [1], [1]),
        ex.error_case([1], [-1], [1]),
        ex.error_case([1, 1, 1], [1, -1, 1], [0.5, 0.125, 0.375]),
        ex.error_case([1, -1], [1, 1], [0.996, 0.004]),
        ex.error_case([1_000_000, 1_000_001, 1_000_001], [1_000_000] * 3, [0.625, 0.25, 0.125]),
        ex.error_case(["cat", "cat"], ["cat", "catfish"], [0.75, 0.25]),
    ],
)

vote_weight = Task(
    "vote_weight", legal=steps.legal_alpha, explain=steps.explain_alpha, traits=steps.alpha_traits
)
vote_weight.check(
    "ten_points",
    "Errors of 3/10, 3/14 and 2/11 give 0.4236, 0.6496 and 0.7520.",
    [{"error": error} for error in (3 / 10, 3 / 14, 2 / 11)],
)
vote_weight.check("below_half", "Alpha is 1/2 ln((1 - error) / error).", draw.errors(0.05, 0.49), weight=3)
vote_weight.check("small_errors", "The formula holds down to an error of 0.01.", draw.errors(0.01, 0.05))
vote_weight.check("above_half", "Alpha is negative for an error above 1/2.", draw.errors(0.51, 0.99))
vote_weight.check(
    "edges",
    "The formula holds at 0.01 and 0.99, and at 1/2 and on both sides of it.",
    [{"error": error} for error in (0.01, 0.495, 0.5, 0.505, 0.99)],
    weight=0.5,
)

reweight = Task(
    "reweight",
    tolerance=PROBABILITY,
    legal=steps.legal_update,
    explain=steps.explain_update,
    traits=steps.update_traits,
    axes=AXES,
)
reweight.check(
    "ten_points",
    "The weights of the ten-point example come out right, round by round.",
    [
        ex.update(weights / weights.sum(), said == ex.TEN_Y, alpha)
        for said, weights, alpha in zip(
            ex.TEN_SCRIPT["script"], ex.TEN_WEIGHTS, (0.423649, 0.649641, 0.752039), strict=True
        )
    ],
)
reweight.check(
    "update",
    "Correct rows are multiplied by e^-alpha and the others by e^alpha, and the result sums to 1.",
    draw.updates(),
    weight=3,
)
reweight.check("any_total", "The weights that come in may have any total.", draw.updates(kind="any_total"))
reweight.check(
    "negative_alpha", "The same rule holds for a negative alpha.", draw.updates(alphas=(-2.3, -0.1))
)
reweight.check(
    "extremes",
    "The rule holds for many rows, very uneven weights and a large alpha.",
    draw.updates(rows=(15, 120), kind="skewed", alphas=(1.5, 4.0)),
    count=6,
)
reweight.check(
    "edges",
    "With alpha 0, one row, or rows that are all correct or all wrong, the weights are only normalised.",
    [
        ex.update([0.25, 0.75], [True, False], 0.0),
        ex.update([1.0], [True], 0.5),
        ex.update([0.25, 0.75], [True, True], 0.5),
        ex.update([0.125, 0.5, 0.375], [False, False, False], 0.5),
    ],
    weak=True,
    weight=0.5,
)

fit_stump = Task(
    "fit_stump",
    accept=stumps.accept_cut,
    like=stumps.like,
    legal=stumps.legal,
    explain=stumps.explain,
    traits=stumps.traits,
    axes=AXES,
)
fit_stump.check(
    "ten_points",
    "The stump is right for each round's weights in the ten-point example.",
    [ex.table(ex.TEN_X.T, ex.TEN_Y, weights) for weights in ex.TEN_WEIGHTS],
)
fit_stump.check(
    "one_feature", "With equal weights, the stump misclassifies the fewest rows.", draw.tables(kind="equal")
)
fit_stump.check("weighted", "The stump has the least weighted error.", draw.tables(), weight=2, count=10)
fit_stump.check("any_total", "The weights may have any total.", draw.tables(kind="any_total"), weight=0.5)
fit_stump.check("features", "Every feature is searched.", draw.tables(columns=(2, 5)), weight=1.5, count=8)
fit_stump.check(
    "repeats",
    "Rows with equal values go to the same side.",
    draw.tables(rows=(6, 14), values="repeats"),
    count=8,
)
fit_stump.check(
    "any_labels", "Labels may be any integers or strings.", draw.tables(names=ANY_LABELS), count=8
)
fit_stump.check(
    "many_classes",
    "With three or more classes, either side may take any label.",
    draw.tables(rows=(6, 12), classes=MANY, names=ANY_LABELS),
    count=8,
)
fit_stump.check(
    "any_scale",
    "Values may be negative, large, or close together.",
    draw.tables(values="any_scale"),
    count=10,
)
fit_stump.check(
    "skewed_weights",
    "Light rows count too, when others are a thousand times heavier.",
    draw.tables(rows=(8, 14), kind="skewed"),
    weight=0.5,
)
fit_stump.check(
    "many_values", "Every cut of a long column is tried.", draw.long_tables(), count=2, weight=0.5
)
fit_stump.check(
    "one_label",
    "Where no cut helps, the stump gives every row the same label.",
    draw.lopsided_tables(),
    accept=stumps.accept,
    weak=True,
    weight=0.5,
)
fit_stump.check(
    "least_error",
    "The stump with the least error wins, whichever has the purer sides and however narrow its lead.",
    ex.CLOSE_CALLS,
)
fit_stump.check(
    "hard_cuts",
    "The best cut may be the first, the last, or between values that are close or repeated.",
    ex.HARD_CUTS,
)
fit_stump.check(
    "edges",
    "There is a stump for one row, for one class and for a column that never varies.",
    [
        ex.table([[3.0]], "-"),
        ex.table(ex.steps(3), "+++"),
        ex.table([[2.0] * 3], "+--", [3, 1, 1]),
        ex.table([[2.0] * 3], "+--"),
        ex.table([[5.0] * 4, [0.0, 1.0, 2.0, 3.0]], "--++"),
        ex.table([[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]], "-++-"),
    ],
    accept=stumps.accept,
    weight=0.5,
)
fit_stump.check(
    "penguins",
    "The stump is right for the penguins.",
    [ex.table(ex.PENGUIN_X.T, ex.PENGUIN_Y, np.where(ex.PENGUIN_Y == "Chinstrap", 4, 1))],
    weight=0.5,
)
fit_stump.check(
    "usable",
    "The stump's own predict labels the rows with the least error.",
    [
        ex.table(ex.steps(4), "++-+", [3, 1, 3, 1]),
        ex.table(ex.steps(3), [7, 3, 7], [2, 1, 2]),
        ex.table([[1.0, 1.0, 1.0]], ["no", "yes", "yes"]),
    ],
    probe=probes.stump_predictions,
    accept=stumps.accept_predictions,
    like=None,
    weight=0.5,
)
fit_stump.check(
    "new_each_time",
    "A later call leaves an earlier stump as it was.",
    [ex.table(ex.steps(4), "+---"), ex.table(ex.steps(4), "---+")],
    probe=probes.first_of_two_stumps,
    weight=0.5,
)

fit = Task(
    "fit",
    probe=probes.scripted_rounds,
    accept=ending(FULL, rounds.accept_scripted),
    like=rounds.like,
    legal=rounds.legal,
    explain=rounds.explain,
    traits=rounds.traits,
    axes=AXES,
)
fit_stumps = partial(fit.check, probe=probes.stump_rounds, accept=ending(FULL, rounds.accept_stumps))
fit_perfect = partial(fit.check, accept=ending(PERFECT, rounds.accept_scripted))
fit_weak = partial(fit.check, accept=ending(WEAK, rounds.accept_scripted))

fit.check(
    "examples", "The hypotheses, alphas and weights of worked examples.", [ex.TEN_SCRIPT, ex.FIVE_ROUNDS]
)
fit.check(
    "rounds",
    "Each round calls the learner once with the current weights, and keeps its hypothesis and vote weight.",
    draw.scripts(),
    weight=4,
    count=10,
)
fit.check(
    "any_labels", "Labels may be any integers or strings.", draw.any_labels((2, 5)), weight=1.5, count=8
)
fit.check("many_classes", "The same rules hold for three or more classes.", draw.any_labels((2, 5), MANY))
fit.check(
    "many_rounds",
    "Training goes on for all the rounds, even once the vote gets every row right.",
    draw.rotations((55, 110)),
    count=2,
)
fit.check(
    "close_to_stopping",
    "An error that is only small, or just under 1/2, does not end training.",
    [
        ex.wrong_on(18, range(1), range(1, 6)),
        ex.wrong_on(101, range(50), range(50, 70), range(70, 90)),
        ex.wrong_on(103, range(25), range(25, 102), range(10)),
    ],
    weight=0.5,
)
fit_perfect(
    "perfect_first",
    "A first hypothesis with an error of 0 ends training, with alpha 1.",
    draw.scripts((0, 0), stop=PERFECT),
    count=3,
    weak=True,
)
fit_perfect(
    "perfect_later",
    "A later hypothesis with an error of 0 ends training alone, with alpha 1.",
    draw.scripts((1, 4), stop=PERFECT),
)
fit_weak(
    "weak_first",
    "A first hypothesis with an error above 1/2 ends training but stays, with alpha 1.",
    draw.scripts((0, 0), stop=WEAK),
    count=3,
    weak=True,
)
fit_weak(
    "weak_later",
    "A later hypothesis with an error above 1/2 ends training and is left out.",
    draw.scripts((1, 4), stop=WEAK),
)
fit.check(
    "stopping_edges",
    "Training stops at an error of exactly 1/2, just above it, of 1 or of 0, in the first round or the last.",
    [
        ex.script("++--", "+-+- +++- ++-+"),
        ex.script("+-", "++"),
        ex.script("++--", "--++ +++-"),
        ex.script("++--", "+++- +-++ -+--"),
        ex.script("++--", "+++- -+-- -+-+ +-+-"),
        ex.script("++--", "+++- ++--"),
        ex.script("+", "+ +"),
        ex.script("++--", "++-- +++-"),
        ex.script("aabbcc", "aaaaaa aabbbb"),
        ex.script("aabbcc", "aabbbb abbbac aaaacc"),
        ex.wrong_on(101, range(51), range(51, 70)),
        ex.wrong_on(101, range(25), range(26), range(70, 90)),
    ],
    accept=rounds.accept_scripted,
)
fit.check(
    "final_weights",
    "weights_ is the distribution made in the last round.",
    draw.scripts(),
    probe=probes.final_weights,
    accept=ending(FULL, rounds.accept_final_weights),
    weight=1.5,
)
fit.check(
    "weights_after_a_stop",
    "After an early stop, weights_ is the last distribution made, or uniform if there was none.",
    [
        ex.script("++--", "++-- +++-"),
        ex.script("++--", "+-++ +++-"),
        ex.script("++--", "+++- -+-- ++-- +-+-"),
        ex.script("++--", "+++- +-++ -+--"),
    ],
    probe=probes.final_weights,
    accept=rounds.accept_final_weights,
    weight=0.5,
)
fit_stumps(
    "ten_points", "Boosting stumps solves the ten-point example.", [ex.boosted(ex.TEN_X.T, ex.TEN_Y, 3)]
)
fit_stumps("stumps", "By default the learner is fit_stump.", draw.stump_problems(), weight=2)
fit_stumps("penguins", "Boosting stumps is right for the penguins.", [ex.PENGUINS])
fit_stumps(
    "stumps_that_stop",
    "With stumps, one class, separable rows and XOR all end training in the first round.",
    [
        ex.boosted(ex.steps(3), "+++", 5),
        ex.boosted(ex.steps(4), "--++", 5),
        ex.boosted([[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]], "-++-", 5),
    ],
    accept=rounds.accept_stumps,
    weight=0.5,
)
fit.check(
    "second_fit",
    "A second fit forgets the first.",
    draw.after_another(draw.scripts((2, 4), (2, 3), ANY_LABELS), same_rows=False),
    probe=probes.second_fit,
)
fit.check(
    "fit_after_a_stop",
    "A second fit starts afresh, on as many rows or on more, and runs in full after one that stopped early.",
    [
        {"first_y": ex.spelled(y), "first_script": ex.lines(hypotheses), **ex.TEN_SCRIPT}
        for y, hypotheses in [
            ("+-+-+-+-+-", "+-+-+-+-++ --+-+-+-+- +++-+-+-+-"),
            ("++--", "+++- +-++ -+--"),
            ("++--", "++-- +++- -+--"),
        ]
    ],
    probe=probes.second_fit,
    weight=0.5,
)
fit.check(
    "two_models",
    "Making and fitting one model leaves another as it was.",
    draw.after_another(draw.scripts((2, 4)), same_rows=False),
    probe=probes.two_models,
    count=2,
    weight=0.5,
)
fit.check(
    "default_rounds",
    "By default there are 50 rounds.",
    [ex.script("++-", "-+- +-- +++")],
    probe=probes.default_rounds,
    accept=rounds.accept_default_rounds,
    explain=None,
    legal=None,
    weak=True,
    weight=0.5,
)
fit.check(
    "returns_self",
    "fit returns the model itself, however training ends.",
    [ex.script("++--", hypotheses) for hypotheses in ("+++-", "++--", "+-++", "+++- ++--", "+++- +-++")],
    probe=probes.what_fit_returns,
    accept=lambda case: {"fit_returns_self": True},
    explain=None,
    weak=True,
    weight=0.5,
)


def voting_task(
    id: str, ask: Callable[[Strategy], Strategy], fixed: Callable[[Arguments], Arguments]
) -> Task:
    """The strata that predict and margins share. `ask` and `fixed` add to a case what the method is told."""
    task = Task(
        id,
        probe=probes.scripted_vote,
        accept=votes.accept,
        own_model=votes.own_model,
        like=votes.like,
        legal=votes.legal,
        explain=votes.explain,
        traits=votes.traits,
        axes=AXES,
    )
    with_stumps = partial(task.check, probe=probes.stump_vote)
    own_rows = partial(draw.asked_about_its_rows, with_labels=id == "margins")

    def drawn(name: str, rule: str, problems: Strategy, **options: Any) -> None:
        task.check(name, rule, ask(draw.with_queries(problems)), **options)

    task.check(
        "two_labels",
        "The answer is right for every way in which a few hypotheses can vote for +1 and -1.",
        [fixed(ex.every_ballot(problem)) for problem in (ex.TEN_SCRIPT, ex.FIVE_ROUNDS)],
    )
    task.check(
        "three_labels",
        "The answer is right for every way in which four hypotheses can vote for three labels.",
        [fixed(ex.every_ballot(ex.THREE_CLASSES, names)) for names in ex.THREE_NAMES],
    )
    drawn("weighted_vote", "Each hypothesis votes with its alpha.", draw.scripts((3, 7)), weight=3)
    drawn("any_labels", "Labels may be any integers or strings.", draw.any_labels((3, 6)), weight=1.5)
    drawn(
        "many_classes",
        "Each of three or more labels has its own vote.",
        draw.any_labels((4, 8), MANY),
        weight=1.5,
    )
    drawn(
        "many_rounds", "All the hypotheses of a long run vote.", draw.rotations((55, 90)), count=2, weight=0.5
    )
    task.check(
        "one_row",
        "One row gives a sequence of one value.",
        ask(draw.with_queries(draw.scripts((3, 5)), queries=(1, 1))),
        count=4,
        weak=True,
        weight=0.5,
    )
    drawn(
        "second_fit",
        "The answer follows from the latest fit, whatever was asked before.",
        draw.after_another(draw.scripts((3, 5), (3, 3), ANY_LABELS), same_rows=True),
        probe=probes.vote_after_second_fit,
        axes=AXES | {"first_y": "rows", "first_script": "rounds rows"},
        count=4,
        weight=0.5,
    )
    with_stumps(
        "stumps",
        "The answer is right for boosted stumps.",
        draw.stump_problems((3, 4)).map(own_rows),
        count=5,
    )
    with_stumps(
        "real_data",
        "The answer is right for the ten-point example and the penguins.",
        [own_rows(problem) for problem in (ex.boosted(ex.TEN_X.T, ex.TEN_Y, 3), ex.PENGUINS)],
    )
    return task


predict = voting_task("predict", ask=lambda problems: problems, fixed=lambda problem: problem)
predict.check(
    "early_stops",
    "A model whose training ended early predicts by the hypotheses that it kept.",
    [ex.every_ballot(problem) for problem in ex.EARLY_STOPS],
    weight=0.5,
)
predict.check(
    "ties_and_close_votes",
    "A tie goes to one of the tied labels, and a narrow lead is a win.",
    [ex.every_ballot(problem) for problem in ex.CLOSE_VOTES],
    weight=0.5,
)

margins = voting_task("margins", ask=draw.with_truth, fixed=ex.contested)
margins.check(
    "unanimous",
    "The margin is 1 where every hypothesis is right, and -1 where all name one wrong label.",
    draw.with_truth(draw.with_queries(draw.scripts((3, 5))), agreed=True),
)
margins.check(
    "unseen_label",
    "A true label that fit never saw has a vote of 0.",
    draw.with_truth(draw.with_queries(draw.any_labels((3, 5), (2, 3)))).map(draw.with_unseen_label),
    count=5,
    weight=0.5,
)
margins.check(
    "early_stops",
    "A model whose training ended early has the margins of the hypotheses that it kept.",
    [ex.all_positive(ex.every_ballot(problem)) for problem in ex.EARLY_STOPS],
    weight=0.5,
)
