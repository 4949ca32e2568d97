"""A student's own model counts only if it can tell a right method from a constant."""

import pytest

from grader.course.location import open_course
from grader.submission import Submission
from tests.conftest import grader_for
from tests.intake.downloads import write_files
from tests.toys import losers

CONFIG = """
seed: 1
hidden_seed: 2
assignments:
  - id: cut
    tasks:
      - {id: fit, target: Cut.fit, points: 1}
      - {id: predict, target: Cut.predict, points: 1, needs: [fit]}
      - {id: one, target: Cut.one, points: 1, needs: [fit]}
"""
CHECKS = """
from grader.authoring import Task
fit, predict, one = Task("fit"), Task("predict"), Task("one")
fit.check("v", "The middle.", [{"X": [0, 2]}, {"X": [3, 9]}])
predict.check("v", "The sides.", [{"X": [0, 8], "queries": q} for q in ([1, 2], [0, 3], [1, 7], [7, 0])])
one.check("v", "The side.", [{"X": [0, 8], "x": x} for x in range(8)])
"""
CLASS = """
class Cut:
    def fit(self, X):
        {fit}
        return self
    def predict(self, queries):
        return [{side} for x in queries]
    def one(self, x):
        return {side}
"""
SIDE = "'high' if x > self.{} else 'low'"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    solution = CLASS.format(fit="self.cut_ = sum(X) / 2", side=SIDE.format("cut_"))
    files = {"cut.py": solution, "checks.py": CHECKS, "handout.md": "# Cut"}
    write_files(root, {"assignments.yaml": CONFIG.encode()})
    write_files(root / "reference/cut", {name: text.encode() for name, text in files.items()})
    with grader_for(open_course(root)) as grader:
        yield grader


@pytest.mark.parametrize(
    ("fit", "side", "lost"),
    [
        ("self.cut_, self._side = 99.5, 'low'", "self._side", ["fit", "predict", "one"]),
        ("self.cut_ = self._cut = X[0] + len(X) + 0.5", SIDE.format("_cut"), ["fit"]),
    ],
)
def test_a_constant_that_is_often_right_by_luck_earns_nothing(grader, fit, side, lost):
    files = {"cut.py": CLASS.format(fit=fit, side=side).encode()}
    assert losers(grader.grade(Submission(student="s", files=files))) == lost
