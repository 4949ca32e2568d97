"""Arguments for the AdaBoost tasks. probes.py says what a script is."""

import numpy as np
from hypothesis import strategies as st

from grader.authoring import strategies as data
from grader.authoring.strategies import GENERATORS, SIGNS, Arguments, Array, Cases, Names, Span

TWO, MANY = (2, 2), (3, 5)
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
    rows: Span = (4, 10),
    columns: Span = (1, 1),
    classes: Span = TWO,
    names: Names = SIGNS,
    kind: str = "shares",
    values: str = "distinct",
) -> Arguments:
    """For fit_stump."""
    size = draw(st.integers(*rows))
    X = np.column_stack(draw(data.lists_of(column(size, values), draw(st.integers(*columns)))))
    y = draw(GENERATORS).permutation(draw(data.labels(size, classes, names)))
    return {"X": X, "y": y, "weights": draw(data.row_weights(size, kind))}


@st.composite
def lopsided_tables(draw: st.DrawFn) -> Arguments:
    """One label outweighs the rest at both ends of the column, so that no cut helps."""
    table = draw(tables(rows=(4, 8)))
    ends = np.argsort(table["X"][:, 0])[[0, -1]]
    table["y"][ends], table["weights"][ends] = table["y"][0], 1.0
    return table | {"weights": table["weights"] / table["weights"].sum()}


@st.composite
def stump_problems(draw: st.DrawFn, rounds: Span = (2, 4)) -> Arguments:
    """For boosting real stumps."""
    table = draw(tables(rows=(7, 13), columns=(1, 2)))
    return {"X": table["X"], "y": table["y"], "rounds": draw(st.integers(*rounds))}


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
def rotations(draw: st.DrawFn, rounds: Span, classes: Span = TWO, names: Names = SIGNS) -> Arguments:
    """Scripts that err on each third of the rows in turn, which keeps every error far from 0 and 1/2."""
    size, rng = draw(st.sampled_from([3, 5, 6, 7, 8])), draw(GENERATORS)
    y, thirds = draw(data.labels(size, classes, names)), np.array_split(rng.permutation(size), 3)
    script = [data.spoiled(y, thirds[turn % 3], rng) for turn in range(draw(st.integers(*rounds)))]
    return {"y": y, "script": np.array(script)}


@st.composite
def after_another(draw: st.DrawFn, problems: Cases, same_rows: bool) -> Arguments:
    """A problem, and an earlier one with as many rounds and two of its labels."""
    problem, rng = draw(problems), draw(GENERATORS)
    size = len(problem["y"]) + (0 if same_rows else draw(st.sampled_from([0, 2])))
    first_y = draw(data.labels(size, TWO, [np.unique(problem["y"]).tolist()]))
    return {"first_y": first_y, "first_script": script_for(first_y, len(problem["script"]), rng)} | problem


@st.composite
def with_queries(draw: st.DrawFn, problems: Cases, queries: Span = (5, 10)) -> Arguments:
    """For predict: what each hypothesis says about some new rows."""
    problem = draw(problems)
    shape = len(problem["script"]), draw(st.integers(*queries))
    return problem | {"says": draw(GENERATORS).choice(np.unique(problem["y"]), shape)}


@st.composite
def with_truth(draw: st.DrawFn, problems: Cases, agreed: bool = False) -> Arguments:
    """For margins: a true label for each query, which some hypotheses name and some do not.

    If `agreed`, the hypotheses are all right about the first query and all wrong about the second.
    """
    problem, rng = draw(problems), draw(GENERATORS)
    says, names = problem["says"].copy(), np.unique(problem["y"])
    truth = rng.choice(names, says.shape[1])
    for query, label in enumerate(truth):
        backer, opponent = rng.permutation(len(says))[[0, -1]]
        says[backer, query], says[opponent, query] = label, rng.choice(names[names != label])
    if agreed:
        says[:, :2], truth[:2] = names[0], names[:2]
    return problem | {"says": says, "truth": truth}
