"""An instructor's plain pytest file: the grader against pytest in a process for each student."""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import report, seconds_each, timed, write_files
from benchmarks.whole_course import grade

SOLUTION = '''import numpy as np


def entropy(y):
    """In bits."""
    if len(y) == 0:
        raise ValueError("no labels")
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return float(-(shares * np.log2(shares)).sum())


def softmax(scores):
    """Of a vector."""
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


def standardise(X):
    """Each column gets mean 0 and deviation 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0)
'''
TESTS = """import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from basics import entropy, softmax, standardise


@pytest.mark.parametrize("y, bits", [([0, 1], 1), ([0, 0], 0), ([0, 1, 2, 3], 2), ([0, 0, 1, 2], 1.5)])
def test_entropy(y, bits):
    assert entropy(y) == pytest.approx(bits)


def test_entropy_of_nothing():
    with pytest.raises(ValueError):
        entropy([])


@given(st.lists(st.floats(-20, 20), min_size=1, max_size=8))
def test_softmax(scores):
    powers = np.exp(scores)
    np.testing.assert_allclose(softmax(np.array(scores)), powers / powers.sum())


def test_softmax_of_large_scores():
    assert softmax(np.array([1000.0, 1000.0])) == pytest.approx([0.5, 0.5])


@pytest.fixture(params=[0, 1, 2])
def table(request):
    return np.random.default_rng(request.param).normal(3, 2, size=(10, 3))


def test_standardise(table):
    scaled = standardise(table)
    np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(scaled.std(axis=0), 1)
"""
COURSE = {
    "assignments.yaml": """seed: 1
hidden_seed: 2
assignments:
  - id: basics
    tasks: [{id: entropy, points: 5}, {id: softmax, points: 5}, {id: standardise, points: 5}]
""",
    "reference/basics/basics.py": SOLUTION,
    "reference/basics/test_basics.py": TESTS,
}
# Three students in five have one mistake.
VERSIONS = [("log2", "log"), (" - scores.max()", ""), ("X.std(axis=0)", "X.std()"), ("", ""), ("", "")]


def measure(folder: Path, size: int, sample: int) -> None:
    course = write_files(folder / "course", COURSE)
    for number in range(size):
        source = SOLUTION.replace(*VERSIONS[number % len(VERSIONS)])
        write_files(folder / "class" / f"s{number:04}", {"basics.py": f"{source}# {number}\n"})
    grade(write_files(folder / "warm", {"s/basics.py": SOLUTION}), course=course)
    ours = grade(folder / "class", course=course).seconds

    students = sorted(shutil.copytree(folder / "class", folder / "copies").iterdir())[:sample]
    tests = write_files(folder / "tests", {"test_basics.py": TESTS})
    _run_pytest(tests, folder / "warm/s")
    theirs = size * seconds_each(partial(_run_pytest, tests), students)
    figure = f"{theirs / ours:.1f}x ({ours:.1f} s against {theirs:.0f} s)"
    report(f"a plain pytest file, a class of {size}, against pytest in a process each", figure, "5x or more")


def _run_pytest(tests: Path, student: Path) -> None:
    """With no plugin that happens to be installed, since those slow its start."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    timed(*command, cwd=student, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, ok=1)
