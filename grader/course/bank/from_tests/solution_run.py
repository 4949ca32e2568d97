"""What one test did on the solution, inside and outside."""

from dataclasses import dataclass, field

from grader.course.bank.from_tests.collecting import CollectedTest, Halves
from grader.pytests import PASSED
from grader.pytests.outcomes import PytestOutcome
from grader.pytests.prepared import PreparedTest


@dataclass
class SolutionRun:
    test: CollectedTest
    prepared: PreparedTest
    halves: Halves = field(default_factory=dict)  # without the cases that it skips, or fails as marked
    inside: list[PytestOutcome] = field(default_factory=list)
    outside: dict[bool, list[PytestOutcome]] = field(default_factory=dict)
    reason: str = ""  # to run inside

    @property
    def cases(self) -> list[bytes]:
        return [case.arguments for half in self.halves.values() for case in half]

    @property
    def all_outside(self) -> list[PytestOutcome]:
        return [outcome for half in self.outside.values() for outcome in half]

    @property
    def fails_inside(self) -> bool:
        return any(outcome.answer != PASSED for outcome in self.inside)

    @property
    def shares_values(self) -> bool:
        return any(outcome.shared_values for outcome in self.all_outside)

    @property
    def object_places(self) -> list[str]:
        outcomes = self.inside + self.all_outside
        return sorted({place for outcome in outcomes for place in outcome.object_places})

    @property
    def seconds(self) -> float:
        return max(outcome.seconds for outcome in self.inside)
