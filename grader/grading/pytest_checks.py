"""A check that is a pytest test."""

import functools
import types
from collections.abc import Sequence
from typing import Any

from grader.course.bank.format import StoredCase
from grader.grading.suite import LoadedCheck, Suite, Verdict
from grader.pytests import DISCARDED, nodeid_of
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome
from grader.sandbox.runner import Runner


@functools.cache
def _tests(suite: Suite) -> Any:
    from grader.pytests.ways import PreparedTests

    return PreparedTests.of_bank(suite.course, suite.assignment, suite.bank)


class LoadedTest(LoadedCheck, kw_only=True, eq=False, dict=True):
    @functools.cached_property
    def declared(self) -> None:
        return None

    @property
    def prepared_test(self) -> Any:
        return _tests(self.task.suite).of(nodeid_of(self.cases[0].arguments))

    def trial(self, runner: Runner, seconds: float, budget: Budget) -> Any:
        return types.SimpleNamespace(run=lambda cases: self.put(runner, cases, 1000, budget), errors=[])

    def put(
        self, runner: Runner, cases: list[bytes], seconds: float, budget: Budget, watched: Sequence[str] = ()
    ) -> list[Outcome]:
        if not (cases and self.test):
            return []
        test = _tests(self.task.suite).of(nodeid_of(cases[0]))
        return list(test.put(self.test, runner, cases, seconds, budget, hidden=self.hidden, watched=watched))

    def verdict(self, case: StoredCase, outcome: Outcome) -> Verdict:
        if outcome.answer == DISCARDED:
            return Verdict.UNTESTABLE
        return Verdict.RIGHT if outcome.answer == case.answer else Verdict.WRONG
