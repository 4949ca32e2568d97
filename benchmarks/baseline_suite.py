"""The course as a plain suite of pytest and live Hypothesis, for the submission named by SUBMISSION.

It has the same strategies, fixed cases, numbers of cases and judges. It has no sandbox, no report, no
diagnosis and no shrinking, and a test stops at its first failure: all of that is in its favour.

CASE_COUNTS is JSON with the number of examples for each "assignment/task/check". Without it, each drawn check
gets Hypothesis's default of 100.
"""

import contextlib
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, reject, settings

from grader.authoring.judging import Unclear, Untestable, require
from grader.child.calls import bind, module_from, put_case
from grader.course.code import CourseCode
from grader.course.location import builtin_root, open_course
from grader.data import wire
from grader.data.patterns import pattern
from grader.sandbox.messages import Probe, bytecode_of

COUNTS = json.loads(os.environ.get("CASE_COUNTS", "{}"))
DEFAULT_COUNT = 100
COURSE = open_course(builtin_root())
CODES = [CourseCode(COURSE, assignment) for assignment in COURSE.assignments]
STUDENT = {
    code: module_from(Path(os.environ["SUBMISSION"], code.assignment.task_files[0]).read_text(), "student")
    for code in CODES
}


def judge_one(code, check, example):
    options, arguments = check.options, wire.encode(dict(example))
    case, name = wire.decode_case(arguments), code.probe_name(check)
    probe = Probe(name, bytecode_of(code.probe_source)) if name else Probe(check.task)

    def answer_of(module):
        outcome = put_case(bind(probe, module), arguments, code.assignment.given)
        assert not outcome.changed
        return wire.decode_answer(outcome.answer)

    require(options.legal is None or options.legal(case))
    if check.judge:
        with contextlib.suppress(Untestable):
            check.judge(case, answer_of(STUDENT[code]))
    else:
        expected = options.accept(case) if options.accept else answer_of(code.solution)
        assert pattern(expected, options.tolerance).accepts(answer_of(STUDENT[code]))


@pytest.mark.parametrize(
    ("code", "check"),
    [(code, check) for code in CODES for task in code.checks.values() for check in task.values()],
)
@np.errstate(all="ignore")
def test_check(code, check):
    if not check.is_drawn:
        for example in check.cases:
            judge_one(code, check, example)
        return

    @settings(
        max_examples=COUNTS.get(f"{code.assignment.id}/{check.task}/{check.id}", DEFAULT_COUNT),
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(check.cases)
    def holds(example):
        try:
            judge_one(code, check, example)
        except Unclear:
            reject()

    holds()
