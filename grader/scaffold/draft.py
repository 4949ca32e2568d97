"""What is drafted for one task, before it is written into checks.py and assignments.yaml."""

from dataclasses import dataclass, field
from typing import Any

from grader.scaffold.survey import Found


@dataclass
class DraftCheck:
    id: str
    rule: str
    cases: str = ""  # source, as the options are
    options: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)  # what it draws, for the author


@dataclass
class Draft:
    task: Found
    checks: list[DraftCheck] = field(default_factory=list)
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by their name in examples.py
    in_place: set[str] = field(default_factory=set)
    may_change: set[str] = field(default_factory=set)
    has_answer: bool = True  # or else it only changes private state, which other tasks show
    for_staff: str | None = None  # why no drawn check can mark it
    is_tested: bool = False  # one of the author's own tests belongs to it
    stated_points: float = 0  # by those tests
    to_do: str | None = None  # why it has no check yet

    def has_option(self, name: str, start: str = "") -> bool:
        return any(name in check.options and check.options[name].startswith(start) for check in self.checks)

    def stored(self, id: str, cases: list[dict[str, Any]]) -> str:
        """Puts them into examples.py, and gives the source by which checks.py reads them."""
        name = f"{self.task.id}_{id}".upper()
        self.examples[name] = cases
        return f"examples.{name}"
