"""The checks of weighted_error, vote_weight and reweight."""

from grader.authoring import Task, Tolerance

from ...shared.strategies import PROBABILITY, STRING_LABELS
from .. import examples as ex
from .. import strategies as draw
from ..judges import steps
from .common import AXES, WHOLE_NUMBERS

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
    "The error is 0 with no row wrong and 1 with all wrong; one row, "
    "close labels and small errors are no trouble.",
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
