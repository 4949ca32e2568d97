"""One task alone gets what the full run gives it."""

import random

import pytest

from grader.course.location import open_course
from grader.kit.check.selection import chosen_tasks
from grader.submission import Submission
from tests.conftest import QuickGrader, grader_for
from tests.toys import TASKS, source

# Mistakes of a task's own, and right code that calls another task.
BODIES = {
    "total": ["RIGHT", "return float(np.sum(values[1:]))", "raise NotImplementedError"],
    "mean": ["RIGHT", "return total(values * weights)"],
    "largest": ["RIGHT", "return int(np.argmin(values))"],
    "fit": [
        "RIGHT",
        "self.centre_ = 0.0\nself.centre_ = self.average(self.shift(values))",
        "self.centre_ = 1",
    ],
    "shift": ["RIGHT", "return values - self.centre_ + 1"],
}
TESTS = """
from slopes import gradient, loss

def test_loss():
    assert loss(3) == 9

def test_gradient():
    assert gradient(3) == (loss(4) - loss(2)) / 2
"""


def verdict(task):
    return task.status, task.score, task.carried_from, [(check.id, check.status) for check in task.checks]


def alone(grader, submission, task):
    (result,) = grader.grade(submission, chosen_tasks(grader.course, [task])).tasks
    return result


@pytest.mark.parametrize("seed", range(4))
def test_one_task_alone_equals_the_full_run(toy_grader, seed):
    chance = random.Random(seed)
    text = source(**{task: chance.choice(bodies) for task, bodies in BODIES.items()})
    submission = Submission(student="s", files={"stats.py": text.encode()})
    full = {task.id: task for task in toy_grader.grade(submission).tasks}
    for task in ["fit", chance.choice(TASKS)]:
        assert verdict(alone(toy_grader, submission, task)) == verdict(full[task]), text


def test_a_task_alone_is_not_charged_for_one_that_only_its_test_calls(tmp_path):
    folder = tmp_path / "reference/slopes"
    folder.mkdir(parents=True)
    solution = "def loss(x):\n    return x * x\n\ndef gradient(x):\n    return 2 * x\n"
    (folder / "slopes.py").write_text(solution)
    (folder / "test_slopes.py").write_text(TESTS)
    (tmp_path / "assignments.yaml").write_text(
        "seed: 1\nhidden_seed: 7340912873409128734\n"
        "assignments: [{id: slopes, tasks: [{id: loss, points: 10}, {id: gradient, points: 10}]}]"
    )
    submission = Submission(student="s", files={"slopes.py": solution.replace("x * x", "x**3").encode()})
    with grader_for(open_course(tmp_path), QuickGrader) as grader:
        assert alone(grader, submission, "gradient").score == 10
