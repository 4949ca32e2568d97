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


class PreparedTests:
    def __init__(self, tests: BankTests) -> None:
        self.tests, self.files, self.public_parts = tests, tests.prepared.files, tests.prepared.public_parts

    @classmethod
    def of_bank(cls, *args: Any) -> "PreparedTests":
        return cls(BankTests(*args))

    def of(self, nodeid: str) -> PreparedTest:
        return PreparedTest(self.tests, nodeid)
