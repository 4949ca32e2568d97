"""Inputs for the decision tree tasks. By default they are plain: a check asks for its own difficulty."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from grader.authoring import strategies as data
from grader.authoring.strategies import INDEX_LABELS, Arguments, Cases, Grids, Names, Span, labels, lists_of

TOTALS = (None, 1, 2000)


@st.composite
def parted(draw: st.DrawFn, labelled: Cases) -> Arguments:
    """Labels with a mask `left` that leaves neither side empty."""
    case = draw(labelled)
    rows = len(case["y"])
    left = np.array(draw(st.permutations(range(rows)))) < draw(st.integers(1, rows - 1))
    return {"y": case["y"], "left": left} | case


@st.composite
def coded_values(draw: st.DrawFn, kind: str, distinct: Span) -> Arguments:
    rows = draw(st.integers(distinct[1], 12))
    return {"values": draw(data.codes(rows, distinct)), "kind": kind}


@st.composite
def distinct_values(draw: st.DrawFn) -> Arguments:
    return {"values": draw(data.spread(draw(st.integers(3, 16)))), "kind": "continuous"}


@st.composite
def measured_values(draw: st.DrawFn, grids: Grids) -> Arguments:
    """A continuous column with two or more distinct values, and often with repeats."""
    values = draw(data.measurements(draw(st.integers(3, 16)), grids))
    assume(len(set(values)) > 1)
    return {"values": values, "kind": "continuous"}


@st.composite
def grouped_codes(draw: st.DrawFn) -> Arguments:
    """An unordered column whose labels put two or more codes on each side, beside a column of noise."""
    values = draw(data.codes(draw(st.integers(5, 7)), (4, 4)))
    group = draw(st.permutations(sorted(set(values))))[:2]
    order = draw(st.permutations([0, 1]))
    X = np.column_stack([values, draw(data.spread(len(values)))])[:, order]
    kinds = [("unordered", "continuous")[j] for j in order]
    return {"X": X, "y": np.isin(values, group).astype(int), "kinds": kinds}


@st.composite
def with_queries(draw: st.DrawFn, training: Cases, nudged: bool = False) -> Arguments:
    """Add `queries`: the training rows, shuffled, and new rows made of their values or of nearby ones."""
    case = draw(training)
    X = case["X"]
    mixed = np.column_stack([draw(st.permutations(values.tolist()))[:4] for values in X.T])
    if nudged:
        steps = [[0.25, -0.25, 0.5, 99, -99] if kind == "continuous" else [0, 1] for kind in case["kinds"]]
        steps = [[0] if kind == "binary" else step for kind, step in zip(case["kinds"], steps, strict=True)]
        mixed = mixed + np.column_stack([draw(lists_of(st.sampled_from(step), len(mixed))) for step in steps])
    return case | {"queries": np.vstack([mixed, X[draw(st.permutations(range(len(X))))]])}


@st.composite
def folded(
    draw: st.DrawFn,
    even: bool = True,
    classes: Span = (2, 2),
    names: Names = INDEX_LABELS,
) -> Arguments:
    """`X`, `y` and `k`, with folds of one size or of two."""
    k = draw(st.integers(2, 6))
    rows = k * draw(st.integers(2, 4 if k < 5 else 2)) + (0 if even else draw(st.integers(1, k - 1)))
    case = draw(data.tables(data.label_sets((rows, rows), classes, names)))
    return {"X": case["X"], "y": case["y"], "k": k}


@st.composite
def scripted_depths(draw: st.DrawFn, winners: Span) -> Arguments:
    """`guesses` for each depth, of which `winners` make the fewest errors. Accuracies are exact in floats."""
    tied = draw(st.integers(*winners))
    k = draw(st.sampled_from([2, 4]))
    rows = draw(st.sampled_from([8, 16]))
    y = draw(labels(rows, (2, 2), INDEX_LABELS))
    pool = draw(st.sampled_from([range(1, 7), [1, 2, 4, 8, 16, 32], [2, 3, 9, 10, 25, 100]]))
    depths = list(draw(st.permutations(pool)))[: tied + 2]
    best = draw(st.permutations(sorted(depths)[1:]))[:tied]
    fewest = draw(st.integers(0, rows - 4))
    errors = [fewest + (0 if depth in best else draw(st.integers(1, 4))) for depth in depths]
    wrong = np.array([np.array(draw(st.permutations(range(rows)))) < count for count in errors])
    return {"y": y, "guesses": np.where(wrong, 1 - y, y), "depths": depths, "k": k}
