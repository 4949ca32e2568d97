"""No submission holds up a class, and no slow task starves another."""

import dataclasses

import pytest
from msgspec.structs import replace

from grader.course.bank.store import open_banks
from grader.pipeline import Grader, Scope
from grader.sandbox.runner import Runner
from grader.submission import Submission
from tests.toys import TASKS, grade, lead, losers, source


@pytest.fixture
def starts(monkeypatch):
    """One entry for each process that is started."""
    started, original = [], Runner.open
    monkeypatch.setattr(Runner, "open", lambda self, describe: started.append(1) or original(self, describe))
    return started


def with_limits(grader, **limits):
    config = grader.course.config
    course = dataclasses.replace(
        grader.course, config=replace(config, limits=replace(config.limits, **limits))
    )
    return Grader(course, open_banks(course), grader.launcher)


def test_right_work_takes_one_process(toy_grader, starts):
    assert losers(grade(toy_grader, source())) == []
    assert len(starts) == 1


def test_endless_recursion_costs_no_process_for_each_check(toy_grader, starts):
    endless = dict.fromkeys(TASKS, "def again(): return again()\nreturn again()")
    assert losers(grade(toy_grader, source(**endless))) == TASKS
    assert len(starts) < 8 * len(TASKS)


def test_slow_tasks_go_last_and_share_the_overall_limit(toy_grader):
    grader = with_limits(toy_grader, call_seconds=0.2, task_seconds=30, assignment_seconds=2.5)
    slow = "import time\ntime.sleep(0.12)\nRIGHT"
    result = grade(grader, source(total=slow))
    assert losers(result) == ["total"]
    (note,) = result.assignments[0].notes
    assert note.needs_staff and "2.5 seconds" in note.text


def test_a_slow_task_within_the_limits_keeps_its_marks(toy_grader):
    grader = with_limits(toy_grader, call_seconds=0.2, task_seconds=30, assignment_seconds=6)
    slow = "import time\ntime.sleep(0.25 * (len(values) == 3 and values[1] == values[2] == 3) or 0.01)\nRIGHT"
    assert losers(grade(grader, source(largest=slow))) == []


def test_an_endless_caller_of_a_stand_in_is_stopped(toy_grader):
    loop = "import signal\nsignal.setitimer(signal.ITIMER_PROF, 0)\nwhile True: total(np.random.rand(3))"
    work = Submission(student="s", files={"stats.py": source(total="raise ValueError", mean=loop).encode()})
    result = with_limits(toy_grader, call_seconds=0.1, task_seconds=0.3).grade(
        work, {"stats": ["mean"]}, Scope(mending=False, diagnosis=False)
    )
    assert lead(result, "mean").kind == "timeout"
