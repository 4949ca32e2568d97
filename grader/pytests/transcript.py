"""What a test asked of the student's code, kept as the messages themselves until somebody needs it."""

from dataclasses import dataclass, field

_MAX_STEPS = 400  # half from the start, and half from the end


@dataclass(eq=False, slots=True)
class Exchange:
    operation: str
    subject: int  # the number of a handle
    place: str
    question: bytes = b""
    reply: bytes = b""


@dataclass(eq=False)
class Transcript:
    module: str  # the student's, for a name that was asked for without one
    steps: list[Exchange] = field(default_factory=list)
    origins: dict[int, Exchange] = field(default_factory=dict)  # by handle, the step that brought it
    is_cut: bool = False

    def add(self, step: Exchange) -> None:
        self.steps.append(step)
        if len(self.steps) > _MAX_STEPS:
            del self.steps[_MAX_STEPS // 2]
            self.is_cut = True

    def branch(self) -> "Transcript":
        """For one case of a test whose files have been imported."""
        return Transcript(self.module, list(self.steps), self.origins)
