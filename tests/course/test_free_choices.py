"""The answers that differ from the solution's only by a choice that a library made for it."""

import ast
import heapq
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from grader.data.plain import to_plain
from grader.variants.ties import TieBreaker, with_choices

BY_HAND = """
best, answer = -np.inf, None
for at, score in enumerate([1, 3, 3]):
    if score > best:
        best, answer = score, at
"""


def answers(source, **options):
    ties, scope = (
        TieBreaker(max_paths=64, **options),
        {"np": np, "pd": pd, "Counter": Counter, "heapq": heapq},
    )
    ties.install(scope)
    code = compile(with_choices(ast.parse(source if "\n" in source else f"answer = {source}")), "", "exec")

    def run():
        exec(code, scope)
        return to_plain(scope["answer"])

    return ties.every_answer(run)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("np.bincount([0, 2, 2, 0]).argmax()", [0, 2]),
        ("np.argmin([[1, 1], [2, 0]], axis=1)", [[0, 1], [1, 1]]),
        ("np.argmax([1e-30, 1e-20])", [1]),
        ("np.argsort([2, 1, 1, 2])[:2]", [[1, 2], [2, 1]]),
        ("np.argsort([1, 1], kind='stable')", [[0, 1]]),
        ("max('ab', key=len)", ["a", "b"]),
        ("min([(1, 'b'), (1, 'a')])[1]", ["a"]),
        ("min([(0.1 + 0.2, 'a'), (0.3, 'b')])[1]", ["b", "a"]),
        ("sorted(['b', 'cc', 'a'], key=len)[0]", ["b", "a"]),
        ("heapq.nlargest(1, 'ab', key=len)", [["a"], ["b"]]),
        ("Counter('abbaz').most_common(1)[0][0]", ["a", "b"]),
        ("list({1, 2})", [[1, 2], [2, 1]]),
        ("sum(x for x in set(range(50)))", [1225]),
        ("list(set(range(50)))", None),
        ("pd.Series([1, 1], ['a', 'b']).idxmax()", ["a", "b"]),
        ("pd.Series(list('abab')).value_counts().index[0]", ["a", "b"]),
        ("pd.DataFrame({'x': [2, 1, 1]}).sort_values('x').index[0]", [1, 2]),
        ("np.linalg.eigh(np.diag(range(9)))[1][-1, -1]", [1, -1]),
        ("np.linalg.eigh(np.eye(2))[1]", None),
        ("(lambda u, s, v: u * s @ v)(*np.linalg.svd([[0, 2], [1, 0]]))", [[[0, 2], [1, 0]]]),
        (BY_HAND, [1, 2]),
    ],
)
def test_each_kind_of_choice_is_found(source, expected):
    assert answers(source) == expected


def test_an_exact_check_leaves_free_only_what_rounding_decides():
    assert answers("np.argmax([2.5, 2.5])", exact=True) == [0]
    assert answers("np.argmax([0.3, 0.1 + 0.2])", exact=True) == [1, 0]
