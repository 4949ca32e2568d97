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


def test_an_empty_list_among_the_examples_does_not_free_the_order_within_pairs():
    kind = like(
        [
            {"busy": {"a": [(540, 600), (660, 720)], "b": [(570, 630)]}},
            {"busy": {"a": [(500, 700)], "b": [], "c": [(720, 800)]}},
        ]
    )
    pairs = []
    for seed in range(200):
        with contextlib.suppress(Impossible):
            for slots in kind.drawn(CaseDraw(np.random.default_rng(seed), None))["busy"].values():
                pairs += slots
    assert len(set(pairs)) > 20
    assert all(start < end for start, end in pairs)


def test_ratings_that_are_floats_only_for_a_missing_one_stay_whole():
    kind = like([{"ratings": [2.0, 1.0, float("nan"), 5.0, 3.0]}])
    seen = set()
    for seed in range(100):
        seen.update(kind.drawn(CaseDraw(np.random.default_rng(seed), None))["ratings"])
    assert {rating for rating in seen if rating == rating} == {1, 2, 3, 4, 5}
