"""What the grader and a confined process say to each other about a changed version of the code in it."""

from msgspec import Struct

from grader.sandbox.messages import Outcome, Probe

CUT_OFF = "OutOfSteps"  # the type of the fault when a run is stopped


class CodeChange(Struct, frozen=True, array_like=True):
    """New text for one function, from its `def` on, or for some top-level statements."""

    file: str
    first: int  # the lines that it replaces
    last: int
    text: str


class Attempt(Struct, array_like=True):
    """One case, put to the code with these changes."""

    changes: tuple[CodeChange, ...]
    probe: Probe
    case: bytes
    max_lines: int  # the run is cut off after so many of the code's own lines, or never if it is 0


class Attempted(Struct, array_like=True):
    outcome: Outcome
    lines: int  # that ran
    steps: int  # all the work, compiling included. A step is about as long as one line takes


class Attempts(Struct, array_like=True):
    """They are made in order, until the allowance of steps is spent."""

    attempts: list[Attempt]
    allowance: int
