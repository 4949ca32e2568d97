"""The checks of fit_stump."""

import numpy as np

from grader.authoring import Task

from ...shared.strategies import ANY_LABELS
from .. import examples as ex
from .. import probes
from .. import strategies as draw
from ..judges import stumps
from ..strategies import MANY
from .common import AXES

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
    "each_feature",
    "The best cut may be in the first column, the last, or one between.",
    [
        ex.table(np.roll([[0.0, 1.0, 2.0, 3.0], [0.0, 2.0, 1.0, 3.0], [3.0, 1.0, 2.0, 0.0]], best, 0), "++--")
        for best in range(3)
    ],
    weight=0.5,
)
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
    "many_values", "Every cut of a long column is tried.", draw.long_tables(), count=1, weight=0.5
)
fit_stump.check(
    "neighbouring_cuts",
    "No cut is skipped, even among 200 values.",
    [ex.table(ex.steps(204), "+" * cut + "-" * (204 - cut)) for cut in (87, 88)],
    weight=0.5,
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
