"""An instructor's plain pytest files: the grader against pytest in a process for each student."""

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

NETWORK = """import numpy as np


class Net:
    def __init__(self):
        rng = np.random.default_rng(0)
        self.params = {"W1": rng.normal(size=(10, 20)), "W2": rng.normal(size=(20, 10))}

    def loss(self, X, Y):
        return 0.5 * np.sum((np.tanh(X @ self.params["W1"]) @ self.params["W2"] - Y) ** 2)

    def gradients(self, X, Y):
        hidden = np.tanh(X @ self.params["W1"])
        error = hidden @ self.params["W2"] - Y
        return {"W1": X.T @ (error @ self.params["W2"].T * (1 - hidden**2)), "W2": hidden.T @ error}
"""
GRADIENT_CHECK = """import numpy as np
from net import Net


def test_gradients():
    net = Net()
    X, Y = np.random.default_rng(1).normal(size=(2, 5, 10))
    found = net.gradients(X, Y)
    for name, weights in net.params.items():
        numeric = np.zeros_like(weights)
        for at in np.ndindex(weights.shape):
            weights[at] += 1e-6
            above = net.loss(X, Y)
            weights[at] -= 2e-6
            numeric[at] = (above - net.loss(X, Y)) / 2e-6
            weights[at] += 1e-6
        np.testing.assert_allclose(found[name], numeric, atol=1e-4)
"""
GRADIENT_COURSE = {
    "assignments.yaml": """seed: 1
hidden_seed: 2
assignments:
  - id: net
    given: [Net.__init__, Net.loss]
    tasks: [{id: gradients, target: Net.gradients, points: 10}]
""",
    "reference/net/net.py": NETWORK,
    "reference/net/test_net.py": GRADIENT_CHECK,
}
GRADIENT_VERSIONS = [
    ("hidden**2", "hidden"),
    ("] - Y\n", "] + Y\n"),
    (" * (1 - hidden**2)", ""),
    *[("", "")] * 2,
]

PYTORCH = Path(__file__).parents[1] / "examples/pytorch"
PYTORCH_VERSIONS = [(".mean()", ".sum()"), (" + self.bias", ""), ("epochs=40", "epochs=2"), *[("", "")] * 2]
# So that pytest does the contest's work too.
CONTEST = """import torch
from checks import spirals
from contest import classify


def test_contest():
    for seed in (1, 2):
        case = spirals(seed)
        found = classify(case["X"], case["y"], case["queries"])
        assert (found == torch.tensor(case["labels"])).float().mean() >= 0.95
"""


def measure(folder: Path, size: int, sample: int) -> None:
    course = write_files(folder / "course", COURSE)
    tests = {"test_basics.py": TESTS}
    figure = _compare(course, {"basics.py": SOLUTION}, VERSIONS, tests, size, sample)
    report(f"a plain pytest file, a class of {size}, against pytest in a process each", figure, "5x or more")


def measure_gradient_check(folder: Path, size: int, sample: int) -> None:
    course = write_files(folder / "course", GRADIENT_COURSE)
    tests = {"test_net.py": GRADIENT_CHECK}
    figure = _compare(course, {"net.py": NETWORK}, GRADIENT_VERSIONS, tests, size, sample)
    report(f"a gradient check of 400 weights, a class of {size}, against the same", figure, "2x or more")


def measure_pytorch(folder: Path, size: int, sample: int) -> None:
    course = shutil.copytree(PYTORCH, folder / "course")
    own = course / "reference/torch_net"
    paths = sorted(own.glob("solution/**/*.py"))
    solution = {path.relative_to(own / "solution").as_posix(): path.read_text() for path in paths}
    checks = (own / "checks.py").read_text().replace("from grader.authoring import Task", "")
    tests = {
        "test_net.py": (own / "test_net.py").read_text(),
        "test_contest.py": CONTEST,
        "checks.py": checks.partition("classify = ")[0],
    }
    figure = _compare(course, solution, PYTORCH_VERSIONS, tests, size, sample)
    report(f"the PyTorch example, a class of {size}, against the same", figure, "5x or more")


def _compare(
    course: Path,
    solution: dict[str, str],
    versions: list[tuple[str, str]],
    tests: dict[str, str],
    size: int,
    sample: int,
) -> str:
    """The grader gives all its feedback. Each student has the solution with one of `versions`."""
    folder = course.parent
    for number in range(size):
        old, new = versions[number % len(versions)]
        files = {name: f"{text.replace(old, new)}# {number}\n" for name, text in solution.items()}
        write_files(folder / "class" / f"s{number:04}", files)
    grade(write_files(folder / "warm/s", solution).parent, course=course)
    ours = grade(folder / "class", course=course).seconds

    students = sorted(shutil.copytree(folder / "class", folder / "copies").iterdir())[:sample]
    run = partial(_run_pytest, write_files(folder / "tests", tests))
    run(folder / "warm/s")
    theirs = size * seconds_each(run, students)
    return f"{theirs / ours:.1f}x ({ours:.1f} s against {theirs:.0f} s)"


def _run_pytest(tests: Path, student: Path) -> None:
    """With no plugin that happens to be installed, since those slow its start."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    timed(*command, cwd=student, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, ok=1)
