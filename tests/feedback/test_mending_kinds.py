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
class Poll:
    def __init__(self):
        self.votes, self.seen = {}, []
    def count(self, names):
        self.votes, self.seen = {}, []
        for name in names:
            self.seen.append(name)
            self.votes[name] = self.votes.get(name, 0) + 1
        return max(self.votes, key=self.votes.get), len(self.seen)
def misses(y, said):
    return int((y != said).sum())
def slopes(X, E):
    gaps = (E - 1) / len(X)
    return {
        "dw": X.T @ gaps,
        "db": gaps.sum(),
    }
"""
CHECKS = """
import numpy as np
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
names = st.lists(st.sampled_from("abcd"), min_size=3, max_size=8)
names = names.map(lambda n: {"names": n[:2] + n[1:2] * 9 + n[2:]})
again = "poll = Poll(); poll.count(['d'] * 20); poll.count(names)"
Task("count").check("any", "It counts afresh.", names, probe=again)
labels = st.lists(st.integers(-1, 2), min_size=4, max_size=4).map(np.array)
Task("misses").check("any", "It counts them.", st.fixed_dictionaries({"y": labels, "said": labels}))
numbers = st.lists(real, min_size=6, max_size=6).map(np.array)
rows = st.fixed_dictionaries({"X": numbers.map(lambda X: X.reshape(3, 2)), "E": numbers.map(lambda E: E[:3])})
Task("slopes").check("any", "They are the slopes.", rows)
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
      - {id: count, points: 10, target: Poll.count}
      - {id: misses, points: 10}
      - {id: slopes, points: 10}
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
        ("count", "        self.votes, self.seen = {}, []\n        for", "        for", 18),
        ("count", "self.votes.get(name, 0) + 1", "1", 21),
        ("count", ", key=self.votes.get", "", 22),
        ("misses", "y != said", "y * said < 0", 24),
        ("slopes", "(E - 1) / len(X)", "E - 1", 26),
    ],
)
def test_the_line_is_found(spoilt, id, old, new, line):
    edits = spoilt(id, old, new).edits
    assert [edit.line for edit in edits] == [line], edits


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


def test_a_number_in_an_array_is_told_as_a_shape(spoilt):
    result = spoilt("slopes", "gaps.sum()", "gaps.sum(axis=0, keepdims=True)")
    assert result.checks[0].failure.message == "`db` is of shape (1,), but should be a single number."
    assert [(edit.line, "shape" in edit.advice) for edit in result.edits] == [(29, True)]
