import textwrap

import pytest

from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.pipeline import FULL, Grader
from grader.submission import Submission

SOLUTION = """
def position(x, xs):
    return sum(item < x for item in xs)


def kth(xs, k):
    return sorted(xs)[k - 1]


def double(x):
    return 2 * x


def fare(km):
    return 3 + 2 * km if km < 100 else km**0.5 + 217
"""
CHECKS = """
from hypothesis import strategies as st
from grader.authoring import Task

numbers = st.integers(-6, 6)
position, kth, double = Task("position"), Task("kth"), Task("double")
rising = st.lists(numbers, max_size=7).map(sorted)
position.check("any", "It counts the smaller items.", st.fixed_dictionaries({"x": numbers, "xs": rising}))
ranked = st.lists(st.integers(1, 50), min_size=3, max_size=12, unique=True).flatmap(
    lambda xs: st.fixed_dictionaries({"xs": st.just(xs), "k": st.integers(1, len(xs))})
)
kth.check("any", "It gives the k-th smallest.", ranked)
double.check("two", "It doubles.", [{"x": 3}, {"x": 6}])
fare = Task("fare")
for name, low, high in (("short", 1, 40), ("middle", 41, 99), ("long", 100, 900)):
    fare.check(name, "It is the fare.", st.fixed_dictionaries({"km": st.integers(low, high)}))
"""
COURSE = """
seed: 1
hidden_seed: 271828182845904523
cases_per_task: {public: 40, hidden: 30}
limits: {call_seconds: 0.5}
near_miss_share: 0.5
assignments:
  - id: lists
    tasks:
      [{id: position, points: 10}, {id: kth, points: 10}, {id: double, points: 10}, {id: fare, points: 12}]
"""


@pytest.fixture(scope="session")
def plain_grader(tmp_path_factory, toy_grader):
    """For a course whose author gave no catalogue, `legal`, `axes` or `traits`."""
    root = tmp_path_factory.mktemp("plain")
    (root / "reference/lists").mkdir(parents=True)
    (root / "assignments.yaml").write_text(COURSE)
    (root / "reference/lists/lists.py").write_text(SOLUTION)
    (root / "reference/lists/checks.py").write_text(CHECKS)
    course = open_course(root)
    return Grader(course, open_banks(course), toy_grader.launcher)


@pytest.fixture
def graded(plain_grader):
    def grade(id, text, scope=FULL):
        submission = Submission(student="s", files={"lists.py": textwrap.dedent(text).lstrip("\n").encode()})
        return plain_grader.grade(submission, {"lists": [id]}, scope).tasks[0]

    return grade
