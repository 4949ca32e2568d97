"""A constant earns nothing, on a student's own model or on fixed cases."""

import pytest

from grader.course.location import open_course
from grader.submission import Submission
from tests.conftest import grader_for
from tests.intake.downloads import write_files
from tests.toys import losers, task

CONFIG = """
seed: 1
hidden_seed: 2
assignments:
  - id: cut
    tasks:
      - {id: fit, target: Cut.fit, points: 1}
      - {id: predict, target: Cut.predict, points: 1, needs: [fit]}
      - {id: one, target: Cut.one, points: 1, needs: [fit]}
      - {id: sign, points: 3}
"""
CHECKS = """
from grader.authoring import Task
fit, predict, one = Task("fit"), Task("predict"), Task("one")
fit.check("v", "The middle.", [{"X": [n, 3 * n + 2]} for n in range(6)])
predict.check("v", "The sides.", [{"X": [0, 8], "queries": q} for q in ([1, 2], [0, 3], [1, 7], [7, 0])])
one.check("v", "The side.", [{"X": [0, 8], "x": x} for x in range(8)])
sign = Task("sign")
for n in (-4, 0, 4):
    sign.check(f"n{n + 4}", "The sign.", [{"n": n}, {"n": 2 * n}])
"""
CLASS = """
def sign(n):
    return (n > 0) - (n < 0)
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
        ("self.cut_ = self._cut = 2.5", SIDE.format("_cut"), ["fit", "predict", "one"]),
        ("self.cut_ = X.a(1).b(2)[3]\n        self.__cut = self.cut_", SIDE.format("__cut"), ["fit"]),
        ("self.cut_ = self._cut = X[0] + len(X) + 0.5", SIDE.format("_cut"), ["fit"]),
    ],
)
def test_a_constant_that_is_often_right_by_luck_earns_nothing(grader, fit, side, lost):
    files = {"cut.py": CLASS.format(fit=fit, side=side).encode()}
    result = grader.grade(Submission(student="s", files=files))
    assert losers(result) == lost
    assert "0x" not in str(task(result, "fit").trace) and "..." not in str(task(result, "fit").trace)


@pytest.mark.parametrize(("body", "score"), [("1", 0), ("0", 0), ("1 if n > 0 else -1", 2)])
def test_checks_that_each_have_one_answer_count_only_together(grader, body, score):
    files = {"cut.py": f"def sign(n): return {body}".encode()}
    assert task(grader.grade(Submission(student="s", files=files)), "sign").score == score
