"""What is wrong with an answer is said first, and advice on a line has to fit it."""

import math

import pytest

from grader.data.flaws import flaw_of
from grader.data.patterns import one_of, pattern
from grader.data.plain_types import Column, Rows

SERIES = Column([1.0, 2.0], [0, 1])


@pytest.mark.parametrize(
    ("answer", "right", "kind", "sentence"),
    [
        ({"db": [[2.5]]}, {"db": 2.5}, "shape", "`db` is of shape (1, 1), but should be a single number."),
        ([[1.0], [2.0]], [1.0, 2.0], "shape", "The answer is of shape (2, 1), but should be of shape (2,)."),
        (
            Rows([[1.0], [2.0]], [0, 1], ["a"], True),
            SERIES,
            "type",
            "The answer is a DataFrame, but should be a Series.",
        ),
        ("3", 3, "type", "The answer is text, but should be a single number."),
        ([1.0, math.nan], [1.0, 2.0], "not_finite", "Item `[1]` of the answer is nan, but should be 2.0."),
        (None, 2, "none", "The answer is None, but should be 2."),
        ([1], [1, 2], "value", "The answer is [1], but should be a sequence of length 2."),
    ],
)
def test_the_flaw_is_named(answer, right, kind, sentence):
    assert flaw_of(answer, right, pattern(right).difference(answer)) == (kind, sentence)


def test_no_form_is_demanded_where_several_are_right():
    difference = one_of([pattern(3), pattern("three")]).difference([3])
    assert flaw_of([3], 3, difference).kind == "value"


def test_an_edit_that_only_happens_to_work_gives_its_line_and_no_advice(graded):
    result = graded("double", "def double(x):\n    return [x + x]\n")
    assert [(edit.line, edit.advice) for edit in result.edits] == [(2, "")]
