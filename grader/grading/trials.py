"""A task's cases beside the student's answers, for telling what kind of mistake gave them."""

from dataclasses import dataclass
from functools import cached_property

from grader.course.bank.format import StoredCase, StoredCheck
from grader.data import wire
from grader.data.patterns import Pattern
from grader.data.patterns.containers import Fields, OneOf
from grader.data.plain import KIND, Plain
from grader.grading.runs import CheckRun
from grader.grading.suite import LoadedCheck, Verdict, read_answer
from grader.sandbox.messages import Outcome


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
    """Wrong answers first, then exceptions, and the smallest first: those soonest rule an explanation out."""
    trials = [
        Trial(check.check, index, outcome, verdict is Verdict.RIGHT)
        for check in checks
        if has_patterns(check.check)
        for index, (_, outcome, verdict) in enumerate(check.trials())
    ]
    return sorted(
        trials, key=lambda trial: (trial.is_right, bool(trial.outcome.fault), len(trial.case.arguments))
    )


def has_patterns(check: StoredCheck) -> bool:
    """Whether its right answers are recorded. A law, a judge or a test only says yes or no."""
    return bool(check.cases) and check.cases[0].accepted is not None and not check.test


def raised(error_type: str) -> Plain:
    """An exception, in the form of an answer."""
    return {KIND: "raised", "type": error_type}


def judged_part(answer: Plain, accepted: Pattern | None) -> Plain:
    """Without what a probe hands over for other purposes, such as the model behind a prediction."""
    while isinstance(accepted, OneOf):
        accepted = accepted.options[0]
    if isinstance(accepted, Fields) and accepted.kind is None and accepted.has_form(answer):
        return {key: answer[key] for key in accepted.fields}
    return answer
