"""The faulty line, in an assignment of several files."""

import pytest

from grader.course.location import open_course
from grader.report.terminal import render_terminal
from grader.submission import Submission
from tests.conftest import grader_for

SOLUTION = {
    "ops/basic.py": "def _width(x):\n    return x + 1\n\ndef double(x):\n    return 2 * _width(x)\n",
    "model.py": (
        "from ops.basic import double\n"
        "rates = [0.113, 0.271, 0.358]\n"
        "rate = sum(rates) / len(rates)\n"
        "def predict(x):\n"
        "    return double(x) - x * x\n"
    ),
}
COURSE = {
    "assignments.yaml": """
seed: 1
hidden_seed: 2718281828459045
cases_per_task: {public: 16, hidden: 8}
assignments:
  - id: net
    tasks:
      - {id: double, module: ops.basic, points: 1}
      - {id: rate, module: model, points: 1}
      - {id: predict, module: model, uses: [double], points: 1}
""",
    "reference/net/solution/ops/__init__.py": "",
    "reference/net/checks.py": """
from hypothesis import strategies as st
from grader.authoring import Task
cases = st.fixed_dictionaries({"x": st.integers(-99, 99)})
Task("double").check("any", "It doubles.", cases)
Task("rate").check("value", "It is the mean.")
Task("predict").check("any", "It predicts.", cases)
""",
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    root = tmp_path_factory.mktemp("several")
    for name, text in (COURSE | {f"reference/net/solution/{k}": v for k, v in SOLUTION.items()}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    with grader_for(open_course(root)) as grader:
        yield grader


def test_each_task_gets_its_line_in_its_own_file(grader):
    slips = [("x + 1", "x - 1"), ("- x * x", "+ x * x"), ("/ len(rates)", "* len(rates)")]
    files = {}
    for name, text in SOLUTION.items():
        for right, wrong in slips:
            text = text.replace(right, wrong)
        files[name] = text.encode()
    result = grader.grade(Submission(student="s", files=files))
    places = [(task.location.file, task.location.line) for task in result.tasks]
    assert places == [("ops/basic.py", 2), ("model.py", 3), ("model.py", 5)]
    text = render_terminal(result, colour=False, width=100)
    assert "One change at line 2 of ops/basic.py" in text
    assert "from ops.basic import double" in text and "from model import predict" in text
