"""The built-in course, through the whole harness."""

import dataclasses

import pytest
from msgspec.structs import replace

from grader.commands.audit.plan import Audit
from grader.commands.demo.example_class import with_body
from grader.course.bank.store import open_banks
from grader.course.location import builtin_root, open_course
from grader.course.stubs import make_stub
from grader.data import wire
from grader.feedback.snippets import reproduction
from grader.pipeline import Grader
from grader.sandbox.launcher import settings_for
from grader.sandbox.runner import Runner
from grader.submission import Submission
from tests.toys import SOLUTION

COURSE = open_course(builtin_root())
each_assignment = pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)


@each_assignment
def test_the_template_is_not_stale(assignment):
    stored = (COURSE.root / "student_template" / assignment.module_file).read_text(encoding="utf-8")
    assert stored == make_stub(COURSE.solution(assignment), assignment), "run `make template`"


def test_a_stub_keeps_no_helper_comment_or_body(toy_course):
    solution = SOLUTION.replace("def mean(", "SECRET = 3  # why\n\n# how\ndef mean(  # what\n")
    stub = make_stub(solution, toy_course.assignments[0])
    assert not [word for word in ("#", "SECRET", "_as_array", "return", "self.") if word in stub]
    assert stub.count("raise NotImplementedError") == 6
    assert "def __init__(self, average=mean)" in stub
    assert "The index of a largest value." in stub


@each_assignment
def test_every_task_has_fixed_cases_and_100_drawn_ones(builtin_course, assignment):
    assert sum(task.points for task in assignment.tasks) == 100
    for task in open_banks(builtin_course)[assignment.id].tasks.values():
        assert any(not check.is_drawn for check in task.checks)
        assert len({case.arguments for check in task.checks if check.is_drawn for case in check.cases}) >= 100
        assert any(check.hidden and not check.weak for check in task.checks)


@each_assignment
def test_the_quick_audit_finds_nothing(builtin_course, assignment):
    course = open_course(builtin_course.root, [assignment.id])
    findings = Audit(course, settings_for(course, confine=True), jobs=1, is_quick=True).run()
    assert findings.problems == []
    assert findings.taken["valid solutions get full marks"] >= 5


@each_assignment
def test_the_code_in_a_report_gives_the_answer_that_was_judged(builtin_grader, assignment, monkeypatch):
    import sys

    from grader.data.plain import to_plain

    suite = builtin_grader.suites[assignment.id]
    monkeypatch.setitem(sys.modules, assignment.id, suite.code.solution)
    for task in suite.tasks.values():
        for check in task.checks:
            case, printed = check.cases[0], []
            code = reproduction(check, case)
            exec(code, {"print": printed.append, "__name__": "builtins"})
            assert [to_plain(value, assignment.given) for value in printed] == [
                wire.decode_answer(case.answer)
            ], code


def test_an_endless_helper_costs_one_whole_limit_pictures_included(
    builtin_course, builtin_grader, monkeypatch
):
    config = replace(builtin_course.config, limits=replace(builtin_course.config.limits, call_seconds=1))
    course = dataclasses.replace(builtin_course, config=config)
    ask, limits_spent = Runner.ask, []

    def noting_timeouts(runner, probe, cases, seconds, budget):
        outcomes = ask(runner, probe, cases, seconds, budget)
        if outcomes[-1].fault and outcomes[-1].fault.kind == "timeout":
            limits_spent.append(seconds)
        return outcomes

    monkeypatch.setattr(Runner, "ask", noting_timeouts)
    endless = with_body(course.solution(course.assignments[1]), "entropy", "while True: pass")
    submission = Submission(student="s", files={"decision_tree.py": endless.encode()})
    result = Grader(course, open_banks(course), builtin_grader.launcher).grade(
        submission, {"decision_tree": None}
    )
    assert result.score == 90
    assert limits_spent.count(1) == 1
