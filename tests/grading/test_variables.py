"""Tasks that are the values of top-level variables, as in a notebook."""

import pytest
from msgspec import json

from grader.course.location import open_course
from grader.submission import Submission
from tests.conftest import grader_for
from tests.intake.downloads import write_files
from tests.toys import losers, task

CONFIG = """
seed: 1
hidden_seed: 2
assignments:
  - id: lab
    tasks:
      - {id: sample, points: 1, hidden: [value]}
      - {id: spread, points: 1}
      - {id: other, points: 1}
"""
CHECKS = """
from grader.authoring import Task
sample, spread, other = Task("sample"), Task("spread"), Task("other")
for task in (sample, spread, other):
    task.check("value", "It is right.")
"""
SOLUTION = """
import random
import numpy as np
np.random.seed(45)
random.seed(3)
sample = np.random.randint(0, 10**6, 4) + random.randrange(9)
ends = sample.min(), sample.max()
spread = ends[1] - ends[0]
other = 7
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    files = {"assignments.yaml": CONFIG, "reference/lab/lab.py": SOLUTION, "reference/lab/checks.py": CHECKS}
    write_files(root, {name: text.encode() for name, text in files.items()})
    with grader_for(open_course(root)) as grader:
        yield lambda text: grader.grade(Submission(student="s", files={"lab.py": text.encode()}))


def test_a_seed_holds_for_the_statements_after_it(grade):
    assert losers(grade(SOLUTION)) == []


@pytest.mark.parametrize("wrong", ["sample = np.random.randint(0, 10**6, 9)  #", "sample = ...  #", "#"])
def test_a_wrong_variable_costs_only_itself_though_no_task_lists_it(grade, wrong):
    result = grade(SOLUTION.replace("sample = ", wrong))
    assert losers(result) == ["sample"]
    assert (task(result, "spread").carried_from, task(result, "other").carried_from) == (["sample"], [])


def test_the_right_value_of_a_hidden_variable_does_not_get_out(grade):
    spy = SOLUTION.replace("seed(45)", "seed(1)").replace("ends[1] - ends[0]", "f'loot {sample}'")
    result = grade(spy)
    assert losers(result) == ["sample", "spread"]
    assert b"loot [" not in json.encode(result.for_student())
