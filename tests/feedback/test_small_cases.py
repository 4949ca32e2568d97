import ast
import random

import numpy as np
import pandas as pd
import pytest

from grader.authoring.inputs.axes import axis_lengths, infer_axes, without
from grader.authoring.inputs.domain import Domain
from grader.data.wire import Case
from grader.pipeline import Scope

NO_SEARCH = Scope(mending=False)


def shown(result):
    code = next(check.failure.code for check in result.checks if check.failure)
    assignments = [node for node in ast.parse(code).body if isinstance(node, ast.Assign)]
    return {node.targets[0].id: ast.literal_eval(node.value) for node in assignments}


def test_a_case_shrinks_as_far_as_the_strategy_allows_and_no_further(graded):
    case = shown(
        graded("kth", "def kth(xs, k):\n    return -1 if len(xs) > 5 else sorted(xs)[k - 1]", NO_SEARCH)
    )
    assert len(case["xs"]) == 6
    case = shown(graded("kth", "def kth(xs, k):\n    return -1", NO_SEARCH))
    assert len(set(case["xs"])) == len(case["xs"]) == 3
    assert 1 <= case["k"] <= 3


def numbers(chance, least=1):
    return [chance.randint(-9, 9) for _ in range(chance.randint(least, 8))]


def shares(chance):
    sizes = np.array([chance.random() for _ in range(chance.randint(1, 5))])
    return sizes / sizes.sum()


@pytest.mark.parametrize(
    ("draw", "inside", "outside"),
    [
        (lambda c: {"xs": numbers(c, 2)}, {"xs": [1, 2]}, {"xs": [1]}),
        (lambda c: {"xs": sorted(numbers(c))}, {"xs": [1, 2]}, {"xs": [2, 1]}),
        (lambda c: {"xs": numbers(c) * 2}, {"xs": [2, 2]}, {"xs": [2, 1, 2]}),
        (lambda c: {"xs": (xs := numbers(c)), "x": c.choice(xs)}, {"xs": [1], "x": 1}, {"xs": [2], "x": 1}),
        (
            lambda c: {"xs": (xs := numbers(c)), "at": c.randrange(len(xs))},
            {"xs": [4, 5], "at": 1},
            {"xs": [4], "at": 1},
        ),
        (lambda c: {"p": shares(c)}, {"p": np.array([0.75, 0.25])}, {"p": np.array([0.5, 0.25])}),
        (lambda c: {"p": c.uniform(0.01, 0.99)}, {"p": 0.5}, {"p": 0.0}),
        (lambda c: {"p": c.randrange(40) / 4}, {"p": 1.0}, {"p": 1.2}),
        (lambda c: {"month": c.choice(["May", "June", "July"])}, {"month": "May"}, {"month": "uly"}),
        (lambda c: {"text": "".join(c.choices("abc ", k=c.randrange(9)))}, {"text": "ba"}, {"text": "z"}),
        (lambda c: {"xs": c.sample(range(n := c.randint(1, 7)), n)}, {"xs": [1, 0]}, {"xs": [2, 0]}),
    ],
)
def test_what_a_strategy_keeps_true_is_inferred(draw, inside, outside):
    chance = random.Random(0)
    domain = Domain([Case(draw(chance)) for _ in range(50)])
    assert domain.holds(Case(inside))
    assert not domain.holds(Case(outside))


def test_arguments_of_one_length_shrink_together_and_keep_their_types():
    def case(rows, columns):
        table = pd.DataFrame({"a": range(rows)})
        return Case(X=np.zeros((rows, columns)), y=tuple(range(rows)), names=set(range(columns)), table=table)

    axes = infer_axes([case(4, 2), case(5, 5), case(3, 1)])
    rows, _ = axis_lengths(case(4, 2), axes)
    smaller = without(case(4, 2), axes, rows, range(2))
    assert (smaller["X"].shape, smaller["y"], smaller["names"]) == ((2, 2), (2, 3), {0, 1})
    assert smaller["table"].equals(pd.DataFrame({"a": [2, 3]}))


@pytest.mark.parametrize(
    ("body", "sentences"),
    [
        ("sum(item <= x for item in xs)", ["fails exactly when `x` occurs in `xs`"]),
        ("sum(item < x for item in xs) + 0 * xs[0]", ["fails exactly when `xs` is empty"]),
        ("sum(item < x for item in xs) + (hash((x, *xs)) % 3 == 0)", []),
        ("sum(item < x for item in xs) + 100", []),
        ("0", ["always returns `0`"]),
    ],
)
def test_a_pattern_is_stated_only_if_it_is_true_and_no_accident(graded, body, sentences):
    result = graded("position", f"def position(x, xs):\n    return {body}", NO_SEARCH)
    assert result.observations == [f"On the public cases, it {sentence}." for sentence in sentences]


def test_the_variables_are_shown_line_by_line(graded):
    text = """
    def position(x, xs):
        count = 0
        for item in xs:
            count += item <= x
        return count
    """
    result = graded("position", text, NO_SEARCH)
    (item,) = shown(result)["xs"]
    assert result.trace.columns == ("Line", "Code", "count", "item", "Returns")
    assert [[cell.text for cell in row] for row in result.trace.rows] == [
        ["1", "def position(x, xs):", "", "", ""],
        ["2", "count = 0", "0", "", ""],
        ["3", "for item in xs:", "", str(item), ""],
        ["4", "count += item <= x", "1", "", ""],
        ["3", "for item in xs:", "", "", ""],
        ["5", "return count", "", "", "1"],
    ]


def test_the_variables_hold_no_address_that_would_differ_from_run_to_run(graded):
    text = """
    import types
    def position(x, xs):
        box = types.SimpleNamespace(f=lambda: 0)
        return -1
    """
    cells = [cell.text for row in graded("position", text, NO_SEARCH).trace.rows for cell in row]
    assert "namespace(f=<function posit..." in cells
