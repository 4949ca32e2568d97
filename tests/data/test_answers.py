"""Unequal answers never match, and equal ones always do."""

import copy
import dataclasses
import datetime as dt
import itertools
import math
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.data import wire
from grader.data.figures import Cell
from grader.data.pattern_codec import decode_pattern, encode_pattern
from grader.data.patterns import Between, Tolerance, any_order, one_of, pattern, record, same_as, table_of
from grader.data.show import show

EXACT = Tolerance(absolute=0)


def sent(value):
    return wire.decode_answer(wire.encode_answer(value, ()))


def difference(expected, found, tolerance=EXACT):
    accepted, answer = decode_pattern(encode_pattern(same_as(sent(expected), tolerance))), sent(found)
    miss = accepted.difference(answer)
    assert accepted.accepts(answer) == (miss is None)
    f"{show(answer)}{miss}".encode()
    return miss


@dataclasses.dataclass(frozen=True)
class Point:
    x: object


keys = st.recursive(
    st.sampled_from(
        [None, 0, 1, "1", b"1", 0.5, 1j, 10**30, 10**30 + 1, "é" * 20_000, "é" * 20_000 + "\ud800"]
    )
    | st.sampled_from(
        [Fraction(1, 3), Fraction(10**20 + 1, 3 * 10**20), dt.date(2020, 1, 1), dt.timedelta(1)]
    ),
    lambda inner: (
        st.tuples(inner) | st.tuples(inner, inner) | st.frozensets(inner, max_size=2) | inner.map(Point)
    ),
    max_leaves=3,
)
values = st.recursive(
    keys,
    lambda inner: st.lists(inner, max_size=2).map(tuple) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(values, min_size=4, max_size=4))
def test_values_match_exactly_when_they_are_equal(drawn):
    for expected, found in itertools.product(drawn, repeat=2):
        assert (difference(expected, copy.deepcopy(found)) is None) == (expected == found)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (math.factorial(2000), [math.factorial(2000)], [math.factorial(2000) + 1, math.inf, math.nan, 1j]),
        (2**60 + 1, [np.int64(2**60 + 1)], [float(2**60), 2**60]),
        (0.5, [Fraction(1, 2), Decimal("0.5"), 0.5 + 0j], [10**400, 0.5 + 1j]),
        (range(0, 6, 2), [iter([0, 2, 4]), deque([0, 2, 4]), pd.Series([0, 2, 4], [5, 1, 3])], [iter("abc")]),
        ([0, 1], [{0: 1, 1: 1}.keys()], [itertools.count(), range(10**18)]),
        ([[1, 2]], [pd.DataFrame({"a": [1], "b": [2]})], [pd.DataFrame({"a": [1, 2]})]),
        ({1: 2}, [Counter([1, 1]), {np.int8(1): 2.0}], [{"1": 2}, {1: 2, 2: 0}, {}]),
        ({(0, 1), (1, 2)}, [{(1, 2), (0.0, 1)}], [{(1, 0), (1, 2)}, [(0, 1), (1, 2)]]),
        ({0.3, 1.5}, [{0.1 + 0.2, 1.5}], [{0.3}, {0.3, 0.1 + 0.2}]),
        (np.array([1j]), [[1j]], [np.array([2j])]),
        (np.datetime64("2020-01-01T01", "ns"), [pd.Timestamp("2020-01-01 01:00")], [dt.datetime(2020, 1, 1)]),
        (
            pd.Series([1, None]),
            [pd.Series([1, pd.NA], dtype="Int8", name="n")],
            [pd.Series([1, 0]), [1, None]],
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_all_that_an_answer_holds_is_compared(expected, right, wrong):
    assert not any(difference(expected, found, Tolerance()) for found in right)
    assert all(difference(expected, found, Tolerance()) for found in wrong)


@pytest.mark.parametrize(
    "value", [len, object(), bytearray(13_000_000), {len}, {"f": len}, pd.Series([1]).groupby([0])]
)
def test_what_cannot_be_carried_does_not_even_match_itself(value):
    assert difference(value, value)


def test_an_authors_dict_ignores_other_keys():
    assert pattern({"a": 1}).accepts({"a": 1, "b": 2})
    assert str(difference({"a": 1}, {"a": 1, "b": 2})) == "The answer has the key 'b', but should not."


def test_parts_take_the_tolerance_of_the_whole_unless_they_have_their_own():
    tight = Tolerance(1e-9)
    for part, form in [
        (one_of([1e-6, -1e-6]), lambda x: x),
        (any_order([1e-6]), lambda x: [x]),
        (record("Point", x=one_of([[1e-6], None])), lambda x: sent(Point([x]))),
    ]:
        assert pattern(part, tight).accepts(form(1e-6))
        assert not pattern(part, tight).accepts(form(0))
    assert pattern(one_of([5.0, 9.0]), Tolerance(0.5)).accepts(5.4)
    assert pattern([pattern(1e-6, Tolerance(1e-3))], tight).accepts([0])


def test_any_order_finds_a_matching_whenever_there_is_one():
    items = [Between(0, 3), Between(0, 2), Between(0, 1)]
    for answer in itertools.product(range(3), repeat=3):
        exists = any(all(map(Between.accepts, order, answer)) for order in itertools.permutations(items))
        assert any_order(items).accepts(list(answer)) == exists


MASSES = pd.DataFrame({"mass": [3.5, 4.0], "n": [2, 5]}, ["Adelie", "Gentoo"])


@pytest.mark.parametrize(
    ("found", "message", "freedom"),
    [
        (pd.DataFrame(), "lacks the column 'mass'", None),
        (MASSES.assign(x=1), "has the column 'x', but should not", None),
        (MASSES[:1], "lacks the row 'Gentoo'", None),
        (MASSES.replace(5, 6), "differs at row 'Gentoo', column 'n': it is 6, but should be 5", None),
        (MASSES.to_numpy(), "but should be a DataFrame of shape (2, 2)", None),
        (MASSES[::-1], "has its rows in another order", "any_row_order"),
        (MASSES[["n", "mass"]], "has its columns in another order", "any_column_order"),
        (MASSES.reset_index(drop=True), "lacks the row 'Adelie', and has the row 0", "any_index"),
    ],
)
def test_a_difference_between_frames_is_named(found, message, freedom):
    assert message in str(difference(MASSES, found))
    for name in ("any_row_order", "any_column_order", "any_index"):
        miss = difference(MASSES, found, Tolerance(**{name: True}))
        assert (miss is None) == (name == freedom)
        assert not miss or not miss.table or table_of(miss).columns


def test_rows_in_any_order_keep_their_labels_and_their_number():
    free = Tolerance(any_row_order=True)
    assert "at the label 'Adelie'" in str(difference(MASSES.n, MASSES.n.set_axis(MASSES.index[::-1]), free))
    frame = pd.DataFrame({"a": np.arange(500) // 2, "b": "x"})
    assert not difference(frame, frame.sample(frac=1, random_state=0).reset_index(drop=True), free)
    assert "has [0, 'x'] in the row" in str(difference(frame, frame.replace(7, 0), free))


def test_the_table_shows_the_wrong_cell_of_a_large_frame():
    frame = pd.DataFrame(np.arange(2000).reshape(100, 20))
    table = table_of(difference({"f": frame}, {"f": frame.replace(1995, -1)}))
    assert (len(table.rows), table.columns[-1], table.rows[-1][0]) == (10, "15", Cell("99"))
    assert [cell for row in table.rows for cell in row if cell.expected] == [Cell("-1", "1995")]


def test_a_large_float_may_differ_in_its_last_digits_unless_the_tolerance_is_0():
    assert pattern(2359604084200619.0).accepts(2359604084200614.0)
    assert not pattern(2359604084200619.0).accepts(2359704084200619.0)
    assert not pattern(2359604084200619.0, Tolerance(0)).accepts(2359604084200614.0)


def test_a_layer_of_weights_is_carried_and_compared():
    weights = np.random.default_rng(0).normal(size=(3072, 100))
    weights[0, :2] = np.nan, np.inf
    answer = wire.decode_answer(wire.encode_answer(weights, ()))
    accepted = decode_pattern(encode_pattern(same_as(answer)))
    assert accepted.accepts((weights + 1e-4).tolist())
    answer[3000][7] += 0.01
    assert accepted.difference(answer).path == (3000, 7)
    for wrong in (weights.T.tolist(), [*answer[:-1], [0.0]], np.nan_to_num(weights).tolist(), None):
        assert accepted.difference(wrong)
