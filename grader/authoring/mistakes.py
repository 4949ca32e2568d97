"""Known mistakes, and changes to the solution that are known to be harmless."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.authoring.checks import caller


@dataclass(frozen=True)
class Mistake:
    """A small wrong variant of the solution, and what to tell a student whose code behaves like it."""

    task: str
    id: str
    explanation: str
    edits: Mapping[str, str]  # text that stands once in the solution, and what replaces it
    declared_at: str = field(default_factory=caller, compare=False, kw_only=True)

    def apply(self, solution: str) -> str:
        for old, new in self.edits.items():
            if (count := solution.count(old)) != 1:
                raise ValueError(
                    f"{self.declared_at}: mistake {self.id!r} edits {old!r}, "
                    f"which the solution has {count} times, not once"
                )
            solution = solution.replace(old, new)
        return solution


@dataclass(frozen=True)
class Equivalent:
    """An automatic mutant of the solution that is as right as the solution, named by its changed line."""

    function: str
    line: str
    reason: str
