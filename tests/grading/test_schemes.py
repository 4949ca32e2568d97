"""An author can predict a mark from their own scheme."""

import math

import pytest
from msgspec.structs import replace

from grader.authoring.quality import Threshold, accuracy
from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.errors import UsageError
from grader.grading.points import require_every_check_to_count
from grader.submission import Submission
from tests.conftest import grader_for
from tests.intake.downloads import write_files
from tests.toys import task

CONFIG = """
seed: 1
hidden_seed: 2
limits: {call_seconds: 0.3}
assignments:
  - id: hw
    tasks:
      - {id: banded, points: 30}
      - {id: rising, points: 10, bonus: true}
      - {id: double, points: 10}
      - {id: best_k, points: 1, hidden: [value]}
      - {id: shifted, points: 1, uses: [best_k]}
      - {id: gap, points: 10}
      - {id: spread, points: 10, uses: [gap]}
"""
CHECKS = """
from grader.authoring import Task
CASE = {"xs": list(range(20)), "y": [0, 1] * 10}
banded = Task("banded")
for band in (70, 85, 95):
    banded.threshold(f"b{band}", "It is accurate.", [CASE], truth="y", at_least=band / 100)
PRACTICE = {"xs": [0, 1, 30, 31], "y": [0, 1, 0, 1]}
rising = Task("rising")
rising.threshold("score", "It is good.", [CASE], truth="y", at_least=0.6, full_at=1, practice=[PRACTICE])
double = Task("double")
double.check("zero", "It keeps 0.", [{"x": 0}], points=1)
double.check("small", "It doubles.", [{"x": 1}, {"x": 2}])
double.check("large", "It doubles.", [{"x": 100}, {"x": 200}], weight=2)
Task("best_k").check("value", "It is the best.")
Task("shifted").check("values", "It adds one.", [{"x": 1}, {"x": 2}])
Task("gap").check("values", "It is the distance.", [{"a": 3, "b": 1}, {"a": 5, "b": 2}])
Task("spread").check("values", "It is the total.", [{"xs": [1, 4, 2]}, {"xs": [0, 9]}])
"""
SOLUTION = """
def banded(xs): return [x % 2 for x in xs]
def rising(xs): return [x % 2 for x in xs]
def double(x): return 2 * x
def best_k(): return 44242
def shifted(x): return x + (best_k() > 0)
def gap(a, b): return abs(a - b)
def spread(xs): return sum(gap(a, b) for a, b in zip(xs, xs[1:]))
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {"assignments.yaml": CONFIG, "reference/hw/checks.py": CHECKS, "reference/hw/hw.py": SOLUTION}
    root = tmp_path_factory.mktemp("schemes")
    write_files(root, {name: text.encode() for name, text in files.items()})
    return open_course(root)


@pytest.fixture(scope="module")
def grade(course):
    with grader_for(course) as grader:
        yield lambda code: grader.grade(Submission(student="s", files={"hw.py": (SOLUTION + code).encode()}))


def test_three_equal_bands_are_thirds(grade):
    banded = task(
        grade("def banded(xs): return [x % 2 if x < 12 else 0 for x in xs]").for_student(), "banded"
    )
    assert (banded.score, banded.contest.value) == (10, 0.8)


def test_breaking_an_automatic_check_costs_a_tenth(grade):
    banded = task(grade("def banded(xs):\n    xs[:] = [x % 2 for x in xs]\n    return xs"), "banded")
    assert (banded.score, banded.deducted_points) == (27, 3)


def test_points_rise_with_the_score_and_a_bonus_is_outside_the_maximum(grade):
    result = grade("def rising(xs): return [x % 2 if x < 12 else 0 for x in xs]")
    rising = task(result, "rising")
    assert (rising.score, result.score, result.max_score) == (5, 67, 62)
    assert [(c.reached.value, c.reached.is_practice) for c in rising.checks if c.reached] == [
        (0.8, False),
        (0.75, True),
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n    while True: pass", "in time"),
        ("return xs[1:]", "shape (20,)"),
        ("raise KeyError(xs)", "raised"),
    ],
)
def test_a_student_is_told_why_there_is_no_score(grade, body, cause):
    rising = task(grade(f"def rising(xs): {body}").for_student(), "rising")
    assert rising.score == 0
    assert cause in rising.checks[0].cause


def test_a_scale_may_start_below_what_a_constant_scores_but_not_end_there():
    cases = [{"xs": [1, 2, 3, 4], "y": [0, 0, 0, 1]}]
    assert Threshold(cases, "y", accuracy, 0.5, math.inf, full_at=1).share(0.75) == 0.5
    with pytest.raises(ValueError, match="one answer for every row"):
        Threshold(cases, "y", accuracy, 0.5, math.inf, full_at=0.75)


def test_a_check_has_its_own_points_and_the_others_share_the_rest(grade):
    assert task(grade("def double(x): return min(2 * x, 9)"), "double").score == 1 + 3


def test_stated_points_that_leave_a_check_worthless_are_refused(course):
    assignment, bank = course.assignments[0], open_banks(course)["hw"]
    require_every_check_to_count(assignment, bank)
    with pytest.raises(UsageError, match="nothing for small, large"):
        require_every_check_to_count(
            replace(assignment, tasks=[replace(assignment.task("double"), points=1)]), bank
        )


def test_a_hidden_answer_does_not_get_out_through_a_stand_in(grade):
    result = grade("def best_k(): return 1\ndef shifted(x): return best_k()")
    assert task(result, "shifted").score == 0
    assert "44242" not in repr(result.for_student())


def test_a_helper_that_passes_thin_checks_is_charged_in_place_of_its_caller(grade):
    result = grade("def gap(a, b): return a - b")
    assert (task(result, "gap").score, task(result, "spread").score) == (9, 10)
    assert task(result, "spread").carried_from == ["gap"]


def test_a_mend_that_only_fits_thin_checks_costs_its_caller_nothing(grade):
    result = grade("def gap(a, b): return a + b")
    assert [edit.line for edit in task(result, "gap").edits]  # `a - b`, which is wrong for `spread`
    assert (task(result, "gap").score, task(result, "spread").score) == (0, 10)
