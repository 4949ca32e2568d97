"""Pictures of a student's boosting on 16 points that a diagonal parts, which no single stump can do."""

import numpy as np

from grader.authoring import Anything, Between, Case, Each, Picture, Plain, expect, one_of, pattern
from grader.data.figures import Axis, Figure, Lines, Panel, Scatter, Series, regions

from ..shared.strategies import PROBABILITY
from .adaboost import Array, fit_stump, reweight, vote_weight, weighted_error
from .model import STUMPS

ROUNDS, SIDE, LABELS = 6, 9, (-1, 1)
STAGES = [2, 12]  # the numbers of rounds after which margins are shown
GRID = np.array([[across, up] for up in range(1, SIDE + 1) for across in range(1, SIDE + 1)], dtype=float)
CELLS = [0, 54, 2, 38, 65, 13, 31, 58, 5, 33, 51, 69, 43, 8, 62, 80]  # of the grid: those that hold a point
X = GRID[CELLS]
Y = np.where(X.sum(axis=1) > SIDE + 1, 1, -1)
SAYS, ALPHAS = [one_of(LABELS)] * len(GRID), Each(Between(-1e6, 1e6))

WATCHED = """
    calls = []
    def learner(X, y, weights):
        given, stump = np.array(weights), fit_stump(X, y, weights)
        calls.append({"weights": given, "says": stump.predict(grid)})
        return stump
"""
BOOSTED = STUMPS.but(setup=WATCHED, constructor="AdaBoost(learner, rounds)").read("alphas_", calls="calls")
VOTED = STUMPS.read(
    "alphas_", predict="model.predict(grid)", says="[h.predict(grid) for h in model.hypotheses_]"
)
STAGED = "models = [AdaBoost(rounds=n) for n in stages]; [(m.fit(X, y), m.margins(X, y))[1] for m in models]"


def scatter(title: str, caption: str, panels: list[Panel]) -> Scatter:
    points = tuple((a, b, LABELS.index(label)) for (a, b), label in zip(X.tolist(), Y.tolist(), strict=True))
    x, y = (Axis(f"feature {feature}", 0.5, SIDE + 0.5) for feature in range(2))
    return Scatter(title, caption, x, y, tuple(f"label {label:+}" for label in LABELS), points, tuple(panels))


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
    expect(
        answer,
        {"calls": Each(pattern({"weights": [Between(0, 1e12)] * len(Y), "says": SAYS})), "alphas_": ALPHAS},
    )
    calls, alphas = answer["calls"], iter(answer["alphas_"])
    expect(bool(calls) and all(any(call["weights"]) for call in calls), True)
    wanted, vote, first_fault = np.full(len(Y), 1 / len(Y)), np.zeros(len(Y)), None
    panels, of_vote, of_stump = [], [], []
    for number, call in enumerate(calls[:ROUNDS], 1):
        weights, says, alpha = np.array(call["weights"], float), np.round(call["says"]), next(alphas, None)
        error = weighted_error(Y, says[CELLS], weights)
        fault = None if first_fault else fault_in_round(weights, wanted, error, alpha)
        first_fault = first_fault or (fault and f"Round {number} is the first to go wrong: {fault}")
        wanted, vote = (
            reweight(weights, says[CELLS] == Y, vote_weight(error)),
            vote + (alpha or 0) * says[CELLS],
        )
        areas = tuple((1.6 * len(Y) * weights / weights.sum()).round(2).tolist())
        missed = tuple(np.flatnonzero(says[CELLS] != Y).tolist())
        detail = f"true error {error:.2f}, " + ("no alpha" if alpha is None else f"your alpha {alpha:.2f}")
        panels.append(
            Panel(f"Round {number}", regions(says.tolist(), LABELS, SIDE), areas, missed, detail, bool(fault))
        )
        of_vote.append((number, round(float(np.mean(vote * Y <= 0)), 3)))
        of_stump.append((number, round(error, 3)))
    counts = len(calls), len(answer["alphas_"])
    miscount = (
        f"Each of {ROUNDS} rounds should run, but learner calls number {counts[0]} and alphas {counts[1]}."
    )
    caption = first_fault or (
        "In this one example, no round is wrong." if counts == (ROUNDS, ROUNDS) else miscount
    )
    caption += " A point's area is its weight, and rings mark the points that the round's stump gets wrong."
    series = Series("the vote so far", tuple(of_vote)), Series("the round's stump, weighted", tuple(of_stump))
    axes = Axis("round", 1, ROUNDS), Axis("training error", 0, max(0.5, *(y for _, y in of_vote + of_stump)))
    errors = Lines(
        "Error by round", "Worked out by us, from the stumps, weights and alphas above.", *axes, series
    )
    return [scatter("Your boosting, round by round", caption, panels), errors]


def draw_vote(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, {"predict": [Anything()] * len(GRID), "alphas_": ALPHAS})
    expect(answer, {"says": [SAYS] * len(answer["alphas_"])})
    votes = np.dot(answer["alphas_"], np.reshape(answer["says"], (-1, len(GRID))))
    strays = sum(
        abs(vote) > 1e-6 and said != np.sign(vote).item()
        for vote, said in zip(votes, answer["predict"], strict=True)
    )

    def panel(title: str, says: Plain, wrong: bool) -> Panel:
        missed = tuple(row for row, cell in enumerate(CELLS) if says[cell] != Y[row].item())
        detail = f"{len(Y) - len(missed)} of {len(Y)} points right"
        return Panel(title, regions(says, LABELS, SIDE), ringed=missed, detail=detail, wrong=wrong)

    caption = "Stumps together make a staircase. Right votes can differ where stumps tie, and between points."
    if strays:
        caption = (
            f"In {strays} of {len(GRID)} cells, your `predict` does not give the label with the larger vote."
        )
    panels = [
        panel("Yours", answer["predict"], bool(strays)),
        panel("The reference's", right["predict"], False),
    ]
    return [scatter(f"The vote after {ROUNDS} rounds", caption, panels)]


def draw_margins(case: Case, answer: Plain, right: Plain) -> list[Figure]:
    expect(answer, [[Between(-1e6, 1e6)] * len(Y)] * len(STAGES))
    ordered = np.sort(np.array(answer, dtype=float)).round(3)
    stages = zip(STAGES, ordered.tolist(), strict=True)
    series = tuple(Series(f"after {rounds} rounds", tuple(enumerate(values, 1))) for rounds, values in stages)
    reach = max(1.0, float(np.abs(ordered).max()))
    caption = "A margin should be below 0 for a misclassified point. More rounds should raise the smallest."
    caption += " No margin can lie outside -1 to 1, but some of yours do." * (reach > 1)
    x, y = Axis("points, from the smallest margin up", 1, len(Y)), Axis("margin", -reach, reach)
    return [Lines("Your margins", caption, x, y, series)]


PICTURES = [
    Picture("fit", BOOSTED, {"X": X, "y": Y, "rounds": ROUNDS, "grid": GRID}, draw_rounds),
    Picture("predict", VOTED, {"X": X, "y": Y, "rounds": ROUNDS, "grid": GRID}, draw_vote),
    Picture("margins", STAGED, {"X": X, "y": Y, "stages": STAGES}, draw_margins),
]
