"""Moved to `grader.course.pytest_files`."""

from typing import Any

from grader.course.pytest_files import BankTests
from grader.pytests import nodeid_of
from grader.sandbox.messages import Outcome


class PreparedTest:
    def __init__(self, tests: BankTests, nodeid: str) -> None:
        self.tests, self.needed = tests, tests.prepared.of(nodeid).needed
        self.checks = [each for each in tests.checks if nodeid_of(each.cases[0].arguments) == nodeid]

    def put(self, stored: Any, *args: Any, hidden: bool, watched: Any) -> list[Outcome]:
        check = next(each for each in self.checks if each.test is stored)
        return self.tests.put(check, *args, watched=watched)  # type: ignore[misc]

    def debug(self, stored: Any, put: Any) -> Outcome:
        return self.tests.debug(self.checks[0], put)


class PreparedTests(BankTests):
    files: Any
    public_parts: Any

    @classmethod
    def of_bank(cls, *args: Any) -> "PreparedTests":
        tests: Any = cls(*args)
        tests.tests, tests.files = tests, tests.prepared.files
        tests.public_parts = tests.prepared.public_parts
        return tests  # type: ignore[no-any-return]

    def of(self, check: Any) -> PreparedTest:  # type: ignore[override]
        return PreparedTest(self, check) if isinstance(check, str) else super().of(check)  # type: ignore[return-value]
