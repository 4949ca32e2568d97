"""The named kinds of input."""

import numpy as np

from grader.authoring.inputs import numbers
from grader.authoring.inputs.drawing import Drawing


def test_ordinary_numbers_do_not_tie_by_chance():
    for seed in range(20):
        table = numbers("n d", 0, 1).drawn(
            Drawing(np.random.default_rng(seed), None, lengths={"n": 40, "d": 3})
        )
        assert [len(set(column)) for column in table.T] == [40, 40, 40]
        assert table.min() >= 0 and table.max() <= 1
