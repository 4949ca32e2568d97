"""The grader's end of the editor: it has versions run on public cases, judges them and counts the cost."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import CourseError, LoadedCheck, Verdict
from grader.mending.child import requests
from grader.mending.child.requests import Proposals, Ran, Rewrite
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome
from grader.sandbox.runner import Runner
from grader.source.edits.kinds import KINDS

# A step is about one line of Python. The rest is other work, as the steps that take about as long.
_STEPS_A_REQUEST = 300
_STEPS_A_VERDICT = 100
_BATCH_STEPS = 30_000  # in one request, so that the search can stop soon after an edit works
_MAX_LIMIT = 300_000  # for one run, so that no case takes most of the budget
_MAX_GUESSES = 40  # different answers that are judged against a hidden value
MAX_EDITS = 3  # more would be a rewrite, and no longer point at the student's fault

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


class EditorClient:
    def __init__(self, runner: Runner, run: TaskRun, steps: int) -> None:
        self.runner, self.run, self.steps_left = runner, run, steps
        self.checks = run.plain_checks(hidden=False) + list(filter(_may_guide, run.part(hidden=True)))
        self.cases: list[PublicCase] = []
        for check in self.checks:
            known = [v is Verdict.RIGHT and not o.changed for _, o, v in check.trials()]
            for at, case in enumerate(check.check.cases):
                self.cases.append(PublicCase(check.check, case, known[at] if at < len(known) else None))
        self.limits = [min(1000 + 100 * len(case.stored.arguments), _MAX_LIMIT) for case in self.cases]
        self.budget = Budget(max(10, run.task.limits.task_seconds))  # only for a process that misbehaves
        self.verdicts: dict[tuple[int, bytes], bool] = {}
        self.known: dict[tuple[int, int], Ran] = {}

    def open(self, applied: list[Rewrite]) -> None:
        checks = [(run.check.call, [case.arguments for case in run.check.cases]) for run in self.checks]
        own, assignment = self.run.task.config, self.run.task.assignment
        # A task does more work the more tasks it builds on, and most if it makes a model.
        fees = {
            task.target: 60 * (1 + len(assignment.upstream(task.id))) + 500 * (task.id in own.needs)
            for task in assignment.tasks
            if task.id != own.id
        }
        self.ask(requests.Open(checks, own.target, fees, applied), type(None))

    def measure(self, case: int, *, patiently: bool = False) -> Ran:
        """Run the code as it was handed in. Its edits may then take a few times as long as it does."""
        usual = self.limits[case]
        self.limits[case] = _MAX_LIMIT if patiently else usual
        (ran,) = self.some_runs([(requests.AS_HANDED_IN, case)])
        self.limits[case] = usual if ran.fault == requests.CUT_OFF else max(usual, 4 * ran.steps)
        return ran

    def may_be_long(self, case: int) -> bool:
        """Whether right code might need more steps on the case than its limit."""
        if self.run.timed_out:
            return False
        limit = self.limits[case]
        return bool(self.measure(case).fault) or self.limits[case] > limit

    def propose(self, version: int, failing: list[int], passing: list[int]) -> Proposals:
        limited = ([(case, self.limits[case]) for case in cases] for cases in (failing, passing))
        proposals = self.ask(requests.Propose(version, *limited), Proposals)
        self.steps_left -= max(proposals.steps, 0)
        return proposals

    def some_runs(self, pairs: Sequence[tuple[int, int]]) -> list[Ran]:
        """Of versions on cases: at least the first, and as many more as make one batch."""
        wanted = [(*pair, self.limits[pair[1]]) for pair in pairs]
        runs = self.ask(requests.Try(wanted, min(_BATCH_STEPS, self.steps_left)), list[Ran])[: len(pairs)]
        if not runs:
            raise Spent
        self.steps_left -= sum(max(ran.steps, 10) for ran in runs)
        self.known.update(zip(pairs, runs, strict=False))
        return runs

    def runs(self, pairs: Sequence[tuple[int, int]]) -> list[Ran]:
        while missing := [pair for pair in pairs if pair not in self.known]:
            self.some_runs(missing)
        return [self.known[pair] for pair in pairs]

    def is_right(self, case: int, ran: Ran) -> bool:
        if ran.fault or ran.changed:
            return False
        if (case, ran.answer) not in self.verdicts:
            check, stored, _ = self.cases[case]
            if check.hidden and len(self.verdicts) >= _MAX_GUESSES:
                raise Spent
            self.steps_left -= _STEPS_A_VERDICT + len(ran.answer) // 2
            try:
                is_right = check.verdict(stored, Outcome(ran.answer)) is Verdict.RIGHT
            except CourseError:
                is_right = False
            self.verdicts[case, ran.answer] = is_right
        return self.verdicts[case, ran.answer]

    def rewrites(self, version: int) -> list[Rewrite]:
        rewrites = self.ask(requests.Describe(version), list[Rewrite])[:MAX_EDITS]
        for rewrite in rewrites:
            length = len(self.runner.source_lines.get(rewrite.file, []))
            if not (0 < rewrite.first <= rewrite.line <= rewrite.last <= length and rewrite.kind in KINDS):
                raise Spent
        return rewrites

    def ask(self, request: requests.Request, reply: type[T]) -> T:
        if self.steps_left <= 0 and not isinstance(request, requests.Describe):
            raise Spent
        self.steps_left -= _STEPS_A_REQUEST
        limits = self.run.task.limits
        seconds = max(2, limits.call_seconds)
        answer = self.runner.service(requests.SERVICE, msgpack.encode(request), seconds, self.budget)
        try:
            if isinstance(answer, bytes):
                return msgpack.decode(answer, type=reply)
        except MsgspecError:
            pass
        raise Spent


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
