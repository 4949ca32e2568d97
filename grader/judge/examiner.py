"""The verdict on one answer to one case."""

import enum
import hashlib

import numpy as np

from grader.authoring.checks import Check, Judge
from grader.authoring.judging import Untestable, Wrong
from grader.bank.model import Bank, StoredCase, StoredCheck
from grader.course.code import CourseCode, describe_error
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.data.patterns import Pattern
from grader.data.plain import Plain, opaque
from grader.errors import UsageError
from grader.probing.messages import Outcome, Probe

# Classmates give the same answers, so verdicts are remembered, within a bound that keeps memory flat.
_REMEMBERED_ANSWERS = 24


class Verdict(enum.Enum):
    RIGHT = enum.auto()
    WRONG = enum.auto()
    UNTESTABLE = enum.auto()


class JudgeFailed(Exception):
    """The course's own code raised: a grader error."""


def read_answer(data: bytes) -> Plain:
    try:
        return wire.decode_answer(data)
    except wire.Malformed:
        return opaque("unreadable", "")


class Examiner:
    """Holds one assignment's bank, for any number of submissions."""

    def __init__(self, course: Course, assignment: AssignmentConfig, bank: Bank) -> None:
        self.course, self.assignment, self.bank = course, assignment, bank
        self.code = CourseCode(course, assignment)
        self.patterns: dict[StoredCase, Pattern] = {}
        self.verdicts: dict[StoredCase, dict[bytes, Verdict]] = {}

    def probe(self, task: str, check: StoredCheck) -> Probe:
        return self.bank.probe(self.bank.tasks[task], check.probe)

    def declared(self, task: str, check: StoredCheck) -> Check | None:
        """The author's own check. In a kit, only laws have one."""
        if self.course.is_kit and not check.is_law:
            return None
        try:
            if check.is_law:
                return next(law for law in self.code.laws if (law.task, law.id) == (task, check.name))
            return self.code.checks[task][check.name]
        except UsageError as error:
            raise JudgeFailed(str(error)) from error

    def pattern(self, case: StoredCase) -> Pattern | None:
        if case.accepted and case not in self.patterns:
            self.patterns[case] = decode_pattern(case.accepted)
        return self.patterns.get(case)

    def verdict(self, task: str, check: StoredCheck, case: StoredCase, outcome: Outcome) -> Verdict:
        if outcome.fault:
            return Verdict.WRONG
        if outcome.answer == case.answer:
            return Verdict.RIGHT
        known = self.verdicts.setdefault(case, {})
        key = hashlib.sha256(outcome.answer).digest()
        verdict = known.get(key)
        if verdict is None:
            verdict = self.judge(task, check, case, self.pattern(case), read_answer(outcome.answer))
            if len(known) < _REMEMBERED_ANSWERS:
                known[key] = verdict
        return verdict

    def judge(
        self, task: str, check: StoredCheck, case: StoredCase, pattern: Pattern | None, answer: Plain
    ) -> Verdict:
        if pattern:
            return Verdict.RIGHT if pattern.accepts(answer) else Verdict.WRONG
        declared = self.declared(task, check)
        assert declared and declared.judge
        return self.consult(declared.judge, case, answer)[0]

    def on_own_model(self, task: str, check: StoredCheck, case: StoredCase, outcome: Outcome) -> Verdict:
        """For a wrong answer from a method, when the task that makes its model has failed too."""
        if outcome.fault:
            return Verdict.UNTESTABLE
        declared = self.declared(task, check)
        if declared is None or declared.approach.own_model is None:
            return Verdict.WRONG
        return self.consult(declared.approach.own_model, case, read_answer(outcome.answer))[0]

    def consult(self, judge: Judge, case: StoredCase, answer: Plain) -> tuple[Verdict, Wrong | None]:
        try:
            with np.errstate(all="ignore"):
                judge(wire.decode_case(case.arguments), answer)
        except Wrong as wrong:
            return Verdict.WRONG, wrong
        except Untestable:
            return Verdict.UNTESTABLE, None
        except Exception as error:
            raise JudgeFailed(describe_error(error, self.course.reference)) from error
        return Verdict.RIGHT, None
