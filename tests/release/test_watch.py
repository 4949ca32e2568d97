"""What `--watch` runs again, and that what it keeps is what a fresh check would say."""

import pytest

from grader.commands.check.memory import Memory
from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.pipeline import Grader, Scope
from grader.sandbox.launcher import open_launcher, settings_for
from grader.submission import Submission
from tests.toys import SOLUTION, TASKS, source

QUICK = Scope(mending=False)
WRONG = source(largest="return int(np.argmin(values))")


@pytest.fixture(scope="module")
def kit_grader(released_kit):
    course = open_course(released_kit)
    with open_launcher(settings_for(course, confine=False)) as launcher:
        yield Grader(course, open_banks(course), launcher)


@pytest.mark.parametrize(
    ("before", "after", "rerun"),
    [
        (SOLUTION, WRONG, ["largest"]),
        (SOLUTION, f"# a comment\n{SOLUTION}", []),
        (WRONG, f"# the failure moves down\n{WRONG}", ["largest"]),
        (SOLUTION, source(fit="self.centre_ = 0"), ["fit", "shift"]),
        (SOLUTION, SOLUTION.replace("dtype=float", "dtype=int"), ["total", "mean", "fit", "shift"]),
        (SOLUTION, source(bottom="np.argmax = np.argmin"), TASKS),
    ],
)
def test_only_tasks_that_an_edit_can_reach_run_again(kit_grader, monkeypatch, before, after, rerun):
    first, second = (Submission(student="s", files={"stats.py": text.encode()}) for text in (before, after))
    memory, asked, grade = Memory(kit_grader, may_parse=True), [], kit_grader.grade
    memory.grade(first, {"stats": set(TASKS)}, QUICK)
    monkeypatch.setattr(
        kit_grader, "grade", lambda s, only, scope: asked.append(only) or grade(s, only, scope)
    )
    result = memory.grade(second, {"stats": set(TASKS)}, QUICK)
    assert asked == [{"stats": set(rerun)}]
    fresh = grade(second, None, QUICK)
    assert [(t.id, t.status, t.checks) for t in result.tasks] == [
        (t.id, t.status, t.checks) for t in fresh.tasks
    ]
