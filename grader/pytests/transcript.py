"""What a test asked of the student's code, kept as the messages themselves until somebody needs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_MAX_STEPS = 400  # half from the start, and half from the end


@dataclass(eq=False, slots=True)
class Step:
    operation: str
    subject: int  # the number of a handle
    place: str
    question: bytes = b""
    reply: bytes = b""
    seedings: Sequence[str] = ()  # the test's calls of `seed` since its last call, as source


@dataclass(eq=False)
class Transcript:
    steps: list[Step] = field(default_factory=list)
    origins: dict[int, Step] = field(default_factory=dict)  # by handle, the step that brought it
    copied: dict[int, Any] = field(default_factory=dict)  # the library objects that were passed
    is_cut: bool = False

    def add(self, step: Step) -> None:
        self.steps.append(step)
        if len(self.steps) > _MAX_STEPS:
            del self.steps[_MAX_STEPS // 2]
            self.is_cut = True

    def branch(self) -> "Transcript":
        """For one example of a test whose fixtures have run."""
        return Transcript(list(self.steps), self.origins, self.copied)
