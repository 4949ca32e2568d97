"""Reducing a failing case to one that can be worked by hand."""

import functools

from grader.authoring.checks import Check
from grader.bank.admission import admit
from grader.bank.model import StoredCase, StoredCheck
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.feedback.simpler import axis_lengths, rounder, without
from grader.judge.examiner import Examiner, JudgeFailed, Verdict, read_answer
from grader.probing.calls import bind
from grader.probing.messages import Outcome
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner

MAX_CALLS = 80
MAX_CANDIDATES = 200  # those that are illegal, and so cost no call, included


class _Spent(Exception):
    pass


class Reduction:
    """Each step keeps the case legal and admissible, and the kind of failure the same."""

    def __init__(
        self, examiner: Examiner, runner: Runner, task: str, check: StoredCheck, declared: Check
    ) -> None:
        self.examiner, self.runner, self.task, self.check = examiner, runner, task, check
        self.axes = declared.approach.axes
        self.tried: set[bytes] = set()
        self.calls = 0
        self.budget = Budget(examiner.course.config.limits.task_seconds)

    def reduce(self, case: StoredCase, outcome: Outcome) -> tuple[StoredCase, Outcome]:
        self.best, self.outcome = case, outcome
        self.tried.add(case.arguments)
        try:
            while True:
                before = self.best
                for axis in axis_lengths(self.case, self.axes):
                    self.shorten(axis)
                if self.best is before:
                    break
            for name in self.case:
                for value in rounder(self.case[name]):
                    candidate = wire.Case(self.case | {name: value})
                    if wire.encode(candidate) == self.best.arguments or self.attempt(candidate):
                        break
        except _Spent:
            pass
        return self.best, self.outcome

    @property
    def case(self) -> wire.Case:
        return wire.decode_case(self.best.arguments)

    def shorten(self, axis: str) -> None:
        length = axis_lengths(self.case, self.axes).get(axis, 0)
        # Past a few dozen, a case that resists halving fails because it is large, and stays so.
        size, smallest = length // 2, max(1, length // 24)
        while size >= smallest:
            start = 0
            while start < length and size < length:
                dropped = range(start, min(start + size, length))
                if self.attempt(without(self.case, self.axes, axis, dropped)):
                    length -= len(dropped)
                else:
                    start += size
            size //= 2

    def attempt(self, candidate: wire.Case) -> bool:
        arguments = wire.encode(candidate)
        if arguments in self.tried:
            return False
        self.tried.add(arguments)
        if len(self.tried) > MAX_CANDIDATES or self.calls >= MAX_CALLS:
            raise _Spent
        case = _admitted(self.examiner, self.task, self.check.name, arguments)
        if case is None:
            return False
        self.calls += 1
        seconds = self.examiner.course.config.limits.call_seconds
        (outcome,) = self.runner.ask(
            self.examiner.probe(self.task, self.check), [arguments], seconds, self.budget
        )
        if outcome.fault and outcome.fault.is_fatal and not self.outcome.fault:
            raise _Spent
        if not self.fails_alike(case, outcome):
            return False
        self.best, self.outcome = case, outcome
        return True

    def fails_alike(self, case: StoredCase, outcome: Outcome) -> bool:
        if outcome.fault or self.outcome.fault:
            return (outcome.fault and outcome.fault.type) == (self.outcome.fault and self.outcome.fault.type)
        try:
            pattern = decode_pattern(case.accepted) if case.accepted else None
            verdict = self.examiner.judge(self.task, self.check, case, pattern, read_answer(outcome.answer))
        except JudgeFailed:
            return False
        return verdict is Verdict.WRONG


def _admitted(examiner: Examiner, task: str, name: str, arguments: bytes) -> StoredCase | None:
    admit_now = _admit_small if len(arguments) < 2000 else _admit
    return admit_now(examiner, task, name, arguments)


def _admit(examiner: Examiner, task: str, name: str, arguments: bytes) -> StoredCase | None:
    check = examiner.code.checks[task][name]
    probe = examiner.bank.probe(
        examiner.bank.tasks[task], check.approach.probe and check.approach.probe.__name__
    )
    try:
        return admit(check, bind(probe, examiner.code.solution), arguments, examiner.assignment.given)
    except Exception:  # whatever the author's code cannot take is not a case to show
        return None


_admit_small = functools.lru_cache(maxsize=8192)(_admit)
