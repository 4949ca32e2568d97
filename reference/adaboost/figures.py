"""Pictures of a student's boosting on 16 points that a diagonal parts, which no single stump can do."""

from dataclasses import dataclass

import numpy as np

from grader.authoring import Anything, Between, Case, Each, Picture, Plain, Untestable, one_of, pattern
from grader.data.figures import Axis, Figure, Lines, Panel, Scatter, Series, regions

from ..shared.strategies import PROBABILITY
from . import picture_probes as probes
from .adaboost import Array, fit_stump, reweight, vote_weight, weighted_error

ROUNDS = 6
STAGES = [2, 12]  # the numbers of rounds after which margins are shown
LABELS = (-1, 1)
SIDE = 9

GRID = np.array([[across, up] for up in range(1, SIDE + 1) for across in range(1, SIDE + 1)], dtype=float)
CELLS = [0, 54, 2, 38, 65, 13, 31, 58, 5, 33, 51, 69, 43, 8, 62, 80]  # of the grid: those that hold a point
X = GRID[CELLS]
Y = np.where(X.sum(axis=1) > SIDE + 1, 1, -1)
UNIFORM = np.full(len(Y), 1 / len(Y))


@dataclass
class Round:
    """One call of the student's learner."""

    weights: Array
    says: list[int]  # over the grid
    alpha: float | None  # None if `alphas_` has none for it

    @property
    def predicted(self) -> Array:
        return np.array(self.says)[CELLS]

    @property
    def error(self) -> float:
        return weighted_error(Y, self.predicted, self.weights)

    def fault(self, previous: "Round | None") -> str | None:
        """What is wrong with it, given that the round before is right. Any of several tied stumps will do."""
        wanted = UNIFORM
        if previous:
            wanted = reweight(previous.weights, previous.predicted == Y, vote_weight(previous.error))
        if miss := pattern(wanted, PROBABILITY).difference(self.weights.tolist()):
            row = int(miss.path[0])
            across, up = X[row]
            return f"the point ({across:g}, {up:g}) has weight {miss.found:.4g}, not {wanted[row]:.4g}."
        least = weighted_error(Y, fit_stump(X, Y, self.weights).predict(X), self.weights)
        if self.error > least + 1e-3:
            return f"your stump has a weighted error of {self.error:.3f}, but another has {least:.3f}."
        if self.error < least - 1e-3:
            return f"your hypothesis is no stump: none has an error as low as {self.error:.3f}."
        alpha = vote_weight(self.error)
        if self.alpha is None:
            return "`alphas_` has no entry for it."
        if not pattern(alpha).accepts(self.alpha):
            return f"an error of {self.error:.3f} gives alpha {alpha:.3f}, but yours is {self.alpha:.3f}."
        return None

    def panel(self, number: int, wrong: bool) -> Panel:
        areas = 1.6 * len(Y) * self.weights / self.weights.sum()
        alpha = "no alpha" if self.alpha is None else f"alpha {self.alpha:.2f}"
        return Panel(
            f"Round {number}",
            regions(self.says, LABELS, SIDE),
            tuple(areas.round(2).tolist()),
            tuple(np.flatnonzero(self.predicted != Y).tolist()),
            f"error {self.error:.2f}, {alpha}",
            wrong,
        )


def _read_rounds(answer: Plain) -> list[Round]:
    call = pattern({"weights": [Between(0, 1e12)] * len(Y), "says": [one_of(LABELS)] * len(GRID)})
    if not pattern({"calls": Each(call), "alphas_": Each(Between(-1e6, 1e6))}).accepts(answer):
        raise Untestable("the weights, the stumps or `alphas_` are unreadable")
    alphas = iter(answer["alphas_"])
    rounds = [
        Round(np.array(each["weights"], dtype=float), list(map(round, each["says"])), next(alphas, None))
        for each in answer["calls"][:ROUNDS]
    ]
    if not rounds or not all(each.weights.any() for each in rounds):
        raise Untestable("the learner was never called, or was given no weight")
    return rounds


def _scatter(title: str, caption: str, panels: list[Panel]) -> Scatter:
    points = tuple((a, b, LABELS.index(label)) for (a, b), label in zip(X.tolist(), Y.tolist(), strict=True))
    x, y = (Axis(f"feature {feature}", 0.5, SIDE + 0.5) for feature in range(2))
    return Scatter(title, caption, x, y, tuple(f"label {label:+}" for label in LABELS), points, tuple(panels))


def draw_rounds(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    rounds = _read_rounds(answer)
    faults = (each.fault(rounds[index - 1] if index else None) for index, each in enumerate(rounds))
    wrong, fault = next(((number, fault) for number, fault in enumerate(faults, 1) if fault), (0, None))
    calls, alphas = len(answer["calls"]), len(answer["alphas_"])
    if fault:
        caption = f"Round {wrong} is the first to go wrong: {fault}"
    elif calls != ROUNDS or alphas != ROUNDS:
        caption = f"Each of {ROUNDS} rounds should run, but learner calls number {calls} and alphas {alphas}."
    else:
        caption = "Every round is right."
    caption += " A point's area is its weight, and rings mark the points that the round's stump gets wrong."
    panels = [each.panel(number, number == wrong) for number, each in enumerate(rounds, 1)]
    return [_scatter("Your boosting, round by round", caption, panels), _errors(rounds)]


def _errors(rounds: list[Round]) -> Lines:
    votes = np.cumsum([(each.alpha or 0.0) * each.predicted for each in rounds], axis=0)
    of_vote = (votes * Y <= 0).mean(axis=1).round(3).tolist()
    of_stump = [round(each.error, 3) for each in rounds]
    series = (
        Series("the vote so far", tuple(enumerate(of_vote, 1))),
        Series("the round's stump, weighted", tuple(enumerate(of_stump, 1))),
    )
    caption = "Stumps that are each weak can make a vote that is strong."
    x, y = Axis("round", 1, ROUNDS), Axis("training error", 0, max(0.5, *of_vote, *of_stump))
    return Lines("Error by round", caption, x, y, series)


def draw_vote(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    if not pattern([Anything()] * len(GRID)).accepts(answer):
        raise Untestable("there is not one prediction a row")

    def panel(title: str, says: Plain) -> Panel:
        missed = tuple(row for row, cell in enumerate(CELLS) if says[cell] != Y[row].item())
        detail = f"{len(Y) - len(missed)} of {len(Y)} points right"
        return Panel(title, regions(says, LABELS, SIDE), ringed=missed, detail=detail)

    caption = (
        "Together, stumps make a staircase. Right votes can differ where stumps tie, and between points."
    )
    panels = [panel("Yours", answer), panel("The reference's", solution_answer)]
    return [_scatter(f"The vote after {ROUNDS} rounds", caption, panels)]


def draw_margins(case: Case, answer: Plain, solution_answer: Plain) -> list[Figure]:
    if not pattern([[Between(-1e6, 1e6)] * len(Y)] * len(STAGES)).accepts(answer):
        raise Untestable("there is not one finite margin a row")
    ordered = np.sort(np.array(answer, dtype=float)).round(3)
    series = tuple(
        Series(f"after {rounds} rounds", tuple(enumerate(margins, 1)))
        for rounds, margins in zip(STAGES, ordered.tolist(), strict=True)
    )
    reach = max(1.0, float(np.abs(ordered).max()))
    caption = "A point below 0 is misclassified. More rounds should raise the smallest margins."
    if reach > 1:
        caption += " No margin can lie outside -1 to 1, but some of yours do."
    x, y = Axis("points, from the smallest margin up", 1, len(Y)), Axis("margin", -reach, reach)
    return [Lines("Your margins", caption, x, y, series)]


_BOOSTING = {"X": X, "y": Y, "rounds": ROUNDS, "grid": GRID}
PICTURES = [
    Picture("fit", probes.watched_rounds, _BOOSTING, draw_rounds),
    Picture("predict", probes.mapped_vote, _BOOSTING, draw_vote),
    Picture("margins", probes.early_and_late_margins, {"X": X, "y": Y, "stages": STAGES}, draw_margins),
]
