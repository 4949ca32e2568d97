"""Running versions of a student's code on public cases, judging their answers, and counting the cost."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.mends import Rewrite
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, LoadedCheck, Verdict
from grader.mending.child.requests import Prepare, Proposals, Propose
from grader.mending.versions import Version
from grader.sandbox.changes import CUT_OFF, Attempt, Attempted, CodeChange
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Fault
from grader.sandbox.runner import Runner

# A step is about one line of Python. The rest is other work, as the steps that take about as long.
_STEPS_A_REQUEST = 300
_STEPS_A_RUN = 100  # for carrying its case and its answer
_STEPS_A_VERDICT = 100
_STEPS_A_TASK = 60  # for a call to another task, and again for each that it builds on
_STEPS_A_MODEL = 500  # more, if that call makes the model
_BATCH_STEPS = 30_000  # in one request, so that the search can stop soon after an edit works
_MAX_LINES = 300_000  # for one run, so that no case takes most of the budget
_MAX_GUESSES = 40  # different answers that are judged against a hidden value

T = TypeVar("T")


class Spent(Exception):
    """The search is over: its budget is spent, or its process is of no more use."""


class PublicCase(NamedTuple):
    check: LoadedCheck
    stored: StoredCase
    was_right: bool | None  # as it was handed in; None if a fatal fault came first


def _may_guide(hidden: CheckRun) -> bool:
    """A variable has no input to give away. But a line could say which of a list of guesses was right."""
    check = hidden.check
    return (
        not check.test
        and check.call.is_variable
        and all(is_precise(check, case, 0.01) for case in check.cases)
    )


def fault_type(ran: Attempted) -> str | None:
    fault = ran.outcome.fault
    if fault is None:
        return None
    return CUT_OFF if fault.type == "MemoryError" else fault.type


class Tester:
    """Cases go by their position in `cases`."""

    def __init__(self, runner: Runner, run: TaskRun, steps: int) -> None:
        self.runner, self.run, self.steps_left = runner, run, steps
        self.cases: list[PublicCase] = []
        for check in run.plain_checks(hidden=False) + list(filter(_may_guide, run.part(hidden=True))):
            known = [
                verdict is Verdict.RIGHT and not outcome.changed for _, outcome, verdict in check.trials()
            ]
            for at, case in enumerate(check.check.cases):
                self.cases.append(PublicCase(check.check, case, known[at] if at < len(known) else None))
        # In lines. Until a case has been measured, its size is all there is to go by.
        self.limits = [min(1000 + 100 * len(case.stored.arguments), _MAX_LINES) for case in self.cases]
        self.seconds = max(2, run.task.limits.call_seconds)
        self.budget = Budget(max(10, run.task.limits.task_seconds))  # only for a process that misbehaves
        self.as_handed_in = Version()
        self.verdicts: dict[tuple[int, bytes], bool] = {}
        self.known: dict[tuple[Version, int], Attempted] = {}

    def prepare(self, applied: list[Rewrite], symptom: str) -> None:
        own, assignment = self.run.task.config, self.run.task.assignment
        call_costs = {}
        for task in assignment.tasks:
            if task.id != own.id:
                call_costs[task.target] = _STEPS_A_TASK * (1 + len(assignment.upstream(task.id)))
                if task.id in own.needs:
                    call_costs[task.target] += _STEPS_A_MODEL
        is_variable = any(case.check.call.is_variable for case in self.cases)
        is_misshapen = symptom in ("exception", "type", "shape")
        changes = [CodeChange(each.file, each.first, each.last, each.text) for each in applied]
        statements = self.ask(
            Prepare(own.target, is_variable, is_misshapen, call_costs, changes), list[CodeChange]
        )
        self.as_handed_in = Version(tuple(statements))

    def measure(self, case: int, *, patiently: bool = False) -> Attempted:
        """Run the code as it was handed in. Its edits may then take a few times as long as it does."""
        usual = self.limits[case]
        self.limits[case] = _MAX_LINES if patiently else usual
        (ran,) = self.some_runs([(self.as_handed_in, case)])
        if ran.outcome.fault is None:
            self.limits[case] = 1000 + 8 * ran.lines
        elif fault_type(ran) == CUT_OFF:
            self.limits[case] = usual
        else:
            self.limits[case] = max(usual, 4 * ran.lines)
        return ran

    def may_be_long(self, case: int) -> bool:
        """Whether right code might need more steps on the case than its limit."""
        if self.run.timed_out:
            return False
        limit = self.limits[case]
        return bool(self.measure(case).outcome.fault) or self.limits[case] > limit

    def propose(self, version: Version, failing: list[int], passing: list[int]) -> Proposals:
        request = Propose(
            [self.attempt(version, case) for case in failing],
            [self.attempt(version, case) for case in passing],
        )
        proposals = self.ask(request, Proposals)
        self.steps_left -= max(proposals.steps, 0)
        if not all(0 <= text < len(proposals.texts) for text, _ in proposals.edits):
            raise Spent
        return proposals

    def attempt(self, version: Version, case: int) -> Attempt:
        check, stored, _ = self.cases[case]
        return Attempt(version.changes, check.call, stored.arguments, self.limits[case])

    def some_runs(self, pairs: Sequence[tuple[Version, int]]) -> list[Attempted]:
        """Of versions on cases: at least the first, and as many more as make one batch."""
        self.pay_for_a_request()
        attempts = [self.attempt(version, case) for version, case in pairs]
        runs = self.runner.try_changes(
            attempts, min(_BATCH_STEPS, self.steps_left), self.seconds, self.budget
        )
        if not runs:
            raise Spent
        self.steps_left -= sum(_STEPS_A_RUN + max(ran.steps, 0) for ran in runs)
        self.known.update(zip(pairs, runs, strict=False))
        return runs

    def runs(self, version: Version, cases: Sequence[int]) -> list[Attempted]:
        while missing := [(version, case) for case in cases if (version, case) not in self.known]:
            self.some_runs(missing)
        return [self.known[version, case] for case in cases]

    def is_right(self, case: int, ran: Attempted) -> bool:
        outcome = ran.outcome
        if outcome.fault or outcome.changed:
            return False
        if (case, outcome.answer) not in self.verdicts:
            check, stored, _ = self.cases[case]
            if check.hidden and len(self.verdicts) >= _MAX_GUESSES:
                raise Spent
            self.steps_left -= _STEPS_A_VERDICT + len(outcome.answer) // 2
            try:
                is_right = check.verdict(stored, outcome) is Verdict.RIGHT
            except CourseError:
                is_right = False
            self.verdicts[case, outcome.answer] = is_right
        return self.verdicts[case, outcome.answer]

    def pay_for_a_request(self) -> None:
        if self.steps_left <= 0:
            raise Spent
        self.steps_left -= _STEPS_A_REQUEST

    def ask(self, request: Prepare | Propose, reply: type[T]) -> T:
        self.pay_for_a_request()
        answer = self.runner.ask_service("mend", request, reply, self.seconds, self.budget)
        if isinstance(answer, Fault):
            raise Spent
        return answer


def is_precise(check: LoadedCheck, case: StoredCase, margin: float) -> bool:
    """Whether an answer is too precise to be hit by chance, or by guessing.

    It is if the check refuses the right answer with its long fractions larger by the share `margin`.
    """
    accepted = check.pattern(case)
    return accepted is not None and not accepted.accepts(_nudged(wire.decode_answer(case.answer), margin))


def _nudged(value: Plain, margin: float) -> Plain:
    if isinstance(value, dict):
        return {key: _nudged(part, margin) for key, part in value.items()}
    if isinstance(value, list):
        nudged = copy.copy(value)  # a table keeps its labels
        nudged[:] = [_nudged(part, margin) for part in value]
        return nudged
    return (1 + margin) * value if isinstance(value, float) and round(value, 2) != value else value
