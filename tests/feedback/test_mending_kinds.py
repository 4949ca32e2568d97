"""Mending arrays, sets, exceptions and variables."""

import pytest

from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.pipeline import Grader
from grader.submission import Submission

SOLUTION = """\
import numpy as np
HEIGHTS = [1.61, 1.75, 1.83, 1.52, 1.69, 1.77, 1.9]
def layer(params, x):
    return np.tanh(params["w"] * x + params["b"]) + 1
def rest(items, taken):
    left = items.copy()
    left -= taken
    if not items:
        raise ValueError("nothing to take from")
    return [((item,)) for item in sorted(left)]
tall = [height for height in HEIGHTS if height > 1.75]
mean_tall = sum(tall) / len(tall)
count_tall = len([height for height in HEIGHTS if height > 1.75])
"""
CHECKS = """
from hypothesis import strategies as st
from grader.authoring import Task

real, items = st.integers(-20, 20).map(lambda n: n / 10), st.sets(st.integers(0, 5), min_size=1)
params = st.fixed_dictionaries({"w": real, "b": real})
layer, rest, mean_tall, count_tall = map(Task, ["layer", "rest", "mean_tall", "count_tall"])
layer.check("any", "It is the layer.", st.fixed_dictionaries({"params": params, "x": real}))
rest.check("any", "It is what is left.", st.fixed_dictionaries({"items": items, "taken": items}))
rest.check("empty", "It raises.", [{"items": set(), "taken": {1}}], raises=ValueError)
mean_tall.check("value", "It is the mean.")
count_tall.check("value", "It is the count.")
"""
COURSE = """
seed: 1
hidden_seed: 271828182845904523
cases_per_task: {public: 16, hidden: 10}
near_miss_share: 0.5
assignments:
  - id: kinds
    tasks:
      - {id: layer, points: 10}
      - {id: rest, points: 10}
      - {id: mean_tall, points: 10, hidden: [value]}
      - {id: count_tall, points: 10, hidden: [value]}
"""


@pytest.fixture(scope="module")
def spoilt(tmp_path_factory, toy_grader):
    root = tmp_path_factory.mktemp("kinds")
    (root / "reference/kinds").mkdir(parents=True)
    (root / "assignments.yaml").write_text(COURSE)
    (root / "reference/kinds/kinds.py").write_text(SOLUTION)
    (root / "reference/kinds/checks.py").write_text(CHECKS)
    course = open_course(root)
    grader = Grader(course, open_banks(course), toy_grader.launcher)

    def grade(id, old, new):
        assert old in SOLUTION
        submission = Submission(student="s", files={"kinds.py": SOLUTION.replace(old, new).encode()})
        return next(task for task in grader.grade(submission, {"kinds": [id]}).tasks if task.id == id)

    return grade


@pytest.mark.parametrize(
    ("id", "old", "new", "line"),
    [
        ("layer", ' + params["b"])', ")", 4),
        ("layer", ' + params["b"]) + 1', ' + params["b"] + 1)', 4),
        ("layer", ' + params["b"]) + 1', ') + params["b"] + 1', 4),
        ("rest", "items.copy()", "items", 6),
        ("rest", "raise ValueError", "return ValueError", 9),
        ("rest", "((item,))", "((item))", 10),
    ],
)
def test_the_line_is_found(spoilt, id, old, new, line):
    assert [edit.line for edit in spoilt(id, old, new).edits] == [line]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("> 1.75]\nmean", ">= 1.75]\nmean", 11), ("/ len(tall)", "/ len(HEIGHTS)", 12), ("sum(", "summ(", 12)],
)
def test_a_variable_gets_a_line_but_no_share(spoilt, old, new, line):
    result = spoilt("mean_tall", old, new)
    assert (result.location.line, result.score) == (line, 0)


def test_no_line_tells_of_a_hidden_value_that_could_be_guessed(spoilt):
    assert spoilt("count_tall", "> 1.75])", ">= 1.75])").edits == []


def test_no_line_tells_how_near_a_typed_answer_is(spoilt):
    assert spoilt("mean_tall", "sum(tall) / len(tall)", "-1.8333333333").edits == []


@pytest.mark.parametrize(
    ("new", "mistake"), [("weights * x", "general.unknown_name"), ("(x ^ 2)", "general.caret")]
)
def test_an_exception_that_settles_its_cause_is_diagnosed(spoilt, new, mistake):
    assert spoilt("layer", 'params["w"] * x', new).mistake == mistake
