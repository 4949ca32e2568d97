"""Labels, weights and measurements, varied in type and scale as well as in value."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from grader.authoring import Tolerance

Array = NDArray[Any]
Arguments = dict[str, Any]
Cases = st.SearchStrategy[Arguments]
Names = list[list[Any]]  # sets of labels, of which a case takes one
Span = tuple[int, int]

PROBABILITY = Tolerance(absolute=1e-5, relative=0.005)

INDEX_LABELS: Names = [[0, 1, 2, 3, 4, 5]]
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
# Too much for a narrow array type.
WIDE_LABELS: Names = [
    [1_000_001, 1_000_000],
    ["an Adelie penguin that nests on Torgersen", "an Adelie penguin that nests on Torgersen Island"],
]
ODD_LABELS = INTEGER_LABELS + STRING_LABELS
ANY_LABELS = INDEX_LABELS + ODD_LABELS


def lists_of(items: st.SearchStrategy[Any], size: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(items, min_size=size, max_size=size)


@st.composite
def labels(draw: st.DrawFn, rows: int, classes: Span = (2, 4), names: Names = ANY_LABELS) -> Array:
    """One label a row. The number of classes that occur is in the range `classes`, rows permitting."""
    count = min(rows, draw(st.integers(*classes)))
    codes = [*range(count), *draw(lists_of(st.integers(0, count - 1), rows - count))]
    return np.array(draw(st.sampled_from(names))[:count])[draw(st.permutations(codes))]


@st.composite
def weights(draw: st.DrawFn, rows: int, totals: tuple[float | None, ...] = (None, 1, 0.05, 2000)) -> Array:
    """Uneven positive weights that sum to one of `totals`, or are left as round numbers for None."""
    values = np.array(draw(lists_of(st.sampled_from([1.0, 2.0, 3.0, 0.5, 5.0, 8.0, 0.25, 13.0]), rows)))
    total = draw(st.sampled_from(totals))
    return values if total is None else values / values.sum() * total


# (origin, step): whole numbers, negatives, fractions, close neighbours, and large values near together.
GRIDS = [(0.0, 1.0), (-5.0, 0.5), (0.0, 0.1), (1.0, 1e-4), (-3e4, 2500.0), (1e6, 0.03125), (0.0, 1e-7)]


@st.composite
def measurements(draw: st.DrawFn, rows: int, grids: list[tuple[float, float]] = GRIDS) -> Array:
    """A continuous column: points of a grid, evenly spaced or bunched, with or without repeats."""
    origin, step = draw(st.sampled_from(grids))
    points = draw(st.sampled_from([range(30), range(5), [0, 1, 2, 3, 50, 51, 52, 400, 401, 5000]]))
    return np.array([round(origin + step * at, 9) for at in draw(lists_of(st.sampled_from(points), rows))])
