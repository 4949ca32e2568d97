"""The named kinds of input."""

import contextlib

import numpy as np

from grader.authoring.inputs import like, numbers
from grader.authoring.inputs.drawing import CaseDraw, Impossible


def test_ordinary_numbers_do_not_tie_by_chance():
    for seed in range(20):
        table = numbers("n d", 0, 1).drawn(
            CaseDraw(np.random.default_rng(seed), None, lengths={"n": 40, "d": 3})
        )
        assert [len(set(column)) for column in table.T] == [40, 40, 40]
        assert table.min() >= 0 and table.max() <= 1


def test_cases_like_a_lower_triangular_matrix_are_lower_triangular():
    kind = like([{"L": np.array([[2.0, 0], [-0.3, 0.9]])}, {"L": np.tril(np.arange(1.5, 10).reshape(3, 3))}])
    drawn = []
    for seed in range(200):
        with contextlib.suppress(Impossible):
            drawn.append(kind.drawn(CaseDraw(np.random.default_rng(seed), None))["L"])
    assert len(drawn) > 50
    assert not any(np.triu(matrix, 1).any() for matrix in drawn)
