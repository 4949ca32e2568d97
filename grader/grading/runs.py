"""What happened when a task's checks were run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.course.bank.format import StoredCase
from grader.grading.suite import LoadedCheck, LoadedTask, Verdict
from grader.result import CheckStatus
from grader.sandbox.child.messages import Fault, Outcome, Target

# A method counts as tested on the student's own model if this share of a check's cases could test it.
TESTABLE_SHARE = 1 / 3


class Miss(NamedTuple):
    """A case that went wrong."""

    check: LoadedCheck
    case: StoredCase
    outcome: Outcome

    @property
    def is_fatal(self) -> bool:
        return bool(self.outcome.fault and self.outcome.fault.is_fatal)


@dataclass(eq=False)
class CheckRun:
    check: LoadedCheck
    outcomes: list[Outcome] = field(default_factory=list)  # they stop at a fatal fault
    verdicts: list[Verdict] = field(default_factory=list)
    error: str | None = None
    carried_from: list[str] = field(default_factory=list)

    @property
    def status(self) -> CheckStatus:
        if self.error:
            return "grader_error"
        if self.carried_from:
            return "passed"
        if not self.verdicts:
            return "not_run"
        if Verdict.WRONG in self.verdicts:
            return "failed"
        is_tested = self.verdicts.count(Verdict.RIGHT) >= TESTABLE_SHARE * len(self.verdicts)
        return "passed" if is_tested and len(self.verdicts) == len(self.check.cases) else "blocked"

    @property
    def fatal_fault(self) -> Fault | None:
        fault = self.outcomes[-1].fault if self.outcomes else None
        return fault if fault and fault.is_fatal else None

    @property
    def timed_out(self) -> bool:
        return bool(self.fatal_fault and self.fatal_fault.kind == "timeout")

    def trials(self) -> Iterator[tuple[StoredCase, Outcome, Verdict]]:
        return zip(self.check.cases, self.outcomes, self.verdicts, strict=False)

    def first_miss(self) -> Miss | None:
        """The smallest case with a wrong answer, or else with a fault."""
        if Verdict.WRONG in self.verdicts:
            at = self.verdicts.index(Verdict.WRONG)
            return Miss(self.check, self.check.cases[at], self.outcomes[at])
        return next(
            (Miss(self.check, case, outcome) for case, outcome, _ in self.trials() if outcome.fault), None
        )

    def changes(self, ignoring: Collection[str] = ()) -> list[Miss]:
        return [
            Miss(self.check, self.check.cases[at], outcome)
            for at, outcome in enumerate(self.outcomes)
            if outcome.changed and set(outcome.changed).difference(ignoring)
        ]


@dataclass(eq=False)
class TaskRun:
    task: LoadedTask
    target: Target
    checks: list[CheckRun]
    upstream: list["TaskRun"]  # of the tasks that it uses or needs, directly or not
    excused_changes: set[str] = field(default_factory=set)  # arguments that the model's own `fit` alters
    keeps_arguments_when_sealed: bool = False
    grafted: list[str] = field(default_factory=list)  # the tasks that its sealed rerun replaced

    @property
    def is_attempted(self) -> bool:
        return self.target.state == "written"

    def part(self, *, hidden: bool) -> list[CheckRun]:
        return [run for run in self.checks if run.check.hidden == hidden]

    @property
    def unpassed(self) -> list[CheckRun]:
        return [run for run in self.checks if run.check.cases and run.status != "passed"]

    @property
    def changing(self) -> list[CheckRun]:
        """The checks in which it altered its arguments."""
        if self.keeps_arguments_when_sealed:
            return []
        return [run for run in self.checks if run.changes(self.excused_changes)]

    @property
    def has_failed(self) -> bool:
        return not self.is_attempted or bool(self.unpassed or self.changing)

    @property
    def has_wrong_values(self) -> bool:
        return not self.is_attempted or any(not run.check.weak for run in self.unpassed)

    @property
    def failed_upstream(self) -> list[str]:
        return [other.task.id for other in self.upstream if other.has_failed]

    @property
    def timed_out(self) -> bool:
        return any(run.timed_out for run in self.checks)
