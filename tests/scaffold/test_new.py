import json

import pytest
import yaml

from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.course.template import templates
from grader.data import wire
from grader.errors import UsageError
from grader.scaffold.assignment import add_assignment
from grader.scaffold.course_folder import with_entry
from grader.scaffold.solution import packages_needed
from grader.scaffold.tasks import SolutionCode, put_in_order
from grader.source.text import SourceText
from grader.submission import Submission
from tests.conftest import grader_for
from tests.release.commands import grader

SOLUTION = """
import numpy as np

def spread(xs: list[float]) -> float:
    return max(xs) - _lowest(xs)

def _lowest(xs):
    return lowest(xs)

def lowest(xs: list[float]) -> float:
    return sum(xs) / len(xs) * 0 + min(xs)

def tidy(xs: list[int]) -> None:
    xs.sort()

class Line:
    def __init__(self, rate=0.1):
        self.rate = rate

    def fit(self, X, y):
        "Sets w_."
        self.w_ = np.zeros(X.shape[1])
        self.w_ = self.w_ + self.rate * X.T @ (y - self.predict(X))
        return self

    def predict(self, X):
        return X @ self.w_

def largest(xs):
    xs.sort(reverse=True)
    return xs

if __name__ == "__main__":
    spread([1.5, -2.0, 0.25])
    tidy([3, 9, 2, 4])
    largest([2, 9, 4, 7])
    Line().fit(np.array([[1.0, 0.5], [-2.0, 1.5], [0.5, 3.0]]), np.array([0.5, -1, 2])).predict(np.eye(2) / 3)
"""
CONFIG = """\
seed: 1  # public
hidden_seed: 31415926535
cases_per_task: {public: 6, hidden: 6}
assignments:
- id: old   # week 1
  tasks:
    - {id: f, points: 1}  # easy
    # - {id: g, points: 1}

# Deadlines
time_zone: UTC
"""


def test_the_checks_pass_the_solution_and_fail_each_slip_in_its_own_task(tmp_path):
    (tmp_path / "assignments.yaml").write_text(CONFIG)
    (tmp_path / "mine.py").write_text(SOLUTION)
    said = []
    add_assignment("hw", tmp_path / "mine.py", tmp_path, said.append)
    assert "The solution passes its checks." in said
    course = open_course(tmp_path, ["hw"])
    assert [(t.target, t.uses, t.needs, t.in_place, t.may_change) for t in course.assignments[0].tasks] == [
        ("lowest", [], [], [], []),
        ("spread", ["lowest"], [], [], []),
        ("tidy", [], [], ["xs"], []),
        ("Line.fit", [], [], [], []),
        ("Line.predict", [], ["fit"], [], []),
        ("largest", [], [], [], ["xs"]),
    ]
    copying = SOLUTION.replace("xs.sort(reverse=True)", "xs = sorted(xs, reverse=True)")
    slips = SOLUTION.replace("min(xs)", "xs[0]").replace("xs.sort()", "sorted(xs)").replace("self.rate *", "")
    with grader_for(course) as grader:
        for text, failed in ((copying, []), (slips, ["lowest", "tidy", "fit"])):
            result = grader.grade(Submission(student="s", files={"hw.py": text.encode()}))
            assert [task.id for task in result.tasks if task.score < 10] == failed
    with pytest.raises(UsageError, match="already has an assignment 'hw'"):
        add_assignment("hw", tmp_path / "mine.py", tmp_path, print)


@pytest.mark.parametrize(
    "text",
    [
        CONFIG,
        CONFIG.replace("\n", "\r\n"),
        "assignments:\n    -   id: old  # last\n        title: |\n            # A title\n        tasks: []",
        "assignments: [{id: old, tasks: []},]  # all\nseed: 1\n",
    ],
)
def test_the_entry_is_added_and_the_rest_of_the_text_stays(text):
    entry = {"id": "no", "title": "A: b #c", "tasks": [{"id": "on", "points": 10, "uses": ["f"]}]}
    changed, before = with_entry(text, entry), yaml.safe_load(text)
    assert yaml.safe_load(changed) == before | {"assignments": [*before["assignments"], entry]}
    rest = iter(changed)
    assert all(character in rest for character in text)
    assert "# Deadlines" not in changed.partition("points: 10")[0]


def test_with_markers_only_what_has_a_gap_is_a_task():
    source = """
import os.path, pandas as pd
from sklearn.tree import DecisionTreeClassifier
def given(): return 1
def gapped():
    # BEGIN SOLUTION
    return given()
    # END SOLUTION
# BEGIN SOLUTION
step = gapped()
answer = step + 1
# END SOLUTION
"""
    code = SolutionCode({"hw": SourceText(source, "hw")})
    assert [(t.id, [other.id for other in t.uses]) for t in put_in_order(code.tasks)] == [
        ("gapped", []),
        ("answer", ["gapped"]),
    ]
    assert packages_needed(code.sources["hw"].tree.body) == {"pandas", "sklearn"}


@pytest.mark.parametrize(
    ("id", "text", "message"),
    [
        ("hw-1", SOLUTION, "one word"),
        ("random", SOLUTION, "already a module"),
        ("hw", "print(1)", "has no task"),
        ("hw", "import my_helpers\ndef f(): pass", "No module named 'my_helpers'"),
        ("hw", "def f(:", r"mine\.py, line 1"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, id, text, message):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(UsageError, match=message):
        add_assignment(id, tmp_path / "mine.py", tmp_path, print)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


LAB = """\
X = [3, 1, 2]  # SOLUTION
def total(X):
    return sum(X)  # SOLUTION
errors = {"train": []}
for rate in [1, 2]:
    errors["train"].append(total([rate]))  # SOLUTION
doubled = []
# BEGIN SOLUTION
for rate in X:
    doubled.append(2 * rate)
# END SOLUTION
# BEGIN SOLUTION
print(doubled)
# END SOLUTION
"""


def test_a_notebook_for_otter_whose_gaps_fill_given_variables(tmp_path):
    texts = ['import otter\ngrader = otter.Notebook("lab.ipynb")', LAB, 'grader.check("q1")']
    cells = [{"cell_type": "code", "source": text} for text in texts]
    (tmp_path / "lab.ipynb").write_text(json.dumps({"cells": cells}))
    said = []
    add_assignment("lab", tmp_path / "lab.ipynb", tmp_path, said.append)
    course = open_course(tmp_path)
    uses = {task.id: task.uses for task in course.assignments[0].tasks}
    assert uses == {"X": [], "total": [], "errors": ["total"], "doubled": ["X"]}
    assert sum("Nothing grades the gap at lab.ipynb, cell 2, line 12" in line for line in said) == 1
    assert sum("Nothing grades" in line for line in said) == 1
    template = templates(course, course.assignments[0])["lab.py"]
    assert 'errors = {"train": []}' in template and "doubled = []" in template
    assert "otter" not in template and "append" not in template
    with grader_for(course) as grader:
        source = LAB.replace("in X:", "in X[1:]:")
        result = grader.grade(Submission(student="s", files={"lab.py": source.encode()}))
    assert [c.id for t in result.tasks for c in t.checks if c.status == "failed" and not c.hidden] == ["form"]


def test_a_task_that_no_call_reaches_holds_the_assignment_up_until_it_has_one(tmp_path):
    source = "def double(x):\n    return 2 * x\ndef half(x):\n    return x / 2\ndouble(1.5)\n"
    (tmp_path / "hw.py").write_text(source)
    said = []
    add_assignment("hw", tmp_path / "hw.py", tmp_path, said.append)
    assert "`half` has no drawn check, since no example call reaches it." in said
    with pytest.raises(UsageError, match="'half' of hw has no check"):
        open_banks(open_course(tmp_path))
    (tmp_path / "hw.py").write_text(source + "half(3.0)\n")
    checks = tmp_path / "reference" / "hw" / "checks.py"
    written = checks.read_text()
    checks.write_text(written + "# mine\n")
    with pytest.raises(UsageError, match="would be lost"):
        add_assignment("hw", tmp_path / "hw.py", tmp_path, said.append)
    checks.write_text(written)
    add_assignment("hw", tmp_path / "hw.py", tmp_path, said.append)
    assert "The solution passes its checks." in said
    assert len(open_course(tmp_path).assignments) == 1


PACKAGE = {
    "ops/__init__.py": "",
    "ops/tools.py": "def scale(x):\n    return x / 10\n",
    "ops/basic.py": "from .tools import scale\ndef shrink(x):\n    return scale(x) + 1  # SOLUTION\n",
    "net.py": "from ops import basic\ndef twice(x):\n    return basic.shrink(basic.shrink(x))  # SOLUTION\n",
    "tests/test_net.py": "from net import twice\ndef test_it_works():\n    assert twice(90.0) == 2\n",
    "tests/data/x.csv": "90\n",
}


def test_a_folder_keeps_its_layout_its_given_module_and_its_tests(tmp_path):
    for name, text in PACKAGE.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_text(text)
    (tmp_path / "course").mkdir()
    done = grader(tmp_path / "course", "new", "hw", "--from", "../mine")
    assert "Students get these as they are: ops/__init__.py, ops/tools.py." in done.stdout, done.stderr
    course = open_course(tmp_path / "course")
    tasks = [(task.id, task.module, task.uses) for task in course.assignments[0].tasks]
    assert tasks == [("shrink", "ops.basic", []), ("twice", "net", ["shrink"])]
    files = {"ops/basic.py": PACKAGE["ops/basic.py"], "net.py": PACKAGE["net.py"].replace("(x))", "(2 * x))")}
    with grader_for(course) as marker:
        result = marker.grade(Submission(student="s", files={n: text.encode() for n, text in files.items()}))
    failed = {
        (task.id, check.name) for task in result.tasks for check in task.checks if check.status == "failed"
    }
    assert failed == {("twice", "values"), ("twice", "examples"), ("twice", "test_it_works")}
    assert (tmp_path / "course/reference/hw/data/x.csv").is_file()

    (tmp_path / "mine/test_net.py").write_text("def test_more(): pass")
    done = grader(tmp_path / "course", "new", "again", "--from", "../mine")
    assert "would both be the assignment's test_net.py" in done.stderr


EXAMPLES = '''
import numpy as np

def hinge(X, y, w):
    """How many rows have a margin below 1. y is 0 or 1."""
    return int(((2 * y - 1) * (X @ w) < 1).sum())

def place(xs, x):
    """How many of xs are at most x. xs is strictly increasing."""
    return int(np.searchsorted(xs, x, side="right"))

def clip(x, low, high):
    """Into the box low <= x <= high."""
    return np.minimum(np.maximum(x, low), high)

def forward(x):
    return x**2, {"x": x, "twice": 2 * x}

def backward(dout, cache):
    return dout * cache["twice"]

def slope(f, x, h):
    """Raises ValueError unless h is positive."""
    if h <= 0:
        raise ValueError("h")
    return (f(x + h) - f(x)) / h

def folds(n):
    """Two halves of range(n). Which index goes where is up to you."""
    return [list(range(n))[at::2] for at in (0, 1)]

def odds(y):
    """Raises ValueError unless both classes occur. Class 1 is the positive one."""
    if not (y == 1).any() or not (y == 0).any():
        raise ValueError("y")
    return (y == 1).sum() / (y == 0).sum()

def jacobi(A, b):
    """A first step, for a diagonally dominant A."""
    return b / A.diagonal()

class Window:
    def __init__(self):
        self._items = []

    def push(self, x):
        """Returns the item that drops out, or None."""
        self._items.append(x)
        return self._items.pop(0) if len(self._items) > 1 else None

    def take(self):
        return self._items.pop()

if __name__ == "__main__":
    place(np.array([0.5, 1.25, 3.0]), 1.5)
    clip(np.array([0.5, -2.0, 3.1]), np.array([0.2, -1.0, 1.1]), np.array([1.2, 0.5, 2.0]))
    odds(np.array([0, 1, 1, 0, 1]))
    jacobi(np.array([[4.0, 1.5], [-0.5, 3.0]]), np.array([0.3, -0.7]))
    window = Window()
    window.push(1.5), window.push(2.5), window.take(), window.push(0.5)
    hinge(np.array([[1, 4], [3, 2], [5, 1], [2, 0]]), np.array([0, 1, 1, 0]), np.array([0.3, -0.7]))
    out, cache = forward(np.array([0.5, -1.5, 2.25]))
    backward(np.array([1.5, 0.25, -2.0]), cache)
    scale = 3
    slope(lambda x: scale * x**3, 1.5, 0.1)
    folds(6)
'''


def test_inputs_keep_what_the_calls_share_and_no_open_answer_is_compared(tmp_path):
    (tmp_path / "hw.py").write_text(EXAMPLES)
    add_assignment("hw", tmp_path / "hw.py", tmp_path, print)
    course = open_course(tmp_path)
    assert [task.id for task in course.assignments[0].tasks if task.manual] == ["folds"]
    tasks = open_banks(course)["hw"].tasks

    def cases(task, name):
        checks = [check for check in tasks[task].checks if check.name == name]
        return [wire.decode_case(case.arguments) for check in checks for case in check.cases]

    assert {label for case in cases("hinge", "values") for label in case.y.tolist()} == {0, 1}
    assert {case.X.shape[1] for case in cases("hinge", "values")} == {2, 3}
    assert {case.X.dtype.kind for case in cases("hinge", "values")} == {"f"}
    assert {(case.cache["twice"] == 2 * case.cache["x"]).all() for case in cases("backward", "values")} == {
        True
    }
    assert {case.h > 0 for case in cases("slope", "values")} == {True}
    assert {case.h > 0 for case in cases("slope", "raises")} == {False}
    # An input is invalid only in the way that the docstring states, and keeps its other conditions.
    assert sorted(case.y.tolist() for case in cases("odds", "raises")) == [[0] * 5, [1] * 5]
    assert {check.name for check in tasks["place"].checks} == {"values", "examples"}  # and no ties
    assert {(case.low <= case.high).all() for case in cases("clip", "values")} == {True}
    assert {check.name for check in tasks["jacobi"].checks} == {"examples"}
    first_push = next(check for check in tasks["push"].checks if check.name == "examples")
    assert wire.decode_answer(first_push.cases[0].answer) is None
    assert [(task.id, task.needs) for task in course.assignments[0].tasks[-2:]] == [
        ("push", []),
        ("take", ["push"]),
    ]
