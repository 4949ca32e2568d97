"""An assignment's stored checks joined to the course's code, so that each check can judge an answer."""

import enum
import hashlib
import importlib
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import asdict, replace

from grader.authoring.checks import Check, Judge
from grader.authoring.judging import Untestable, Wrong, apply_judge
from grader.authoring.quality import Threshold
from grader.course.bank.format import Bank, StoredCase, StoredCheck
from grader.course.code import CourseCode, describe_error
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.launcher import CourseLauncher
from grader.course.limits import fitted
from grader.course.location import Course
from grader.course.task_graph import with_observed_uses
from grader.data import wire
from grader.data.pattern_codec import decode_pattern, kinds_in
from grader.data.patterns import Difference, Pattern
from grader.data.plain import Plain, opaque
from grader.data.plain_types import obstacles_in
from grader.errors import UsageError
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import AnswerCache, Runner

if TYPE_CHECKING:
    from grader.course.pytest_files import BankTests

# Classmates give the same answers, so verdicts are remembered, within a bound that keeps memory flat.
_REMEMBERED_ANSWERS = 24
_ONE_VALUE = {"Exactly", "Near", "Items"}  # the kinds of pattern that leave no choice


class Verdict(enum.Enum):
    RIGHT = enum.auto()
    WRONG = enum.auto()
    UNTESTABLE = enum.auto()


class CourseError(Exception):
    """The course's own code raised: a grader error."""


def read_answer(data: bytes) -> Plain:
    try:
        return wire.decode_answer(data)
    except wire.Malformed:
        return opaque("unreadable", "")


class Suite:
    """The tasks of one assignment, loaded once for any number of submissions."""

    def __init__(
        self, course: Course, assignment: AssignmentConfig, bank: Bank, launcher: CourseLauncher | None = None
    ) -> None:
        self.launcher = launcher
        assignment = with_observed_uses(assignment, bank, has_solutions=course.has_solutions)
        assignment = replace(assignment, limits=fitted(course.config.rules(assignment).limits, bank.needs))
        self.course, self.assignment, self.bank = course, assignment, bank
        self.code = CourseCode(course, assignment)
        self.answer_caches: dict[tuple[int, tuple[str, ...]], AnswerCache] = {}  # by solution and tasks
        self.choices: dict[tuple[int, LoadedCheck], list[bytes]] = {}  # what valid solutions answer
        self.tasks = {task.id: LoadedTask(self, task) for task in assignment.tasks if task.id in bank.tasks}
        tests = [check.test for task in bank.tasks.values() for check in task.checks if check.test]
        self.changes_inputs = any(test.changes_inputs for test in tests)

    @cached_property
    def solution(self) -> Runner:
        """For variants and known mistakes. Its process serves the whole class, and ends with the launcher."""
        assert self.launcher
        return self.launcher.runner(self.assignment, self.course.solution_files(self.assignment))

    @cached_property
    def tests(self) -> "BankTests":
        from grader.course.pytest_files import BankTests  # only with pytest files

        return BankTests(self.course, self.assignment, self.bank)


class LoadedTask:
    def __init__(self, suite: Suite, config: TaskConfig) -> None:
        self.suite = suite
        self.id, self.config, self.stored = config.id, config, suite.bank.tasks[config.id]
        self.course, self.assignment, self.bank = suite.course, suite.assignment, suite.bank
        self.code, self.limits = suite.code, suite.course.config.rules(suite.assignment).limits
        self.checks = list(map(self.loaded, self.stored.checks))
        self.guides = list(map(self.loaded, self.stored.guides))

    @property
    def has_secret_value(self) -> bool:
        """Whether the solution's answers to it may give away what a hidden check expects."""
        hidden = [check for check in self.checks if check.hidden]
        if not hidden:
            return False
        if self.stored.is_variable or all(check.hidden or check.is_law for check in self.checks):
            return True
        # A listed case can be guessed, unlike a drawn one.
        return any(not check.is_half and not check.is_drawn and not check.threshold for check in hidden)

    def loaded(self, check: StoredCheck) -> "LoadedCheck":
        return LoadedCheck(**asdict(check), task=self)


class LoadedCheck(StoredCheck, kw_only=True, eq=False, dict=True):
    task: LoadedTask

    @cached_property
    def call(self) -> Probe:
        """What the student's process runs on each case."""
        return self.task.bank.probe(self.task.stored, self.probe)

    def put(
        self, runner: Runner, cases: list[bytes], seconds: float, budget: Budget, watched: Sequence[str] = ()
    ) -> list[Outcome]:
        """An outcome for each case, up to and including the first whose fault is fatal."""
        if self.test:
            return self.task.suite.tests.put(self, runner, cases, seconds, budget, watched)
        return runner.ask(self.call, cases, seconds, budget, hidden=self.hidden, watched=watched)

    @cached_property
    def declared(self) -> Check | None:
        """The author's own check. In a kit, only laws have one."""
        if self.test:
            return None
        code, key = self.task.code, (self.task.id, self.name)
        try:
            if self.is_law:  # so that judging a right submission imports nothing else
                return next((law for law in code.laws if (law.task, law.id) == key), None)
            return code.checks[self.task.id].get(self.name)
        except UsageError as error:
            raise CourseError(str(error)) from error

    @cached_property
    def has_choices(self) -> bool:
        """Whether right answers to it can differ by more than rounding."""
        return any(not case.accepted or kinds_in(case.accepted) - _ONE_VALUE for case in self.cases)

    @cached_property
    def threshold(self) -> Threshold | None:
        """If it scores the answer, as a contest does."""
        if self.practice:
            cases, truth, home, name, *levels = wire.decode(self.practice)
            module = self.task.code.module(home) if home == "probes" else importlib.import_module(home)
            return Threshold(cases, truth, getattr(module, name), *levels)
        # Only a judged check needs the course's checks.py, which takes a while to import.
        if self.test or self.is_law or not self.cases or self.cases[0].accepted or not self.declared:
            return None
        return self.declared.judge if isinstance(self.declared.judge, Threshold) else None

    @cached_property
    def _patterns(self) -> dict[StoredCase, Pattern | None]:
        return dict.fromkeys(self.cases)

    @cached_property
    def _verdicts(self) -> dict[StoredCase, dict[bytes, Verdict]]:
        return {case: {} for case in self.cases}

    def pattern(self, case: StoredCase) -> Pattern | None:
        """The right answers, unless a judge decides. Only those of the bank's own cases are kept."""
        pattern = self._patterns.get(case)
        if pattern is None and case.accepted:
            pattern = decode_pattern(case.accepted)
            if case in self._patterns:
                self._patterns[case] = pattern
        return pattern

    def verdict(self, case: StoredCase, outcome: Outcome) -> Verdict:
        if outcome.fault:
            return Verdict.WRONG
        if outcome.answer == case.answer:
            return Verdict.RIGHT
        if self.test:  # it answers None if Hypothesis's `assume` turns the example down
            return Verdict.UNTESTABLE if read_answer(outcome.answer) is None else Verdict.WRONG
        known = self._verdicts.get(case, {})
        key = hashlib.sha256(outcome.answer).digest()
        verdict = known.get(key)
        if verdict is None:
            verdict = self._judge(case, read_answer(outcome.answer))
            if len(known) < _REMEMBERED_ANSWERS:
                known[key] = verdict
        return verdict

    def _judge(self, case: StoredCase, answer: Plain) -> Verdict:
        if pattern := self.pattern(case):
            return Verdict.RIGHT if pattern.accepts(answer) else Verdict.WRONG
        if not (self.declared and self.declared.judge):
            raise CourseError(f"The course no longer has the judge {self.name!r} that its bank names.")
        return self.consult(self.declared.judge, case, answer)[0]

    def consult(self, judge: Judge, case: StoredCase, answer: Plain) -> tuple[Verdict, Wrong | None]:
        try:
            with np.errstate(all="ignore"):
                apply_judge(judge, wire.decode_case(case.arguments), answer)
        except Wrong as wrong:
            return Verdict.WRONG, wrong
        except Untestable:
            return Verdict.UNTESTABLE, None
        except Exception as error:
            obstacles = obstacles_in(answer) - obstacles_in(read_answer(case.answer))
            if obstacles:
                # A judge need not foresee these, and a student may not turn a 0 into a grader error.
                flaw = f"{'holds' if isinstance(answer, list | dict) else 'is'} {min(obstacles)}"
                return Verdict.WRONG, Wrong(
                    Difference(answer, "a value that can be computed with", flaw=flaw), None, None
                )
            raise CourseError(describe_error(error, self.task.course.reference)) from error
        return Verdict.RIGHT, None
