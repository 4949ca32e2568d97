"""The checks of fit."""

from functools import partial

from grader.authoring import Task

from ...shared.strategies import ANY_LABELS
from .. import examples as ex
from .. import probes
from .. import strategies as draw
from ..judges import rounds
from ..judges.rounds import FULL, PERFECT, WEAK, ending
from ..strategies import MANY
from .common import AXES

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
    "any_labels",
    "Labels may be any integers or strings.",
    draw.scripts((2, 5), names=ANY_LABELS),
    weight=1.5,
    count=8,
)
fit.check(
    "many_classes", "The same rules hold for three or more classes.", draw.scripts((2, 5), MANY, ANY_LABELS)
)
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
fit.check("light_rows", "A row that is always right goes on losing weight.", [ex.rotation(5, 24)], weight=0.5)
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
        ex.script("aaabbcc", "aaaaaaa aaabbbb"),
        ex.script("aabbcc", "aabbbb babbaa aaaacc"),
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
    "ten_points",
    "Boosting stumps solves the ten-point example.",
    [ex.boosted(ex.TEN_X.T, ex.TEN_Y, length) for length in (3, 6)],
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
