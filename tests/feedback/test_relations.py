"""General diagnoses, on every kind of value."""

import datetime as dt
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from grader.data import wire
from grader.data.patterns import Between, pattern
from grader.grading.pairs import Pair
from grader.grading.relations import relations

ROWS = [[0.3141, -0.2718, 0.1618], [0.5772, 0.1414, -0.1732, 0.8], [0.6931, -0.9159, 0.2, 0.4669, 0.11]]
WORDS = [["yes", "no", "maybe"], ["no", "no", "yes"], ["maybe", "yes", "yes"]]


def plain(value):
    return wire.decode_answer(wire.encode_answer(value, ()))


def named(right, wrong, inputs=ROWS, accepted=None):
    pairs = [
        Pair(plain(wrong(x)), plain(right(x)), {"xs": x}, (accepted or pattern(right(x))).accepts)
        for x in inputs
    ]
    return next((relation.id for relation in relations(pairs) if all(map(relation.holds, pairs))), None)


@pytest.mark.parametrize(
    ("right", "wrong", "id"),
    [
        (np.mean, sum, "sum_for_mean"),
        (sum, np.mean, "mean_for_sum"),
        (sum, list, "not_gathered"),
        (list, np.mean, "gathered"),
        (list, lambda xs: np.round(xs, 2), "rounded"),
        (list, np.abs, "absolute"),
        (list, sorted, "sorted"),
        (list, lambda xs: xs[1:] + xs[:1], "order"),
        (list, lambda xs: xs[:-1], "one_too_few"),
        (list, lambda xs: [0, *xs], "one_too_many"),
        (lambda xs: dict(enumerate(xs)), lambda xs: {k: 100 * x for k, x in enumerate(xs)}, "percentage"),
        (pd.Series, lambda xs: pd.Series(xs) * 3, "factor"),
        (list, lambda xs: [x**3 for x in xs], None),
    ],
)
def test_a_relation_between_numbers_is_named(right, wrong, id):
    assert named(right, wrong) == id


def test_relations_between_labels_are_named():
    assert named(list, lambda xs: np.array(xs, "U1"), WORDS) == "text_cut_short"
    assert named(list, lambda xs: np.unique(xs, return_inverse=True)[1], WORDS) == "index"
    assert named(list, lambda xs: list(map(str, xs)), [[3, 1, 2], [5, 4], [7]]) == "numbers_as_text"


def test_nothing_is_called_a_multiple_of_a_threshold():
    scores = {0.91: 0.48, 0.97: 0.5, 0.88: 0.52, 0.95: 0.47}
    assert named(float, scores.get, scores, accepted=Between(0.85)) is None


def test_unrelated_values_of_any_kind_get_no_diagnosis():
    values = [
        *(None, True, 10**400, 2j, Fraction(1, 7), "text", b"bytes", dt.date(2020, 1, 2), [], [[1], [2, 3]]),
        *({(1, 2)}, {1: [2.5]}, [None, "a", 1], pd.DataFrame({"a": ["x", "y"], "b": [1.5, 2]}), float("inf")),
    ]
    for right in values:
        for wrong in (value for value in values if value is not right):
            assert named(lambda _, v=right: v, lambda _, v=wrong: v, ROWS[:1]) is None, (right, wrong)


def test_a_table_that_lost_its_index_is_not_called_shuffled():
    def table(xs):
        return pd.DataFrame({"x": xs}, index=range(10, 10 + len(xs)))

    assert named(table, lambda xs: table(xs).reset_index(drop=True)) == "labels"
