"""Arguments for the AdaBoost tasks. probes.py says what a script is."""

import numpy as np
from hypothesis import strategies as st

from grader.authoring import strategies as data
from grader.authoring.strategies import GENERATORS, SIGNS, Arguments, Array, Cases, Names, Span

TWO = (2, 2)
# (origin, step): negatives, fractions, close neighbours, and large values near together.
SCALES = [(-5.0, 0.5), (0.0, 0.1), (1.0, 1e-4), (-3e4, 2500.0), (1e6, 0.03125), (0.0, 1e-7)]


def errors(low: float, high: float) -> Cases:
    """For vote_weight."""
    steps = st.sampled_from(range(round(low * 10_000), round(high * 10_000) + 1))
    return steps.map(lambda step: {"error": step / 10_000})


@st.composite
def updates(
    draw: st.DrawFn, rows: Span = (2, 12), kind: str = "shares", alphas: tuple[float, float] = (0.05, 1.5)
) -> Arguments:
    """For reweight: some rows right and some wrong."""
    size, rng = draw(st.integers(*rows)), draw(GENERATORS)
    shares, correct = draw(data.row_weights(size, kind)), rng.permutation(size) < rng.integers(1, size)
    return {"weights": shares, "correct": correct, "alpha": round(rng.uniform(*alphas), 2)}


@st.composite
def column(draw: st.DrawFn, rows: int, values: str) -> Array:
    """Values that are all "distinct", full of "repeats", or of "any_scale"."""
    if values == "any_scale":
        return draw(data.measurements(rows, SCALES))
    rng = draw(GENERATORS)
    return (rng.permutation(rows) if values == "distinct" else rng.integers(0, 4, rows)).astype(float)


@st.composite
def tables(
    draw: st.DrawFn,
    columns: Span = (1, 1),
    classes: Span = TWO,
    names: Names = SIGNS,
    kind: str = "shares",
    values: str = "distinct",
) -> Arguments:
    """For fit_stump."""
    size = draw(st.integers(4, 9))
    X = np.column_stack(draw(data.lists_of(column(size, values), draw(st.integers(*columns)))))
    y = draw(GENERATORS).permutation(draw(data.labels(size, classes, names)))
    return {"X": X, "y": y, "weights": draw(data.row_weights(size, kind))}


def script_for(y: Array, rounds: int, rng: np.random.Generator, stop: str = "") -> Array:
    """Hypotheses that are mostly right where the one before was wrong, so that few of them are too weak.

    With a `stop`, they are followed by one that is "perfect" or "weak", and by more that are never due.
    """
    size, lines, wrong = len(y), [], np.array([], dtype=int)
    for _ in range(rounds):
        others = rng.permutation(np.setdiff1d(np.arange(size), wrong))
        again = wrong[:1] if len(wrong) > 2 and rng.random() < 0.3 else wrong[:0]
        wrong = np.append(others[: rng.integers(1 + size // 9, (size + 1) // 2) - len(again)], again)
        lines.append(data.spoiled(y, wrong, rng))
    if not stop:
        return np.array(lines)
    too_many = np.union1d(wrong, rng.permutation(size)[: 2 if rounds else size // 2 + 1])
    last = y if stop == "perfect" else data.spoiled(y, too_many, rng)
    return np.array([*lines, last, *script_for(y, int(rng.integers(0, 3)), rng)])


@st.composite
def scripts(
    draw: st.DrawFn, rounds: Span = (1, 6), classes: Span = TWO, names: Names = SIGNS, stop: str = ""
) -> Arguments:
    """For boosting a scripted learner. `rounds` counts those before the stop."""
    y = draw(data.labels(draw(st.integers(5, 12)), classes, names))
    return {"y": y, "script": script_for(y, draw(st.integers(*rounds)), draw(GENERATORS), stop)}


@st.composite
def with_queries(draw: st.DrawFn, problems: Cases) -> Arguments:
    """For predict: what each hypothesis says about some new rows."""
    problem = draw(problems)
    shape = len(problem["script"]), draw(st.integers(5, 10))
    return problem | {"says": draw(GENERATORS).choice(np.unique(problem["y"]), shape)}


@st.composite
def with_truth(draw: st.DrawFn, problems: Cases) -> Arguments:
    """For margins: a true label for each query, which some hypotheses name and some do not."""
    problem, rng = draw(problems), draw(GENERATORS)
    says, names = problem["says"].copy(), np.unique(problem["y"])
    truth = rng.choice(names, says.shape[1])
    for query, label in enumerate(truth):
        backer, opponent = rng.permutation(len(says))[[0, -1]]
        says[backer, query], says[opponent, query] = label, rng.choice(names[names != label])
    return problem | {"says": says, "truth": truth}
