"""A task's public cases beside the student's answers: all that a diagnosis may rest on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.patterns import Pattern
from grader.data.plain import Plain
from grader.feedback.catalogue import is_diagnostic, raised
from grader.grading.runs import CheckRun
from grader.grading.suite import LoadedCheck, Verdict, read_answer
from grader.sandbox.child.messages import Outcome


class Diagnosis(NamedTuple):
    id: str
    text: str


@dataclass(eq=False)
class Trial:
    check: LoadedCheck
    index: int
    outcome: Outcome
    is_right: bool

    @property
    def case(self) -> StoredCase:
        return self.check.cases[self.index]

    @cached_property
    def answer(self) -> Plain:
        return raised(self.outcome.fault.type) if self.outcome.fault else read_answer(self.outcome.answer)

    @cached_property
    def expected(self) -> Plain:
        return wire.decode_answer(self.case.answer)

    @property
    def accepted(self) -> Pattern:
        pattern = self.check.pattern(self.case)
        assert pattern
        return pattern


def trials_of(checks: list[CheckRun]) -> list[Trial]:
    """The wrong ones first, and the smallest first, since those soonest rule an explanation out."""
    trials = [
        Trial(check.check, index, outcome, verdict is Verdict.RIGHT)
        for check in checks
        if is_diagnostic(check.check)
        for index, (_, outcome, verdict) in enumerate(check.trials())
    ]
    return sorted(trials, key=lambda trial: (trial.is_right, len(trial.case.arguments)))
