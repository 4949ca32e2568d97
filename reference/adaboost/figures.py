"""Pictures of a student's boosting on 16 points that a diagonal parts, which no single stump can do."""

from itertools import chain, repeat

import numpy as np

from grader.authoring import Anything, Between, Case, Each, Picture, Plain, expect, one_of, pattern
from grader.authoring.charts import Plane, line_chart
from grader.data.figures import Axis, Figure, Panel

from ..shared.cases import PROBABILITY
from .adaboost import Array, fit_stump, reweight, vote_weight, weighted_error
from .model import STUMPS

ROUNDS = 6
STAGES = [2, 12]  # the numbers of rounds after which margins are shown
CELLS = [0, 54, 2, 38, 65, 13, 31, 58, 5, 33, 51, 69, 43, 8, 62, 80]  # those of a 9 by 9 grid with a point
X = np.array([[cell % 9 + 1, cell // 9 + 1] for cell in CELLS], dtype=float)
Y = np.where(X.sum(axis=1) > 10, 1, -1)
PLANE = Plane(X, Y, ["feature 0", "feature 1"])
GRID, LEGEND = PLANE.grid, "label {:+}"
SAYS, ALPHAS = [one_of([-1, 1])] * len(GRID), Each(Between(-1e6, 1e6))

WATCHED = """
    calls = []
    def learner(X, y, weights):
        given, stump = np.array(weights), fit_stump(X, y, weights)
        calls.append({"weights": given, "says": stump.predict(grid)})
        return stump
"""
BOOSTED = STUMPS.but(setup=WATCHED, constructor="AdaBoost(learner, rounds)").read("alphas_", calls="calls")
EACH_SAYS = "[h.predict(grid) for h in model.hypotheses_]"
VOTED = STUMPS.read("alphas_", predict="model.predict(grid)", says=EACH_SAYS)
STAGED = "models = [AdaBoost(rounds=n) for n in stages]; [(m.fit(X, y), m.margins(X, y))[1] for m in models]"


def panel(title: str, says: Plain, **fields: Plain) -> Panel:
    """With a ring on each point that is misclassified."""
    missed = tuple(row for row, cell in enumerate(CELLS) if says[cell] != Y[row].item())
    score = {"detail": f"{len(Y) - len(missed)} of {len(Y)} points right"}
    return PLANE.panel(title, says, ringed=missed, **score | fields)


def fault_in_round(weights: Array, wanted: Array, error: float, alpha: float | None) -> str | None:
    """Given that the round before is right. Any of several tied stumps will do."""
    if miss := pattern(wanted, PROBABILITY).difference(weights.tolist()):
        (across, up), right = X[miss.path[0]], wanted[miss.path[0]]
        return f"the point ({across:g}, {up:g}) has weight {miss.found:.4g}, not {right:.4g}."
    least = weighted_error(Y, fit_stump(X, Y, weights).predict(X), weights)
    if abs(error - least) > 1e-3:
        return f"its hypothesis has a weighted error of {error:.3f}, but the best stump has {least:.3f}."
    if alpha is None:
        return "`alphas_` has no entry for it."
    if not pattern(vote_weight(error)).accepts(alpha):
        truth = f"its stump's true error, {error:.3f}, gives alpha {vote_weight(error):.3f}"
        return f"{truth}, but yours is {alpha:.3f}. Your error or your formula for alpha differs."
    return None


def draw_rounds(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    one_call = pattern({"weights": [Between(0, 1e12)] * len(Y), "says": SAYS})
    expect(answer, {"calls": Each(one_call), "alphas_": ALPHAS})
    calls, alphas = answer["calls"], answer["alphas_"]
    expect(bool(calls) and all(any(call["weights"]) for call in calls), True)
    wanted, vote, caption = np.full(len(Y), 1 / len(Y)), np.zeros(len(Y)), ""
    panels, of_vote, of_stump = [], [], []
    for number, call, alpha in zip(range(1, ROUNDS + 1), calls, chain(alphas, repeat(None)), strict=False):
        weights, says = np.array(call["weights"], float), np.round(call["says"])
        error, is_right = weighted_error(Y, says[CELLS], weights), says[CELLS] == Y
        if fault := not caption and fault_in_round(weights, wanted, error, alpha):
            caption = f"Round {number} is the first to go wrong: {fault}"
        wanted, vote = reweight(weights, is_right, vote_weight(error)), vote + (alpha or 0) * says[CELLS]
        areas = tuple((1.6 * len(Y) * weights / weights.sum()).round(2).tolist())
        detail = f"true error {error:.2f}, " + ("no alpha" if alpha is None else f"your alpha {alpha:.2f}")
        panels.append(panel(f"Round {number}", says.tolist(), sizes=areas, detail=detail, wrong=bool(fault)))
        of_vote.append((number, round(float(np.mean(vote * Y <= 0)), 3)))
        of_stump.append((number, round(error, 3)))
    if not caption and len(calls) == len(alphas) == ROUNDS:
        caption = "In this one example, no round is wrong."
    counts = f"learner calls number {len(calls)} and alphas {len(alphas)}"
    caption = caption or f"Each of {ROUNDS} rounds should run, but {counts}."
    caption += " A point's area is its weight, and rings mark the points that the round's stump gets wrong."
    series = {"the vote so far": of_vote, "the round's stump, weighted": of_stump}
    x, y = Axis("round", 1, ROUNDS), Axis("training error", 0, 0.5)
    errors = line_chart("Error by round", "Worked out by us, from the rounds above.", x, y, series)
    return [PLANE.scatter("Your boosting, round by round", caption, panels, LEGEND), errors]


def draw_vote(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"predict": [Anything()] * len(GRID), "alphas_": ALPHAS})
    expect(answer, {"says": [SAYS] * len(answer["alphas_"])})
    votes = np.dot(answer["alphas_"], np.reshape(answer["says"], (-1, len(GRID))))
    cells = zip(votes, answer["predict"], strict=True)
    caption = "Stumps together make a staircase. Right votes can differ where stumps tie, and between points."
    if strays := sum(abs(vote) > 1e-6 and said != np.sign(vote).item() for vote, said in cells):
        caption = f"In {strays} of {len(GRID)} cells, your `predict` does not follow the larger vote."
    panels = panel("Yours", answer["predict"], wrong=bool(strays)), panel("The reference's", right["predict"])
    return [PLANE.scatter(f"The vote after {ROUNDS} rounds", caption, panels, LEGEND)]


def draw_margins(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, [[Between(-1e6, 1e6)] * len(Y)] * len(STAGES))
    ordered = np.sort(np.array(answer, dtype=float)).round(3)
    series = {f"after {n} rounds": enumerate(ordered[at].tolist(), 1) for at, n in enumerate(STAGES)}
    caption = "A margin should be below 0 for a misclassified point. More rounds should raise the smallest."
    caption += " No margin can lie outside -1 to 1, but some of yours do." * bool(np.abs(ordered).max() > 1)
    x, y = Axis("points, from the smallest margin up", 1, len(Y)), Axis("margin", -1, 1)
    return [line_chart("Your margins", caption, x, y, series)]


PICTURES = [
    Picture("fit", BOOSTED, {"X": X, "y": Y, "rounds": ROUNDS, "grid": GRID}, draw_rounds),
    Picture("predict", VOTED, {"X": X, "y": Y, "rounds": ROUNDS, "grid": GRID}, draw_vote),
    Picture("margins", STAGED, {"X": X, "y": Y, "stages": STAGES}, draw_margins),
]
