"""Marks of tasks whose pytest tests call each other."""

import pytest

from grader.course.location import open_course
from grader.submission import Submission
from tests.conftest import grader_for
from tests.intake.downloads import write_files
from tests.toys import task

CONFIG = """
seed: 1
hidden_seed: 2
near_miss_share: 0.5
cases_per_task: {public: 8, hidden: 8}
assignments:
  - id: hw
    tasks: [{id: cube, points: 10}, {id: slope, points: 10}]
"""
TESTS = """
from hypothesis import given, strategies as st
from pytest import approx
from hw import cube, slope

@given(st.integers(2, 90))
def test_cube(x):
    assert cube(x) == x**3

@given(st.integers(2, 90), st.integers(2, 9))
def test_slope(x, scale):
    assert slope(x, scale) == approx(scale * (cube(x + 1e-4) - cube(x - 1e-4)) / 2e-4, rel=1e-5)
"""
SOLUTION = """
def cube(x):
    return x**3

def slope(x, scale):
    return scale * 3 * x**2
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    files = {"assignments.yaml": CONFIG, "reference/hw/test_hw.py": TESTS, "reference/hw/hw.py": SOLUTION}
    root = tmp_path_factory.mktemp("tests")
    write_files(root, {name: text.encode() for name, text in files.items()})
    with grader_for(open_course(root)) as grader:
        yield lambda code: grader.grade(Submission(student="s", files={"hw.py": (SOLUTION + code).encode()}))


def test_placeholders_that_agree_with_each_other_earn_nothing(grade):
    assert grade("def cube(x): return 1\ndef slope(x, scale): return 0").score == 0


def test_a_task_that_passes_with_the_wrong_helper_too_is_not_said_to_be_carried(grade):
    result = grade("def cube(x): return x**3 + 1")
    assert (task(result, "slope").score, task(result, "slope").carried_from) == (10, [])


@pytest.mark.parametrize(
    ("answer", "score"), [("scale * 3 * x**3", 5), ("None", 0), ("3 * x**2", 0), ("x", 0)]
)
def test_only_a_slip_in_real_work_is_a_near_miss(grade, answer, score):
    assert task(grade(f"def slope(x, scale): return {answer}"), "slope").score == score
