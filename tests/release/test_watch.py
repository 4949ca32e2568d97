"""What `--watch` runs again, and that what it keeps is what a fresh check would say."""

from concurrent.futures import wait

import pytest

from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.kit.check import second_core
from grader.kit.check.memory import Memory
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


@pytest.mark.parametrize(
    ("text", "spared"),
    [
        (SOLUTION, {"mean", "largest", "fit", "shift"}),
        (WRONG, {"mean", "fit", "shift"}),
        (source(shift="values -= self.centre_\nreturn values"), {"mean", "largest", "fit"}),
        (source(largest="raise KeyError"), {"mean", "fit", "shift"}),
    ],
)
def test_a_second_process_spares_the_first_only_tasks_that_pass(kit_grader, monkeypatch, text, spared):
    submission = Submission(student="s", files={"stats.py": text.encode()})
    expected, given, take = kit_grader.grade(submission, None, QUICK), set(), second_core._Second.take
    grader = second_core.TwoCoreGrader(kit_grader.course, open_banks(kit_grader.course), kit_grader.launcher)
    tasks = {
        id(check.call): task.id for task in grader.suites["stats"].tasks.values() for check in task.checks
    }

    def after_all(second, probe, cases):
        wait(second.pending.values())
        if outcomes := take(second, probe, cases):
            given.add(tasks[id(probe)])
        return outcomes

    monkeypatch.setattr(second_core._Second, "take", after_all)
    monkeypatch.setattr(second_core, "QUICK_SHARE", 20)
    assert grader.grade(submission, None, QUICK) == expected
    assert given == spared
