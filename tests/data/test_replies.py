"""Whatever a student's process sends, reading it ends in data or in a clean refusal."""

import collections
import contextlib
import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.data import wire
from grader.data.pattern_codec import decode_pattern, encode_pattern
from grader.data.patterns import (
    AnyLabel,
    Between,
    Each,
    SetWith,
    Tolerance,
    any_order,
    one_of,
    pattern,
    record,
)
from grader.data.plain import is_plain, to_plain
from grader.data.show import show
from grader.data.source import source_of
from grader.grading.suite import read_answer
from grader.sandbox.channel import Channel, ProcessLost
from grader.sandbox.limits import Limits
from grader.sandbox.messages import Fault, Outcome, framed

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False)
    | st.text(max_size=5)
)
plain = st.recursive(
    scalars | st.frozensets(st.integers(0, 9)),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=10,
)
EVERY_KIND = one_of(
    [
        record("Split", rule=SetWith(frozenset([1])), left=Between(0, 1)),
        any_order([1, "a"]),
        Each(AnyLabel()),
        2.5,
    ]
)


def read_replies(data):
    """Shared with the fuzzer."""
    channel = Channel(None, Limits(), {}, None)
    channel.buffer += data
    with contextlib.suppress(ProcessLost):
        while reply := channel.take_reply():
            read_one_answer(getattr(reply, "answer", b""))
    read_one_answer(data)


def read_one_answer(data):
    answer = read_answer(data)
    assert is_plain(answer)
    assert len(show(answer)) < 2100
    assert EVERY_KIND.accepts(answer) == (EVERY_KIND.difference(answer) is None)
    str(EVERY_KIND.difference(answer)).encode()


@seeded
@given(plain, st.integers(0, 200), st.binary(max_size=4))
def test_a_damaged_reply_is_data_or_a_refusal(answer, at, noise):
    for data in (wire.encode(answer), framed(Outcome(wire.encode(answer), Fault("crash", "a", "b")))):
        at %= len(data)
        read_replies(data[:at] + noise + data[at + 1 :])


@seeded
@given(plain)
def test_an_answer_survives_the_wire_and_matches_its_own_stored_pattern(answer):
    received = wire.decode_answer(wire.encode(to_plain(answer)))
    assert received == answer
    assert decode_pattern(encode_pattern(pattern(answer))).accepts(received)


@pytest.mark.parametrize(
    "value",
    [np.array([[0.1, math.inf]]), np.array(["a", "bc"]), np.array([], int), np.array([True]), np.array(3)],
)
def test_an_argument_survives_the_wire_and_its_own_source(value):
    for copy in (wire.decode_case(wire.encode({"x": value})).x, eval(source_of(value), {"np": np})):
        np.testing.assert_array_equal(copy, value, strict=True)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (1, [1.0, np.int8(1), np.array(1), np.float32(1)], ["1", [1], None, 1.01, math.nan]),
        (10**6, [1e6], [10**6 + 1]),
        ("a", [np.str_("a")], [b"a", ["a"], "A"]),
        (
            [1, 2],
            [(1, 2), np.array([1.0, 2.0]), np.array([1, 2], object)],
            [[[1, 2]], [2, 1], {1, 2}, [1, 2, 2]],
        ),
        ({1, 2}, [frozenset([1.0, 2.0]), set(np.array([1, 2]))], [[1, 2], {1}]),
        (Between(1, 2), [1, 1.999], [2, 0.999, math.nan, "1"]),
        (any_order([1, 2]), [[2, 1]], [[1, 1], [1], [1, 2, 3]]),
        (pattern([0.5, 0.0], Tolerance(1e-5, 0.005)), [[0.502, 9e-6]], [[0.503, 0], [0.5, 2e-5]]),
    ],
)
def test_values_are_compared_not_types(expected, right, wrong):
    assert all(pattern(expected).accepts(to_plain(answer)) for answer in right)
    assert not any(pattern(expected).accepts(to_plain(answer)) for answer in wrong)


def test_an_answer_that_would_make_a_huge_array_is_unreadable():
    assert "unreadable" in show(read_answer(wire.encode(["x" * 10_000] + [0] * 10_000)))


def test_the_difference_is_from_the_nearest_acceptable_answer():
    trees = one_of([{"feature": 0, "left": [1, 2]}, {"feature": 1, "left": [3, 4]}])
    assert str(trees.difference({"feature": 1, "left": [3, 5]})) == "`left[1]` is 5, but should be 4."
    assert str(trees.difference({"feature": 2, "left": []})) == "`feature` is 2, but should be 0 or 1."


def test_a_given_class_is_read_by_its_own_fields_whatever_is_added():
    @dataclasses.dataclass
    class Leaf:
        label: int

        def __call__(self):
            return self.label

    class WithProperty:
        label = property(lambda self: 1)

        def predict(self):
            return self.label

    linked = Leaf(1)
    linked.rows = list(range(10**6))
    for leaf in (linked, collections.namedtuple("Leaf", "label")(1), type("Leaf", (WithProperty,), {})()):
        assert to_plain(leaf, ["Leaf"]) == {"__class__": "Leaf", "label": 1}
