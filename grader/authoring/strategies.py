"""Hypothesis strategies for the parts of a data set, varied in type and scale as well as in value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

Array = NDArray[Any]
Arguments = dict[str, Any]
Cases = st.SearchStrategy[Arguments]
Span = tuple[int, int]  # the least and the most
Names = list[list[Any]]  # sets of labels, of which a case takes one
Grids = list[tuple[float, float]]  # (origin, step), of which a column takes one
Totals = tuple[float | None, ...]  # what weights may sum to; None leaves them as round numbers

INDEX_LABELS: Names = [[0, 1, 2, 3, 4, 5]]
SIGNS: Names = [[1, -1], [-1, 1]]
INTEGER_LABELS: Names = [
    [1, -1, 0, 2, -2, 3],
    [7, 3, 10, 2, 42, 5],
    [-5, 0, -20, 100, 9, -1],
    [1_000_001, 1_000_000, 1_000_003, 1_000_002, 999_999, 2_000_000],
]
STRING_LABELS: Names = [
    ["yes", "no", "maybe", "never", "often", "n"],
    ["cat", "caterpillar", "Cat", "dog", "ant", "catfish"],
    ["2", "10", "1", "0", "-1", "01"],
]
ODD_LABELS = INTEGER_LABELS + STRING_LABELS
ANY_LABELS = INDEX_LABELS + ODD_LABELS

PLAIN_GRIDS: Grids = [(0.0, 1.0), (1.0, 0.5), (0.0, 2.5)]
# Close neighbours, tiny values, large values near together, and negatives.
ODD_GRIDS: Grids = [(1.0, 1e-4), (0.0, 1e-7), (1e6, 0.03125), (-5.0, 0.125), (-3e4, 2500.0)]

KINDS = ("unordered", "binary", "ordered", "continuous")  # of column
_CODES: Names = [[0, 1, 2, 3, 4, 5], [3, 1, 8, 4, 12, 10], [2, 5, 1, 0, 9, 7]]

GENERATORS = st.integers(0, 2**32).map(np.random.default_rng)  # for tables too large to draw cell by cell


def lists_of(items: st.SearchStrategy[Any], size: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(items, min_size=size, max_size=size)


@st.composite
def labels(draw: st.DrawFn, rows: int, classes: Span = (2, 4), names: Names = ANY_LABELS) -> Array:
    """One label a row. The number of classes that occur is in the range `classes`, rows permitting."""
    most, fewest = min(rows, classes[1]), min(map(len, names))
    if most > fewest:
        raise ValueError(f"{most} classes need as many labels, but a set of `names` has only {fewest}")
    count = min(rows, draw(st.integers(*classes)))
    codes = [*range(count), *draw(lists_of(st.integers(0, count - 1), rows - count))]
    return np.array(draw(st.sampled_from(names))[:count])[draw(st.permutations(codes))]


@st.composite
def weights(draw: st.DrawFn, rows: int, totals: Totals = (None, 1, 0.05, 2000)) -> Array:
    """Positive weights, mostly uneven, that sum to one of `totals`."""
    values = np.array(draw(lists_of(st.sampled_from([1.0, 2.0, 3.0, 0.5, 5.0, 8.0, 0.25, 13.0]), rows)))
    total = draw(st.sampled_from(totals))
    return values if total is None else values / values.sum() * total


@st.composite
def label_sets(
    draw: st.DrawFn,
    rows: Span = (3, 16),
    classes: Span = (2, 2),
    names: Names = INDEX_LABELS,
    totals: Totals = (),
) -> Arguments:
    """Whole cases: `y`, and uneven `weights` if any totals are given."""
    count = draw(st.integers(*rows))
    case = {"y": draw(labels(count, classes, names))}
    if totals:
        case["weights"] = draw(weights(count, totals).filter(lambda drawn: len(set(drawn)) > 1))
    return case


@st.composite
def measurements(draw: st.DrawFn, rows: int, grids: Grids = PLAIN_GRIDS) -> Array:
    """A continuous column: points of a grid, evenly spaced or bunched, with or without repeats."""
    origin, step = draw(st.sampled_from(grids))
    points = draw(st.sampled_from([range(30), range(5), [0, 1, 2, 3, 50, 51, 52, 400, 401, 5000]]))
    return np.array([round(origin + step * at, 9) for at in draw(lists_of(st.sampled_from(points), rows))])


@st.composite
def spread(draw: st.DrawFn, rows: int, grids: Grids = PLAIN_GRIDS) -> Array:
    """A continuous column without repeats, in any order."""
    origin, step = draw(st.sampled_from(grids))
    points = draw(st.permutations(range(rows + 3)))[:rows]
    return np.array([origin + step * point for point in points]).round(9)


def spoiled(y: Array, wrong: Array, rng: np.random.Generator) -> Array:
    """y with another of its labels in each of the rows `wrong`, as from a classifier that errs there."""
    names, codes = np.unique(y, return_inverse=True)
    codes[wrong] = (codes[wrong] + rng.integers(1, len(names), len(wrong))) % len(names)
    return np.asarray(names[codes])


@st.composite
def codes(draw: st.DrawFn, rows: int, distinct: Span, names: Names = _CODES) -> Array:
    """A discrete column, whose codes need not start at 0 or be consecutive."""
    return np.array(draw(labels(rows, distinct, names)), dtype=float)


def _column(rows: int, kind: str, grids: Grids = PLAIN_GRIDS) -> st.SearchStrategy[Array]:
    if kind == "continuous":
        return spread(rows, grids)
    return codes(rows, (2, 2), INDEX_LABELS) if kind == "binary" else codes(rows, (3, 4))


@st.composite
def tables(
    draw: st.DrawFn,
    /,
    labelled: Cases,
    kinds: Sequence[str] = ("continuous",),
    columns: Span = (1, 2),
    grids: Grids = PLAIN_GRIDS,
    **settings: Sequence[Any],
) -> Arguments:
    """Labels with `X` and `kinds`, and one of the listed values of each setting. kinds[0] always occurs."""
    case = draw(labelled)
    others = draw(lists_of(st.sampled_from(kinds), draw(st.integers(*columns)) - 1))
    chosen = list(draw(st.permutations([kinds[0], *others])))
    X = np.column_stack([draw(_column(len(case["y"]), kind, grids)) for kind in chosen])
    picked = {name: draw(st.sampled_from(options)) for name, options in settings.items()}
    return {"X": X, "y": case["y"], "kinds": chosen} | case | picked


def without_conflicts(case: Arguments) -> Arguments:
    """Give equal rows one label, so that a model can fit every row."""
    _, first, group = np.unique(case["X"], axis=0, return_index=True, return_inverse=True)
    return case | {"y": case["y"][first][group.ravel()]}


@st.composite
def row_weights(draw: st.DrawFn, rows: int, kind: str) -> Array:
    """Weights that are "equal", uneven "shares" of 1, uneven with "any_total", or "skewed" as by boosting."""
    if kind == "equal":
        return np.full(rows, 1 / rows)
    if kind == "skewed":
        values = 2.0 ** draw(GENERATORS).integers(0, 11, rows)
        return np.asarray(values / values.sum())
    return draw(weights(rows, (1,) if kind == "shares" else (None, 0.05, 2000)))


@st.composite
def predictions(
    draw: st.DrawFn,
    rows: Span = (3, 12),
    classes: Span = (2, 2),
    names: Names = SIGNS,
    kind: str = "shares",
    mostly_wrong: bool = False,
) -> Arguments:
    """Whole cases for a metric: `y`, `predicted` and `weights`, with some rows right and some wrong."""
    size, rng = draw(st.integers(*rows)), draw(GENERATORS)
    y, shares = draw(labels(size, classes, names)), draw(row_weights(size, kind))
    chosen = rng.permutation(size) < rng.integers(1, size)
    is_heavier_part = shares[chosen].sum() > shares[~chosen].sum()
    wrong = np.flatnonzero(chosen if is_heavier_part == mostly_wrong else ~chosen)
    return {"y": y, "predicted": spoiled(y, wrong, rng), "weights": shares}
