"""A kit for an assignment in several files."""

import pytest

from grader.course.location import open_course
from grader.errors import UsageError
from grader.kit.check.start import open_session
from grader.kit.release.kit import write_kit
from tests.intake.downloads import write_files
from tests.release.commands import python

TASKS = {
    "ops/basic.py": b"from .tools import SCALE\n\ndef double(x):\n    return SCALE * x\n",
    "model.py": b"from ops.basic import double\n\n"
    b"def predict(x):\n    return double(x) + len(open('data/t.csv').read())\n",
}
GIVEN = {"ops/__init__.py": b"", "ops/tools.py": b"SCALE = 2\n", "data/t.csv": b"123", "README.md": b"Ours."}
COURSE = {
    "reference/net/handout.md": b"Write both.",
    "reference/net/checks.py": b"""
from grader.authoring import Task
for id in ("double", "predict"):
    Task(id).check("values", "It is right.", [{"x": x} for x in (1, 2, 5)])
""",
    "assignments.yaml": b"""
seed: 1
hidden_seed: 1618033988749894
assignments:
  - id: net
    tasks:
      - {id: double, module: ops.basic, points: 1}
      - {id: predict, module: model, uses: [double], points: 1}
""",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("layout")
    write_files(root, COURSE)
    write_files(root / "reference/net/solution", TASKS | GIVEN)
    return open_course(root)


def test_the_kit_has_the_solutions_layout_and_checks_across_its_files(course, tmp_path):
    write_kit(course, tmp_path)
    assert {name: (tmp_path / name).read_bytes() for name in GIVEN} == GIVEN
    assert "`ops/basic.py`, `model.py`" in (tmp_path / "CHECKS.md").read_text()
    everything = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"SCALE * x" not in everything

    with open_session(open_course(tmp_path)) as session:

        def statuses(submission):
            return [task.status for task in session.verdicts(submission).tasks]

        versions = session.work.versions()
        assert statuses(next(versions)) == ["not_attempted"] * 2
        write_files(tmp_path, {"ops/basic.py": TASKS["ops/basic.py"]})
        assert session.work.is_saved_again()
        assert statuses(next(versions)) == ["passed", "not_attempted"]
    write_files(tmp_path, TASKS)
    assert "2 passed" in python(tmp_path, "-m", "pytest", "-q").stdout


def test_a_given_notebook_that_holds_a_solution_is_refused(course, tmp_path):
    path = course.reference / "net/solution/notes.ipynb"
    path.write_text('{"cells": [{"cell_type": "code", "source": "def twice(x):\\n    return SCALE * x"}]}')
    with pytest.raises(UsageError, match=r"notes\.ipynb holds the code of `double`"):
        write_kit(course, tmp_path)
    path.unlink()
