"""What happened when a task's checks were run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.course.bank.format import StoredCase
from grader.grading.mends import Mend, mended_runner
from grader.grading.suite import LoadedCheck, LoadedTask, Verdict
from grader.result import CheckStatus
from grader.sandbox.messages import Fault, Outcome, Target
from grader.sandbox.runner import Runner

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


class CheckRun:
    status: CheckStatus
    has_failed: bool

    def __init__(
        self, check: LoadedCheck, outcomes: Sequence[Outcome] = (), verdicts: Sequence[Verdict] = ()
    ) -> None:
        self.check = check
        self.is_carried = False  # it passed only once the tasks that it builds on were put right
        self.record(outcomes, verdicts)

    def record(
        self, outcomes: Sequence[Outcome], verdicts: Sequence[Verdict], error: str | None = None
    ) -> None:
        """The outcomes stop at a fatal fault. The status is worked out here, since it is read very often."""
        self.outcomes, self.verdicts, self.error = outcomes, verdicts, error
        if error:
            self.status = "grader_error"
        elif not verdicts:
            self.status = "not_run"
        elif Verdict.WRONG in verdicts:
            self.status = "failed"
        else:
            is_tested = verdicts.count(Verdict.RIGHT) >= TESTABLE_SHARE * len(verdicts)
            self.status = "passed" if is_tested and len(verdicts) == len(self.check.cases) else "blocked"
        self.changes = [
            Miss(self.check, case, outcome)
            for case, outcome in zip(self.check.cases, outcomes, strict=False)
            if outcome.changed
        ]
        self.has_failed = self.status not in ("passed", "not_run") or bool(self.changes)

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


@dataclass(frozen=True, eq=False)
class Code:
    """The code around a task: as handed in, or with other tasks stood in for or mended."""

    unmended: Runner
    mends: Sequence[Mend] = ()

    @cached_property
    def runner(self) -> Runner:
        return mended_runner(self.unmended, self.mends) if self.mends else self.unmended


@dataclass(frozen=True, eq=False)
class TaskRun:
    """What is known of one task. Each stage of grading returns a new one, which knows more."""

    task: LoadedTask
    target: Target
    checks: list[CheckRun]
    code: Code  # that its mark comes from
    plots: Sequence[bytes] = ()  # that its public checks drew
    is_postponed: bool = False  # it is slow, so it is finished after the others
    calls: frozenset[str] = frozenset()  # failed tasks that its failing cases call, as handed in

    # These are set when failed helpers are put right. Tasks are given by their ids.
    replaced: Sequence[str] = ()  # the failed tasks that were put right for it
    blocked_by: Sequence[str] = ()  # failed tasks whose private state it needs, or in a kit unwritten ones
    possible_causes: Sequence[str] = ()  # in a kit, where nothing can stand in for them
    misleads: Sequence[str] = ()  # callers that pass only with the solution in this task's place
    waits_for_unwritten: bool = False  # in a kit: each failure is raised by a task that is still a stub
    knows_secret: bool = False  # it was given a hidden answer, so only pass or fail may be shown
    guides: Sequence[CheckRun] = ()  # if it failed: the calls that its pytest tests make, as ordinary cases
    mend: Mend | None = None  # of its own code, with which every check passes

    @property
    def runner(self) -> Runner:
        return self.code.runner

    @property
    def is_attempted(self) -> bool:
        """The author's tests may give points for other names than the target, so they are always run."""
        return self.target.state == "written" or (self.has_own_scheme and self.is_handed_in)

    @property
    def is_handed_in(self) -> bool:
        return self.task.assignment.file_of(self.task.config) in self.runner.files

    @property
    def has_own_scheme(self) -> bool:
        """Whether the author gave every check its points. Then those alone decide the mark."""
        return all(check.points is not None for check in self.task.checks if not check.is_automatic) and any(
            check.points is not None for check in self.task.checks
        )

    def part(self, *, hidden: bool) -> list[CheckRun]:
        return [run for run in self.checks if run.check.hidden == hidden and run.check.cases]

    @property
    def unpassed(self) -> list[CheckRun]:
        return [run for run in self.checks if run.check.cases and run.status != "passed"]

    @property
    def changing(self) -> list[CheckRun]:
        """The checks in which it altered its arguments."""
        return [run for run in self.checks if run.changes]

    @property
    def has_failed(self) -> bool:
        """In the checks that have been run so far."""
        return not self.is_attempted or bool(self.misleads) or any(run.has_failed for run in self.checks)

    def plain_checks(self, *, hidden: bool) -> list[CheckRun]:
        """With the calls that a pytest test makes in the place of that test."""
        checks = self.part(hidden=hidden)
        # A test may accept other answers than the solution's.
        passed = {each.check.name for each in checks if each.status == "passed"}
        guides = [each for each in self.guides if each.check.hidden == hidden]
        guides = [each for each in guides if each.status == "passed" or each.check.name not in passed]
        return [each for each in checks if not each.check.test] + guides

    @property
    def misses(self) -> list[Miss]:
        """One for each failed check, the public ones first and then the smallest."""
        misses = []
        for run in self.checks:
            miss = run.first_miss()
            misses += [miss] if miss else run.changes[:1]
        return sorted(misses, key=lambda miss: (miss.check.hidden, len(miss.case.arguments)))

    @property
    def timed_out(self) -> bool:
        return any(run.timed_out for run in self.checks)


def run_of(task: LoadedTask, checks: list[CheckRun], runner: Runner) -> TaskRun:
    """A written task, as it was handed in."""
    return TaskRun(task, Target("written"), checks, Code(runner))


Runs = Mapping[str, TaskRun]  # of one assignment, by the id of the task, in course order


def upstream_of(run: TaskRun, runs: Runs) -> list[TaskRun]:
    """The tasks that it uses or needs, directly or not."""
    return [runs[task.id] for task in run.task.assignment.upstream(run.task.id) if task.id in runs]


def failed_upstream_of(run: TaskRun, runs: Runs) -> list[TaskRun]:
    return [other for other in upstream_of(run, runs) if other.has_failed or other.is_postponed]
