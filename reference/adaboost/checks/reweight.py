import numpy as np

from grader.authoring import Case, Plain, Task

from ...shared.cases import MANY_ROWS, PROBABILITY, Facts, calls
from ..strategies import updates
from ._examples import TEN_ROUNDS, TEN_SCRIPT, weight_traits

NAMES = "weights correct alpha"
CORRECT, ALPHAS = TEN_SCRIPT["script"] == TEN_SCRIPT["y"], (0.423649, 0.649641, 0.752039)
TEN = calls(NAMES, *zip([each["weights"] for each in TEN_ROUNDS], CORRECT, ALPHAS, strict=True))
EDGES = calls(
    NAMES,
    # A shortcut for any of these must normalise too.
    ([2.0, 6.0], [True, False], 0.0),
    ([8.0], [True], 0.5),
    ([2.0, 6.0], [True, True], 0.5),
    ([0.0125, 0.05, 0.0375], [False] * 3, 0.5),
    ([1.0, 1e-8], [True, False], 9.0),
    ([1e-8, 1.0], [True, False], -9.0),
    ([0.5, 0.5], [True, False], 0.008),
    ([0.998, 0.002], [False, True], 2.0),
    ([1.0] * MANY_ROWS, [True] * (MANY_ROWS - 1) + [False], 2.0),
)
EXTREMES = updates(kind="any_total", alphas=(-2.3, 2.3)) | updates((15, 40), "skewed", alphas=(1.5, 4.0))


def explain(case: Case, answer: Plain) -> str:
    factors = f"Correct rows are multiplied by {np.exp(-case.alpha):.4g}, others by {np.exp(case.alpha):.4g}."
    total = case.weights @ np.exp(np.where(case.correct, -case.alpha, case.alpha))
    return f"{factors} The products sum to {total:.4g}, and each is divided by that."


def traits(case: Case) -> Facts:
    return weight_traits(case) | {"alpha is negative": case.alpha < 0}


task = Task("reweight", tolerance=PROBABILITY, explain=explain, traits=traits)
check = task.check
check("ten_points", "The weights of the ten-point example come out right, round by round.", TEN)
check("update", "Times e^-alpha where correct and e^alpha elsewhere, then normalised.", updates(), weight=3)
check("extremes", "Weights may have any total, and alpha be negative or large.", EXTREMES, weight=2)
check("edges", "Alpha may be 0 or huge, and rows many or all alike.", EDGES, weak=True)
