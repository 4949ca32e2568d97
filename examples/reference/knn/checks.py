"""A case is a dict of arguments. A strategy gives public and hidden cases; a list gives public ones."""

import numpy as np
from hypothesis import strategies as st

from grader.authoring import Task


@st.composite
def distances_cases(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(5, 9))
    columns = draw(st.integers(2, 4))
    return {
        "X": rng.normal(size=(rows, columns)).round(3),
        "query": rng.normal(size=columns).round(3),
    }


distances = Task("distances")
distances.check(
    "values",
    "The Euclidean distance from each row of X, an (n, d) array, to `query`.",
    distances_cases(),
)


@st.composite
def classify_cases(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(5, 9))
    columns = draw(st.integers(2, 4))
    return {
        "X": rng.normal(size=(rows, columns)).round(3),
        "y": rng.integers(4, size=rows),
        "query": rng.normal(size=columns).round(3),
        "k": draw(st.integers(1, 5)),
    }


classify = Task("classify")
classify.check(
    "values",
    "The commonest label of the k rows nearest to `query`. Of equally common labels, the smallest.",
    classify_cases(),
)

OUTVOTED = {"X": np.array([[0.0], [1], [2]]), "y": np.array([1, 0, 0]), "query": np.zeros(1), "k": 3}
classify.check("outvoted", "Two farther rows outvote the nearest.", [OUTVOTED])
