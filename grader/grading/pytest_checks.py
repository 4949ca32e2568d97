"""A check that is a pytest test: it runs in this process, and calls into the student's."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from grader.course.bank.format import StoredCase
from grader.course.code import CourseCode
from grader.errors import UsageError
from grader.grading.suite import CourseError, LoadedCheck, Verdict
from grader.sandbox.channel import Budget
from grader.sandbox.child.messages import Outcome
from grader.sandbox.runner import Runner

if TYPE_CHECKING:  # pytest is imported only once a test is run
    from grader.pytests.session import Session
    from grader.pytests.trial import Trial

_SESSIONS: WeakKeyDictionary[CourseCode, "Session"] = WeakKeyDictionary()


class LoadedTest(LoadedCheck, kw_only=True, eq=False, dict=True):
    @cached_property
    def declared(self) -> None:
        return None

    def trial(self, runner: Runner, seconds: float, budget: Budget, watched: Sequence[str] = ()) -> "Trial":
        from grader.pytests.loading import open_session
        from grader.pytests.trial import Trial

        code = self.task.code
        if code not in _SESSIONS or _SESSIONS[code].is_spoilt:
            try:
                _SESSIONS[code] = open_session(code, self.task.bank.shared)
            except UsageError as error:
                raise CourseError(str(error)) from error
        assert self.test
        return Trial(_SESSIONS[code], runner, seconds, budget, self.hidden, watched, self.test.object_places)

    def put(
        self, runner: Runner, cases: list[bytes], seconds: float, budget: Budget, watched: Sequence[str] = ()
    ) -> list[Outcome]:
        from grader.pytests.trial import PASSED

        if not (cases and self.test):
            return []
        trial = self.trial(runner, seconds, budget, watched)
        attempts = trial.run(cases)
        # Code that changes the test's values may have changed what the test expects, so it must also pass
        # when the test does not see those changes.
        doubted = [at for at, each in enumerate(attempts) if each.answer == PASSED and each.changed_inputs]
        if doubted and not self.test.changes_inputs and not trial.session.is_spoilt:
            again = dataclasses.replace(trial, keeps_inputs=True).run([cases[at] for at in doubted])
            for at, attempt in zip(doubted, again, strict=False):
                attempts[at] = attempt
        return list(attempts)

    def verdict(self, case: StoredCase, outcome: Outcome) -> Verdict:
        from grader.pytests.trial import DISCARDED

        if outcome.answer == DISCARDED:
            return Verdict.UNTESTABLE
        return Verdict.RIGHT if outcome.answer == case.answer else Verdict.WRONG
